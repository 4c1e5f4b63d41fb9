#pragma once

#include "world/world.hpp"

// Buoyancy and drag, from trigger boxes and planes and from the cells of grids.
namespace scree {

[[nodiscard]] bool holdsFluid(const World& world, uint32_t shape);

/// Whether one side of a pair may rest on the other, or float in it, and so must wake when that changes.
[[nodiscard]] inline bool bearsLoad(const World& world, const Pair& pair) {
  if ((pair.flags & kActive) != 0) return true;
  return world.hadFluid != 0 && isShapePair(pair.kind) &&
         (holdsFluid(world, pair.shapes[0]) || holdsFluid(world, pair.shapes[1]));
}

/// Gives the awake bodies the forces of the fluids that they are in, for this step.
void applyFluids(World& world, float dt);

/// Whether fluids hold a body up so nearly that it may sleep.
[[nodiscard]] bool isAfloat(const World& world, uint32_t body);

}  // namespace scree
