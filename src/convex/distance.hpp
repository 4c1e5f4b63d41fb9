#pragma once

#include "convex/convex.hpp"
#include "convex/triangle.hpp"

// In all of these `other` is convex or a plane.
namespace scree {

/// The normal points out of `other`. An overlap deeper than `maxDepth`, in m, may be overstated.
[[nodiscard]] Separation separationOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                                      const Transform& otherPose, float maxDepth = kHuge);
[[nodiscard]] Separation separationOf(const Geometry& convex, const Transform& pose, const Triangle& triangle,
                                      float maxDepth = kHuge);

/// More than any overlap that still counts as a touch, in m.
inline constexpr float kSureOverlap = 0.01f;

/// A lower bound on the distance between `convex` and `other`. It is positive only if they are apart, zero if
/// they just touch, and negative if they overlap.
[[nodiscard]] SCREE_INLINE float gapBetween(const Geometry& convex, const Transform& pose,
                                            const Geometry& other, const Transform& otherPose) {
  return separationOf(convex, pose, other, otherPose, kSureOverlap).gap;
}

/// The overlap that rounding alone can give shapes at these two places, in m. Up to it they merely touch.
SCREE_INLINE float touchTolerance(Vec3 position, Vec3 otherPosition) {
  return 2e-6f + 4e-7f * largest(maxOf(absOf(position), absOf(otherPosition)));
}

/// The parameter in -1..1 of the point of the segment `center + t * half` nearest to the box of `boxHalf` at
/// the origin.
[[nodiscard]] float nearestOnSegmentToBox(Vec3 center, Vec3 half, Vec3 boxHalf);

}  // namespace scree
