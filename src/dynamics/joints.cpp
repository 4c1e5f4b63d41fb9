#include "dynamics/joints.hpp"

#include <cstring>

#include "dynamics/bodies.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/sleep.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

Transform worldFrame(const World& world, const Joint& joint, uint32_t side) {
  return toWorld(world.poses[world.pairs[joint.pair].bodies[side]].transform(), joint.settings.frames[side]);
}

/// Wakes both bodies, and sees which of their contacts the joints between them allow.
void reviewBodies(World& world, uint32_t body0, uint32_t body1) {
  wake(world, body0);
  wake(world, body1);
  // The side that moves has the fewer pairs, as a rule.
  reviewPairs(world,
              world.headers[body1].type > world.headers[body0].type || body0 == kWorldBody ? body1 : body0,
              kNone);
}

}  // namespace

uint32_t addJoint(World& world, uint32_t body0, uint32_t body1, const JointSettings& settings) {
  if (!world.jointSlots.reserve(1, world.joints) || !world.pairSlots.reserve(1, world.pairs)) return kNone;
  const uint32_t joint = world.jointSlots.take(world.joints);
  world.joints[joint] = {settings, addJointPair(world, body0, body1, joint)};
  reviewBodies(world, body0, body1);
  return joint;
}

void configureJoint(World& world, uint32_t index, const JointSettings& settings) {
  Joint& joint = world.joints[index];
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and -0 against 0 is a harmless change
  if (std::memcmp(&joint.settings, &settings, sizeof settings) == 0) return;
  const bool refilter = joint.settings.collideConnected != settings.collideConnected;
  joint.settings = settings;
  if (joint.pair == kNone) return;
  const Pair& pair = world.pairs[joint.pair];
  for (const uint32_t body : pair.bodies) wake(world, body);
  if (refilter) reviewBodies(world, pair.bodies[0], pair.bodies[1]);
}

void severJoint(World& world, uint32_t joint) {
  const uint32_t index = world.joints[joint].pair;
  if (index == kNone) return;
  const Pair pair = world.pairs[index];
  removePair(world, index);
  reviewBodies(world, pair.bodies[0], pair.bodies[1]);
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
  return dot(rotate(a.rotation, alongAxis(0, 1.0f)),
             world.motions[bodies[1]].angularVelocity - world.motions[bodies[0]].angularVelocity);
}

}  // namespace scree
