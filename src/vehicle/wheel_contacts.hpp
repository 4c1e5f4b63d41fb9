#pragma once

#include "world/world.hpp"

namespace scree {

/// The vehicles' phase of a step. Casts the wheels of those that are awake, gives each wheel that found
/// ground a pair with it for the solver, and spins the rest. Masses must be current. False when out of
/// memory.
[[nodiscard]] bool updateWheelContacts(World& world, float dt);

}  // namespace scree
