#include "dynamics/body_motion.hpp"

#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// Fat bounds reach this many steps ahead of a moving shape.
constexpr float kStepsAhead = 5.0f;

SCREE_INLINE Float4 extentsOf(const Geometry& convex, Float4 q) {
  if (isIsotropic(convex)) return splat(convex.radius);
  return toFloat4(extentsOf(convex, toMatrix(Quat(q[3], q[0], q[1], q[2]))));
}

/// Gives a shape its new pose. If the next step's `motion` would take it out of its fat bounds, or those are
/// far too loose, it gets new ones that reach ahead, and true is returned.
SCREE_INLINE bool advanceShape(World& world, uint32_t shape, const BodyPose& pose, Float4 motion, bool fast) {
  Placement& placement = world.placements[shape];
  const Float4 from = load4(&placement.pose.position);
  // Whole vectors throughout: a load that spans several fresh stores stalls.
  Float4 position = load4(&pose.position), rotation = load4(&pose.rotation);
  store4(&placement.pose.position, position);
  store4(&placement.pose.rotation, rotation);
  if (placement.offset) {
    placeOffsetShape(world, shape, pose);
    position = load4(&placement.pose.position);
    rotation = load4(&placement.pose.rotation);
  }
  Proxy& proxy = world.broadPhase.proxies[shape];
  const Float4 center = keepXyz(position);
  Float4 low, high;
  float size = 1.0f;
  if (isConvex(placement.geometry)) {
    const Float4 extents = extentsOf(placement.geometry, rotation);
    low = center - extents;
    high = center + extents;
    size = innerRadius(placement.geometry);
  } else {
    const Aabb bounds = shapeBounds(world, shape);
    low = toFloat4(bounds.min);
    high = toFloat4(bounds.max);
  }
  // A fast shape's bounds hold its whole path, so that it is paired with the triggers that it passed.
  if (fast) {
    // A dynamic grid's origin can be far from its cells, and swing wide as it turns.
    const Float4 back = isDynamicGrid(placement.geometry) ? -motion : keepXyz(from) - center;
    const float arc = world.motions[placement.body].travel - xyz::length(back);
    const Float4 swing = splat(arc > 2.0f * size ? arc : 0.0f);
    low += minOf(back, Float4{}) - swing;
    high += maxOf(back, Float4{}) + swing;
  }
  const Float4 next = clampOf(motion, splat(-0.5f * size), splat(0.5f * size));
  const Float4 ahead = clampOf(motion * kStepsAhead, splat(-2.0f * size), splat(2.0f * size));
  const float margin = fatMargin(placement);
  const Float4 fatLow = keepXyz(load4(&proxy.min)), fatHigh = keepXyz(load4(&proxy.max));
  const Mask4 held = (fatLow <= low - 0.5f * kContactMargin + minOf(next, Float4{})) &
                     (fatHigh >= high + 0.5f * kContactMargin + maxOf(next, Float4{}));
  const Mask4 snug = (fatHigh - fatLow) - (high - low) <= 5.0f * margin + 2.0f * absOf(ahead);
  if ((laneBits(held & snug) & 7) == 7) return false;
  proxy.min = toVec3(low - margin + minOf(ahead, Float4{}));
  proxy.max = toVec3(high + margin + maxOf(ahead, Float4{}));
  return true;
}

}  // namespace

void moveShapes(World& world, const uint32_t* bodies, uint32_t count, float dt, EscapedShapes& escapes) {
  for (const uint32_t* end = bodies + count; bodies != end; ++bodies) {
    const uint32_t body = *bodies;
    const bool fast = (world.headers[body].flags & kBodyFast) != 0;
    if (fast && isDynamic(world, body)) sweepAgainstStatics(world, body, dt);
    const Float4 ahead = keepXyz(load4(&world.motions[body].linearVelocity)) * dt;
    uint32_t escape = kNone;
    for (uint32_t shape = world.bodies[body].firstShape; shape != kNone;
         shape = world.placements[shape].next) {
      if (!advanceShape(world, shape, world.poses[body], ahead, fast)) continue;
      world.broadPhase.proxies[shape].escaped = true;
      escape = escape == kNone ? shape : escape;
    }
    if (escape != kNone) escapes.shapes[escapes.count++] = escape;
  }
}

}  // namespace scree
