#include "math/functions.hpp"

namespace scree {

Float4 arcTangent(Float4 y, Float4 x) {
  const Float4 rise = absOf(y), run = absOf(x);
  const Float4 slope = minOf(rise, run) * reciprocalOrZero(maxOf(rise, run));
  // Halving the angle brings the slope under tan(pi/8), where the power series converges fast.
  const Float4 t = slope / (1.0f + sqrtOf(1.0f + slope * slope));
  static constexpr float kCoefficients[] = {2.0f / 13, 2.0f / 11, 2.0f / 9, 2.0f / 7,
                                            2.0f / 5,  2.0f / 3,  2.0f};
  const Float4 squared = t * t;
  Float4 series{};
  for (const float coefficient : kCoefficients) series = coefficient - squared * series;
  Float4 angle = t * series;
  angle = select(rise > run, 0.5f * kPi - angle, angle);
  angle = select(x < 0.0f, kPi - angle, angle);
  return select(y < 0.0f, -angle, angle);
}

float arcTangent(float y, float x) { return arcTangent(splat(y), splat(x))[0]; }

// cos x = Σ (-x²)ⁿ / (2n)!, with the terms of even n in one lane and those of odd n in the other.
float cosine(float angle) {
  using Pair = double __attribute__((vector_size(16)));
  static constexpr Pair kTerms[] = {{1.0 / 20922789888000.0, 1.0 / 6402373705728000.0},
                                    {1.0 / 479001600.0, 1.0 / 87178291200.0},
                                    {1.0 / 40320.0, 1.0 / 3628800.0},
                                    {1.0 / 24.0, 1.0 / 720.0},
                                    {1.0, 0.5}};
  const double x = angle - 6.283185307179586 * floorOf(angle * (0.5f / kPi) + 0.5f), squared = x * x;
  Pair sums{};
  for (const Pair& terms : kTerms) sums = sums * (squared * squared) + terms;
  return static_cast<float>(sums[0] - squared * sums[1]);
}

float decay(float x) {
  if (x > 40.0f) return 0.0f;
  int halvings = 0;
  double small = x;
  for (; small > 0.01; ++halvings) small *= 0.5;
  double result = 1.0 - small * (1.0 - small * (0.5 - small * (1.0 / 6.0 - small * (1.0 / 24.0))));
  for (; halvings > 0; --halvings) result *= result;
  return static_cast<float>(result);
}

}  // namespace scree
