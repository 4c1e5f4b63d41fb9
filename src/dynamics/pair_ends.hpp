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

}  // namespace scree
