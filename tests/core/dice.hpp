#pragma once

#include <random>

#include "voxels/cells.hpp"

namespace scree {

/// Seeded, and the same with every standard library.
struct Dice {
  explicit Dice(uint32_t seed) : engine(seed) {}
  /// From `low` up to, but not including, `high`.
  int between(int low, int high) {
    return low + static_cast<int>(engine() % static_cast<uint32_t>(high - low));
  }
  float real(float low, float high) {
    return low + (high - low) * static_cast<float>(engine() >> 8) / 16777216.0f;
  }
  bool oneIn(int count) { return between(0, count) == 0; }
  Cell cellIn(const CellRange& range) {
    return {between(range.min[0], range.max[0]), between(range.min[1], range.max[1]),
            between(range.min[2], range.max[2])};
  }
  Vec3 vector(float low, float high) { return {real(low, high), real(low, high), real(low, high)}; }

  std::mt19937 engine;
};

}  // namespace scree
