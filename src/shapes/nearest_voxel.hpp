#pragma once

#include "shapes/view.hpp"

namespace scree {

/// The solid cell of a grid under a contact point, which may be up to `drift` m off its surface. On a border
/// between cells it takes the one towards `towards`. Its block is zero if the shape is no grid.
[[nodiscard]] HitPart nearestVoxel(const ShapeView& shape, Vec3 point, Vec3 towards, float drift);

}  // namespace scree
