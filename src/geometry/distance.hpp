#pragma once

#include "geometry/geometry.hpp"

namespace scree {

/// A lower bound on the distance between `convex` and `other`, which is convex or a plane. It is positive only if
/// they are apart, zero if they just touch, and negative (not the depth, in general) if they overlap.
[[nodiscard]] float gapBetween(const Geometry& convex, const Transform& pose, const Geometry& other,
                               const Transform& otherPose);

/// The parameter in -1..1 of the point of the segment `center + t * half` nearest to the box of `boxHalf` at the origin.
[[nodiscard]] float nearestOnSegmentToBox(const Vec3& center, const Vec3& half, const Vec3& boxHalf);

}  // namespace scree
