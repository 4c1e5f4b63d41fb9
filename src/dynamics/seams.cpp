#include "dynamics/seams.hpp"

#include "collision/patch_set.hpp"
#include "dynamics/shapes.hpp"

// A neighbour that is as near to the body keeps it in front of a plane. A contact that lies behind that
// plane, at a point where the neighbour begins, is on a seam. Only a contact that is farther than the
// neighbour is ever dropped, so a body cannot fall into a crack. Points are in world axes, from the body's
// shape.
namespace scree {
namespace {

/// How far from an edge a point may lie that is on it, in m. The normal of a round side is found only
/// roughly.
constexpr float kStray = kSlop;

Float4 onFirst(const Patch& patch, uint32_t index) {
  return patch.points[index].position.lanes() - patch.normal.lanes() * patch.points[index].separation;
}

struct Nearby {
  /// From the nearest piece.
  Separation separation{kUp, kHuge};
  /// How far any piece reaches along the direction that was asked for.
  float top = -kHuge;
};

/// Looks at the pieces of `shape` within `reach` of a convex shape at `origin + pose.position`.
Nearby lookAround(const World& world, uint32_t shape, Vec3 origin, const Geometry& convex,
                  const Transform& pose, float reach, Vec3 direction) {
  Nearby nearby;
  forEachPiece(
      viewOf(world, shape), shape, origin, {inflated(convex, reach), pose}, nullptr, [&](const Piece& piece) {
        const Separation separation = separationOf(convex, pose, piece);
        if (separation.gap < nearby.separation.gap) nearby.separation = separation;
        nearby.top = maxOf(nearby.top, dot(piece.pose.position, direction) + reachAlong(piece, direction));
        return 0.0f;
      });
  return nearby;
}

/// The neighbour that hides a patch, of those seen so far.
struct Shield {
  Separation separation{kUp, kHuge};
  uint32_t id = kNone;
  bool drops = false;
};

/// `touch` is the point that may be on a seam.
void considerNeighbour(const World& world, const Pair& pair, uint32_t neighbour, Vec3 position,
                       const Patch& patch, Vec3 touch, Shield& shield) {
  static constexpr Geometry kPoint;
  const Placement &body = world.placements[pair.shapes[1]], &other = world.placements[neighbour];
  const Transform point{touch, kIdentity};
  const float rounding = touchTolerance(position, other.pose.position), width = kSeamWidth + rounding;
  const float reach = kStray + rounding;
  if (lookAround(world, neighbour, position, kPoint, point, reach, kUp).separation.gap > reach) return;
  const Separation found =
      lookAround(world, neighbour, position, body.geometry, {kZero, body.pose.rotation}, kContactMargin, kUp)
          .separation;
  // A flat side that has sunk in a little meets an edge with any normal, and at a gap that is only roughly
  // known.
  const bool isAlike = dot(found.normal, patch.normal) >= kSameNormal;
  const float further = deepestOf(patch) - found.gap;
  if (further < (isAlike ? -rounding : -width)) return;
  const float height = width - found.gap - reachAlong(body.geometry, body.pose.rotation, -found.normal);
  bool isLow = true;
  for (uint32_t i = 0; i < patch.count; ++i)
    isLow = isLow && xyz::dot(onFirst(patch, i), found.normal.lanes()) <= height;
  if (!isLow && !canRoll(body.geometry)) return;
  // A flat side meets the foot of a ramp or a wall at the level of the floor, and that is no seam.
  if (!(isLow && isRounded(body.geometry)) &&
      lookAround(world, pair.shapes[0], position, kPoint, point, reach, found.normal).top > height)
    return;
  if (found.gap < shield.separation.gap || (found.gap == shield.separation.gap && other.id < shield.id))
    shield = {found, other.id, !isAlike && further > rounding};
}

}  // namespace

void checkNeighbours(const World& world, const Pair& pair, Vec3 position, Patch& patch) {
  const Placement& first = world.placements[pair.shapes[0]];
  // A level that is one shape has no seam with another.
  if (world.broadPhase.trees[0].size() + world.broadPhase.planes.size() == 1 &&
      world.headers[first.body].type == BodyType::Static)
    return;
  const Geometry& geometry = world.placements[pair.shapes[1]].geometry;
  // Where a round side lies a little askew along an edge, only its deepest point is on that edge.
  Patch probe = patch;
  if (canRoll(geometry)) keepDeepestPoint(probe);
  const Vec3 touch = toVec3(onFirst(probe, 0)), point = position + touch;
  if (!isConvex(geometry) || distanceToRim(first.geometry, first.pose, point) >= 2.0f * kSlop) return;
  Shield shield;
  forEachPair(world, pair.bodies[1], [&](uint32_t index, uint32_t other) {
    const Pair& near = world.pairs[index];
    if (&near == &pair || near.kind != PairKind::Contact || near.shapes[1] != pair.shapes[1]) return;
    // Only what stays flush: two static shapes, or two of one body.
    const bool fixed =
        world.headers[other].type == BodyType::Static && world.headers[first.body].type == BodyType::Static;
    if ((fixed || other == first.body) &&
        overlaps(world.broadPhase.proxies[near.shapes[0]].bounds(), around(point, Vec3(kStray))))
      considerNeighbour(world, pair, near.shapes[0], position, patch, touch, shield);
  });
  if (shield.id == kNone) return;
  if (shield.drops) patch.count = 0;
  patch.normal = shield.separation.normal;
}

}  // namespace scree
