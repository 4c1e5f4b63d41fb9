#include "collision/box.hpp"
#include "collision/general.hpp"

// The general routines against a box, which is cut down to its part near the other shape.
namespace scree {

float collideGeneral(Vec3 half, const Convex& convex, float margin, Patch& patch) {
  patch.count = 0;
  const Vec3 beyond = absOf(convex.center) - half;
  Vec3 gaps = beyond;
  for (int axis = 0; axis < 3; ++axis)
    gaps[axis] -= reachAlong(convex, alongAxis(axis, -signOf(convex.center[axis])));
  if (largest(gaps) > margin) return largest(gaps);
  if (onlyGraze(gaps, minOf(smallest(half), innerRadius(convex.geometry)))) return 0.0f;
  const int axis = largestAxis(gaps);
  const float sign = signOf(at(convex.center, axis));
  // Wholly over one face, as on the ground: no other normal can matter.
  const Core core(convex.geometry, kZero, convex.axes);
  if (beyond[axis] > 0.0f && largest(beyond - alongAxis(axis, kHuge)) <= -core.outerRadius) {
    clipToBoxFace(half, convex, axis, sign, margin, patch);
    return largest(gaps);
  }
  return collideGeneral(Core::nearPartOfBox(half, convex.center, core.outerRadius), core,
                        alongAxis(axis, sign), false, margin, patch);
}

void clipToBoxFace(Vec3 half, const Convex& convex, int axis, float sign, float margin, Patch& patch) {
  const Vec3 normal = alongAxis(axis, sign), middle = normal * half;
  clipToFace(Core::nearPartOfBox(half - absOf(middle), convex.center - middle, outerRadius(convex.geometry)),
             normal, convex, margin, patch);
}

}  // namespace scree
