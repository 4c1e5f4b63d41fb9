#include "dynamics/seams.hpp"

#include "collision/patch_set.hpp"
#include "dynamics/shapes.hpp"

// A neighbour that is nearer to the body keeps it in front of a plane. A contact that lies behind that plane,
// at a point where the neighbour begins, is on a seam. The nearest of all is never taken for one, so a body
// cannot fall into a crack. Points are in world axes, from the body's shape.
namespace scree {
namespace {

Vec3 onFirst(const Patch& patch, uint32_t index) {
  return patch.points[index].position - patch.normal * patch.points[index].separation;
}

/// The least separation of a convex shape, at `origin + pose.position`, from the pieces of `shape` within
/// `reach`.
Separation separationFrom(const World& world, uint32_t shape, const Vec3& origin, const Geometry& convex,
                          const Transform& pose, float reach) {
  Separation least{kUp, kHuge};
  forEachPiece(viewOf(world, shape), shape, origin, {inflated(convex, reach), pose}, nullptr,
               [&](const Piece& piece) {
                 const Separation separation = separationOf(convex, pose, piece);
                 if (separation.gap < least.gap) least = separation;
                 return 0.0f;
               });
  return least;
}

/// Whether any piece of `shape` at `point` stands out of the plane at `height` along `normal`.
bool standsOut(const World& world, uint32_t shape, const Vec3& origin, const Vec3& point, float width,
               const Vec3& normal, float height) {
  bool stands = false;
  forEachPiece(viewOf(world, shape), shape, origin, {makeSphere(width), {point, kIdentity}}, nullptr,
               [&](const Piece& piece) {
                 stands = stands || dot(piece.pose.position, normal) + reachAlong(piece, normal) > height;
                 return 0.0f;
               });
  return stands;
}

/// The neighbour that hides a patch, of those seen so far.
struct Shield {
  Separation separation{kUp, kHuge};
  uint32_t id = kNone;
};

void considerNeighbour(const World& world, const Pair& pair, uint32_t neighbour, const Vec3& position,
                       const Patch& patch, Shield& shield) {
  const Placement& body = world.placements[pair.shapes[1]];
  const Vec3 point = onFirst(patch, 0);
  const float rounding = touchTolerance(position, world.placements[neighbour].pose.position);
  const float width = kSeamWidth + rounding;
  if (separationFrom(world, neighbour, position, makeSphere(0.0f), {point, kIdentity}, width).gap > width)
    return;
  const Separation found =
      separationFrom(world, neighbour, position, body.geometry, {kZero, body.pose.rotation}, kContactMargin);
  const float height = width - found.gap - reachAlong(body.geometry, body.pose.rotation, -found.normal);
  const float cosine = dot(found.normal, patch.normal);
  for (uint32_t i = 0; i < patch.count; ++i) {
    if (dot(onFirst(patch, i), found.normal) > height) return;
    if (patch.points[i].separation < found.gap - (cosine < kSameNormal ? -rounding : rounding)) return;
  }
  // A flat side meets the foot of a ramp or a wall at the level of the floor, and that is no seam.
  if (!isRounded(body.geometry) &&
      standsOut(world, pair.shapes[0], position, point, width, found.normal, height))
    return;
  const uint32_t id = world.placements[neighbour].id;
  if (found.gap < shield.separation.gap || (found.gap == shield.separation.gap && id < shield.id))
    shield = {found, id};
}

}  // namespace

void checkNeighbours(const World& world, const Pair& pair, const Vec3& position, Patch& patch) {
  const Placement& first = world.placements[pair.shapes[0]];
  const Vec3 point = position + onFirst(patch, 0);
  if (!isConvex(world.placements[pair.shapes[1]].geometry) ||
      isClearOfEdges(first.geometry, first.pose, point, 2.0f * kSlop))
    return;
  Shield shield;
  forEachPair(world, pair.bodies[1], [&](uint32_t index, uint32_t other) {
    const Pair& near = world.pairs[index];
    if (&near == &pair || near.kind != PairKind::Contact || near.shapes[1] != pair.shapes[1]) return;
    // Only what stays flush: two static shapes, or two of one body.
    const bool fixed =
        world.headers[other].type == BodyType::Static && world.headers[first.body].type == BodyType::Static;
    if ((fixed || other == first.body) &&
        overlaps(world.broadPhase.proxies[near.shapes[0]].bounds(), {point, point}))
      considerNeighbour(world, pair, near.shapes[0], position, patch, shield);
  });
  if (shield.id == kNone) return;
  if (dot(shield.separation.normal, patch.normal) < kSameNormal) patch.count = 0;
  patch.normal = shield.separation.normal;
}

}  // namespace scree
