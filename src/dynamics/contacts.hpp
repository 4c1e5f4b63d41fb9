#pragma once

#include "dynamics/manifolds.hpp"

// The tests of pairs. Unless they allocate, they are safe on many threads, each with its own pairs.
namespace scree {

/// Finds a solid pair's manifolds anew, carries its impulses over, and sets `kFound` and its deadline. If it
/// needs more manifolds than it has or can get (see `makeRoom`), it keeps its old ones, sets `kNeedsRoom` and
/// returns false.
bool updateContact(World& world, Pair& pair, float dt, ManifoldStock* stock);

/// Tests the pairs of shapes that are due, and leaves in `list.picked` those that have parted, need room, or
/// have begun or ceased to touch.
void testPairs(World& world, PairList& list, float dt, ManifoldStock stock);

}  // namespace scree
