#pragma once

#include "world/world.hpp"

namespace scree {

struct Blast {
  Float3 center = kZero;
  /// In m.
  float radius = 0.0f;
  /// At the centre, in N s. It fades evenly to nothing at `radius`.
  float impulse = 0.0f;
  uint32_t layerMask = kNone;
  /// Whether static shapes shield.
  uint32_t occlude = 0;
};

/// Gives each dynamic body in reach one impulse away from the centre, at its nearest point. If memory runs
/// out, it returns false and has changed nothing.
[[nodiscard]] bool explode(World& world, const Blast& blast);

}  // namespace scree
