#pragma once

#include "math/float4.hpp"

// The core's own transcendental functions: libm's differ between platforms in the last bit.
namespace scree {

/// The angle of (x, y) in -pi..pi, to 1e-6 rad. Zero for the zero vector.
[[nodiscard]] Float4 arcTangent(Float4 y, Float4 x);
[[nodiscard]] float arcTangent(float y, float x);
/// For angles within a few turns of zero, to 1e-6.
[[nodiscard]] float cosine(float angle);
[[nodiscard]] inline float sine(float angle) { return cosine(angle - 0.5f * kPi); }
/// exp(-x) for x >= 0, and exactly 1 at zero.
[[nodiscard]] float decay(float x);

}  // namespace scree
