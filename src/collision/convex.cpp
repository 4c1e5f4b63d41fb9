#include "collision/convex.hpp"

#include "collision/general.hpp"

namespace scree {
namespace {

/// Spheres are capsules of no height here.
float collideCapsules(const Geometry& first, Vec3 axisA, const Geometry& second, Vec3 axisB, Vec3 offset,
                      float margin, Patch& patch) {
  const float reachA = first.half.y, reachB = second.half.y;
  const float cosine = dot(axisA, axisB), alongA = dot(offset, axisA), alongB = dot(offset, axisB);
  const float sineSquared = 1.0f - cosine * cosine;
  const auto nearestOnA = [&](float t) { return clampOf(alongA + t * cosine, -reachA, reachA); };
  const auto nearestOnB = [&](float s) { return clampOf(s * cosine - alongB, -reachB, reachB); };
  const auto between = [&](float t) { return offset + axisB * t - axisA * nearestOnA(t); };
  const float crossing = sineSquared > 1e-6f ? (cosine * alongA - alongB) / sineSquared : 0.0f;
  const float nearest = nearestOnB(nearestOnA(clampOf(crossing, -reachB, reachB)));
  Vec3 apart = between(nearest);
  if (lengthSquared(apart) < 1e-12f) apart = unitOr(cross(axisA, axisB), perpendicular(axisA)) * 1e-6f;
  const float gap = collideSpheres(apart, first.radius, second.radius, margin, patch);
  if (patch.count == 0) return gap;
  patch.points[0].position += axisB * nearest;
  if (reachB == 0.0f || reachA == 0.0f || sineSquared > 0.01f) return gap;

  // Side by side they need a point at each end of the stretch that they share.
  const float ends[2] = {nearestOnB(-reachA), nearestOnB(reachA)};
  if (absOf(ends[1] - ends[0]) < 0.05f * reachB) return gap;
  ContactPoint points[2];
  for (int i = 0; i < 2; ++i) {
    const Vec3 endApart = between(ends[i]);
    const float distance = length(endApart);
    points[i] = {axisB * ends[i] - patch.normal * second.radius, distance - first.radius - second.radius};
    if (points[i].separation > margin || dot(endApart, patch.normal) < 0.99f * distance) return gap;
  }
  if (minOf(points[0].separation, points[1].separation) <= gap + 0.2f * kSlop)
    keepBestPoints(points, 2, patch);
  return gap;
}

/// For a first shape whose rank is not below the second's.
float collideOrdered(const Geometry& first, const Transform& firstPose, const Geometry& second,
                     const Transform& secondPose, float margin, Patch& patch, Vec3 guess) {
  const Vec3 offset = secondPose.position - firstPose.position;
  if (first.kind == ShapeKind::Sphere || first.kind == ShapeKind::Capsule) {
    return collideCapsules(first, rotate(firstPose.rotation, kUp), second, rotate(secondPose.rotation, kUp),
                           offset, margin, patch);
  }
  if (first.kind != ShapeKind::Box && first.kind != ShapeKind::Plane && guess == kZero) {
    // The bounding spheres settle it if they are well apart. A smaller gap would bring the next test too
    // soon.
    const float apart = length(offset) - outerRadius(first) - outerRadius(second);
    patch.count = 0;
    if (apart > margin + kContactMargin) return apart;
  }
  const Mat3 frame = toMatrix(firstPose.rotation);
  Convex convex{second, unrotate(frame, offset), frame};
  if (second.kind != ShapeKind::Sphere)
    convex.axes = toMatrix(inverted(firstPose.rotation) * secondPose.rotation);
  float gap = 0.0f;
  if (first.kind == ShapeKind::Box) {
    gap = collideBox(first.half, convex, margin, patch);
  } else if (first.kind == ShapeKind::Plane) {
    convex.center.x = convex.center.z = 0.0f;
    gap = convex.center.y - reachAlong(convex, -kUp);
    collideFace({4.0f * kMaxSize, 0.0f, 4.0f * kMaxSize}, convex, 1, 1.0f, margin, patch);
  } else {
    gap = collideGeneral(first, convex, unrotate(frame, guess), margin, patch);
  }
  if (patch.count > 0) rotatePatch(frame, patch);
  return gap;
}

}  // namespace

float collideConvex(const Geometry& first, const Transform& firstPose, const Geometry& second,
                    const Transform& secondPose, float margin, Patch& patch, Vec3 guess) {
  if (rankOf(first) >= rankOf(second))
    return collideOrdered(first, firstPose, second, secondPose, margin, patch, guess);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): swapped on purpose, and swapped back below
  const float gap = collideOrdered(second, secondPose, first, firstPose, margin, patch, -guess);
  if (patch.count > 0) swapSides(firstPose.position - secondPose.position, patch);
  return gap;
}

[[gnu::noinline]] void swapSides(Vec3 offset, Patch& patch) {
  patch.normal = kZero - patch.normal;
  for (uint32_t i = 0; i < patch.count; ++i) {
    ContactPoint& point = patch.points[i];
    point.position += offset + patch.normal * point.separation;
  }
}

}  // namespace scree
