#pragma once

#include "solver/bodies/body_range.hpp"

namespace scree {

/// What scales a vector of this squared length to at most `limit`; zero for one that overflowed.
SCREE_INLINE Float4 capScale(Float4 squared, Float4 limit) {
  return keep(squared < 1e37f, minOf(splat(1.0f), limit / sqrtOf(squared + 1e-30f)));
}

SCREE_INLINE Vec3x4 capped(const Vec3x4& v, Float4 limit) {
  const Float4 squared = dot(v, v);
  if (laneBits(squared <= limit * limit) == 15) return v;
  return keep(squared < 1e37f, v * capScale(squared, limit));
}

/// In rad/s. Contacts are linear in a body's turn, so an eighth of a turn a step at 60 Hz keeps them near the
/// truth. A body with a `freeTurn` is spared that, and so is the spin about a body's `spinAxis`.
SCREE_INLINE Float4 maxAngularSpeed(const FourBodies& bodies, float dt) {
  Float4 careful = splat(clampOf(15.0f * kPi * dt, 0.25f * kPi, kMaxTurn));
  const Vec3x4 axes = gather<&BodyMass::spinAxis>(bodies.masses);
  if (const Mask4 rolls = dot(axes, axes) > 0.0f; laneBits(rolls) != 0) {
    const Vec3x4 worldAxes = rotate(toMatrix(gather<&BodyPose::rotation>(bodies.poses)), axes);
    const Float4 axial = minOf(
        absOf(dot(worldAxes, gather<&BodyMotion::angularVelocity>(bodies.motions))) * dt, splat(kMaxTurn));
    careful = select(rolls, minOf(sqrtOf(careful * careful + axial * axial), splat(kMaxTurn)), careful);
  }
  return minOf(gather<&BodyMass::maxAngularSpeed>(bodies.masses),
               maxOf(gather<&BodyMass::freeTurn>(bodies.masses), careful) * (1.0f / dt));
}

}  // namespace scree
