#include "collision/surface_contact.hpp"

#include "collision/box.hpp"
#include "collision/surface_test.hpp"
#include "convex/core.hpp"
#include "mesh/walk.hpp"
#include "shapes/surface_pieces.hpp"

namespace scree {
namespace {

/// A triangle that climbs out of a plane by less than this, per metre, lies in it.
constexpr float kSeamSlope = 1e-3f;
/// A triangle whose edges meet at less than this, in rad, has a normal that is mostly rounding.
constexpr float kSliverAngle = 1e-3f;

/// Bounds the gap to the triangles around a shape, and keeps those that it may touch.
class Survey {
 public:
  // NOLINTNEXTLINE(*-member-init): batches are filled as they come
  explicit Survey(SurfaceTest& test) : test(test) {
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 arm = axes[axis] * at(half, axis);
      arms[armCount] = splat(arm);
      armCount += arm == kZero ? 0 : 1;
    }
  }

  /// False if it leaves the contacts to `collideTriangles`.
  [[nodiscard]] bool collide() {
    SurfaceSearch search{test.center, test.extents + test.gap, kZero, 0.0f, outerRadius + test.gap};
    if (isRoundedBox(geometry) && armCount > 0) {
      search.radius = radius + test.gap;
      search.fitCore(axes, half);
    }
    walk(test.surface, search, [this](const TriangleBatch& batch) {
      suffices = add(batch);
      return suffices ? 0.0f : -1.0f;
    });
    if (!suffices || count == 0) return suffices;
    // A capsule that is sunk nearly to its axis can have an edge that none of its spheres takes.
    return (rounded ? collideRounded : collideFlat)(test, batches, count) &&
           (test.contact.count > 0 || test.gap > -kSlop);
  }

 private:
  [[nodiscard]] SCREE_INLINE Float4 reachAlong(const Vec3x4& direction) const {
    Float4 reach{};
    for (uint32_t i = 0; i < armCount; ++i) reach += absOf(dot(direction, arms[i]));
    return minOf(reach, splat(outerRadius));
  }

  /// How far triangles lie beyond a face of the box. The plane of a tilted triangle passes close to the end
  /// of a long box, however far below that the triangle is.
  [[nodiscard]] SCREE_INLINE Float4 gapToFaces(const Vec3x4* corners) const {
    Float4 gaps = splat(-kHuge);
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3x4 normal = splat(axes[axis]);
      const Float4 a = dot(corners[0], normal), b = dot(corners[1], normal), c = dot(corners[2], normal);
      gaps = maxOf(gaps, maxOf(minOf(minOf(a, b), c), -maxOf(maxOf(a, b), c)) - at(half, axis));
    }
    return gaps;
  }

  /// Takes the gaps of those of the lanes that are not near after all. Returns whether any is left.
  SCREE_INLINE bool narrow(Mask4& isNear, Float4 gaps) const {
    const Mask4 isFar = isNear & (gaps > test.margin);
    test.gap = minOf(test.gap, smallest(select(isFar, gaps, splat(kHuge))));
    isNear ^= isFar;
    return laneBits(isNear) != 0;
  }

  /// False if a triangle is near, and only `collideTriangles` can take it.
  bool add(const TriangleBatch& batch) {
    NearTriangles& near = batches[count];
    Vec3x4* corners = near.corners;
    for (int k = 0; k < 3; ++k) corners[k] = batch.corners[k] - splat(test.center);
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 size = sqrtOf(dot(area, area));
    const Vec3x4 normal = near.normal = area * (1.0f / size);
    const Float4 height = near.height = -dot(normal, corners[0]);
    // A lane with no triangle has no area.
    Mask4 isNear = size > 1e-18f;
    if (test.surface.oneSided) {
      const Mask4 isBehind = isNear & (height < 0.0f);
      test.gap = minOf(test.gap, smallest(select(isBehind, -height, splat(kHuge))));
      isNear ^= isBehind;
    }
    const Float4 reach = near.reach =
        isHull(geometry) ? scree::reachAlong(test.convex, normal * -near.side()) : reachAlong(normal);
    const Float4 lowest = absOf(height) - reach;
    if (!narrow(isNear, (isAloft ? maxOf(lowest, gapToFaces(corners)) : lowest) - radius)) return true;
    if (isFrustum(geometry)) return false;

    // The capsule's axis crosses a plane at `crossing`, if at all.
    const Mask4 crosses = lowest < 0.0f;
    const Vec3x4 crossing = arms[0] * (-height / dot(normal, arms[0]));
    Float4 beyond{}, crossingBeyond = splat(-kHuge);
    for (int k = 2, next = 0; next < 3; k = next++) {
      const Vec3x4 span = corners[next] - corners[k];
      const Float4 length = sqrtOf(dot(span, span));
      const Vec3x4 along = span * (1.0f / length), outward = cross(along, normal);
      near.edges[k] = {along, outward, length};
      const Float4 offset = dot(corners[k], outward);
      beyond = maxOf(beyond, -offset - reachAlong(outward));
      crossingBeyond = maxOf(crossingBeyond, dot(crossing, outward) - offset);
    }
    const Float4 above = maxOf(lowest, Float4{});
    if (!narrow(isNear, sqrtOf(above * above + beyond * beyond) - radius)) return true;
    near.isNear = isNear;
    const Mask4 isSliver = size < kSliverAngle * near.edges[0].length * near.edges[2].length;
    const Mask4 isPierced = test.surface.oneSided ? crosses : crosses & (crossingBeyond < kSeamWidth);
    return ++count < (rounded ? NearTriangles::kMaxBatches : NearTriangles::kMaxFlatBatches) &&
           laneBits(isNear & (rounded ? isSliver | isPierced : isSliver)) == 0;
  }

  SurfaceTest& test;
  const Geometry& geometry = test.convex.geometry;
  const bool rounded = isRounded(geometry);
  /// A shape with corners that is looked ahead for. The better its gap, the longer it goes untested.
  const bool isAloft = !rounded && test.gap > test.margin;
  const float outerRadius = scree::outerRadius(geometry);
  /// The shape lies within `radius` of this box: its own, or else its bounds.
  const Mat3& axes = isRoundedBox(geometry) ? test.convex.axes : kIdentityAxes;
  const Vec3 half = isRoundedBox(geometry) ? Vec3(geometry.half) : test.extents;
  const float radius = isRoundedBox(geometry) ? geometry.radius : 0.0f;
  /// Its half edges that are not zero.
  Vec3x4 arms[3];
  uint32_t armCount = 0;
  bool suffices = true;
  uint32_t count = 0;
  NearTriangles batches[NearTriangles::kMaxBatches];
};

}  // namespace

bool SurfaceTest::isSeam(Float4 point, Float4 normal, float width) const {
  const SurfaceSearch search{center + toVec3(point), Vec3(width), kZero, 0.0f, width};
  const float rounding = 1e-5f + touchTolerance(search.center, kZero);
  bool rises = false;
  forEachTriangle(surface, search, [&](const Triangle& triangle, uint32_t /*index*/) {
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
  const float depth = depthUnder(surface, local.position);
  // Beside a field or in a hole, no triangle tells how near the solid under the surface is.
  if (surface.field != nullptr && depth < -kMaxCoordinate) foresight = 0.0f;
  SurfaceTest test{surface,
                   convex,
                   local.position,
                   extentsOf(geometry, convex.axes),
                   margin,
                   contact,
                   maxOf(margin, minOf(margin + foresight, SurfacePieces::grain()))};
  if (depth > 0.0f) {
    setSinglePoint(contact.patches[contact.count++], upOf(surface), kZero, -depth - test.extents.y);
    test.gap = -depth;
  } else if (!((foresight > 0.0f || !isFrustum(geometry)) && Survey(test).collide())) {
    contact.count = 0;
    collideTriangles(test);
  }
  rotatePatches(shape.pose.rotation, contact);
  return test.gap;
}

}  // namespace scree
