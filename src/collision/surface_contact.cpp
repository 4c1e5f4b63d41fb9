#include "collision/surface_contact.hpp"

#include "collision/box.hpp"
#include "collision/surface_test.hpp"
#include "mesh/walk.hpp"
#include "shapes/surface_pieces.hpp"

namespace scree {
namespace {

/// A triangle that climbs out of a plane by less than this, per metre, lies in it.
constexpr float kSeamSlope = 1e-3f;

/// Keeps the triangles whose planes the shape may reach, and takes them to the routine that suits it.
class Gatherer {
 public:
  Gatherer(SurfaceTest& test, const Vec3& extents) : test(test) {
    const Geometry& geometry = test.convex.geometry;
    const bool isOwnBox = isRoundedBox(geometry);
    isRounded = isOwnBox && geometry.kind != ShapeKind::Box;
    radius = isOwnBox ? geometry.radius : 0.0f;
    for (int axis = 0; axis < 3; ++axis)
      arms[axis] = isOwnBox ? test.convex.axes[axis] * geometry.half[axis] : alongAxis(axis, extents[axis]);
  }

  void add(const TriangleBatch& batch) {
    if (test.count == SurfaceTest::kMaxFacets) {
      isRounded = false;
      collide();
    }
    Facets& facets = test.facets[test.count];
    Vec3x4* corners = facets.corners;
    for (int k = 0; k < 3; ++k) corners[k] = batch.corners[k] - splat(test.center);
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 squared = dot(area, area);
    const Vec3x4 normal = facets.normal = area * (1.0f / sqrtOf(squared));
    const Float4 height = facets.height = -dot(normal, corners[0]);
    Float4 lowest = absOf(height);
    for (const Vec3& arm : arms) lowest -= absOf(dot(normal, splat(arm)));
    // A lane with no triangle has no area.
    Mask4 seen = squared > 1e-36f;
    if (test.surface.oneSided) seen &= height >= 0.0f;
    const Float4 gaps = lowest - radius;
    const Mask4 isNear = facets.isNear = seen & (gaps <= test.margin);
    test.gap = minOf(test.gap, smallest(select(seen ^ isNear, gaps, splat(kHuge))));
    if (laneBits(isNear) == 0) return;
    for (int k = 2, next = 0; next < 3; k = next++) {
      const Vec3x4 span = corners[next] - corners[k];
      const Float4 length = sqrtOf(dot(span, span));
      const Vec3x4 along = span * (1.0f / length);
      facets.edges[k] = {along, cross(along, normal), length};
    }
    ++test.count;
    const Mask4 crosses = isNear & (lowest < 0.0f);
    if (isRounded && laneBits(crosses) != 0) isRounded = !test.surface.oneSided && !pierces(facets, crosses);
  }

  void collide() {
    if (test.count > 0) isRounded ? collideRounded(test) : collideTriangles(test);
    test.count = 0;
  }

 private:
  /// Whether a capsule's axis passes through any of the triangles whose planes it crosses.
  [[nodiscard]] SCREE_INLINE bool pierces(const Facets& facets, Mask4 crosses) const {
    const Vec3x4 axis = splat(arms[1]);
    return laneBits(crosses & (facets.beyondEdges(axis * (-facets.height / dot(facets.normal, axis))) < kSeamWidth)) != 0;
  }

  SurfaceTest& test;
  /// The shape lies within `radius` of the box with these half edges.
  Vec3 arms[3];
  float radius;
  /// Whether `collideRounded` can serve.
  bool isRounded;
};

}  // namespace

bool SurfaceTest::isSeam(Float4 point, Float4 normal, float width) const {
  const SurfaceSearch search{center + toVec3(point), Vec3(width), kZero, 0.0f, width};
  const float rounding = 1e-5f + touchTolerance(search.center, kZero);
  bool rises = false;
  forEachTriangle(surface, search, [&](const Triangle& triangle, const Vec3& /*normal*/, uint32_t /*index*/) {
    for (const Vec3& corner : triangle.corners)
      rises = rises || xyz::dot(corner.lanes(), normal) > kSeamSlope * length(corner) + rounding;
    return rises ? -1.0f : 0.0f;
  });
  return rises;
}

float collideSurface(const ShapeView& shape, const Geometry& geometry, const Transform& pose, float margin,
                     float foresight, PatchSet& contact) {
  contact.count = 0;
  const Surface surface = surfaceOf(shape.geometry);
  const Transform local = toLocal(shape.pose, pose);
  const Convex convex{geometry, kZero, toMatrix(local.rotation)};
  const Vec3 extents = extentsOf(geometry, convex.axes);
  SurfaceTest test(surface, convex, local.position, margin, maxOf(margin, minOf(margin + foresight, SurfacePieces::grain())), contact);
  if (const float depth = depthUnder(surface, test.center); depth > 0.0f) {
    setSinglePoint(contact.patches[contact.count++], upOf(surface), kZero, -depth - extents.y);
    test.gap = -depth;
  } else {
    Gatherer gatherer(test, extents);
    walk(surface, {test.center, extents + test.gap}, [&gatherer](const TriangleBatch& batch) {
      gatherer.add(batch);
      return 0.0f;
    });
    gatherer.collide();
  }
  rotatePatches(shape.pose.rotation, contact);
  return test.gap;
}

}  // namespace scree
