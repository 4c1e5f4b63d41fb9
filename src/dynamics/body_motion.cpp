#include "dynamics/body_motion.hpp"

#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// Fat bounds reach up to this many steps ahead of a moving shape.
constexpr uint32_t kStepsAhead = 8;
/// Shapes take turns to seek their pairs, or those that fall together would all do so in the same steps. This
/// many with consecutive ids share a turn, which keeps branches predictable, and it comes once in so many
/// steps.
constexpr uint32_t kShapesPerTurn = 16, kTurns = 6;
/// A slow body has its bounds checked only when its odometer passes a multiple of this, in µm, so they lag by
/// a small part of the contact margin. All are checked once in so many turns, since one that stops dead has
/// loose bounds to give up.
constexpr uint32_t kCreepDistance = 1024, kCreepTurns = 16;

/// Where a shape lies, in the world.
struct Extent {
  Float4 low, high;
  /// Its inner radius, in each lane.
  Float4 size;
};

[[gnu::noinline]] Extent extentOfAny(const World& world, uint32_t shape) {
  const Aabb bounds = shapeBounds(world, shape);
  return {bounds.min.lanes(), bounds.max.lanes(), splat(boundsScaleOf(world.placements[shape].geometry))};
}

/// Of a sphere, capsule or box at its body's origin.
SCREE_INLINE Extent extentOfRoundedBox(const Placement& placement, const BodyPose& pose) {
  const Float4 position = load4(&pose.position), radius = splat(placement.geometry.radius);
  Float4 extents = radius, size = radius;
  if (!isIsotropic(placement.geometry)) {
    const Float4 half = load4(&placement.geometry.half);
    extents += xyz::rotateExtents(axesOf(pose.rotation), half);
    size += minOf(minOf(splatLane<0>(half), splatLane<1>(half)), splatLane<2>(half));
  }
  const Float4 center = keepXyz(position);
  return {center - extents, center + extents, size};
}

/// A fast shape's bounds hold its whole path, so that it is paired with the triggers that it passed. `back`
/// leads to where it was, and no point of it went further than `travel`.
SCREE_INLINE void includePath(Extent& extent, Float4 back, float travel) {
  const Float4 arc = splat(travel - xyz::length(back)), swing = keep(arc > 2.0f * extent.size, arc);
  extent.low += minOf(back, Float4{}) - swing;
  extent.high += maxOf(back, Float4{}) + swing;
}

/// If the next step's `motion` would take a shape out of its fat bounds, or those are far too loose, it gets
/// new ones that reach ahead, and true is returned.
SCREE_INLINE bool refit(Proxy& proxy, uint32_t id, uint32_t turn, const Extent& extent, Float4 motion) {
  const auto& [low, high, size] = extent;
  const Float4 next = clampOf(motion, -0.5f * size, 0.5f * size);
  const Float4 ahead = clampOf(motion * float{kStepsAhead}, -3.0f * size, 3.0f * size);
  const Float4 margin = fatMargin(id, size);
  const Float4 fatLow = keepXyz(load4(&proxy.min)), fatHigh = keepXyz(load4(&proxy.max));
  const Mask4 held = (fatLow <= low - 0.5f * kContactMargin + minOf(next, Float4{})) &
                     (fatHigh >= high + 0.5f * kContactMargin + maxOf(next, Float4{}));
  const Mask4 snug = (fatHigh - fatLow) - (high - low) <= 5.0f * margin + absOf(ahead);
  if ((laneBits(held & snug) & 7) == 7) return false;
  // The share of the way ahead that ends with one of its turns.
  const uint32_t steps = kStepsAhead - (turn + id / kShapesPerTurn) % kTurns;
  const Float4 lead = ahead * (static_cast<float>(steps) / kStepsAhead);
  proxy.min = toVec3(low - margin + minOf(lead, Float4{}));
  proxy.max = toVec3(high + margin + maxOf(lead, Float4{}));
  return proxy.escaped = true;
}

}  // namespace

void moveShapes(World& world, const uint32_t* bodies, uint32_t count, float dt, EscapedShapes& escapes) {
  Placement* const placements = world.placements.data();
  Proxy* const proxies = world.broadPhase.proxies.data();
  const uint32_t creepMask = world.turn % kCreepTurns == 0 ? 0 : kCreepDistance - 1;
  for (const uint32_t* end = bodies + count; bodies != end; ++bodies) {
    const uint32_t body = *bodies;
    const bool fast = (world.headers[body].flags & kBodyFast) != 0;
    const bool needsPairsAhead = fast && isDynamic(world, body) && sweepAgainstStatics(world, body, dt);
    const Float4 motion = keepXyz(load4(&world.motions[body].linearVelocity)) * dt;
    const Float4 passed =
        splat(static_cast<float>(static_cast<int>(world.headers[body].odometer & creepMask)) * 1e-6f);
    const bool creeps = laneBits(absOf(motion) + world.motions[body].travel < passed) == 15 && !fast;
    const BodyPose& pose = world.poses[body];
    uint32_t escape = kNone;
    for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = placements[shape].next) {
      Placement& placement = placements[shape];
      const Float4 from = keepXyz(load4(&placement.pose.position));
      if (placement.offset) {
        followBody(world, shape);
      } else {
        store4(&placement.pose.position, load4(&pose.position));
        store4(&placement.pose.rotation, pose.rotation.lanes());
      }
      if (creeps) continue;
      Extent extent = placement.offset || !isRoundedBox(placement.geometry)
                          ? extentOfAny(world, shape)
                          : extentOfRoundedBox(placement, pose);
      if (fast) {
        // A dynamic grid's origin can be far from its cells, and swing wide as it turns.
        includePath(extent,
                    isDynamicGrid(placement.geometry) ? -motion : from - placement.pose.position.lanes(),
                    world.motions[body].travel);
        if (needsPairsAhead) includePath(extent, motion, 0.0f);
      }
      if (refit(proxies[shape], placement.id, world.turn, extent, motion) && escape == kNone) escape = shape;
    }
    if (escape != kNone) escapes.shapes[escapes.count++] = escape;
  }
}

}  // namespace scree
