#pragma once

#include "world/world.hpp"

// Each body lists its pairs, by their ends. The ends of one shape follow each other in that list, but for
// those of no shape, such as a joint's. So a shape of a large compound finds its own pairs without a walk
// over the others'.
namespace scree {

/// Enters a pair, whose bodies and shapes are set, in the lists of both bodies.
void attach(World& world, uint32_t pair);
void detach(World& world, uint32_t pair);

/// Only the shapes of a compound keep `Shape::firstEnd`.
SCREE_INLINE bool isCompound(const Body& body) { return body.firstShape != body.lastShape; }

/// From `end` on, the first end that has a shape, if that is `shape`; else kNone.
[[nodiscard]] uint32_t nextEndOfShape(const World& world, uint32_t end, uint32_t shape);

/// Calls `visit(pairIndex, otherBody)` for each pair of a shape. It may destroy the pair that it is given.
void forEachPairOfShape(const World& world, uint32_t shape, const Callback<void(uint32_t, uint32_t)>& visit);

/// Each of two bodies lists all the pairs between them. So their lists are walked by turns, and the shorter
/// one bounds the cost. Calls `visit(pairIndex, turn, isBetween)` until it returns false; `turn` is 0 for a
/// pair from the first body's list, and 1 for one from the second's.
template <class Visit>
SCREE_INLINE void walkPairsOfBoth(const World& world, uint32_t bodyA, uint32_t bodyB, const Visit& visit) {
  uint32_t ends[2] = {world.bodies[bodyA].firstEnd, world.bodies[bodyB].firstEnd};
  for (uint32_t turn = 0; ends[turn] != kNone; turn = 1 - turn) {
    const uint32_t index = ends[turn] / 2, side = ends[turn] & 1;
    const Pair& pair = world.pairs[index];
    if (!visit(index, turn, pair.bodies[1 - side] == (turn == 0 ? bodyB : bodyA))) return;
    ends[turn] = pair.next[side];
  }
}

}  // namespace scree
