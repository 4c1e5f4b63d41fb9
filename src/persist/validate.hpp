#pragma once

#include "world/world.hpp"

// The invariants of a world. Each returns null if they hold, and else names one that does not.
namespace scree {

/// It follows links and indices, which must be known to lead somewhere. Loads end with it, and fuzzers call
/// it throughout.
[[nodiscard]] const char* validate(World& world);

/// For tests: what a load makes true by building it, and that no pair was missed. No wasm build links it.
[[nodiscard]] const char* validateDerived(World& world);

}  // namespace scree
