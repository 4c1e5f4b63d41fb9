#pragma once

#include "collision/box.hpp"
#include "voxels/placement.hpp"

namespace scree {

/// More normals than this are rare even on rubble; the shallowest are then left out.
inline constexpr uint32_t kMaxVoxelPatches = 16;

/// In world axes. Normals point out of the grid, and positions are relative to the convex shape's centre.
struct VoxelContact {
  uint32_t count;
  Patch patches[kMaxVoxelPatches];
};

/// The contacts of a convex shape with a grid, one patch to a normal, none of them from a seam between cells.
/// A shape whose centre is buried gets the way out instead, which never leads against `up` (a unit vector or
/// zero). Returns how far the shape can move before it can meet a cell, at most one cell.
float collideVoxels(const Grid& grid, float cellSize, const Transform& gridPose, const Geometry& convex,
                    const Transform& pose, float margin, const Vec3& up, VoxelContact& contact);

/// The block under a contact point of a shape at `position`.
[[nodiscard]] uint8_t blockUnder(const Grid& grid, float cellSize, const Transform& gridPose,
                                 const Vec3& position, const Vec3& normal, const ContactPoint& point);

}  // namespace scree
