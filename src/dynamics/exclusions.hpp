#pragma once

#include "world/world.hpp"

// Pairs of bodies that pass through each other, whatever their layers.
namespace scree {

/// The index of the first of `World::exclusions` that does not come before this one.
[[nodiscard]] uint32_t findExclusion(const World& world, uint32_t body, uint32_t other);

SCREE_INLINE bool areExcluded(const World& world, uint32_t body, uint32_t other) {
  if (world.exclusions.empty()) return false;
  const uint32_t at = findExclusion(world, body, other);
  return at < world.exclusions.size() && world.exclusions[at].body == body &&
         world.exclusions[at].other == other;
}

/// Of two different bodies. False when out of memory.
[[nodiscard]] bool setPairCollision(World& world, uint32_t bodyA, uint32_t bodyB, bool collide);
/// Of a body that is being removed.
void removeExclusions(World& world, uint32_t body);

}  // namespace scree
