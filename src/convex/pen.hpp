#pragma once

#include "core/callback.hpp"
#include "math/vector.hpp"

namespace scree {

/// What a shape draws its outline with, in its own axes.
struct Pen {
  Callback<void(Vec3 from, Vec3 to)> line;

  void box(Vec3 center, Vec3 half) const;
  /// Half a circle, from `center + start` through `center + middle`.
  void arc(Vec3 center, Vec3 start, Vec3 middle) const;
};

}  // namespace scree
