#pragma once

#include "world/world.hpp"

// The room for pairs' manifolds. A pair has none until it touches, which many in a pile never do.
namespace scree {

/// The free manifolds that one partition may take while all are tested at once: a run of places in the free
/// list of the full ones, and one in that of the short ones. Which those are follows from the state alone.
struct ManifoldStock {
  struct Run {
    uint32_t next = 0, end = 0;
  } runs[2];
};

[[nodiscard]] ManifoldStock stockOf(World& world, uint32_t partition);
/// Once the partitions are done with their stocks. Makes room at once for the full and the short manifolds
/// that are still `wanted`, and of a kind that ran out, for the next step's stocks. False if either does
/// not fit: to go on with smaller stocks would make results depend on the limit of memory.
[[nodiscard]] bool restock(World& world, const uint32_t (&wanted)[2]);

/// Whether a pair plainly needs no `makeRoom` for the contact that was found.
SCREE_INLINE bool hasRoom(const Pair& pair, uint32_t count, bool isOnePoint) {
  return count == 1 && pair.data != kNone && (pair.flags & kMaterialStale) == 0 &&
         (isOnePoint || pair.isShort == 0);
}
/// Sees that a pair has `count` manifolds, and brings `hasSurface` up to date. One point with no surface fits
/// a short one. They come from `stock`, or without one are allocated. False if it still lacks some.
[[nodiscard]] bool makeRoom(World& world, Pair& pair, uint32_t count, bool isOnePoint, ManifoldStock* stock);
/// Of a pair that is inactive, or about to be.
void removeManifolds(World& world, Pair& pair);

}  // namespace scree
