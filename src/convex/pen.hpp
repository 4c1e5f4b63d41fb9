#pragma once

#include "core/callback.hpp"
#include "math/vector.hpp"

namespace scree {

/// What a shape draws its outline with, in its own axes.
struct Pen {
  Callback<void(const Vec3& from, const Vec3& to)> line;

  void box(const Vec3& center, const Vec3& half) const;
  /// Half a circle, from `center + start` through `center + middle`.
  void arc(const Vec3& center, const Vec3& start, const Vec3& middle) const;
};

}  // namespace scree
