#include "convex/distance.hpp"

#include "convex/general.hpp"
#include "math/float4.hpp"

namespace scree {
namespace {

/// Of a point from the box of `half` at the origin.
SCREE_INLINE Separation pointFromBox(Vec3 point, Vec3 half) {
  const Vec3 outside = point - clampOf(point, -half, half);
  const float squared = lengthSquared(outside);
  if (squared > 1e-24f) {
    const float distance = sqrtOf(squared);
    return {outside / distance, distance};
  }
  const Vec3 gaps = absOf(point) - half;
  const float gap = largest(gaps);
  const int axis = gaps.y == gap ? 1 : (gaps.x == gap ? 0 : 2);
  return {alongAxis(axis, signOf(at(point, axis))), gap};
}

/// Of a turned box, which may be flat or a segment, from the box of `boxHalf` at the origin: the best of the
/// fifteen separating axes, three at a time. Both boxes are projected onto each axis as it was rounded, so
/// the gap holds for it even where edges are nearly parallel.
Separation boxFromBox(Vec3 center, const Mat3& axes, Vec3 half, Vec3 boxHalf) {
  const Vec3x4 own = transpose(toFloat4(axes[0]), toFloat4(axes[1]), toFloat4(axes[2]), Float4{}).xyz();
  const Vec3x4 candidates[5] = {{Float4{0, 1, 0, 0}, Float4{1, 0, 0, 0}, Float4{0, 0, 1, 0}},
                                own,
                                {Float4{}, -own.z, own.y},
                                {own.z, Float4{}, -own.x},
                                {-own.y, own.x, Float4{}}};
  const Mat3x4 edges{splat(axes[0] * half.x), splat(axes[1] * half.y), splat(axes[2] * half.z)};
  Float4 gaps[5];
  Float4 widest = splat(-kHuge);
#pragma GCC unroll 1
  for (int group = 0; group < 5; ++group) {
    const Vec3x4& axis = candidates[group];
    const Vec3x4 spans = unrotate(edges, axis);
    const Float4 reach = (absOf(spans.x) + absOf(spans.y) + absOf(spans.z)) +
                         (absOf(axis.x) * boxHalf.x + absOf(axis.y) * boxHalf.y + absOf(axis.z) * boxHalf.z);
    const Float4 squared = dot(axis, axis);
    gaps[group] =
        select(squared > 1e-12f, (absOf(dot(axis, splat(center))) - reach) / sqrtOf(squared), splat(-kHuge));
    widest = maxOf(widest, gaps[group]);
  }
  const float gap = largest(widest);
  int group = 0;
  while (group < 4 && laneBits(gaps[group] == gap) == 0) ++group;
  const int lane = __builtin_ctz(laneBits(gaps[group] == gap) | 8);
  const Vec3 axis(candidates[group].x[lane], candidates[group].y[lane], candidates[group].z[lane]);
  return {axis * (signOf(dot(axis, center)) / length(axis)), gap};
}

/// Of a turned core from the box of `boxHalf` at the origin.
SCREE_INLINE Separation coreFromBox(Vec3 center, const Mat3& axes, const Geometry& convex, Vec3 boxHalf) {
  if (convex.kind == ShapeKind::Capsule) {
    const Vec3 half = axes[1] * convex.half.y;
    const float along = nearestOnSegmentToBox(center, half, boxHalf);
    const Vec3 point = center + half * along;
    Vec3 outside = point - clampOf(point, -boxHalf, boxHalf);
    // Between its ends the normal is square to the segment, whatever rounding did to `along`.
    if (absOf(along) < 1.0f) outside -= axes[1] * dot(outside, axes[1]);
    const float distance = length(outside);
    if (distance > 1e-6f * (1.0f + convex.half.y + largest(absOf(center))))
      return {outside / distance, distance};
  }
  return boxFromBox(center, axes, convex.half, boxHalf);
}

}  // namespace

// Half the slope of the squared distance, sum of half * (p - clamp(p)), never falls, and is linear between
// the six parameters at which the point crosses the plane of a face. Its zero lies between two of those.
float nearestOnSegmentToBox(Vec3 center, Vec3 half, Vec3 boxHalf) {
  const Float4 step = toFloat4(half, 1.0f), start = toFloat4(center);
  const Float4 inverse = keep(absOf(step) > 1e-20f, 1.0f / step);
  const Float4 none = splat(kHuge);
  Float4 falling = -none, fallingSlope = -none, level = -none, rising = none, risingSlope = none;
#pragma GCC unroll 1
  for (float side = -1.0f; side < 2.0f; side += 2.0f) {  // NOLINT(bugprone-float-loop-counter)
    const Float4 t = clampOf((toFloat4(boxHalf, 1.0f) * side - start) * inverse, splat(-1.0f), splat(1.0f));
    const Vec3x4 point = splat(center) + splat(half) * t, limit = splat(boxHalf);
    const Float4 slope = dot(
        splat(half), point - Vec3x4{clampOf(point.x, -limit.x, limit.x), clampOf(point.y, -limit.y, limit.y),
                                    clampOf(point.z, -limit.z, limit.z)});
    const Mask4 falls = slope < 0.0f;
    falling = maxOf(falling, select(falls, t, -none));
    fallingSlope = maxOf(fallingSlope, select(falls, slope, -none));
    level = maxOf(level, select(slope <= 0.0f, t, -none));
    rising = minOf(rising, select(falls, none, t));
    risingSlope = minOf(risingSlope, select(falls, none, slope));
  }
  const float low = largest(falling), high = smallest(rising);
  const float lowSlope = largest(fallingSlope), highSlope = smallest(risingSlope);
  if (highSlope == 0.0f) return 0.5f * (high + largest(level));
  if (low < -1.0f) return -1.0f;
  if (high > 1.0f) return 1.0f;
  return low + (high - low) * (lowSlope / (lowSlope - highSlope));
}

Separation separationOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                        const Transform& otherPose, float maxDepth) {
  const Vec3 offset = pose.position - otherPose.position;
  if (other.kind == ShapeKind::Plane) {
    const Vec3 normal = rotate(otherPose.rotation, kUp);
    return {normal, dot(normal, offset) - reachAlong(convex, pose.rotation, -normal)};
  }
  const float radius = convex.radius + other.radius;
  // The work is done in the frame of the fuller core, or of the larger, where its faces are exact.
  const bool swap =
      convex.kind != other.kind ? rankOf(convex) > rankOf(other) : largest(convex.half) > largest(other.half);
  const Geometry &guest = swap ? other : convex, &host = swap ? convex : other;
  const bool boxes = isRoundedBox(convex) && isRoundedBox(other);
  if (!boxes && !(isIsotropic(guest) && isFrustum(host)))
    return proximityOf(convex, pose, other, otherPose, kZero, maxDepth).separation;
  if (boxes && (convex.kind == ShapeKind::Sphere || isUnrotated(pose.rotation)) &&
      (other.kind == ShapeKind::Sphere || isUnrotated(otherPose.rotation))) {
    // Cores with the same axes add up to one box.
    const Separation cores = pointFromBox(offset, convex.half + other.half);
    return {cores.normal, cores.gap - radius};
  }
  const Quat& hostRotation = swap ? pose.rotation : otherPose.rotation;
  const float sign = swap ? -1.0f : 1.0f;
  const Mat3 frame = toMatrix(hostRotation);
  const Vec3 center = unrotate(frame, offset * sign);
  Separation cores;
  if (!boxes) {
    cores = Frustum{host}.faceGap(center);
  } else if (isIsotropic(guest)) {
    cores = pointFromBox(center, host.half);
  } else {
    const Mat3 axes = toMatrix(inverted(hostRotation) * (swap ? otherPose.rotation : pose.rotation));
    cores = coreFromBox(center, axes, guest, host.half);
  }
  return {rotate(frame, cores.normal * sign), cores.gap - radius};
}

}  // namespace scree
