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

/// The patch's deepest point, on the first shape.
inline Float4 deepestOnSurface(const Patch& patch) {
  const ContactPoint* deepest = patch.points;
  for (uint32_t i = 1; i < patch.count; ++i)
    deepest = patch.points[i].separation < deepest->separation ? patch.points + i : deepest;
  return deepest->position.lanes() - patch.normal.lanes() * deepest->separation;
}

}  // namespace scree
