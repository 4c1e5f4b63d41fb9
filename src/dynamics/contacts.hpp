#pragma once

#include "world/world.hpp"

// The tests of pairs. Both functions are safe on many threads, each with its own pairs.
namespace scree {

/// Finds a solid pair's manifolds anew, carries its impulses over, and sets `kFound` and its deadline.
/// With `kNeedsRoom` set, some manifolds were left out.
void updateContact(World& world, Pair& pair, float dt);

/// Tests the pairs of shapes that are due, and leaves in `list.picked` those that have parted, need room, or
/// have begun or ceased to touch.
void testPairs(World& world, PairList& list, float dt);

}  // namespace scree
