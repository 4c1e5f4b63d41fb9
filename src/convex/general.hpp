#pragma once

#include "convex/gjk.hpp"

// For src/convex alone: what distance.hpp answers where no closed form is known.
namespace scree {

/// `other` is convex. The point is on the surface of `other`, in the frame that the poses are given in.
/// `guess` is a unit normal out of `other`, or zero.
[[nodiscard]] Proximity proximityOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                                    const Transform& otherPose, const Vec3& guess, float maxDepth);
[[nodiscard]] Proximity proximityOf(const Geometry& convex, const Transform& pose, const Triangle& triangle,
                                    const Vec3& guess, float maxDepth);

}  // namespace scree
