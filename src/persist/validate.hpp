#pragma once

#include "world/world.hpp"

// The invariants of a world. Each returns null if they hold, and else names one that does not.
namespace scree {

/// It follows links and indices, which must be known to lead somewhere. Loads end with it, and fuzzers call
/// it throughout.
[[nodiscard]] const char* validate(World& world);

/// For tests: the trees, and in a small scene, by brute force, that no pair was missed.
[[nodiscard]] const char* validateBroadPhase(const World& world);

}  // namespace scree
