#pragma once

#include "world/world.hpp"

// What follows once the solver has found where a body goes: kinematic targets, sweeps, and its shapes' new
// bounds. Safe on many threads, each with its own bodies.
namespace scree {

/// Where a step takes a body.
struct alignas(16) BodyMove {
  Vec3 position;
  /// How far its centre of mass goes, in m.
  float distance;
  Quat rotation;
};

/// For each moved body with shapes that left their fat bounds, the first of those. All are marked `escaped`.
struct EscapedShapes {
  /// Has room for one for each body.
  uint32_t* shapes;
  uint32_t count;
};

/// Moves `count` bodies, whose `BodyMotion` is up to date, and adds to `escapes`.
void moveBodies(World& world, const uint32_t* bodies, const BodyMove* moves, uint32_t count, float dt,
                EscapedShapes& escapes);

/// Whether a body that contacts cannot move pushes others with a limited force, as a character's does.
SCREE_INLINE bool pushesWithLimitedForce(const World& world, uint32_t body) {
  return world.headers[body].type == BodyType::Kinematic && world.bodies[body].limitsPush != 0;
}

}  // namespace scree
