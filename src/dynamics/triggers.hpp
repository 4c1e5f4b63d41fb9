#pragma once

#include "world/world.hpp"

namespace scree {

/// Sets a trigger pair's `kFound` and its deadline. Safe on many threads, each with its own pairs.
void testTrigger(World& world, Pair& pair);

}  // namespace scree
