#pragma once

#include "math/float4.hpp"
#include "voxels/grid.hpp"

namespace scree {

/// A pose as a grid sees it: along the grid's axes, in metres from the corner of a nearby cell,
/// so that small distances stay exact far from the grid's origin.
struct GridPose {
  Cell4 origin;
  Vec3 position;
  Quat rotation;
};

/// The cell that holds a point given in cells. Far points, and those that are not a number, end up well
/// outside any grid.
SCREE_SHARED Cell4 cellAt(Float4 point) {
  const Float4 near = minOf(splat(8.0f * kMaxCell), maxOf(splat(-8.0f * kMaxCell), point));
  return Cell4(__builtin_convertvector(floorOf(near), Mask4));
}

[[gnu::noinline]] inline GridPose toGrid(const Transform& gridPose, float cellSize, const Transform& pose) {
  Vec3 position = pose.position - gridPose.position;
  Quat rotation = pose.rotation;
  if (!isUnrotated(gridPose.rotation)) {
    const Transform local = toLocal(gridPose, pose);
    position = local.position;
    rotation = local.rotation;
  }
  const Cell4 origin = cellAt(position.lanes() / cellSize);
  return {origin, position - Vec3(origin) * cellSize, rotation};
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
