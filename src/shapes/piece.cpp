#include "shapes/piece.hpp"

#include "convex/general.hpp"

namespace scree {
namespace {

bool isBehind(const Transform& pose, const Piece& piece) {
  return piece.oneSided && dot(piece.triangle.normal, pose.position - piece.triangle.corners[0]) < 0.0f;
}

Vec3 anchorOf(const Piece& piece) {
  return piece.isTriangle() ? piece.triangle.corners[0] : Vec3(piece.pose.position);
}

Vec3 nearestPoint(const Geometry& geometry, const Transform& pose, Vec3 point) {
  const Transform at{point, kIdentity};
  if (isFrustum(geometry) || !isBounded(geometry)) {
    const Separation separation = separationOf(Geometry{}, at, geometry, pose);
    return point - separation.normal * maxOf(separation.gap, 0.0f);
  }
  if (!isRoundedBox(geometry)) {
    const Proximity found = proximityOf(Geometry{}, at, geometry, pose, kZero, 0.0f);
    return found.separation.gap > 0.0f ? found.point : point;
  }
  // From the shape's side, which stays exact however far the point is.
  const Vec3 local = toLocal(pose, point), core = clampOf(local, -geometry.half, geometry.half);
  const float distance = length(local - core);
  return distance <= geometry.radius ? point
                                     : toWorld(pose, core + (local - core) * (geometry.radius / distance));
}

}  // namespace

void Piece::moveInto(const Transform& frame) {
  const bool turns = !isUnrotated(frame.rotation);
  if (isTriangle()) {
    triangle = triangle.relativeTo(frame.position);
    if (turns) triangle.turn(inverted(frame.rotation));
  } else if (turns) {
    pose = toLocal(frame, pose);
  } else {
    pose.position = pose.position - frame.position;
  }
}

Separation separationOf(const Geometry& convex, const Transform& pose, const Piece& piece, float maxDepth) {
  if (isBehind(pose, piece)) return {kUp, kHuge};
  return piece.isTriangle() ? separationOf(convex, pose, piece.triangle, maxDepth)
                            : separationOf(convex, pose, piece.geometry, piece.pose, maxDepth);
}

// Newton's method on the gap, which is convex in the distance moved. Each separating plane bounds it from
// below, so no step passes the surface, and a plane that the motion does not close on proves a miss.
bool findImpact(const Geometry& convex, const Transform& pose, Vec3 direction, float maxDistance,
                const Piece& piece, float tolerance, Impact& impact) {
  // Enough to halve the way to a tangent from the far end of the world.
  constexpr int kMaxSteps = 48;
  if (isBehind(pose, piece)) return false;
  // From the piece, so that the position grows more exact as it comes near.
  const Vec3 anchor = anchorOf(piece);
  const Triangle triangle = piece.triangle.relativeTo(anchor);
  const Transform still{kZero, piece.pose.rotation};
  Transform moving{pose.position - anchor, pose.rotation};
  impact = {};
  for (int step = 0; step < kMaxSteps; ++step) {
    const Separation separation = piece.isTriangle() ? separationOf(convex, moving, triangle)
                                                     : separationOf(convex, moving, piece.geometry, still);
    const float closing = -dot(separation.normal, direction);
    const bool arrived = separation.gap <= -0.9f * tolerance;
    impact.inside = step == 0 && separation.gap < -tolerance;
    const bool parts = closing < kParallel && !impact.inside;
    // A flat target may be no thicker than the tolerance, and then the last step went to its far side.
    if (parts && arrived && step > 0) return true;
    impact.normal = separation.normal;
    if (parts) return false;
    if (impact.inside) break;
    impact.distance = maxOf(impact.distance, impact.firmDistance + separation.gap / closing);
    if (impact.distance > maxDistance) return false;
    const float advance = (separation.gap + tolerance) / closing;
    impact.firmDistance += advance;
    if (arrived) break;
    moving.position += direction * advance;
  }
  return true;
}

bool castConvex(const Geometry& convex, const Transform& pose, Vec3 direction, float maxDistance,
                const Piece& piece, CastHit& hit) {
  const float tolerance = touchTolerance(pose.position, anchorOf(piece));
  if (!piece.isTriangle() && outerRadius(convex) <= tolerance)
    return castRay(pose.position, direction, maxDistance, piece.geometry, piece.pose, hit);
  Impact impact;
  if (!findImpact(convex, pose, direction, maxDistance, piece, tolerance, impact)) return false;
  hit = {impact.distance, pose.position + direction * impact.distance, -direction, impact.inside};
  if (impact.inside) return true;
  hit.normal = impact.normal;
  hit.point = touchPoint(convex, {hit.point, pose.rotation}, piece, impact.normal);
  return true;
}

Vec3 touchPoint(const Geometry& convex, const Transform& pose, const Piece& piece, Vec3 normal) {
  // The middle of the corner, edge or face that leads is between the farthest points on each side of it.
  const Float4 back = unrotate(pose.rotation, -normal).lanes();
  const Float4 middle = 0.5f * (supportOf(convex, back + 1e-6f) + supportOf(convex, back - 1e-6f));
  const Vec3 tip = toWorld(pose, toVec3(middle)) - normal * convex.radius;
  const Vec3 gap = normal * (dot(normal, tip - piece.pose.position) - reachAlong(piece, normal));
  if (!isBounded(piece.geometry)) return tip - gap;
  // The right point has `convex` straight along the normal from it, no further than the gap.
  const Vec3 point = nearestPoint(piece, tip - gap), across = point + gap;
  if (length(nearestPoint(convex, pose, across) - across) <=
      8.0f * touchTolerance(pose.position, anchorOf(piece)))
    return point;
  return piece.isTriangle() ? proximityOf(convex, pose, piece.triangle, normal, 0.0f).point
                            : proximityOf(convex, pose, piece.geometry, piece.pose, normal, 0.0f).point;
}

Vec3 nearestPoint(const Piece& piece, Vec3 point) {
  if (!piece.isTriangle()) return nearestPoint(piece.geometry, piece.pose, point);
  const Separation separation = separationOf(Geometry{}, {point, kIdentity}, piece.triangle, 0.0f);
  return point - separation.normal * separation.gap;
}

float reachAlong(const Piece& piece, Vec3 direction) {
  return piece.isTriangle() ? piece.triangle.reach(direction)
                            : reachAlong(piece.geometry, piece.pose.rotation, direction);
}

float distanceToRim(const Geometry& geometry, const Transform& pose, Vec3 point) {
  if (geometry.kind == ShapeKind::Box) return distanceToRim(geometry.half, toLocal(pose, point));
  return geometry.kind == ShapeKind::Plane ? kHuge : 0.0f;
}

Vec3 mostLevelFace(const Piece& piece, Vec3 point, Vec3 normal, Vec3 up) {
  Vec3 best = normal;
  const auto offer = [&](Vec3 face) { best = dot(face, up) > dot(best, up) ? face : best; };
  if (piece.isTriangle()) {
    const Vec3 face = piece.triangle.normal;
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
