#pragma once

#include "convex/geometry.hpp"

namespace scree {

/// Part of a shape's volume: its centroid times its size, and in the last lane that size, in m³.
using Volume = Float4;

/// The part of a convex shape or a dynamic grid where dot(`normal`, p) < `height`. Points p are in the
/// shape's own frame. The normal has unit length.
[[nodiscard]] Volume volumeBelow(const Geometry& shape, Float4 normal, float height);

}  // namespace scree
