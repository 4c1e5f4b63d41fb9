#pragma once

#include "world/world.hpp"

// An island is the dynamic bodies that contacts and joints link. It is not stored, but found when it has to
// sleep or wake, which it does as one. None of this allocates.
namespace scree {

/// Wakes the body's island, and starts the body's rest anew. Does nothing unless it is dynamic and enabled.
void wake(World& world, uint32_t body);
/// Wakes the dynamic bodies that touch this one or are joined to it.
void wakeNeighbours(World& world, uint32_t body);
/// Stops a dynamic body's island and puts it to sleep.
void putToSleep(World& world, uint32_t body);
/// Takes one body out of the awake list, if it is in it.
void leaveAwakeList(World& world, uint32_t body);
/// A kinematic body is in the awake list while it moves, and keeps what touches it awake.
void setKinematicMoving(World& world, uint32_t body, bool moving);
/// Slow is not at rest while the forces do not balance, as for a ball that turns back on a slope. So a body's
/// new `velocity` is noted when its `restTime` passes halfway, and must be the same at the end. Returns its
/// rest time. Safe on many threads, each with its own bodies.
[[nodiscard]] float checkRest(World& world, uint32_t body, Vec3 velocity, float restTime);
/// Puts to sleep each island whose bodies have all rested long enough.
void sleepRestingIslands(World& world, float dt);

[[nodiscard]] inline bool isSleeping(const World& world, uint32_t body) {
  const BodyHeader& header = world.headers[body];
  return header.type == BodyType::Dynamic && header.awakeIndex == kNone &&
         world.bodySettings[body].enabled != 0;
}

}  // namespace scree
