#include "dynamics/triggers.hpp"

#include "dynamics/contacts.hpp"
#include "dynamics/events.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"
#include "shapes/grid_cover.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// Touching counts, also where rounding leaves this much between the shapes. In m.
constexpr float kTouchGap = 1e-6f;

void testTrigger(World& world, Pair& pair) {
  // The side whose parts are convex: a convex shape, or else a dynamic grid.
  const bool second =
      isConvex(world.placements[pair.shapes[1]].geometry) ||
      (!isConvex(world.placements[pair.shapes[0]].geometry) && isDynamic(world, pair.bodies[1]));
  const uint32_t shape = pair.shapes[second ? 1 : 0], other = pair.shapes[second ? 0 : 1];
  const Placement &a = world.placements[shape], &b = world.placements[other];
  const float gap =
      isComposite(a.geometry)   ? gapFromGrid(viewOf(world, shape), viewOf(world, other), kTouchGap)
      : isComposite(b.geometry) ? gapToComposite(a.geometry, a.pose, viewOf(world, other), kTouchGap)
                                : gapBetween(a.geometry, a.pose, b.geometry, b.pose);
  postpone(world, pair, gap - 1e-4f);
  pair.flags &= ~(kPairStale | kFound);
  if (gap <= kTouchGap) {
    pair.flags |= kFound;
    return;
  }
  // What passed right through is inside for this one step.
  const bool fast = ((world.headers[a.body].flags | world.headers[b.body].flags) & kBodyFast) != 0;
  if (fast && (pair.flags & kTouching) == 0 && sweptInto(world, shape, other))
    pair.flags |= kFound | kPairStale;
}

void testList(World& world, PairList& list) {
  pickDue(world, list);
  const Proxy* proxies = world.broadPhase.proxies.data();
  uint32_t changed = 0;
  for (const uint32_t index : list.picked) {
    Pair& pair = world.pairs[index];
    if (!overlaps(proxies[pair.shapes[0]], proxies[pair.shapes[1]])) {
      pair.flags |= kParted;
      list.picked[changed++] = index;
    } else if (pair.kind == PairKind::Sensed) {
      updateContact(world, pair, 0.0f);
      // Sensed contacts are not solved, so nothing keeps their separations up to date.
      if ((pair.flags & kFound) != 0) postpone(world, pair, 0.0f);
    } else {
      testTrigger(world, pair);
      if (((pair.flags & kFound) != 0) != ((pair.flags & kTouching) != 0)) list.picked[changed++] = index;
    }
  }
  list.picked.setSize(changed);
}

}  // namespace

bool updateTriggers(World& world) {
  const uint32_t partitions = world.awakePartitionCount();
  uint32_t pairs = 0;
  for (uint32_t partition = 1; partition <= partitions; ++partition)
    pairs += world.partitions[partition].triggers.pairs.size();
  parallelFor(partitions, pairs > 512,
              [&](uint32_t partition) { testList(world, world.partitions[partition + 1].triggers); });
  testList(world, world.partitions[0].triggers);

  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].triggers.picked) {
      Pair& pair = world.pairs[index];
      if ((pair.flags & kParted) != 0) {
        removePair(world, index);
      } else if ((pair.flags & kFound) == 0) {
        endTouch(world, pair);
      }
    }
  }
  bool recorded = recordTriggerStays(world);
  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].triggers.picked) {
      Pair& pair = world.pairs[index];
      if ((pair.flags & kFound) == 0 || beginTouch(world, index)) continue;
      pair.flags |= kPairStale;
      recorded = false;
    }
  }
  return recorded;
}

}  // namespace scree
