#pragma once

#include "world/world.hpp"

namespace scree {

/// `v`, scaled as `measure` has to be for a length of at most `limit`. Zero if that overflowed.
[[nodiscard]] Float4 capped(Float4 v, Float4 measure, float limit);

/// In rad. Contacts are linear in a body's turn, so an eighth of a turn a step at 60 Hz keeps them near the
/// truth.
SCREE_INLINE float carefulTurn(float dt) { return clampOf(15.0f * kPi * dt, 0.25f * kPi, kMaxTurn); }

/// In rad/s. A body with a `freeTurn` is spared the `carefulTurn`, and so is the spin about a body's
/// `spinAxis`.
[[nodiscard]] float maxAngularSpeed(const World& world, uint32_t body, float dt);

/// Where a step takes a body, in world axes.
struct BodyStep {
  Float4 linearVelocity, angularVelocity;
  /// Of its centre of mass, and the rotation vector about that.
  Float4 displacement, turn;
};

/// Holds a step to the body's limits, and returns the lengths of its four vectors. The turn is then given as
/// the same rotation of at most π.
Float4 limitStep(const World& world, uint32_t body, float dt, BodyStep& step);

}  // namespace scree
