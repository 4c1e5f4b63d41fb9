#pragma once

#include "dynamics/pair_ends.hpp"

namespace scree {

/// Whether `rider` may cross seams of `ground`: that is not dynamic, or is part of a deck, a compound of over
/// twice the rider's size. A heap of compounds would take a tenth longer if all counted.
SCREE_INLINE bool mayHaveSeam(const World& world, const Placement& ground, const Placement& rider) {
  const BodyHeader& header = world.headers[ground.body];
  if (header.type != BodyType::Dynamic) return true;
  // In the order in which the records are likely to be in the cache.
  return !header.isPlain && world.masses[ground.body].reach > 2.0f * world.masses[rider.body].reach &&
         isCompound(world.bodies[ground.body]);
}

/// `hideSeam`, for a patch that has points, and the seams of one side of its pair.
void hideSeamOfSide(const World& world, const Pair& pair, uint32_t side, Vec3 position, Patch& patch);

/// Hides the seam between shapes that lie flush. `patch` is of a pair's second shape with its centre at
/// `position`. If it is only on the edge of a surface that another shape continues, it takes on that
/// surface's normal, or loses its points.
SCREE_INLINE void hideSeam(const World& world, const Pair& pair, Vec3 position, Patch& patch) {
  if (patch.count == 0) return;
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const bool ofFirst = mayHaveSeam(world, a, b);
  if (ofFirst || mayHaveSeam(world, b, a)) hideSeamOfSide(world, pair, ofFirst ? 0 : 1, position, patch);
}

}  // namespace scree
