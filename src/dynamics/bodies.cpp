#include "dynamics/bodies.hpp"

#include <cstring>

#include "dynamics/body_motion.hpp"
#include "dynamics/exclusions.hpp"
#include "dynamics/fluids.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "dynamics/voxel_bodies.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

/// Beyond any spin that a step allows, and small enough to square.
constexpr float kMaxSpin = 1e6f;

/// Scales by the largest component first, since the square of a legal input can overflow.
Vec3 capped(Vec3 v, float limit) {
  const float most = largest(absOf(v));
  if (!(most < 1e38f)) return kZero;
  if (most <= 0.5f * limit) return v;
  const float size = most * length(v / most);
  return size > limit ? v * (limit / size) : v;
}

/// A velocity of zero lets a dynamic body sleep on.
void velocityChanged(World& world, uint32_t body, Vec3 velocity) {
  if (!isDynamic(world, body)) {
    markChanged(world, body);
  } else if (velocity != kZero) {
    wake(world, body);
  }
}

void endSteering(World& world, uint32_t body) {
  uint16_t& flags = world.headers[body].flags;
  if ((flags & kSteered) != 0) world.motions[body] = {};
  flags &= ~(kSteered | kHasTarget);
}

void dropLockedVelocity(World& world, uint32_t body) {
  if (!isDynamic(world, body)) return;
  BodyMotion& motion = world.motions[body];
  const uint32_t locks = world.bodySettings[body].locks;
  for (int axis = 0; axis < 3; ++axis) {
    if (((locks >> axis) & 1) != 0) at(motion.linearVelocity, axis) = 0.0f;
    if (((locks >> axis) & 8) != 0) at(motion.angularVelocity, axis) = 0.0f;
  }
}

}  // namespace

bool reserveBodies(World& world, uint32_t count) {
  const uint32_t room = world.bodySlots.liveCount() + count;
  return room <= kMaxBodies && count <= kNone - world.nextBodyId &&
         world.bodySlots.reserve(count, world.poses, world.previousPoses, world.motions, world.strains,
                                 world.masses, world.headers, world.bodies, world.bodySettings, world.awake,
                                 world.changedBodies, world.bodyList) &&
         world.partitions.extend(2 + room / kPartitionSize);
}

uint32_t addBody(World& world, const BodySettings& settings, const Transform& pose) {
  const uint32_t bound = world.bodySlots.bound();
  if (!reserveBodies(world, 1)) return kNone;
  const uint32_t body = world.bodySlots.take(world.poses, world.previousPoses, world.motions, world.strains,
                                             world.masses, world.headers, world.bodies, world.bodySettings);
  const uint16_t listed = body < bound ? world.headers[body].flags & kBodyChanged : 0;
  world.poses[body] = world.previousPoses[body] = {pose.position, kNone, pose.rotation};
  world.motions[body] = {};
  world.strains[body] = kBlank<BodyStrain>;
  world.masses[body] = kBlank<BodyMass>;
  world.bodies[body] = kBlank<Body>;
  world.bodies[body].id = world.nextBodyId++;
  world.bodies[body].target = pose;
  world.bodySettings[body] = settings;
  BodyHeader& header = world.headers[body] = BodyHeader();
  header.flags = kBodyAlive | kMassStale | kBodyPlaced | listed;
  header.type = settings.type;
  header.layer = static_cast<uint8_t>(settings.layer);
  markChanged(world, body);
  wake(world, body);
  return body;
}

bool configureBody(World& world, uint32_t body, const BodySettings& settings) {
  const BodySettings old = world.bodySettings[body];
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and -0 against 0 is a harmless change
  if (std::memcmp(&old, &settings, sizeof old) == 0) return true;
  const bool needsNewProxies =
      old.type != settings.type || old.enabled != settings.enabled || old.layer != settings.layer;
  const uint32_t firstShape = world.bodies[body].firstShape;
  uint32_t count = 0;
  for (uint32_t shape = firstShape; needsNewProxies && shape != kNone; shape = world.placements[shape].next) {
    if (!reserveProxies(world, world.placements[shape].geometry, settings.type, ++count)) return false;
  }
  const bool dynamic = settings.type == BodyType::Dynamic;
  if (dynamic != isDynamic(world, body) && !setGridsDynamic(world, body, dynamic)) return false;
  BodyHeader& header = world.headers[body];
  if (old.type != settings.type || settings.enabled == 0) {
    wakeNeighbours(world, body);
    leaveAwakeList(world, body);
    // What was carried keeps its velocity when it is let go: that is a throw.
    if (settings.type == BodyType::Dynamic && settings.enabled != 0) header.flags &= ~kSteered;
    endSteering(world, body);
    header.flags &= ~kBodyWalks;
    if (old.type != settings.type && settings.type != BodyType::Dynamic) world.motions[body] = {};
  }
  world.bodySettings[body] = settings;
  header.type = settings.type;
  header.layer = static_cast<uint8_t>(settings.layer);
  header.flags |= kMassStale;
  dropLockedVelocity(world, body);
  for (uint32_t shape = firstShape; needsNewProxies && shape != kNone; shape = world.placements[shape].next) {
    recreateProxy(world, shape);
  }
  reviewPairs(world, body, kNone);
  // A change of layer alone wakes only those that lose a contact by it, or gain a deep one.
  BodySettings relayered = old;
  relayered.layer = settings.layer;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
  if (std::memcmp(&relayered, &settings, sizeof old) != 0) wake(world, body);
  return true;
}

void removeBody(World& world, uint32_t body) {
  wakeNeighbours(world, body);
  forEachPair(world, body, [&](uint32_t pair, uint32_t /*other*/) { removePair(world, pair); });
  while (world.bodies[body].firstShape != kNone) removeShape(world, world.bodies[body].firstShape);
  leaveAwakeList(world, body);
  removeExclusions(world, body);
  BodyHeader& header = world.headers[body];
  header.flags &= kBodyChanged;
  header.type = BodyType::Static;
  world.bodySlots.give(body);
}

void teleport(World& world, uint32_t body, const Transform& pose) {
  BodyPose& current = world.poses[body];
  uint16_t& flags = world.headers[body].flags;
  if ((flags & kBodyPlaced) == 0) {
    world.bodies[body].target = ((flags & kBodyWalks) != 0 ? world.previousPoses[body] : current).transform();
  }
  world.previousPoses[body].step = kNone;
  flags &= ~(kBodyWalks | kHasTarget);
  wake(world, body);
  if (current.position == pose.position && current.rotation == pose.rotation) return;
  world.bodies[body].ignoredShapeId = 0;
  current.position = pose.position;
  current.rotation = pose.rotation;
  flags = (flags | kBodyPlaced) & ~kBodyFast;
  markChanged(world, body);
  forEachPair(world, body, [&](uint32_t index, uint32_t other) {
    Pair& pair = world.pairs[index];
    if (bearsLoad(world, pair)) wake(world, other);
    if (pair.kind == PairKind::Wheel) return removePair(world, index);
    if (pair.kind == PairKind::Joint) return;
    // Or `putToSleep` would take those that it left along. What cannot sleep keeps its impulses.
    if (isDynamic(world, body) && pair.kind == PairKind::Contact) deactivate(world, pair);
    pair.flags |= kPairStale;
  });
  placeShapes(world, body);
}

void moveTo(World& world, uint32_t body, const Transform& pose) {
  BodyHeader& header = world.headers[body];
  if (header.type != BodyType::Kinematic) return;
  world.bodies[body].target = pose;
  if ((header.flags & kBodyWalks) != 0) makePairsDue(header);
  header.flags = (header.flags | kHasTarget) & ~kBodyWalks;
  markChanged(world, body);
}

void walkTo(World& world, uint32_t body, Vec3 position, uint32_t ignoredShapeId) {
  BodyPose& pose = world.poses[body];
  uint16_t& flags = world.headers[body].flags;
  world.bodies[body].ignoredShapeId = ignoredShapeId;
  if (world.bodies[body].limitsPush == 0) reviewPairs(world, body, kNone);
  world.bodies[body].limitsPush = 1;
  if ((flags & kBodyWalks) == 0) world.previousPoses[body] = {pose.position, world.stepCount, pose.rotation};
  flags = (flags | kBodyWalks) & ~kHasTarget;
  pose.position = position;
  markChanged(world, body);
  placeShapes(world, body);
}

float arriveAtTarget(World& world, uint32_t body) {
  BodyPose& pose = world.poses[body];
  const BodyPose previous{pose.position, world.stepCount, pose.rotation};
  const Transform target =
      (world.headers[body].flags & kBodyWalks) != 0 ? pose.transform() : world.bodies[body].target;
  if ((world.headers[body].flags & kBodyWalks) == 0) world.previousPoses[body] = previous;
  pose.position = target.position;
  pose.rotation = target.rotation;
  const BodyPose& before = world.previousPoses[body];
  const Quat turn = pose.rotation * inverted(before.rotation);
  const BodyMass& mass = world.masses[body];
  world.motions[body].travel =
      length(pose.position - before.position) + 1e-6f +
      2.0f * length(Vec3(turn.x, turn.y, turn.z)) * (mass.reach + length(mass.center));
  return length(pose.position - previous.position);
}

void steerKinematic(World& world, uint32_t body, float dt) {
  uint16_t& flags = world.headers[body].flags;
  BodyMotion& motion = world.motions[body];
  const BodyPose& pose = world.poses[body];
  const uint16_t orders = flags & (kHasTarget | kBodyWalks);
  endSteering(world, body);
  if (world.bodySettings[body].enabled == 0) {
    flags &= ~kBodyWalks;
    return;
  }
  bool moving = motion.linearVelocity != kZero || motion.angularVelocity != kZero;
  if (orders == kHasTarget) {
    const Transform& target = world.bodies[body].target;
    const Quat turn = target.rotation * inverted(pose.rotation);
    const Vec3 axis = Vec3(turn.x, turn.y, turn.z) * signOf(turn.w);
    const bool turns = target.rotation != pose.rotation;
    const float angle = turns ? 2.0f * arcTangent(length(axis), absOf(turn.w)) : 0.0f;
    motion.linearVelocity =
        capped((toWorld(target, world.masses[body].center) - worldCenter(world, body)) / dt, kMaxSpeed);
    motion.angularVelocity = unitOr(axis, kZero) * (angle / dt);
    moving = turns || target.position != pose.position;
  } else if (orders == kBodyWalks) {
    BodyPose& previous = world.previousPoses[body];
    previous.step = world.stepCount;
    motion = {};
    // After a teleport it pushes only if it walked back to near where it was, as a client that replays its
    // inputs does.
    const Vec3 start = (flags & kBodyPlaced) != 0 ? world.bodies[body].target.position : previous.position;
    if (lengthSquared(pose.position - start) <= lengthSquared(pose.position - previous.position)) {
      motion.linearVelocity = capped((pose.position - start) / dt, kMaxSpeed);
    }
    moving = true;
    forEachPair(world, body, [&](uint32_t pair, uint32_t /*other*/) {
      if (isShapePair(world.pairs[pair].kind)) world.pairs[pair].flags |= kPairStale;
    });
  }
  if (orders != 0) flags |= kSteered;
  setKinematicMoving(world, body, moving);
}

void setLinearVelocity(World& world, uint32_t body, Vec3 velocity) {
  if (world.headers[body].type == BodyType::Static) return;
  endSteering(world, body);
  world.motions[body].linearVelocity = capped(velocity, kMaxSpeed);
  dropLockedVelocity(world, body);
  velocityChanged(world, body, velocity);
}

void setAngularVelocity(World& world, uint32_t body, Vec3 velocity) {
  if (world.headers[body].type == BodyType::Static) return;
  endSteering(world, body);
  world.motions[body].angularVelocity = capped(velocity, kMaxSpin);
  dropLockedVelocity(world, body);
  velocityChanged(world, body, velocity);
}

Vec3 pointVelocity(World& world, uint32_t body, Vec3 point) {
  currentMass(world, body);
  const BodyMotion& motion = world.motions[body];
  return motion.linearVelocity + cross(motion.angularVelocity, point - worldCenter(world, body));
}

void applyForce(World& world, uint32_t body, Vec3 force, const Vec3* point, Vec3 torque) {
  if (!isDynamic(world, body) || world.bodySettings[body].enabled == 0) return;
  currentMass(world, body);
  BodyMotion& motion = world.motions[body];
  const Vec3 moment = point != nullptr ? cross(*point - worldCenter(world, body), force) : kZero;
  motion.force = capped(motion.force + force, kMaxMagnitude);
  motion.torque = capped(motion.torque + torque + moment, kMaxMagnitude);
  world.headers[body].flags |= kBodyForced;
  if (force != kZero || torque != kZero) wake(world, body);
}

void applyImpulse(World& world, uint32_t body, Vec3 impulse, const Vec3* point, Vec3 angularImpulse) {
  if (!isDynamic(world, body)) return;
  const BodyMass& mass = currentMass(world, body);
  BodyMotion& motion = world.motions[body];
  const Vec3 moment = point != nullptr ? cross(*point - worldCenter(world, body), impulse) : kZero;
  const Mat3 factor = inertiaFactor(world, body);
  const Vec3 spin = rotate(factor, capped(unrotate(factor, angularImpulse + moment), kMaxMagnitude));
  motion.linearVelocity = capped(motion.linearVelocity + mass.inverseMass * impulse, kMaxSpeed);
  motion.angularVelocity = capped(motion.angularVelocity + spin, kMaxSpin);
  if (impulse != kZero || angularImpulse != kZero) wake(world, body);
}

}  // namespace scree
