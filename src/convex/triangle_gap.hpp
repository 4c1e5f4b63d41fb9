#pragma once

#include "convex/core.hpp"

// For src/convex alone. The shape's centre is the origin of `triangle`, and `face` is the triangle's unit
// normal on the side of that centre.
namespace scree {

/// In closed form, for the segment from `-reach` to `reach` along the unit `axis`: the core of a capsule or a
/// sphere. Where `face` parts them best, it is returned bit for bit. False if the segment meets the triangle.
[[nodiscard]] bool separateSegment(const Vec3& axis, float reach, const Triangle& triangle, const Vec3& face,
                                   Separation& separation);

/// The general routine takes a shallow overlap as it finds it, and may so catch on a triangle that the shape
/// only grazes. This returns `found`, or a normal of the triangle or an axis of the shape that parts them as
/// well.
[[nodiscard]] Separation withoutGraze(const Geometry& convex, const Mat3& axes, const Triangle& triangle,
                                      const Vec3& face, Separation found);

}  // namespace scree
