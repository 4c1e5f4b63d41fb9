#pragma once

#include "voxels/grid.hpp"

namespace scree {

struct GridHit {
  /// Along the ray, in cells.
  float distance = 0.0f;
  /// Out of the face that was hit, along one axis of the grid.
  Float4 normal{};
  Cell4 cell{0};
  uint8_t block = 0;
  /// The ray starts within a block, by more than rounding: the distance is 0 and the normal opposes the
  /// direction.
  bool inside = false;
};

/// Casts from `origin + offset`, in cells and any distance from the grid, along the unit `direction`.
/// `maxDistance` counts as reached, and may be infinite. `blocks` chooses the types to see; null is the solid
/// ones. A ray along a border between cells runs in the cells on its high side. Touching is not inside: a ray
/// that starts on a face misses it going along or away, and hits it at 0 going in. The last lane of
/// `direction` is zero. After a miss, `hit` holds nothing of use.
[[nodiscard]] bool castGridRay(const Grid& grid, Cell4 origin, Float4 offset, Float4 direction,
                               float maxDistance, const BlockSet* blocks, GridHit& hit);

}  // namespace scree
