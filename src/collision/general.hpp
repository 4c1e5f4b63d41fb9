#pragma once

#include "collision/manifold.hpp"
#include "convex/core.hpp"

// Contacts of any convex shapes: find the normal by GJK, then clip the two support faces against each other.
// Normals point out of the first, positions are relative to the second's centre, and points are made up to
// `margin` apart. What returns a number returns a lower bound on the distance.
namespace scree {

/// The frame's origin is the second's centre. `guess` is a unit normal, and `lasting` says that it is that of
/// their last contact.
float collideGeneral(const Core& first, const Core& second, const Vec3& guess, bool lasting, float margin,
                     Patch& patch);
/// With any convex shape at the origin, along the axes. `guess` is the normal of their last contact, or zero.
float collideGeneral(const Geometry& first, const Convex& convex, const Vec3& guess, float margin,
                     Patch& patch);
/// With a box at the origin, along the axes.
float collideGeneral(const Vec3& half, const Convex& convex, float margin, Patch& patch);

/// The contact with the face of a box alone, whatever the nearest feature is: the one at `sign * half` on
/// `axis`.
void clipToBoxFace(const Vec3& half, const Convex& convex, int axis, float sign, float margin, Patch& patch);
/// The same with a triangle, along the unit `normal`. That is either of its own, or any other not in its
/// plane.
void clipToTriangleFace(const Triangle& triangle, const Vec3& normal, const Convex& convex, float margin,
                        Patch& patch);

}  // namespace scree
