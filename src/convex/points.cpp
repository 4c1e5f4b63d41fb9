#include "convex/distance.hpp"
#include "convex/general.hpp"

namespace scree {
namespace {

/// The edge of a core that comes nearest to the core of `other` so far, and where.
struct NearestEdge {
  Vec3 point = kZero;
  float squared = kHuge;

  void tryEdgesOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                  const Transform& otherPose) {
    const Transform local = toLocal(otherPose, pose);
    // A capsule's core is edge 0.
    const int count = convex.kind == ShapeKind::Box ? 12 : 1;
    for (int edge = 0; edge < count; ++edge) {
      const int axis = (edge / 4 + 1) % 3;
      Vec3 middle = convex.half;
      at(middle, axis) = 0.0f;
      if ((edge & 1) != 0) at(middle, (axis + 1) % 3) *= -1.0f;
      if ((edge & 2) != 0) at(middle, (axis + 2) % 3) *= -1.0f;
      const Vec3 center = toWorld(local, middle);
      const Vec3 half = rotate(local.rotation, alongAxis(axis, at(convex.half, axis)));
      const Vec3 nearest = center + half * nearestOnSegmentToBox(center, half, other.half);
      const float distance = lengthSquared(nearest - clampOf(nearest, -other.half, other.half));
      if (distance < squared) *this = {toWorld(otherPose, nearest), distance};
    }
  }
};

}  // namespace

Vec3 nearestPoint(const Geometry& other, const Transform& otherPose, const Vec3& point) {
  const bool isPlane = other.kind == ShapeKind::Plane;
  if (!isPlane && !isRoundedBox(other)) {
    const Proximity found = proximityOf(makeSphere(0.0f), {point, kIdentity}, other, otherPose, kZero, 0.0f);
    return found.separation.gap > 0.0f ? found.point : point;
  }
  const Vec3 local = toLocal(otherPose, point);
  const Vec3 core =
      isPlane ? Vec3(local.x, minOf(local.y, 0.0f), local.z) : clampOf(local, -other.half, other.half);
  const float radius = isPlane ? 0.0f : other.radius;
  const float distance = length(local - core);
  return distance <= radius ? point : toWorld(otherPose, core + (local - core) * (radius / distance));
}

Vec3 touchPoint(const Geometry& convex, const Transform& pose, const Geometry& other,
                const Transform& otherPose, const Vec3& normal) {
  if (other.kind == ShapeKind::Plane && !isRoundedBox(convex)) {
    const Vec3 tip = toVec3(Core(convex, pose.position, toMatrix(pose.rotation)).support(toFloat4(-normal)));
    return tip - normal * dot(normal, tip - otherPose.position);
  }
  if (!isRoundedBox(convex) || (isConvex(other) && !isRoundedBox(other)))
    return proximityOf(convex, pose, other, otherPose, normal, 0.0f).point;
  // The middle of the corner, edge or face of the core that leads.
  Vec3 lead = unrotate(pose.rotation, normal);
  for (int axis = 0; axis < 3; ++axis) {
    float& part = at(lead, axis);
    part = absOf(part) < 1e-6f ? 0.0f : -signOf(part) * at(convex.half, axis);
  }
  const Vec3 tip = toWorld(pose, lead);
  if (other.kind == ShapeKind::Plane) return tip - normal * dot(normal, tip - otherPose.position);

  const Geometry otherCore = makeBox(other.half);
  Vec3 point = nearestPoint(otherCore, otherPose, tip);
  // The right point has the core of `convex` straight along the normal from it, no further than the gap.
  const Vec3 across = nearestPoint(makeBox(convex.half), pose, point) - point;
  const float gap = dot(normal, tip - otherPose.position) - reachAlong(otherCore, otherPose.rotation, normal);
  const float tolerance = 8.0f * touchTolerance(pose.position, otherPose.position);
  if (convex.kind != ShapeKind::Sphere && length(across - normal * gap) > tolerance) {
    // Two cores always come nearest on an edge of one of them.
    NearestEdge edge;
    edge.tryEdgesOf(convex, pose, other, otherPose);
    if (convex.kind == ShapeKind::Box) edge.tryEdgesOf(other, otherPose, convex, pose);
    point = nearestPoint(otherCore, otherPose, edge.point);
  }
  return point + normal * other.radius;
}

Vec3 nearestPoint(const Triangle& triangle, const Vec3& point) {
  return proximityOf(makeSphere(0.0f), {point, kIdentity}, triangle, kZero, 0.0f).point;
}

Vec3 touchPoint(const Geometry& convex, const Transform& pose, const Triangle& triangle, const Vec3& normal) {
  return proximityOf(convex, pose, triangle, normal, 0.0f).point;
}

}  // namespace scree
