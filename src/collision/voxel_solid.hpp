#pragma once

#include "collision/patch_set.hpp"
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

// An edge can pass into a notch of a solid, where each box's least way out leads into the next box. No point
// there is legal, and yet they overlap. At a mere seam, some legal point is as deep as the covered ones.

/// Keeps a covered point of a least way out, if it overlaps.
void noteCovered(PatchSet& covered, Vec3 normal, const ContactPoint& point);
/// Adds those that are deeper than all of `contact`. They bear only from `kSlop` deep, so that they are found
/// before they are needed, and what they hold can rest.
void addNotches(PatchSet& contact, PatchSet& covered, const Geometry& convex);

}  // namespace scree
