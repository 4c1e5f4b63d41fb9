#pragma once

#include "world/world.hpp"

namespace scree {

/// Pairs grow with the square of a crowd: 10,000 shapes at one point would have 50 million. So a shape with
/// `kCrowd` others sunk into it makes no new pairs with what moves.
inline constexpr uint32_t kCrowd = 512;

/// Whatever the tree's shape, the answer is the same.
[[nodiscard]] bool isCrowded(const World& world, uint32_t shape);

}  // namespace scree
