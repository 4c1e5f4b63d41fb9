#pragma once

#include "convex/distance.hpp"
#include "convex/triangle.hpp"

namespace scree {

/// The plane that best parts a sphere, a capsule or a box from a triangle, in closed form. The shape's centre
/// is the origin of `triangle`, whatever `convex.center` says. `face` is the triangle's unit normal on the
/// side of that centre; it is returned, bit for bit, unless another normal shows a gap that is wider by
/// `bias`, in m. A box's positive gap may be less than its distance.
[[nodiscard]] Separation roundedBoxFromTriangle(const Convex& convex, const Triangle& triangle,
                                                const Vec3& face, float bias);

/// The general routine takes a shallow overlap as it finds it, and may so catch on a triangle that the shape
/// only grazes. This returns `found`, or a normal of the triangle or an axis of the shape that parts them as
/// well.
[[nodiscard]] Separation withoutGraze(const Convex& convex, const Triangle& triangle, const Vec3& face,
                                      Separation found);

}  // namespace scree
