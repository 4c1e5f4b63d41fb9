#include "query/touching.hpp"

#include "core/callback.hpp"
#include "core/sort.hpp"
#include "dynamics/events.hpp"

namespace scree {
namespace {

/// Lists the other shape of each pair of `body` that `accepts(pair, ownShape)`.
bool listOthers(const World& world, uint32_t body, Array<Hit>& hits,
                const Callback<bool(const Pair&, uint32_t)>& accepts) {
  hits.clear();
  bool roomy = true;
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    const uint32_t side = pair.bodies[0] == body ? 0 : 1;
    if (!accepts(pair, pair.shapes[side])) return;
    roomy = roomy && hits.reserveMore();
    if (!roomy) return;
    Hit& hit = hits.push({});
    hit.shape = pair.shapes[1 - side];
    hit.id = world.placements[hit.shape].id;
  });
  sort(hits.data(), hits.size(), [](const Hit& a, const Hit& b) { return a.id < b.id; });
  // A shape may touch several of the body's.
  uint32_t kept = 0;
  for (const Hit& hit : hits) {
    if (kept == 0 || hit.id != hits[kept - 1].id) hits[kept++] = hit;
  }
  hits.setSize(kept);
  return roomy;
}

}  // namespace

bool listContacts(const World& world, uint32_t body, Array<Hit>& hits) {
  return listOthers(world, body, hits,
                    [&](const Pair& pair, uint32_t /*own*/) { return isInContact(world, pair); });
}

bool listOverlaps(const World& world, uint32_t shape, Array<Hit>& hits) {
  const Placement& placement = world.placements[shape];
  return listOthers(world, placement.body, hits, [&](const Pair& pair, uint32_t own) {
    return placement.isTrigger && own == shape && (pair.flags & kTouching) != 0;
  });
}

}  // namespace scree
