#pragma once

#include "collision/patch_set.hpp"
#include "convex/convex.hpp"
#include "mesh/surface.hpp"

// The test of a convex shape against a mesh or a height field. All of it is along the surface's axes, and from
// the shape's centre.
//
// Two rules remove the seams, and neither needs to know which triangles are neighbours:
//
// 1. What lies behind the plane of a deeper contact is out of reach, since that contact keeps the shape in
//    front of the plane. It can only widen that contact. This hides the walls under a floor.
// 2. A normal other than the triangle's own stands only if no triangle at the point rises out of the
//    contact's plane.
namespace scree {

/// Four triangles near the shape, one to a lane.
struct Facets {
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
  /// The lanes that the shape may touch.
  Mask4 isNear;

  /// How far a point is outside the edge that it is furthest outside of, seen along the normal.
  [[nodiscard]] SCREE_INLINE Float4 beyondEdges(const Vec3x4& point) const {
    Float4 beyond = splat(-kHuge);
    for (int k = 0; k < 3; ++k) beyond = maxOf(beyond, dot(point - corners[k], edges[k].outward));
    return beyond;
  }
};

struct SurfaceTest {
  static constexpr uint32_t kMaxFacets = 48;

  const Surface& surface;
  const Convex& convex;
  /// Of the shape, in the surface's frame.
  const Vec3 center;
  const float margin;
  PatchSet& contact;
  /// A lower bound on the distance to the triangles so far.
  float gap;
  /// Whether triangles meet at a sharp angle. Then even a face may be on a seam, as a buried wall's is.
  bool hasCorner = false;
  uint32_t count = 0;
  union {
    Facets facets[kMaxFacets];
  };

  // NOLINTNEXTLINE(*-member-init): facets are filled as they come
  SCREE_INLINE SurfaceTest(const Surface& surface, const Convex& convex, const Vec3& center, float margin,
                           float gap, PatchSet& contact)
      : surface(surface), convex(convex), center(center), margin(margin), contact(contact), gap(gap) {}

  /// Rule 2, for the triangles within `width` of a point.
  [[nodiscard]] bool isSeam(Float4 point, Float4 normal, float width) const;
};

/// Adds the contacts of any convex shape with the facets.
void collideTriangles(SurfaceTest& test);
/// The same for a sphere or a capsule whose axis passes through none, and in a fraction of the time.
void collideRounded(SurfaceTest& test);

}  // namespace scree
