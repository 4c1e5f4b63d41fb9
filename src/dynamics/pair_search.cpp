#include "dynamics/pair_search.hpp"

#include "convex/distance.hpp"
#include "core/sort.hpp"
#include "dynamics/pairs.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

constexpr uint32_t kBatchSize = 64;
/// Pairs grow with the square of a crowd: 10,000 shapes at one point would have 50 million. So a shape with
/// `kCrowd` others sunk into it makes no new pairs with what moves.
constexpr uint32_t kCrowd = 512;
/// With `kThrong` shapes nearby even a thin crowd costs too much: it is enough that the shape's bounds meet
/// `kCrowd` others, of which `kSunkInThrong` are sunk.
constexpr uint32_t kThrong = 2048, kSunkInThrong = 16;

/// Only shapes whose centres are close count, so that a raft is not crowded by what was dropped on it.
bool isSunk(const Placement& own, const Placement& other, bool inThrong) {
  const float inner = minOf(innerRadius(own.geometry), innerRadius(other.geometry));
  const float distance = length(other.pose.position - own.pose.position);
  if (distance < kSlop + 1.5f * inner) return true;
  return inThrong && distance < minOf(outerRadius(own.geometry), outerRadius(other.geometry)) &&
         gapBetween(own.geometry, own.pose, other.geometry, other.pose) < -0.5f * inner;
}

/// Whatever the tree's shape, the answer is the same.
[[gnu::noinline]] bool isCrowded(const World& world, uint32_t shape) {
  const Placement& own = world.placements[shape];
  const Proxy& proxy = world.broadPhase.proxies[shape];
  const Tree& moving = world.broadPhase.trees[1];
  if (!isConvex(own.geometry) || own.isTrigger || proxy.type == ProxyType::Static) return false;

  const Aabb surroundings = widened(proxy.bounds(), largest(proxy.max - proxy.min));
  uint32_t nearby = 0;
  moving.overlap(surroundings, [&](uint32_t /*index*/) { return ++nearby < kThrong; });
  const bool inThrong = nearby == kThrong;
  const uint32_t enough = inThrong ? kSunkInThrong : kCrowd;

  // Sensed overlaps never part, so they are counted apart: a deck must carry its load, whatever is built into
  // it.
  struct Count {
    uint32_t met = 0, sunk = 0;
  } contacts, sensed;
  bool crowded = false;
  moving.overlap(proxy.bounds(), [&](uint32_t index) {
    const Placement& other = world.placements[index];
    if (other.body == own.body || other.isTrigger || !isConvex(other.geometry)) return true;
    uint32_t shapes[2] = {shape, index};
    const PairKind kind = classify(world, shapes);
    if (kind == PairKind::Free) return true;
    Count& count = kind == PairKind::Sensed ? sensed : contacts;
    if (count.sunk < enough && isSunk(own, other, inThrong)) ++count.sunk;
    crowded = ++count.met >= kCrowd && count.sunk == enough;
    return !crowded;
  });
  return crowded;
}

}  // namespace

void PairSearch::search(const World& world, uint32_t first, Batch& batch) {
  const BroadPhase& broadPhase = world.broadPhase;
  Candidate* found = batch.candidates.data();
  const uint32_t capacity = batch.candidates.capacity();
  uint32_t count = 0, solids = 0;
  for (uint32_t i = first; i < first + kBatchSize && i < broadPhase.moveBuffer.size(); ++i) {
    const uint32_t shape = broadPhase.moveBuffer[i], start = count;
    const Proxy& proxy = broadPhase.proxies[shape];
    if (proxy.type == ProxyType::None) continue;
    const uint32_t mask = world.layerMasks[proxy.layer];
    const auto consider = [&](uint32_t other) {
      const Proxy& met = broadPhase.proxies[other];
      // Of two searchers, the one with the higher index makes the pair.
      if ((met.inMoveBuffer && other >= shape) || met.body == proxy.body || ((mask >> met.layer) & 1) == 0)
        return true;
      uint32_t shapes[2] = {shape, other};
      const PairKind kind = world.pairSet.contains(shape, other) ? PairKind::Free : classify(world, shapes);
      if (kind == PairKind::Free) return true;
      solids += kind != PairKind::Trigger ? 1 : 0;
      if (count < capacity) found[count] = {shape, other};
      ++count;
      return true;
    };
    for (const uint32_t plane : broadPhase.planes) {
      if (overlaps(proxy, broadPhase.proxies[plane])) consider(plane);
    }
    for (int tree = proxy.type == ProxyType::Static ? 1 : 0; tree < 2; ++tree) {
      if ((broadPhase.layers[tree] & mask) == 0) continue;
      const uint32_t before = count, solidsBefore = solids;
      uint32_t seen = 0;
      broadPhase.trees[tree].overlap(proxy.bounds(), [&](uint32_t other) {
        if (++seen != kCrowd || tree == 0 || !isCrowded(world, shape)) return consider(other);
        count = before;
        solids = solidsBefore;
        return false;
      });
    }
    if (count <= capacity && count > start + 1) {
      sort(found + start, count - start,
           [](const Candidate& a, const Candidate& b) { return a.other < b.other; });
    }
  }
  batch.count = count;
  batch.solids = solids;
}

bool PairSearch::run(World& world) {
  BroadPhase& broadPhase = world.broadPhase;
  if (broadPhase.moveBuffer.empty()) return true;
  const uint32_t count = (broadPhase.moveBuffer.size() + kBatchSize - 1) / kBatchSize;
  if (!batches.extend(count)) return false;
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

  parallelFor(count, count > 2, [&](uint32_t index) { search(world, index * kBatchSize, batches[index]); });
  // Room for all at once, since each growth copies the arrays into pages that the system has yet to map.
  uint32_t pairs = 0, solids = 0;
  for (uint32_t index = 0; index < count; ++index) {
    pairs = saturatingSum(pairs, batches[index].count);
    solids = saturatingSum(solids, batches[index].solids);
  }
  if (!reservePairs(world, pairs, solids)) return false;

  for (uint32_t index = 0; index < count; ++index) {
    Batch& batch = batches[index];
    if (batch.count > batch.candidates.capacity()) {
      if (!batch.candidates.reserve(batch.count < kBatchSize ? kBatchSize : batch.count)) return false;
      search(world, index * kBatchSize, batch);
    }
    for (uint32_t i = 0; i < batch.count; ++i) {
      const Candidate candidate = batch.candidates.data()[i];
      if (!addShapePair(world, candidate.searcher, candidate.other)) return false;
    }
  }
  for (const uint32_t shape : broadPhase.moveBuffer) broadPhase.proxies[shape].inMoveBuffer = false;
  broadPhase.moveBuffer.clear();
  return true;
}

}  // namespace scree
