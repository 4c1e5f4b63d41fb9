#pragma once

#include "collision/patch_set.hpp"
#include "voxels/placement.hpp"

namespace scree {

/// `collideComposite` for a grid.
float collideVoxels(const Grid& grid, float cellSize, const Transform& gridPose, const Geometry& convex,
                    const Transform& pose, float margin, Vec3 up, PatchSet& contact, float foresight = 0.0f);

}  // namespace scree
