#pragma once

#include "math/vector.hpp"

namespace scree {

/// What Euler's equations, u̇x = cx uy uz and so on, add to a scaled angular velocity. `rates` is the
/// coefficients times the time.
SCREE_INLINE Float4 gyroscopicChange(Float4 u, Float4 rates) {
  return rates * shuffle<1, 2, 0, 3>(u, u) * shuffle<2, 0, 1, 3>(u, u);
}

/// The quaternion `q`, turned further by the rotation vector `angle`, of up to π. The ratio of the two
/// polynomials is the Padé approximant of tan(x)/x.
[[gnu::noinline]] inline Float4 turned(Float4 q, Float4 angle) {
  const float squared = minOf(0.25f * xyz::dot(angle, angle), 2.4f);
  Float4 turn = angle * (0.5f - squared * (1.0f / 21.0f));
  turn[3] = 1.0f + squared * (squared - 45.0f) * (1.0f / 105.0f);
  const Float4 result = (Quat::of(turn) * Quat::of(q)).lanes();
  Float4 sum = result * result;
  sum += shuffle<2, 3, 0, 1>(sum, sum);
  return result / sqrtOf(sum + shuffle<1, 0, 3, 2>(sum, sum));
}

}  // namespace scree
