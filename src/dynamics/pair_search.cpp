#include "dynamics/pair_search.hpp"

#include "core/sort.hpp"
#include "dynamics/crowding.hpp"
#include "dynamics/pairs.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// So many searchers walk a tree together, and so many make a task for a thread.
constexpr uint32_t kSearchersAtOnce = 8, kBatchSize = 8 * kSearchersAtOnce;
/// Threads pay for more tasks than this, in a step that has woken them anyway and in any other.
constexpr uint32_t kFewBatchesIfBusy = 2, kFewBatches = 16;
/// A batch starts with room for this many candidates, so that new bodies seldom have to search twice.
constexpr uint32_t kFirstRoom = 3 * kBatchSize;
/// A candidate's low bits. No array holds more shapes than they can name.
constexpr uint32_t kShapeBits = 26, kShapeMask = (1u << kShapeBits) - 1;
static_assert(kBatchSize <= 1u << (32 - kShapeBits) && kMaxArrayBytes / sizeof(Shape) <= kShapeMask);

}  // namespace

/// The search of a few shapes that follow each other in the move buffer. Each is named by its place there.
struct PairSearch::Searchers {
  const World& world;
  Batch& batch;
  uint32_t first, end;

  [[nodiscard]] SCREE_INLINE uint32_t shapeOf(uint32_t searcher) const {
    return world.broadPhase.moveBuffer[searcher];
  }

  void consider(uint32_t searcher, uint32_t other) const {
    const uint32_t shape = shapeOf(searcher);
    const Proxy &own = world.broadPhase.proxies[shape], &met = world.broadPhase.proxies[other];
    // Of two searchers, the one with the higher index makes the pair.
    if ((met.inMoveBuffer && other >= shape) || met.body == own.body ||
        ((world.layerMasks[own.layer] >> met.layer) & 1) == 0 || !mayMeet(world, shape, other) ||
        world.pairSet.contains(shape, other))
      return;
    uint32_t shapes[2] = {shape, other};
    if (classify(world, shapes) == PairKind::Free) return;
    if (batch.count < batch.candidates.capacity())
      batch.candidates.data()[batch.count] = searcher % kBatchSize << kShapeBits | other;
    ++batch.count;
  }

  void searchAlone(uint32_t searcher, const Aabb& bounds, int tree) const {
    const uint32_t count = batch.count;
    uint32_t seen = 0;
    world.broadPhase.trees[tree].overlap(bounds, [&](uint32_t other) {
      if (++seen == kCrowd && tree == 1 && isCrowded(world, shapeOf(searcher))) {
        batch.count = count;
        return false;
      }
      consider(searcher, other);
      return true;
    });
  }

  void searchTree(int tree) const {
    const BroadPhase& broadPhase = world.broadPhase;
    Aabb boxes[kSearchersAtOnce];
    uint32_t searchers[kSearchersAtOnce], count = 0;
    for (uint32_t searcher = first; searcher < end; ++searcher) {
      const Proxy& proxy = broadPhase.proxies[shapeOf(searcher)];
      if (proxy.type == ProxyType::None || (proxy.type == ProxyType::Static && tree == 0) ||
          (broadPhase.layers[tree] & world.layerMasks[proxy.layer]) == 0)
        continue;
      boxes[count] = proxy.bounds();
      searchers[count++] = searcher;
    }
    if (count == 0) return;
    static_assert(Tree::Overlaps::kRoom <= kCrowd, "Only a search of one shape looks out for a crowd.");
    Tree::Overlaps found;
    const uint32_t size = broadPhase.trees[tree].overlapAll(boxes, count, found);
    if (size == kNone) {
      for (uint32_t i = 0; i < count; ++i) searchAlone(searchers[i], boxes[i], tree);
    } else {
      for (uint32_t i = 0; i < size; ++i) consider(searchers[found.boxes[i]], found.items[i]);
    }
  }

  void search() const {
    const BroadPhase& broadPhase = world.broadPhase;
    const uint32_t start = batch.count;
    for (const uint32_t plane : broadPhase.planes) {
      for (uint32_t searcher = first; searcher < end; ++searcher) {
        const Proxy& proxy = broadPhase.proxies[shapeOf(searcher)];
        if (proxy.type != ProxyType::None && overlaps(proxy, broadPhase.proxies[plane]))
          consider(searcher, plane);
      }
    }
    for (int tree = 0; tree < 2; ++tree) searchTree(tree);
    if (batch.count <= batch.candidates.capacity())
      sort(batch.candidates.data() + start, batch.count - start);
  }
};

void PairSearch::search(const World& world, uint32_t first, Batch& batch) {
  const uint32_t total = world.broadPhase.moveBuffer.size();
  batch.count = 0;
  for (uint32_t i = first; i < first + kBatchSize && i < total; i += kSearchersAtOnce)
    Searchers{world, batch, i, i + kSearchersAtOnce < total ? i + kSearchersAtOnce : total}.search();
}

bool PairSearch::run(World& world) {
  BroadPhase& broadPhase = world.broadPhase;
  if (broadPhase.moveBuffer.empty()) return true;
  const uint32_t count = (broadPhase.moveBuffer.size() + kBatchSize - 1) / kBatchSize;
  if (!batches.extend(count)) return false;
  for (uint32_t index = 0; index < count; ++index) {
    if (!batches[index].candidates.reserve(kFirstRoom)) return false;
  }
  // The moving tree is left unrefreshed while no searcher collides with anything in it.
  uint32_t wanted = 0;
  const uint32_t present = broadPhase.planes.empty() ? broadPhase.layers[0] | broadPhase.layers[1] : kNone;
  for (uint32_t layer = 0; layer < kLayerCount; ++layer) {
    if (((present >> layer) & 1) != 0 && (world.layerMasks[layer] & broadPhase.layers[1]) != 0)
      wanted |= 1u << layer;
  }
  broadPhase.trees[0].refresh();
  for (const uint32_t shape : broadPhase.moveBuffer) {
    if (((wanted >> broadPhase.proxies[shape].layer) & 1) == 0) continue;
    broadPhase.refreshMoving();
    break;
  }

  parallelFor(count, count > (world.isBusy() ? kFewBatchesIfBusy : kFewBatches),
              [&](uint32_t index) { search(world, index * kBatchSize, batches[index]); });
  // Room for all at once, since each growth copies the arrays into pages that the system has yet to map.
  uint32_t pairs = 0;
  for (uint32_t index = 0; index < count; ++index) pairs = saturatingSum(pairs, batches[index].count);
  if (!reservePairs(world, pairs)) return false;

  for (uint32_t index = 0; index < count; ++index) {
    Batch& batch = batches[index];
    if (batch.count > batch.candidates.capacity()) {
      if (!batch.candidates.reserve(batch.count)) return false;
      search(world, index * kBatchSize, batch);
    }
    for (uint32_t i = 0; i < batch.count; ++i) {
      const uint32_t candidate = batch.candidates.data()[i];
      const uint32_t searcher = index * kBatchSize + (candidate >> kShapeBits);
      if (!addShapePair(world, broadPhase.moveBuffer[searcher], candidate & kShapeMask)) return false;
    }
  }
  for (const uint32_t shape : broadPhase.moveBuffer) broadPhase.proxies[shape].inMoveBuffer = false;
  broadPhase.moveBuffer.clear();
  return true;
}

}  // namespace scree
