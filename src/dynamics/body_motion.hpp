#pragma once

#include "world/world.hpp"

// What follows once the solver has found where a body goes: kinematic targets, sweeps, and its shapes' new
// bounds. Safe on many threads, each with its own bodies.
namespace scree {

/// A kinematic body with a target arrives there exactly, and a character is there already. Returns how far it
/// has to be swept.
float arriveAtTarget(World& world, uint32_t body);

/// Once a body has its new pose and `BodyMotion`. Its centre of mass went `distance`, in m.
SCREE_INLINE void noteMove(World& world, uint32_t body, float distance) {
  BodyHeader& header = world.headers[body];
  BodyMotion& motion = world.motions[body];
  if ((header.flags & kBodyForced) != 0) motion.force = motion.torque = kZero;
  header.odometer += static_cast<uint32_t>(wholeOf(minOf(motion.travel, 100.0f) * 1e6f + 0.499f));
  // A turn alone must pass the whole of its thickness.
  distance = maxOf(distance, 0.25f * motion.travel);
  const bool fast =
      distance > 0.5f * world.bodies[body].thickness || (distance > 0.5f && header.type != BodyType::Dynamic);
  header.flags = (header.flags & ~(kBodyFast | kBodyWalks | kBodyForced)) | (fast ? kBodyFast : 0);
}

/// For each moved body with shapes that left their fat bounds, the first of those. All are marked `escaped`.
struct EscapedShapes {
  /// Has room for one for each body.
  uint32_t* shapes;
  uint32_t count;
};

/// Sweeps the fast ones among `count` moved bodies, takes the shapes of all along, and adds to `escapes`.
void moveShapes(World& world, const uint32_t* bodies, uint32_t count, float dt, EscapedShapes& escapes);

/// Whether a body that contacts cannot move pushes others with a limited force, as a character's does.
SCREE_INLINE bool pushesWithLimitedForce(const World& world, uint32_t body) {
  return world.headers[body].type == BodyType::Kinematic && world.bodies[body].limitsPush != 0;
}

}  // namespace scree
