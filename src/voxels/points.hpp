#pragma once

#include "voxels/grid.hpp"

namespace scree {

/// Whether the point `origin + offset` lies in the solid part of a block of one of the types in `blocks`.
/// Like a cell, a part holds its low faces and not its high ones.
[[nodiscard]] bool isInBlock(const Grid& grid, const Cell& origin, const Vec3& offset,
                             const BlockSet& blocks);

}  // namespace scree
