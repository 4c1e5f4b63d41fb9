#pragma once

#include "world/world.hpp"

namespace scree {

/// Of every described and cached field of the state, and of the contents of its geometry.
[[nodiscard]] uint64_t stateHash(World& world);

}  // namespace scree
