#pragma once

#include "convex/convex.hpp"

// In all of these `other` is convex or a plane.
namespace scree {

/// The plane that best parts two shapes.
struct Separation {
  /// Of unit length, out of `other`.
  Vec3 normal;
  /// Between the shapes along the normal, in m. Negative, it is minus the depth. Positive, it is the
  /// distance, except between boxes that are turned, where it may be less.
  float gap;
};

[[nodiscard]] Separation separationOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                                      const Transform& otherPose);

/// A lower bound on the distance between `convex` and `other`. It is positive only if they are apart, zero if
/// they just touch, and negative if they overlap.
[[nodiscard]] SCREE_INLINE float gapBetween(const Geometry& convex, const Transform& pose,
                                            const Geometry& other, const Transform& otherPose) {
  return separationOf(convex, pose, other, otherPose).gap;
}

/// The overlap that rounding alone can give shapes at these two places, in m. Up to it they merely touch.
SCREE_INLINE float touchTolerance(const Vec3& position, const Vec3& otherPosition) {
  return 2e-6f + 4e-7f * largest(maxOf(absOf(position), absOf(otherPosition)));
}

/// The parameter in -1..1 of the point of the segment `center + t * half` nearest to the box of `boxHalf` at
/// the origin.
[[nodiscard]] float nearestOnSegmentToBox(const Vec3& center, const Vec3& half, const Vec3& boxHalf);

/// The point of `other` nearest to `point`: exactly `point` if that is inside.
[[nodiscard]] Vec3 nearestPoint(const Geometry& other, const Transform& otherPose, const Vec3& point);

/// Where `convex` touches `other` across `normal`, on the surface of `other`. Where faces meet, it is as near
/// the middle of the face of `convex` as is quick to find.
[[nodiscard]] Vec3 touchPoint(const Geometry& convex, const Transform& pose, const Geometry& other,
                              const Transform& otherPose, const Vec3& normal);

}  // namespace scree
