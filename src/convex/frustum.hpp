#pragma once

#include "convex/face.hpp"
#include "convex/geometry.hpp"
#include "convex/pen.hpp"

namespace scree {

struct CastHit;

/// Cylinders and cones: two discs square to the y axis, and all between them. Their `Geometry::half` is the
/// radius, half the height, and the radius again. convex.hpp says what each member means.
struct Frustum {
  const Geometry& geometry;
  /// The heights of the discs above the centroid, and their radii.
  float bottom, top, bottomRadius, topRadius;

  SCREE_INLINE explicit Frustum(const Geometry& geometry)
      : geometry(geometry),
        // A cone's centroid is a quarter of the way up.
        bottom(geometry.half.y * (geometry.kind == ShapeKind::Cone ? -0.5f : -1.0f)),
        top(bottom + 2.0f * geometry.half.y),
        bottomRadius(geometry.half.x),
        topRadius(geometry.kind == ShapeKind::Cone ? 0.0f : geometry.half.x) {}

  [[nodiscard]] SCREE_INLINE Vec3 centroid() const { return {0.0f, -geometry.half.y - bottom, 0.0f}; }
  [[nodiscard]] float innerRadius() const;
  [[nodiscard]] float outerRadius() const;
  [[nodiscard]] Vec3 extents(const Mat3& axes) const;
  [[nodiscard]] float reach(const Vec3& direction) const;
  [[nodiscard]] MassProperties massProperties() const;
  [[nodiscard]] bool isValid() const;
  void outline(const Pen& pen) const;

  [[nodiscard]] SCREE_INLINE Float4 support(Float4 direction) const {
    const float x = direction[0], z = direction[2], across = sqrtOf(x * x + z * z);
    const bool upper = direction[1] * (top - bottom) + across * (topRadius - bottomRadius) > 0.0f;
    // Along the axis a whole disc is as far, and its middle stands for it.
    const float scale = across > 1e-9f ? (upper ? topRadius : bottomRadius) / across : 0.0f;
    return Float4{x * scale, upper ? top : bottom, z * scale, 0.0f};
  }
  void supportFace(const FaceQuery& query, Face& face) const;
  [[nodiscard]] bool meetRay(const Vec3& origin, const Vec3& direction, float tolerance, CastHit& hit) const;

  /// Of a point from the core, in closed form.
  [[nodiscard]] Separation separationOf(const Vec3& point) const;

 private:
  /// The normal of the side, where it faces the unit `outward`, which is square to the axis.
  [[nodiscard]] Vec3 sideNormal(const Vec3& outward) const;
};

}  // namespace scree
