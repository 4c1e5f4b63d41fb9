#pragma once

#include "convex/cast.hpp"
#include "convex/gjk.hpp"

// What distance.hpp and cast.hpp answer where no closed form is known.
namespace scree {

/// `other` is convex. The point is on the surface of `other`, in the frame that the poses are given in.
/// `guess` is a unit normal out of `other`. Unless that is a triangle, it may be zero.
[[nodiscard]] Proximity proximityOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                                    const Transform& otherPose, Vec3 guess, float maxDepth);
[[nodiscard]] Proximity proximityOf(const Geometry& convex, const Transform& pose, const Triangle& triangle,
                                    Vec3 guess, float maxDepth);

/// From a triangle that is given from the shape's centre. `face` is its unit normal on that side. A normal of
/// the triangle or an axis of the shape is preferred, if it parts them as well as the best.
[[nodiscard]] Separation searchSeparation(const Geometry& convex, Quat rotation, const Triangle& triangle,
                                          Vec3 face, float maxDepth);

/// `castRay` at a plane or at a convex shape that is no rounded box, whose centre is the origin. It sets the
/// distance and the normal, or `inside`.
[[nodiscard]] bool marchRay(Vec3 origin, Vec3 direction, const Geometry& target, const Mat3& axes,
                            float tolerance, CastHit& hit);

}  // namespace scree
