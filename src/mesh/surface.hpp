#pragma once

#include "mesh/height_field.hpp"
#include "mesh/mesh.hpp"

// A mesh or a height field with a shape's scale. All here is in metres, in the shape's frame. The trees are
// walked without the scale, and their triangles are handed out with it.
namespace scree {

struct Surface {
  /// One of these is null.
  const Mesh* mesh = nullptr;
  const HeightField* field = nullptr;
  /// No part is zero.
  Vec3 scale{1.0f, 1.0f, 1.0f};
  /// Only the front of a triangle collides: the side from which it runs anticlockwise before the scale.
  bool oneSided = false;
};

struct SurfaceHit {
  float distance;
  /// Of unit length, against the ray.
  Vec3 normal;
  /// In the order of storage.
  uint32_t triangle;
};

/// Of the triangles.
[[nodiscard]] Aabb boundsOf(const Surface& surface);

// These two give corners relative to `origin`, in the order that runs anticlockwise from the front. They
// leave out the triangles whose own bounds are not met.

/// Visits the triangles near the box of `half` extents around `origin`, until `visit` returns a negative
/// number.
void forEachBatch(const Surface& surface, const Vec3& origin, const Vec3& half, const BatchVisitor& visit);
/// Visits the triangles near that box as it moves `distance` along the unit `direction`.
void forEachBatchAlong(const Surface& surface, const Vec3& origin, const Vec3& half, const Vec3& direction,
                       float distance, const BatchVisitor& visit);

/// The first triangle along the unit `direction`. No ray slips between triangles that share their vertices.
/// One that starts within `tolerance` of a triangle hits it at zero if it goes in by the front, and else
/// misses it.
[[nodiscard]] bool castRay(const Surface& surface, const Vec3& origin, const Vec3& direction,
                           float maxDistance, float tolerance, SurfaceHit& hit);

/// How far `point` is under a height field, along its y axis, and the unit normal of the surface there.
/// Negative above it, beside it, at a hole, and for a mesh.
[[nodiscard]] float depthUnder(const Surface& surface, const Vec3& point, Vec3& normal);

}  // namespace scree
