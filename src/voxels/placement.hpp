#pragma once

#include "math/float4.hpp"
#include "voxels/grid.hpp"

namespace scree {

/// A pose as a grid sees it: along the grid's axes, in metres from the corner of a nearby cell,
/// so that small distances stay exact far from the grid's origin.
struct GridPose {
  Cell origin;
  Transform pose;
};

/// The cell that holds a point given in cells. Far points are clamped to well outside any grid.
SCREE_SHARED Cell cellAt(const Vec3& point) {
  const Float4 near = clampOf(toFloat4(point), splat(-8.0f * kMaxCell), splat(8.0f * kMaxCell));
  // Conversion rounds towards zero, and a mask is -1 where it holds.
  const Mask4 whole = __builtin_convertvector(near, Mask4);
  return Cell::of(whole + (near < __builtin_convertvector(whole, Float4)));
}

inline GridPose toGrid(const Transform& gridPose, float cellSize, const Transform& pose) {
  const Transform local = isUnrotated(gridPose.rotation)
                              ? Transform{pose.position - gridPose.position, pose.rotation}
                              : toLocal(gridPose, pose);
  const Cell origin = cellAt(local.position / cellSize);
  return {origin, {local.position - Vec3(origin) * cellSize, local.rotation}};
}

/// The cells that `bounds`, in metres from the corner of `origin`, reach into.
SCREE_SHARED CellRange cellsUnder(const Aabb& bounds, const Cell& origin, float cellSize) {
  return {origin + cellAt(bounds.min / cellSize), origin + cellAt(bounds.max / cellSize) + 1};
}

}  // namespace scree
