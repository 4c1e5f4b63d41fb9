#pragma once

#include "world/world.hpp"

// The room for pairs' manifolds. A pair has none until it touches, which many in a pile never do.
namespace scree {

[[nodiscard]] bool reserveManifolds(World& world, uint32_t fullCount, uint32_t shortCount);

/// Whether a pair plainly needs no `makeRoom` for the contact that was found.
SCREE_INLINE bool hasRoom(const Pair& pair, uint32_t count, bool isOnePoint) {
  return count == 1 && pair.data != kNone && (pair.flags & kMaterialStale) == 0 &&
         (isOnePoint || pair.isShort == 0);
}
/// Sees that a pair has `count` manifolds, and brings `hasSurface` up to date. One point with no surface fits
/// a short one. False if it lacks some that it may not or cannot get.
[[nodiscard]] bool makeRoom(World& world, Pair& pair, uint32_t count, bool isOnePoint, bool mayAllocate);
/// Of a pair that is inactive, or about to be.
void removeManifolds(World& world, Pair& pair);

}  // namespace scree
