#pragma once

#include "shapes/shape.hpp"

// A grid on a dynamic body, as the rest of the engine sees it: a solid with a mass, and a set of boxes.
namespace scree {

SCREE_INLINE bool isDynamicGrid(const Geometry& geometry) {
  return ownsGrid(geometry) && gridOf(geometry)->body != nullptr;
}

/// Of a convex shape or a dynamic grid, in m: a step of over half of this is swept. A grid's contacts look a
/// cell ahead.
SCREE_INLINE float thicknessOf(const Geometry& geometry) {
  return isConvex(geometry) ? innerRadius(geometry) : 1.5f * geometry.cellSize;
}

/// In the shape's own frame. Returns its mass in kg. `density` is for block types that have none of their
/// own.
float weighGrid(const Geometry& geometry, float density, MassProperties& solid);

/// Is given a box along the grid's axes and its centre in the shape's frame, in m. A tile holds the boxes
/// that follow it, and returning false skips those. For any other box, false ends the walk.
using CoverVisitor = Callback<bool(const Geometry& box, Vec3 center, bool isTile)>;

/// Only within a step, which begins by refreshing the covers.
void forEachCoverBox(const Geometry& geometry, const CoverVisitor& visit);

/// A lower bound on the distance from a dynamic grid to a plane or a composite. The search ends at the first
/// box that is no further than `enough`.
[[nodiscard]] float gapFromGrid(const ShapeView& grid, const ShapeView& other, float enough);

}  // namespace scree
