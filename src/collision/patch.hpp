#pragma once

#include "core/constants.hpp"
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

/// The least separation among the points of a patch or a manifold, in m. Vast if there is none.
template <class Points>
[[gnu::noinline]] inline float deepestOf(const Points& patch) {
  float deepest = kHuge;
  for (uint32_t i = 0; i < patch.count; ++i) deepest = minOf(deepest, patch.points[i].separation);
  return deepest;
}

SCREE_INLINE void keepDeepestPoint(Patch& patch) {
  for (uint32_t i = 1; i < patch.count; ++i) {
    if (patch.points[i].separation < patch.points[0].separation) patch.points[0] = patch.points[i];
  }
  patch.count = 1;
}

}  // namespace scree
