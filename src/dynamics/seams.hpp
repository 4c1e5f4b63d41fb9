#pragma once

#include "world/world.hpp"

namespace scree {

/// `hideSeam`, for a patch that has points and a first shape that is not dynamic.
void checkNeighbours(const World& world, const Pair& pair, Vec3 position, Patch& patch);

/// Hides the seam between shapes that lie flush. `patch` is of a pair's second shape with its centre at
/// `position`. If it is only on the edge of a surface that another shape continues, it takes on that
/// surface's normal, or loses its points.
SCREE_INLINE void hideSeam(const World& world, const Pair& pair, Vec3 position, Patch& patch) {
  if (patch.count > 0 && !isDynamic(world, pair.bodies[0])) checkNeighbours(world, pair, position, patch);
}

}  // namespace scree
