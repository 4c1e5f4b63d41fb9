#pragma once

#include "convex/triangle.hpp"
#include "core/callback.hpp"
#include "mesh/height_field.hpp"
#include "mesh/mesh.hpp"

// A mesh or a height field with a shape's scale. All here is in metres, in the shape's frame.
namespace scree {

class TriangleMemo;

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
  /// For a mesh: where the triangles of a box that stays are kept for the next search, or null.
  TriangleMemo* memo = nullptr;
};

/// A box that stays where it is, or moves `distance` along the unit `direction`.
struct SurfaceSearch {
  Vec3 center, half;
  Vec3 direction = kZero;
  float distance = 0.0f;
  /// A box that stays is cut down to a rounded box: all within `radius` of a core about the same centre. That
  /// has these half extents, and is turned about y so that its x axis is the unit `heading`.
  float radius = 100.0f * kMaxCoordinate;
  Vec3 core = kZero, heading{1.0f, 0.0f, 0.0f};

  /// Sets `core` and `heading` so that the core holds a box of these axes and half extents.
  void fitCore(const Mat3& axes, Vec3 size);
  /// From the surface's axes to the core's.
  [[nodiscard]] SCREE_INLINE Vec3 toCore(Vec3 v) const {
    return Vec3(heading.x, 1.0f, heading.x) * v + Vec3(heading.z, 0.0f, -heading.z) * Vec3(v.z, v.y, v.x);
  }
};

/// Is given a triangle, from the centre of the search and anticlockwise from its front, and its index in the
/// data of a mesh. Returns the distance that is still of interest, or a negative one to stop.
using TriangleVisitor = Callback<float(const Triangle&, uint32_t index)>;

/// Visits at least the triangles that `search` meets, nearer ones first as a rule.
void forEachTriangle(const Surface& surface, const SurfaceSearch& search, const TriangleVisitor& visit);

struct SurfaceHit {
  float distance;
  /// Of the triangle, anticlockwise from its front.
  Vec3 corners[3];
  /// In the data of a mesh.
  uint32_t index;
};

/// The first triangle along a search of no size. No ray slips between triangles that share their vertices.
/// One that starts within `tolerance` of a triangle hits it at zero if it goes in by the front, and else
/// misses it.
[[nodiscard]] bool castRay(const Surface& surface, const SurfaceSearch& ray, float tolerance,
                           SurfaceHit& hit);

/// How far `point` is under the surface of a height field, along its y axis. Negative wherever the field is
/// not solid, and for a mesh.
[[nodiscard]] float depthUnder(const Surface& surface, Vec3 point);
/// The way out of a height field: its y axis, or the opposite if the scale turns it over.
inline Vec3 upOf(const Surface& surface) { return {0.0f, signOf(surface.scale.y), 0.0f}; }

}  // namespace scree
