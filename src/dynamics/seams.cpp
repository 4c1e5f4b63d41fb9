#include "dynamics/seams.hpp"

#include "collision/convex.hpp"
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
void considerNeighbour(const World& world, uint32_t ground, const Placement& body, uint32_t neighbour,
                       Vec3 position, const Patch& patch, Vec3 touch, Shield& shield) {
  static constexpr Geometry kPoint;
  const Placement& other = world.placements[neighbour];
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
  if (!isLow && !isAxisymmetric(body.geometry)) return;
  // A flat side meets the foot of a ramp or a wall at the level of the floor, and that is no seam.
  if (!(isLow && isRounded(body.geometry)) &&
      lookAround(world, ground, position, kPoint, point, reach, found.normal).top > height)
    return;
  if (found.gap < shield.separation.gap || (found.gap == shield.separation.gap && other.id < shield.id))
    shield = {found, other.id, !isAlike && further > rounding};
}

/// The patch is of the shapes `ground` and `rider`, in that order, with the rider's centre at `position`.
void checkNeighbours(const World& world, uint32_t ground, uint32_t rider, Vec3 position, Patch& patch) {
  const Placement &first = world.placements[ground], &second = world.placements[rider];
  const bool isStatic = world.headers[first.body].type == BodyType::Static;
  // A level that is one shape has no seam with another.
  if (isStatic && world.broadPhase.trees[0].size() + world.broadPhase.planes.size() == 1) return;
  // Where a round side lies a little askew along an edge, only its deepest point is on that edge.
  const Vec3 touch = toVec3(isAxisymmetric(second.geometry) ? deepestOnSurface(patch) : onFirst(patch, 0)),
             point = position + touch;
  if (!isConvex(second.geometry) || distanceToRim(first.geometry, first.pose, point) >= 2.0f * kSlop) return;
  Shield shield;
  forEachPair(world, second.body, [&](uint32_t index, uint32_t other) {
    const Pair& near = world.pairs[index];
    const uint32_t side = near.shapes[1] == rider ? 1 : 0, neighbour = near.shapes[1 - side];
    if (near.kind != PairKind::Contact || near.shapes[side] != rider || neighbour == ground) return;
    // Only what stays flush: two static shapes, or two of one body.
    if (((isStatic && world.headers[other].type == BodyType::Static) || other == first.body) &&
        overlaps(world.broadPhase.proxies[neighbour].bounds(), around(point, Vec3(kStray))))
      considerNeighbour(world, ground, second, neighbour, position, patch, touch, shield);
  });
  if (shield.id == kNone) return;
  if (shield.drops) patch.count = 0;
  patch.normal = shield.separation.normal;
}

}  // namespace

void hideSeamOfSide(const World& world, const Pair& pair, uint32_t side, Vec3 position, Patch& patch) {
  const Vec3 offset = position - world.placements[pair.shapes[0]].pose.position;
  if (side == 1) {
    swapSides(offset, patch);
    position = world.placements[pair.shapes[1]].pose.position - offset;
  }
  checkNeighbours(world, pair.shapes[side], pair.shapes[1 - side], position, patch);
  if (side == 1) swapSides(-offset, patch);
}

}  // namespace scree
