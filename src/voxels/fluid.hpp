#pragma once

#include "math/vector.hpp"

namespace scree {

/// What fills a trigger, or the cells of a block type.
struct Fluid {
  /// In kg/m³.
  float density = 0.0f;
  /// How fast a body that is wholly under takes on the fluid's velocity, in 1/s.
  float drag = 0.0f;
  /// In m/s, in world axes.
  Float3 flow = kZero;

  [[nodiscard]] bool isPresent() const { return density > 0.0f || drag > 0.0f; }
};

}  // namespace scree
