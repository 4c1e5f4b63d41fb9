#pragma once

#include "collision/patch.hpp"
#include "convex/core.hpp"

// Contacts of any convex shapes: find the normal by GJK, then clip the two support faces against each other.
// Normals point out of the first, positions are relative to the second's centre, and points are made up to
// `margin` apart. What returns a number returns a lower bound on the distance.
namespace scree {

/// The frame's origin is the second's centre. `guess` is a unit normal, and `lasting` says that it is that of
/// their last contact.
float collideGeneral(const Core& first, const Core& second, Vec3 guess, bool lasting, float margin,
                     Patch& patch);
/// With any convex shape at the origin, along the axes. `guess` is the normal of their last contact, or zero.
float collideGeneral(const Geometry& first, const Convex& convex, Vec3 guess, float margin, Patch& patch);
/// With a box at the origin, along the axes.
float collideGeneral(Vec3 half, const Convex& convex, float margin, Patch& patch);

/// The contact of `convex`, whose centre is the origin, with the face of `owner` that has this normal.
void clipToFace(const Core& owner, Vec3 normal, const Convex& convex, float margin, Patch& patch);
/// The contact with the face of a box alone, whatever the nearest feature is: the one at `sign * half` on
/// `axis`.
void clipToBoxFace(Vec3 half, const Convex& convex, int axis, float sign, float margin, Patch& patch);

inline constexpr uint32_t kMaxClipped = sizeof(Face::points) / sizeof(Float4);

/// Cuts off the part of a point, segment or polygon where `outward`·p is over `limit`. Returns how many
/// points are left. `count` is not zero.
uint32_t clip(const Float4* from, uint32_t count, Float4 outward, float limit, Float4* to);

}  // namespace scree
