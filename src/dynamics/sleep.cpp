#include "dynamics/sleep.hpp"

#include "dynamics/fluids.hpp"

namespace scree {
namespace {

/// After a search that found a restless body, the next waits this long, in s: a large pile is not walked
/// every step.
constexpr float kSearchPause = 0.1f;

/// Over the second half of its rest, a body's velocity may change by this share of its `sleepSpeed`. By
/// default that is an acceleration of 0.01 m/s², as on a slope of 0.08°.
constexpr float kRestChange = 0.04f;
/// The same in a stack, which cannot roll away, and whose slight sway would take seconds to die down.
constexpr float kStackRestChange = 0.4f;

bool isActive(const World& world, uint32_t pair) { return (world.pairs[pair].flags & kActive) != 0; }

void enterAwakeList(World& world, uint32_t body) {
  world.headers[body].awakeIndex = world.awake.size();
  world.awake.push(body);
  world.motions[body].restTime = 0.0f;
  markChanged(world, body);
}

/// Appends the island of an awake dynamic body to `World::bodyList`, marked as visited. Unless `whole`, it
/// gives up and returns false at the first sign that the island is not at rest.
bool gatherIsland(World& world, uint32_t seed, bool whole) {
  uint32_t next = world.bodyList.size();
  world.bodyList.push(seed);
  world.headers[seed].flags |= kBodyVisited;
  bool resting = true, held = false;
  for (; next < world.bodyList.size() && (resting || whole); ++next) {
    forEachPair(world, world.bodyList[next], [&](uint32_t pair, uint32_t other) {
      BodyHeader& header = world.headers[other];
      held = held || isActive(world, pair);
      if (!isActive(world, pair) || header.awakeIndex == kNone) return;
      // An awake kinematic body is a moving one.
      const bool restless = header.type != BodyType::Dynamic || (header.flags & kBodyRestless) != 0 ||
                            world.motions[other].restTime < kTimeToSleep;
      resting = resting && !restless;
      if (header.type != BodyType::Dynamic || (header.flags & kBodyVisited) != 0) return;
      header.flags |= kBodyVisited;
      world.bodyList.push(other);
    });
  }
  // Under weak gravity a fall begins slower than a sleeper may move.
  const BodyMass& mass = world.masses[seed];
  const bool falls = !held && world.settings.gravity * mass.gravityScale * mass.inverseMass != kZero;
  return whole || (resting && (!falls || isAfloat(world, seed)));
}

/// Puts the gathered bodies to sleep, but for the restless, and clears the marks.
void sleepGathered(World& world) {
  for (const uint32_t body : world.bodyList) {
    uint16_t& flags = world.headers[body].flags;
    if ((flags & kBodyRestless) == 0) {
      world.motions[body] = {};
      leaveAwakeList(world, body);
    }
    flags &= ~(kBodyVisited | kBodyRestless);
  }
  world.bodyList.clear();
}

}  // namespace

void wake(World& world, uint32_t body) {
  const BodyHeader& header = world.headers[body];
  if (header.type != BodyType::Dynamic || world.bodySettings[body].enabled == 0) return;
  world.motions[body].restTime = 0.0f;
  if (header.awakeIndex != kNone) return;
  uint32_t next = world.awake.size();
  enterAwakeList(world, body);
  for (; next < world.awake.size(); ++next) {
    forEachPair(world, world.awake[next], [&](uint32_t pair, uint32_t other) {
      if (isActive(world, pair) && isSleeping(world, other)) enterAwakeList(world, other);
    });
  }
}

void wakeNeighbours(World& world, uint32_t body) {
  forEachPair(world, body, [&](uint32_t pair, uint32_t other) {
    if (bearsLoad(world, world.pairs[pair])) wake(world, other);
  });
}

void setKinematicMoving(World& world, uint32_t body, bool moving) {
  if (!moving) {
    leaveAwakeList(world, body);
    return;
  }
  if (world.headers[body].awakeIndex == kNone) enterAwakeList(world, body);
  wakeNeighbours(world, body);
}

void putToSleep(World& world, uint32_t body) {
  if (world.headers[body].type != BodyType::Dynamic || world.headers[body].awakeIndex == kNone) return;
  gatherIsland(world, body, true);
  sleepGathered(world);
}

void leaveAwakeList(World& world, uint32_t body) {
  const uint32_t awakeIndex = world.headers[body].awakeIndex;
  if (awakeIndex == kNone) return;
  const uint32_t last = world.awake.back();
  world.awake[awakeIndex] = last;
  world.awake.pop();
  if (world.awake.size() / kPartitionSize != awakeIndex / kPartitionSize) markChanged(world, last);
  world.headers[last].awakeIndex = awakeIndex;
  world.headers[body].awakeIndex = kNone;
  world.headers[body].flags &= ~kBodyFast;
  markChanged(world, body);
}

float checkRest(World& world, uint32_t body, Vec3 velocity, float restTime) {
  Float3& noted = world.strains[body].restVelocity;
  // A long step can pass both marks.
  if (world.motions[body].restTime < 0.5f * kTimeToSleep) noted = world.motions[body].linearVelocity;
  const float allowed =
      (world.strains[body].tilt > 0.0f ? kStackRestChange : kRestChange) * world.masses[body].sleepSpeed;
  const bool steady = restTime >= kTimeToSleep && length(velocity - noted) <= allowed;
  noted = velocity;
  return steady || restTime < kTimeToSleep ? restTime : 0.5f * kTimeToSleep;
}

void sleepRestingIslands(World& world, float dt) {
  world.sleepDelay = maxOf(0.0f, world.sleepDelay - dt);
  if (world.sleepDelay > 0.0f) return;
  for (const uint32_t body : world.awake) {
    if (world.motions[body].restTime < kTimeToSleep || (world.headers[body].flags & kBodyVisited) != 0)
      continue;
    const uint32_t first = world.bodyList.size();
    if (gatherIsland(world, body, false)) continue;
    world.sleepDelay = kSearchPause;
    for (uint32_t i = first; i < world.bodyList.size(); ++i)
      world.headers[world.bodyList[i]].flags |= kBodyRestless;
  }
  sleepGathered(world);
}

}  // namespace scree
