#pragma once

#include "world/world.hpp"

namespace scree {

/// Has each character weigh on the dynamic body under it, and strain against those that held it back, in the
/// coming step. Masses and kinematic velocities must be current.
void applyCharacterForces(World& world, float dt);

/// Takes a character's weight off the body that bears it, and wakes that.
void liftWeight(World& world, Character& character);

}  // namespace scree
