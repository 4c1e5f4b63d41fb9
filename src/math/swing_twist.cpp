#include "math/swing_twist.hpp"

#include "math/functions.hpp"

namespace scree {
namespace {

/// The Jacobians are exact up to this swing, 170°, which is given by its cosine and by θ cot θ.
constexpr float kLeastCosine = -0.985f, kLeastStretch = -17.0f;

}  // namespace

Float4 twistOf(const Vec4x4& rotation, Float4 expected) {
  const Float4 angle = 2.0f * arcTangent(rotation.x, rotation.w);
  // Adding and taking away 1.5 x 2^23 rounds to a whole number.
  const Float4 turns = ((expected - angle) * (0.5f / kPi) + 12582912.0f) - 12582912.0f;
  return angle + 2.0f * kPi * turns;
}

// The swing, by θ about the unit vector u, takes x to a = x cos θ + (u × x) sin θ. With v = x × u:
//
//   d twist / dt = ω · (x + a) / (1 + cos θ)
//   d (θ u) / dt = u (ω · u) + v ω · (v θ cot θ + x θ)
SwingTwist splitRotation(const Vec4x4& q, Float4 expectedTwist) {
  const Float4 cosine = 1.0f - 2.0f * (q.y * q.y + q.z * q.z);
  // u sin θ.
  const Float4 sineY = 2.0f * (q.y * q.w - q.x * q.z), sineZ = 2.0f * (q.z * q.w + q.x * q.y);
  const Float4 sine = sqrtOf(sineY * sineY + sineZ * sineZ), angle = arcTangent(sine, cosine);
  const Mask4 hasAxis = sine > 1e-6f;
  const Float4 inverseSine = keep(hasAxis, 1.0f / sine), one = splat(1.0f);
  const Float4 uy = select(hasAxis, sineY * inverseSine, one), uz = sineZ * inverseSine;
  const Float4 stretch = select(hasAxis, maxOf(angle * cosine * inverseSine, splat(kLeastStretch)), one);
  const Vec3x4 u{Float4{}, uy, uz}, across{angle, -uz * stretch, uy * stretch};
  const Float4 scale = 1.0f / (1.0f + maxOf(cosine, splat(kLeastCosine)));
  return {{twistOf(q, expectedTwist), angle * uy, angle * uz},
          {{one, sineZ * scale, -sineY * scale}, u * uy - across * uz, u * uz + across * uy}};
}

Vec3x4 rotationVector(const Vec4x4& q) {
  const Float4 sine = sqrtOf(dot(q.xyz(), q.xyz()));
  const Float4 scale = 2.0f * arcTangent(sine, absOf(q.w)) * reciprocalOrZero(sine);
  return q.xyz() * select(q.w < 0.0f, -scale, scale);
}

}  // namespace scree
