#pragma once

#include "world/world.hpp"

namespace scree {

/// Finds a solid pair's manifolds anew, carries its impulses over, and sets `kFound` and its deadline.
/// Safe on many threads, each with its own pairs. With `kNeedsRoom` set, some manifolds were left out.
void updateContact(World& world, Pair& pair, float dt);

/// The narrow phase: tests the solid pairs that are due, then activates, deactivates and ends them, and wakes
/// what was hit. False when memory ran out.
[[nodiscard]] bool updateContacts(World& world, float dt);

/// Picks the pairs of shapes that need a test.
void pickDue(const World& world, PairList& list);

}  // namespace scree
