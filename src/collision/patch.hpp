#pragma once

#include "math/float4.hpp"

namespace scree {

inline constexpr uint32_t kMaxPoints = 4;

struct ContactPoint {
  /// On the second shape's surface.
  Float3 position;
  /// Along the normal, in m; negative where they overlap.
  float separation;
};

/// Where two shapes meet along one normal, which points from the first to the second.
struct Patch {
  Float3 normal;
  uint32_t count;
  ContactPoint points[kMaxPoints];
};

}  // namespace scree
