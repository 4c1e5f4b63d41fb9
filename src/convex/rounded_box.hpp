#pragma once

#include "convex/face.hpp"
#include "convex/geometry.hpp"
#include "convex/pen.hpp"

namespace scree {

/// Spheres, capsules and boxes. convex.hpp says what each member means.
struct RoundedBox {
  const Geometry& geometry;

  [[nodiscard]] SCREE_INLINE Vec3 centroid() const { return kZero; }
  [[nodiscard]] SCREE_INLINE float innerRadius() const { return smallest(geometry.half); }
  [[nodiscard]] SCREE_INLINE float outerRadius() const { return length(geometry.half); }
  [[nodiscard]] SCREE_INLINE Vec3 extents(const Mat3& axes) const {
    return rotateExtents(axes, geometry.half);
  }
  [[nodiscard]] MassProperties massProperties() const;
  [[nodiscard]] bool isValid() const;
  void outline(const Pen& pen) const;

  [[nodiscard]] SCREE_INLINE Float4 support(Float4 direction) const {
    const Float4 half = toFloat4(geometry.half);
    return select(direction < 0.0f, -half, half);
  }
  void supportFace(const FaceQuery& query, Face& face) const;
  /// Only a plane asks: rays have closed forms for the rest.
  [[nodiscard]] SCREE_INLINE Separation faceGap(Vec3 point) const { return {kUp, point.y}; }
};

/// How far a point that is over a face of a box is from that face's rim. Negative if it is over none.
SCREE_INLINE float distanceToRim(Vec3 half, Vec3 point) { return -middleOf(absOf(point) - half); }

/// A sphere, capsule or box made longer by `amount` at each end of its y axis.
[[nodiscard]] Geometry stretched(Geometry roundedBox, float amount);
/// Whether two spheres, two capsules or two boxes are such that the first is nowhere larger than the second.
[[nodiscard]] bool fitsWithin(const Geometry& inner, const Geometry& outer);

}  // namespace scree
