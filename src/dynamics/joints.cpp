#include "dynamics/joints.hpp"

#include <cstring>

#include "dynamics/bodies.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/sleep.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

Transform worldFrame(const World& world, const Joint& joint, uint32_t side) {
  return toWorld(world.poses[joint.bodies[side]].transform(), joint.settings.frames[side]);
}

/// Brings the contacts of two bodies in line, once a joint has begun or ceased to forbid them.
void reviewContacts(World& world, uint32_t body0, uint32_t body1) {
  if (body0 == kWorldBody || body1 == kWorldBody) return;
  const auto isContact = [](const Pair& pair) {
    return pair.kind == PairKind::Contact || pair.kind == PairKind::Sensed;
  };
  if (joinedWithoutContact(world, body0, body1)) {
    for (uint32_t pair = 0; (pair = findPairBetween(world, body0, body1, isContact)) != kNone;)
      removePair(world, pair);
    return;
  }
  const uint32_t body = world.bodies[body0].jointCount < world.bodies[body1].jointCount ? body0 : body1;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next)
    world.broadPhase.bufferMove(shape);
}

/// Wakes both bodies after a change of the joints between them, and reviews all pairs of one. That colours
/// its joints afresh, which is of no use to a body with more joints than colours: then it returns false.
bool reviewBodies(World& world, uint32_t body0, uint32_t body1) {
  wake(world, body0);
  wake(world, body1);
  // The side that moves has the fewer pairs, as a rule.
  const uint32_t body =
      world.headers[body1].type > world.headers[body0].type || body0 == kWorldBody ? body1 : body0;
  if (world.bodies[body].jointCount > kColourCount) return false;
  reviewPairs(world, body, kNone);
  return true;
}

/// Stops a joint from acting, and lets its bodies collide again.
void severJoint(World& world, uint32_t joint) {
  const uint32_t index = world.joints[joint].pair;
  if (index == kNone) return;
  const uint32_t body0 = world.pairs[index].bodies[0], body1 = world.pairs[index].bodies[1];
  removePair(world, index);
  if (reviewBodies(world, body0, body1)) return;
  if (world.joints[joint].settings.collideConnected == 0 && !joinedWithoutContact(world, body0, body1))
    reviewContacts(world, body0, body1);
}

}  // namespace

Quat turnToAxis(const Vec3& axis) {
  // The shortest turn loses its precision near -x, so that half goes by way of a half turn about y.
  return normalized(axis.x >= 0.0f ? Quat(1.0f + axis.x, 0.0f, -axis.z, axis.y)
                                   : Quat(-axis.z, axis.y, 1.0f - axis.x, 0.0f));
}

uint32_t addJoint(World& world, uint32_t body0, uint32_t body1, const JointSettings& settings) {
  if (!world.jointSlots.reserve(1, world.joints) || !world.pairSlots.reserve(1, world.pairs)) return kNone;
  const bool endsContacts = settings.collideConnected == 0 && !joinedWithoutContact(world, body0, body1);
  const uint32_t joint = world.jointSlots.take(world.joints);
  const uint32_t pair = addJointPair(world, body0, body1, joint);
  world.joints[joint] = {settings, world.nextJointId++, {body0, body1}, 0, pair};
  if (reviewBodies(world, body0, body1)) return joint;
  reviewJoint(world, world.pairs[pair]);
  if (endsContacts) reviewContacts(world, body0, body1);
  return joint;
}

void configureJoint(World& world, uint32_t index, const JointSettings& settings) {
  Joint& joint = world.joints[index];
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and -0 against 0 is a harmless change
  if (std::memcmp(&joint.settings, &settings, sizeof settings) == 0) return;
  const bool refilter = joint.settings.collideConnected != settings.collideConnected;
  for (int side = 0; side < 2; ++side) {
    // Whole turns that were counted against the old frames mean nothing against the new.
    if (joint.settings.frames[side].rotation != settings.frames[side].rotation) joint.angle = 0.0f;
  }
  joint.settings = settings;
  if (joint.pair == kNone) return;
  const Pair& pair = world.pairs[joint.pair];
  for (const uint32_t body : pair.bodies) wake(world, body);
  if (refilter && !reviewBodies(world, pair.bodies[0], pair.bodies[1]))
    reviewContacts(world, pair.bodies[0], pair.bodies[1]);
}

void breakJoint(World& world, uint32_t joint) {
  world.joints[joint].broken = 1;
  severJoint(world, joint);
}

void removeJoint(World& world, uint32_t joint) {
  severJoint(world, joint);
  world.jointSlots.give(joint);
}

void keepMotorAwake(World& world, uint32_t joint) {
  const float wanted = absOf(world.joints[joint].settings.motorSpeed);
  if (wanted == 0.0f || absOf(jointSpeed(world, joint)) < minOf(0.1f * wanted, 0.05f)) return;
  for (const uint32_t body : world.pairs[world.joints[joint].pair].bodies) wake(world, body);
}

float jointPosition(const World& world, uint32_t index) {
  const Joint& joint = world.joints[index];
  if (joint.pair == kNone) return joint.angle;
  const Transform a = worldFrame(world, joint, 0), b = worldFrame(world, joint, 1);
  if (joint.settings.type == JointType::Spring) return length(b.position - a.position);
  const Quat turn = inverted(a.rotation) * b.rotation;
  const float angle = 2.0f * arcTangent(turn.x, turn.w);
  return angle + 2.0f * kPi * floorOf((joint.angle - angle) * (0.5f / kPi) + 0.5f);
}

float jointSpeed(World& world, uint32_t index) {
  const Joint& joint = world.joints[index];
  if (joint.pair == kNone) return 0.0f;
  const Transform a = worldFrame(world, joint, 0), b = worldFrame(world, joint, 1);
  const uint32_t* bodies = world.pairs[joint.pair].bodies;
  if (joint.settings.type == JointType::Spring) {
    return dot(unitOr(b.position - a.position, kZero),
               pointVelocity(world, bodies[1], b.position) - pointVelocity(world, bodies[0], a.position));
  }
  return dot(rotate(a.rotation, kJointAxis),
             world.motions[bodies[1]].angularVelocity - world.motions[bodies[0]].angularVelocity);
}

}  // namespace scree
