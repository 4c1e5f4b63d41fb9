#pragma once

#include "math/float4.hpp"
#include "voxels/grid.hpp"

namespace scree {

/// A pose as a grid sees it: along the grid's axes, in metres from the corner of a nearby cell,
/// so that small distances stay exact far from the grid's origin.
struct GridPose {
  Cell4 origin;
  Transform pose;
};

/// The cell that holds a point given in cells. Far points, and those that are not a number, end up well
/// outside any grid.
SCREE_SHARED Cell4 cellAt(Float4 point) {
  const Float4 near = minOf(splat(8.0f * kMaxCell), maxOf(splat(-8.0f * kMaxCell), point));
  return Cell4(__builtin_convertvector(floorOf(near), Mask4));
}

[[gnu::noinline]] inline GridPose toGrid(const Transform& gridPose, float cellSize, const Transform& pose) {
  const Transform local = isUnrotated(gridPose.rotation)
                              ? Transform{pose.position - gridPose.position, pose.rotation}
                              : toLocal(gridPose, pose);
  const Cell4 origin = cellAt(local.position.lanes() / cellSize);
  return {origin, {local.position - Vec3(origin) * cellSize, local.rotation}};
}

/// The cells that a box, in cells from the corner of `origin`, reaches into.
SCREE_SHARED CellRange cellsUnder(Float4 center, Float4 half, Cell4 origin) {
  return {origin + cellAt(center - half), origin + cellAt(center + half) + 1};
}

/// The same for bounds in metres.
SCREE_SHARED CellRange cellsUnder(const Aabb& bounds, Cell4 origin, float cellSize) {
  return {origin + cellAt(bounds.min.lanes() / cellSize), origin + cellAt(bounds.max.lanes() / cellSize) + 1};
}

}  // namespace scree
