#pragma once

#include "collision/box.hpp"

// Contacts of two shapes, in world axes. The normal points from the first to the second, positions are
// relative to the second's centre, and points are made up to `margin` apart. Each returns a lower bound on
// the distance.
namespace scree {

/// The first is convex or a plane, and the second is convex. `guess` is the normal of their last contact,
/// or zero.
float collideConvex(const Geometry& first, const Transform& firstPose, const Geometry& second,
                    const Transform& secondPose, float margin, Patch& patch, Vec3 guess = kZero);

/// Makes a patch that of the same shapes in the other order. `offset` runs from its first centre to its
/// second.
void swapSides(Vec3 offset, Patch& patch);

/// `offset` runs from the first centre to the second.
SCREE_INLINE float collideSpheres(Vec3 offset, float firstRadius, float secondRadius, float margin,
                                  Patch& patch) {
  const float distance = length(offset), gap = distance - firstRadius - secondRadius;
  patch.count = 0;
  if (gap > margin) return gap;
  const Vec3 normal = distance > 1e-9f ? offset * (1.0f / distance) : kUp;
  setSinglePoint(patch, normal, normal * -secondRadius, gap);
  return gap;
}

/// Boxes along the axes that cannot turn, for which one point in the middle of the overlap is enough.
SCREE_INLINE float collideAlignedBoxes(Vec3 offset, Vec3 firstHalf, Vec3 secondHalf, float margin,
                                       Patch& patch) {
  const Vec3 gaps = absOf(offset) - firstHalf - secondHalf;
  const float gap = largest(gaps);
  patch.count = 0;
  if (gap > margin) return gap;
  if (onlyGraze(gaps, smallest(minOf(firstHalf, secondHalf)))) return 0.0f;
  const int axis = largestAxis(gaps);
  const float sign = signOf(at(offset, axis));
  const Vec3 middle =
      0.5f * (maxOf(kZero - firstHalf - offset, kZero - secondHalf) + minOf(firstHalf - offset, secondHalf));
  const Vec3 normal = alongAxis(axis, sign);
  setSinglePoint(patch, normal, middle + normal * (0.5f * gap), gap);
  return gap;
}

/// `collideConvex`, with the commonest pairs in line. `central` says that the contact can turn neither body.
SCREE_INLINE float collidePair(const Geometry& first, const Transform& firstPose, const Geometry& second,
                               const Transform& secondPose, bool central, float margin, Patch& patch,
                               Vec3 guess) {
  const Vec3 offset = secondPose.position - firstPose.position;
  if (first.kind == ShapeKind::Sphere && second.kind == ShapeKind::Sphere)
    return collideSpheres(offset, first.radius, second.radius, margin, patch);
  if (central && first.kind == ShapeKind::Box && second.kind == ShapeKind::Box &&
      isUnrotated(firstPose.rotation) && isUnrotated(secondPose.rotation)) {
    return collideAlignedBoxes(offset, first.half, second.half, margin, patch);
  }
  return collideConvex(first, firstPose, second, secondPose, margin, patch, guess);
}

/// Turns a patch from a box's frame into world axes.
SCREE_INLINE void rotatePatch(const Mat3& axes, Patch& patch) {
  patch.normal = rotate(axes, patch.normal);
  for (uint32_t i = 0; i < patch.count; ++i)
    patch.points[i].position = rotate(axes, patch.points[i].position);
}

}  // namespace scree
