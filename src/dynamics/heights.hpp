#pragma once

#include "mesh/height_field.hpp"
#include "world/world.hpp"

// Edits of a shape that is a height field. They wake what they affect. False means that memory ran out, and
// that nothing changed.
namespace scree {

[[nodiscard]] bool setHeights(World& world, uint32_t shape, const SampleRange& range, const float* heights);
[[nodiscard]] bool setHole(World& world, uint32_t shape, uint32_t column, uint32_t row, bool hole);

}  // namespace scree
