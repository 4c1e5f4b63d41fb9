#include "dynamics/triggers.hpp"

#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// Touching counts, also where rounding leaves this much between the shapes. In m.
constexpr float kTouchGap = 1e-6f;

}  // namespace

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
  // Where a closed form gives the depth, a shape that is inside must travel that far to get out.
  const bool isExact = isRoundedBox(a.geometry) && (isRoundedBox(b.geometry) || !isBounded(b.geometry));
  postpone(world, pair, (isExact ? absOf(gap) : gap) - 1e-4f);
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

}  // namespace scree
