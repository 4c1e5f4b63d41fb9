#pragma once

#include "character/surroundings.hpp"

namespace scree {

/// Moves `position`, which starts at zero, out of what the character overlaps, and gives `around` the widest
/// skin, up to `skin`, that there is room for. It never passes through anything that it did not start in, and
/// stays if there is no such way out. Ground no steeper than `minGroundCosine` lifts it straight up. False if
/// it stays.
[[nodiscard]] bool escapeOverlaps(Surroundings& around, float skin, float minGroundCosine, Float4& position);

}  // namespace scree
