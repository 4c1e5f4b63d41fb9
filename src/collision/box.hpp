#pragma once

#include "collision/patch.hpp"
#include "convex/convex.hpp"

// Contacts of a box at the origin, along the axes, with a convex shape. Normals point out of the box, and
// positions are relative to the convex shape's centre. Points are made up to `margin` apart.
namespace scree {

/// Returns a lower bound on the distance, which tells how long a pair without points can go untested.
float collideBox(Vec3 half, const Convex& convex, float margin, Patch& patch);
float collideBoxes(Vec3 half, const Convex& box, float margin, Patch& patch);

/// The contact with one face alone, whatever the nearest feature is: the one at `sign * half` on `axis`.
void collideFace(Vec3 half, const Convex& convex, int axis, float sign, float margin, Patch& patch);
void clipBoxToFace(Vec3 half, const Convex& box, int axis, float sign, float margin, Patch& patch);

/// The contact with a face of the second box, by seeing the first from it. The normal is `sign` times its
/// `axis`.
void collideSecondFace(Vec3 half, const Convex& box, int axis, float sign, float margin, Patch& patch);

/// Fills a patch, whose normal is set, with those of the points that span the most area, the deepest among
/// them.
void keepBestPoints(const ContactPoint* points, uint32_t count, Patch& patch);

/// Whether two boxes, with these gaps along three axes, meet at most along a rim: such boxes slide past each
/// other and do not catch. `thickness` is the smallest half extent of either.
SCREE_INLINE bool onlyGraze(Vec3 gaps, float thickness) {
  return middleOf(gaps) > -minOf(kSlop, 0.25f * thickness);
}

SCREE_INLINE int largestAxis(Vec3 v) { return v.y >= v.x && v.y >= v.z ? 1 : (v.x >= v.z ? 0 : 2); }

SCREE_INLINE void setSinglePoint(Patch& patch, Vec3 normal, Vec3 position, float separation) {
  patch.normal = normal;
  patch.count = 1;
  patch.points[0] = {position, separation};
}

SCREE_INLINE float collideBoxSphere(Vec3 half, Vec3 center, float radius, float margin, Patch& patch) {
  Vec3 normal = center - clampOf(center, kZero - half, half);
  float distance = length(normal);
  patch.count = 0;
  if (distance - radius > margin) return distance - radius;
  if (distance > 1e-9f) {
    normal = normal / distance;
  } else {
    const Vec3 gaps = absOf(center) - half;
    const int axis = largestAxis(gaps);
    normal = alongAxis(axis, signOf(at(center, axis)));
    distance = at(gaps, axis);
  }
  setSinglePoint(patch, normal, normal * -radius, distance - radius);
  return distance - radius;
}

}  // namespace scree
