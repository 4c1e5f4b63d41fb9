#include "shapes/piece.hpp"

#include "convex/core.hpp"

namespace scree {
namespace {

[[gnu::noinline]] bool isBehind(const Transform& pose, const Piece& piece) {
  return dot(piece.triangle.normal(), pose.position - piece.triangle.corners[0]) < 0.0f;
}

}  // namespace

Separation separationOf(const Geometry& convex, const Transform& pose, const Piece& piece, float maxDepth) {
  if (piece.oneSided && isBehind(pose, piece)) return {kUp, kHuge};
  return piece.isTriangle() ? separationOf(convex, pose, piece.triangle, maxDepth)
                            : separationOf(convex, pose, piece.geometry, piece.pose, maxDepth);
}

bool findImpact(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Piece& piece, float tolerance, Impact& impact) {
  if (piece.oneSided && isBehind(pose, piece)) return false;
  return piece.isTriangle()
             ? findImpact(convex, pose, direction, maxDistance, piece.triangle, tolerance, impact)
             : findImpact(convex, pose, direction, maxDistance, piece.geometry, piece.pose, tolerance,
                          impact);
}

bool castConvex(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Piece& piece, CastHit& hit) {
  if (piece.oneSided && isBehind(pose, piece)) return false;
  return piece.isTriangle()
             ? castConvex(convex, pose, direction, maxDistance, piece.triangle, hit)
             : castConvex(convex, pose, direction, maxDistance, piece.geometry, piece.pose, hit);
}

Vec3 touchPoint(const Geometry& convex, const Transform& pose, const Piece& piece, const Vec3& normal) {
  return piece.isTriangle() ? touchPoint(convex, pose, piece.triangle, normal)
                            : touchPoint(convex, pose, piece.geometry, piece.pose, normal);
}

Vec3 nearestPoint(const Piece& piece, const Vec3& point) {
  return piece.isTriangle() ? nearestPoint(piece.triangle, point)
                            : nearestPoint(piece.geometry, piece.pose, point);
}

float reachAlong(const Piece& piece, const Vec3& direction) {
  return piece.isTriangle() ? piece.triangle.reach(direction)
                            : reachAlong(piece.geometry, piece.pose.rotation, direction);
}

bool isClearOfEdges(const Geometry& geometry, const Transform& pose, const Vec3& point, float width) {
  if (geometry.kind != ShapeKind::Box) return geometry.kind == ShapeKind::Plane;
  const uint32_t near = laneBits(absOf(toFloat4(toLocal(pose, point))) > toFloat4(geometry.half - width));
  return (near & (near - 1)) == 0;
}

Vec3 mostLevelFace(const Piece& piece, const Vec3& point, const Vec3& normal, const Vec3& up) {
  Vec3 best = normal;
  const auto offer = [&](const Vec3& face) { best = dot(face, up) > dot(best, up) ? face : best; };
  if (piece.isTriangle()) {
    const Vec3 face = piece.triangle.normal();
    if (absOf(dot(face, normal)) > 1e-3f) offer(face * signOf(dot(face, normal)));
  } else if (piece.geometry.kind == ShapeKind::Box) {
    const Vec3 local = unrotate(piece.pose.rotation, normal);
    for (int axis = 0; axis < 3; ++axis) {
      if (absOf(at(local, axis)) > 1e-3f)
        offer(rotate(piece.pose.rotation, alongAxis(axis, signOf(at(local, axis)))));
    }
  } else if (isConvex(piece.geometry) && !isRoundedBox(piece.geometry)) {
    // The top face, and that halfway round to it, count if the point lies in their planes.
    const Core core(piece.geometry, piece.pose.position - point, toMatrix(piece.pose.rotation));
    Face face;
    for (int attempt = 0; attempt < 2; ++attempt) {
      core.supportFace(attempt == 0 ? up : unitOr(up + normal, up), core, face);
      if (absOf(dot(face.normal, toVec3(face.points[0]))) < 1e-4f * (1.0f + core.outerRadius))
        offer(face.normal);
    }
  }
  return best;
}

}  // namespace scree
