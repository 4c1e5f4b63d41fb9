#pragma once

#include "math/float4.hpp"

// Angles of a rotation.
namespace scree {

/// A rotation as a twist about x, followed by a swing about an axis in the y-z plane. In rad.
struct SwingTwist {
  /// The twist, then the y and z of the swing's axis times its angle.
  Float4 angles[3];
  /// Each angle changes at the rate `jacobian · ω`, when the rotation turns at ω.
  Vec3x4 jacobians[3];
};

/// The twist alone: of its values, which differ by whole turns, the one nearest to `expected`.
[[nodiscard]] Float4 twistOf(const Vec4x4& rotation, Float4 expected);
/// Near a swing of 180° the angles change without bound, and the Jacobians are cut short.
[[nodiscard]] SwingTwist splitRotation(const Vec4x4& rotation, Float4 expectedTwist);
/// A rotation's axis times its angle, by the short way.
[[nodiscard]] Vec3x4 rotationVector(const Vec4x4& rotation);

SCREE_INLINE Vec4x4 inverted(const Vec4x4& q) { return {-q.x, -q.y, -q.z, q.w}; }

}  // namespace scree
