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
  /// A height field is solid to this depth under its surface, in m.
  float thickness = 0.0f;
};

struct SurfaceHit {
  float distance;
  /// Of unit length, against the ray.
  Vec3 normal;
  /// In the order of storage.
  uint32_t triangle;
};

/// Of the triangles, without what is solid under them.
[[nodiscard]] Aabb boundsOfSheet(const Surface& surface);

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

/// How far `point` is under the surface of a height field, along its y axis. Negative wherever the field is
/// not solid, and for a mesh.
[[nodiscard]] float depthUnder(const Surface& surface, const Vec3& point);
/// The way out of a height field: its y axis, or the opposite if the scale turns it over.
SCREE_INLINE Vec3 upOf(const Surface& surface) { return {0.0f, signOf(surface.scale.y), 0.0f}; }

}  // namespace scree
