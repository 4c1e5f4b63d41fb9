#pragma once

#include "convex/face.hpp"
#include "convex/geometry.hpp"
#include "convex/pen.hpp"

namespace scree {

/// Cylinders and cones: two discs square to the y axis, and all between them. Their `Geometry::half` is the
/// radius, half the height, and the radius again. convex.hpp says what each member means.
struct Frustum {
  const Geometry& geometry;

  [[nodiscard]] SCREE_INLINE Vec3 centroid() const { return {0.0f, -0.5f * taper() * geometry.half.y, 0.0f}; }
  [[nodiscard]] float innerRadius() const;
  [[nodiscard]] float outerRadius() const;
  [[nodiscard]] Vec3 extents(const Mat3& axes) const;
  [[nodiscard]] MassProperties massProperties() const;
  [[nodiscard]] bool isValid() const;
  void outline(const Pen& pen) const;

  [[nodiscard]] SCREE_INLINE Float4 support(Float4 direction) const {
    const Float4 squares = direction * direction, half = geometry.half.lanes();
    const Float4 across = sqrtOf(splatLane<0>(squares) + splatLane<2>(squares));
    const Mask4 upper = splatLane<1>(2.0f * direction * half) > across * splatLane<0>(half * taper());
    // Along the axis a whole disc is as far, and its middle stands for it.
    return onRim(upper, keep(across > 1e-9f, direction / across));
  }
  void supportFace(const FaceQuery& query, Face& face) const;
  /// The gap is the true distance.
  [[nodiscard]] Separation faceGap(Vec3 point) const;

 private:
  /// The share of its radius that it loses from the bottom to the top.
  [[nodiscard]] SCREE_INLINE float taper() const {
    return static_cast<float>(geometry.kind == ShapeKind::Cone);
  }
  /// The point of a disc that is at the x and z of `outward`, in radii. A cone's centroid is a quarter of the
  /// way up.
  [[nodiscard]] SCREE_INLINE Float4 onRim(Mask4 upper, Float4 outward) const {
    const Float4 loss = splat(taper()), height = select(upper, splat(1.0f), splat(-1.0f)) + 0.5f * loss;
    return keepXyz(shuffle<0, 5, 2, 3>(outward * (1.0f - keep(upper, loss)), height) * geometry.half.lanes());
  }
  [[nodiscard]] SCREE_SHARED Float4 onRim(bool upper, Float4 outward) const {
    return onRim(Mask4{} - int{upper}, outward);
  }
  /// The normal of the side, where it faces the unit `outward`, which is square to the axis.
  [[nodiscard]] Float4 sideNormal(Float4 outward) const;
};

}  // namespace scree
