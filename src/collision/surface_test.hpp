#pragma once

#include "collision/patch_set.hpp"
#include "convex/convex.hpp"
#include "mesh/surface.hpp"

// The test of a convex shape against a mesh or a height field. All of it is along the surface's axes, and
// from the shape's centre.
//
// Two rules remove the seams, and neither needs to know which triangles are neighbours:
//
// 1. What lies behind the plane of a deeper contact is out of reach, since that contact keeps the shape in
//    front of the plane. It can only widen that contact. This hides the walls under a floor.
// 2. A normal other than the triangle's own stands only if no triangle at the point rises out of the
//    contact's plane.
namespace scree {

/// The sine and cosine of 14°. A face that is tilted so far past an edge often shows that the shape is clear
/// of it.
inline constexpr float kTiltSine = 0.2425356f, kTiltCosine = 0.9701425f;

struct SurfaceTest {
  const Surface& surface;
  const Convex& convex;
  /// Of the shape: its centre in the surface's frame, and the half extents of its bounds.
  Vec3 center, extents;
  float margin;
  PatchSet& contact;
  /// A lower bound on the distance to the triangles so far.
  float gap;

  /// Rule 2, for the triangles within `width` of a point.
  [[nodiscard]] bool isSeam(Float4 point, Float4 normal, float width) const;
};

/// Four triangles near the shape, one to a lane.
struct NearTriangles {
  static constexpr uint32_t kMaxBatches = 48;
  /// More triangles than fill this many batches give `collideFlat` too many spots.
  static constexpr uint32_t kMaxFlatBatches = 12;

  /// From one corner to the next.
  struct Edge {
    /// Of unit length: along it, and out of the triangle within its plane.
    Vec3x4 along, outward;
    Float4 length;
  };

  Vec3x4 corners[3];
  Edge edges[3];
  /// Of unit length, on the front.
  Vec3x4 normal;
  /// Of the shape's centre, along the normal.
  Float4 height;
  /// How far the shape's core reaches from its centre toward the plane. For a frustum, only a bound.
  Float4 reach;
  /// The lanes that the shape may touch.
  Mask4 isNear;

  /// 1 where the shape's centre is in front, and else −1.
  [[nodiscard]] SCREE_INLINE Float4 side() const { return select(height < 0.0f, splat(-1.0f), splat(1.0f)); }
};

/// Adds the contacts of any convex shape.
void collideTriangles(SurfaceTest& test);
/// The same in a fraction of the time, for a sphere or a capsule whose axis passes through none of the
/// triangles. It gives up, and returns false, where a capsule meets too many edges from different sides.
[[nodiscard]] bool collideRounded(SurfaceTest& test, const NearTriangles* batches, uint32_t count);
/// The same for a box or a hull on gentle ground, which it has not sunk far into. It gives up at a wall, a
/// step or a ledge, and where the shape may touch with more than one face.
[[nodiscard]] bool collideFlat(SurfaceTest& test, const NearTriangles* batches, uint32_t count);

}  // namespace scree
