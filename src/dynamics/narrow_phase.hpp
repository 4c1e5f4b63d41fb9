#pragma once

#include "world/world.hpp"

// The two rounds of tests in a step. Both return false when memory ran out.
namespace scree {

/// Tests the solid pairs that are due, then activates, deactivates and ends them, and wakes what was hit.
[[nodiscard]] bool updateContacts(World& world, float dt);

/// Tests the triggers and sensed contacts that are due, at the poses that the step ended with, and records
/// the triggers' exits, stays and enters.
[[nodiscard]] bool updateTriggers(World& world);

}  // namespace scree
