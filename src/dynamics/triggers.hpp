#pragma once

#include "world/world.hpp"

namespace scree {

/// Tests the triggers and sensed contacts that are due, at the poses that the step ended with, and records
/// the triggers' exits, stays and enters. False when memory ran out.
[[nodiscard]] bool updateTriggers(World& world);

}  // namespace scree
