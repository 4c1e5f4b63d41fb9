#pragma once

#include "world/world.hpp"

// The room for pairs' manifolds. A pair has none until it touches, which many in a pile never do.
namespace scree {

[[nodiscard]] bool reserveManifolds(World& world, uint32_t fullCount, uint32_t shortCount);
/// Gives a pair its first manifold, which is short if the pair says so; or makes its short one full; or gives
/// it one more.
[[nodiscard]] bool addManifold(World& world, Pair& pair);
/// Of a pair that is inactive, or about to be.
void removeManifolds(World& world, Pair& pair);

}  // namespace scree
