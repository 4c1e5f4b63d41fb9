#pragma once

#include "math/vector.hpp"

namespace scree {

enum class ShapeKind : uint32_t { Sphere, Capsule, Box, Plane, Voxels };

/// A shape in its own frame. Every convex kind is a box, its core, rounded by a radius:
/// a sphere's core is a point, a capsule's a segment along y, and a box has no radius.
/// A plane is solid below y = 0. For voxels `radius` is the size of a cell.
struct Geometry {
  ShapeKind kind = ShapeKind::Sphere;
  Vec3 half = kZero;
  float radius = 0.0f;
};

SCREE_INLINE bool isConvex(ShapeKind kind) { return kind <= ShapeKind::Box; }
SCREE_INLINE Geometry makeSphere(float radius) { return {ShapeKind::Sphere, kZero, radius}; }
SCREE_INLINE Geometry makeBox(const Vec3& half) { return {ShapeKind::Box, half, 0.0f}; }
SCREE_INLINE Geometry makeCapsule(float radius, float halfHeight) {
  return {ShapeKind::Capsule, {0.0f, halfHeight, 0.0f}, radius};
}

/// Of the largest sphere inside a convex shape.
SCREE_INLINE float innerRadius(const Geometry& convex) { return smallest(convex.half) + convex.radius; }
/// Of the smallest sphere around a convex shape.
SCREE_INLINE float outerRadius(const Geometry& convex) { return length(convex.half) + convex.radius; }

/// The half extents of the axis-aligned box around a turned convex shape.
inline Vec3 extentsOf(const Geometry& convex, const Quat& rotation) {
  if (convex.kind == ShapeKind::Sphere) return Vec3(convex.radius);
  return rotateExtents(toMatrix(rotation), convex.half) + convex.radius;
}
inline Aabb boundsOf(const Geometry& convex, const Transform& pose) {
  return around(pose.position, extentsOf(convex, pose.rotation));
}

}  // namespace scree
