#pragma once

#include "collision/manifold.hpp"
#include "voxels/grid.hpp"

namespace scree {

/// How far from a surface, in cells, the solid is looked for.
inline constexpr float kProbe = 1e-3f;

/// The solid of a grid, in m from the corner of a cell and along the grid's axes. Contacts meet it as boxes,
/// and what is left of its seams is a face or an edge of a box that other cells cover.
struct VoxelSolid {
  const Grid* grid = nullptr;
  float cellSize = 1.0f;
  Cell4 origin{0};

  /// Whether a point lies in it.
  [[nodiscard]] bool holds(Float4 point) const {
    return blockAt(*grid, origin, point / cellSize, grid->solid) != 0;
  }
  /// Whether any component of `normal` leaves `box` at `point` into the solid. The point and `toward`, the
  /// centre of what touches it, are relative to the box's centre.
  [[nodiscard]] bool isCovered(const CoverBox& box, Float4 point, Float4 normal, Float4 toward) const;
};

}  // namespace scree
