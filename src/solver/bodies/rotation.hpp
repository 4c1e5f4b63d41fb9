#pragma once

#include "math/vector.hpp"

namespace scree {

/// What Euler's equations, u̇x = cx uy uz and so on, add to a scaled angular velocity. `rates` is the
/// coefficients times the time.
SCREE_INLINE Float4 gyroscopicChange(Float4 u, Float4 rates) {
  return rates * shuffle<1, 2, 0, 3>(u, u) * shuffle<2, 0, 1, 3>(u, u);
}

/// The quaternion `q`, turned further by the rotation vector `angle`, whose length θ is at most π:
///
///   cos(θ/2) q + (sin(θ/2) / θ) (angle, 0) q
///
/// Both factors are power series in θ², whose last terms are fitted to make them exact at π. One step of
/// Newton's method then restores the unit length, sooner than a root and a division would. It comes last,
/// since the series round the same way in every step, and that would drain a tumbling body's energy.
[[gnu::noinline]] inline Float4 turned(Float4 q, Float4 angle) {
  const auto sumOf = [](Float4 v) {
    v += shuffle<2, 3, 0, 1>(v, v);
    return v + shuffle<1, 0, 3, 2>(v, v);
  };
  angle = keepXyz(angle);
  // The floor changes neither factor, and keeps the powers from being denormal.
  const Float4 squared = maxOf(sumOf(angle * angle), splat(1e-8f)), fourth = squared * squared;
  const Float4 factors =
      Float4{1.0f, 0.5f} - squared * Float4{1.0f / 8, 1.0f / 48} +
      fourth * (Float4{1.0f / 384, 1.0f / 3840} - squared * Float4{1.0f / 46080, 1.0f / 645120} +
                fourth * Float4{9.42741e-8f, 5.26345e-9f});
  q = splatLane<0>(factors) * q + splatLane<1>(factors) * (Quat::of(angle) * Quat::of(q)).lanes();
  return q + q * (0.5f - 0.5f * sumOf(q * q));
}

}  // namespace scree
