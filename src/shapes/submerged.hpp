#pragma once

#include "shapes/view.hpp"

namespace scree {

/// Part of a shape's volume, in m³.
struct Volume {
  float size = 0.0f;
  /// The size times the centroid.
  Vec3 moment = kZero;
};

/// The part of a convex shape or a dynamic grid where dot(`normal`, p) < `height`. Points p are in the
/// shape's own frame. The normal has unit length.
[[nodiscard]] Volume volumeBelow(const ShapeView& shape, const Vec3& normal, float height);

}  // namespace scree
