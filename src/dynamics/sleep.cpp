#include "dynamics/sleep.hpp"

namespace scree {
namespace {

/// After a search that found a restless body, the next waits this long, in s: a large pile is not walked
/// every step.
constexpr float kSearchPause = 0.1f;

bool isLinked(const World& world, uint32_t pair) { return (world.pairs[pair].flags & kLinked) != 0; }

void enterAwakeList(World& world, uint32_t body) {
  world.states[body].slot = world.awake.size();
  world.awake.push(body);
  world.motions[body].restTime = 0.0f;
  markChanged(world, body);
}

/// Appends the island of an awake dynamic body to `World::island`, marked as visited. Unless `whole`, it
/// gives up and returns false at the first sign that the island is not at rest.
bool gatherIsland(World& world, uint32_t seed, bool whole) {
  uint32_t next = world.island.size();
  world.island.push(seed);
  world.states[seed].flags |= kBodyVisited;
  bool resting = true, held = false;
  for (; next < world.island.size() && (resting || whole); ++next) {
    forEachPair(world, world.island[next], [&](uint32_t pair, uint32_t other) {
      BodyState& state = world.states[other];
      held = held || isLinked(world, pair);
      if (!isLinked(world, pair) || state.slot == kNone) return;
      // An awake kinematic body is a moving one.
      const bool restless = state.type != BodyType::Dynamic || (state.flags & kBodyRestless) != 0 ||
                            world.motions[other].restTime < kTimeToSleep;
      resting = resting && !restless;
      if (state.type != BodyType::Dynamic || (state.flags & kBodyVisited) != 0) return;
      state.flags |= kBodyVisited;
      world.island.push(other);
    });
  }
  // Under weak gravity a fall begins slower than a sleeper may move.
  const BodyMass& mass = world.masses[seed];
  const bool falls = !held && world.settings.gravity * mass.gravityScale * mass.inverseMass != kZero;
  return (resting && !falls) || whole;
}

/// Puts the gathered bodies to sleep, but for the restless, and clears the marks.
void sleepGathered(World& world) {
  for (const uint32_t body : world.island) {
    uint16_t& flags = world.states[body].flags;
    if ((flags & kBodyRestless) == 0) {
      world.motions[body] = {};
      leaveAwakeList(world, body);
    }
    flags &= ~(kBodyVisited | kBodyRestless);
  }
  world.island.clear();
}

}  // namespace

void wake(World& world, uint32_t body) {
  const BodyState& state = world.states[body];
  if (state.type != BodyType::Dynamic || world.bodySettings[body].enabled == 0) return;
  world.motions[body].restTime = 0.0f;
  if (state.slot != kNone) return;
  uint32_t next = world.awake.size();
  enterAwakeList(world, body);
  for (; next < world.awake.size(); ++next) {
    forEachPair(world, world.awake[next], [&](uint32_t pair, uint32_t other) {
      if (isLinked(world, pair) && isSleeping(world, other)) enterAwakeList(world, other);
    });
  }
}

void wakeNeighbours(World& world, uint32_t body) {
  forEachPair(world, body, [&](uint32_t pair, uint32_t other) {
    if (isLinked(world, pair)) wake(world, other);
  });
}

void setKinematicMoving(World& world, uint32_t body, bool moving) {
  if (!moving) {
    leaveAwakeList(world, body);
    return;
  }
  if (world.states[body].slot == kNone) enterAwakeList(world, body);
  wakeNeighbours(world, body);
}

void putToSleep(World& world, uint32_t body) {
  if (world.states[body].type != BodyType::Dynamic || world.states[body].slot == kNone) return;
  gatherIsland(world, body, true);
  sleepGathered(world);
}

void leaveAwakeList(World& world, uint32_t body) {
  const uint32_t slot = world.states[body].slot;
  if (slot == kNone) return;
  const uint32_t last = world.awake.back();
  world.awake[slot] = last;
  world.awake.pop();
  if (world.awake.size() / kBlockSize != slot / kBlockSize) markChanged(world, last);
  world.states[last].slot = slot;
  world.states[body].slot = kNone;
  world.states[body].flags &= ~kBodyFast;
  markChanged(world, body);
}

void sleepRestingIslands(World& world, float dt) {
  world.sleepDelay = maxOf(0.0f, world.sleepDelay - dt);
  if (world.sleepDelay > 0.0f) return;
  for (const uint32_t body : world.awake) {
    if (world.motions[body].restTime < kTimeToSleep || (world.states[body].flags & kBodyVisited) != 0)
      continue;
    const uint32_t first = world.island.size();
    if (gatherIsland(world, body, false)) continue;
    world.sleepDelay = kSearchPause;
    for (uint32_t i = first; i < world.island.size(); ++i)
      world.states[world.island[i]].flags |= kBodyRestless;
  }
  sleepGathered(world);
}

}  // namespace scree
