#include "dynamics/joints.hpp"

#include <cstring>

#include "dynamics/joint_frames.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pair_ends.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/sleep.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

/// Of a grab, in Hz.
constexpr float kGrabFrequency = 5.0f;
/// How hard a grab can accelerate its body, in m/s². Contacts hold that with an overlap of millimetres.
constexpr float kGrabAcceleration = 500.0f;
/// And the bodies that are joined to it, whose load passes through joints that may be light.
constexpr float kCarriedAcceleration = 50.0f;
constexpr float kMaxLoadScale = 1e4f;

/// Ends the contacts of two bodies, which a joint has begun to forbid.
void endContacts(World& world, uint32_t body0, uint32_t body1) {
  for (bool ended = true; ended;) {
    ended = false;
    walkPairsOfBoth(world, body0, body1, [&](uint32_t index, uint32_t /*turn*/, bool isBetween) {
      const PairKind kind = world.pairs[index].kind;
      ended = isBetween && (kind == PairKind::Contact || kind == PairKind::Sensed);
      if (ended) removePair(world, index);
      return !ended;
    });
  }
}

/// Has the next step look for the contacts of two bodies, if no joint forbids them any more.
void resumeContacts(World& world, uint32_t body0, uint32_t body1) {
  if (body0 == kWorldBody || body1 == kWorldBody || joinedWithoutContact(world, body0, body1)) return;
  // Either body's shapes find the other's. The one with more joints may be losing them all, one by one.
  const uint32_t body = world.bodies[body0].jointCount < world.bodies[body1].jointCount ? body0 : body1;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next)
    world.broadPhase.bufferMove(shape);
}

void wakeSides(World& world, const Joint& joint) {
  for (const uint32_t body : joint.bodies) wake(world, body);
}

/// Stops a joint from acting, and lets its bodies collide again.
void severJoint(World& world, Joint& joint) {
  if (joint.pair == kNone) return;
  const uint32_t body0 = joint.bodies[0], body1 = joint.bodies[1];
  wakeSides(world, joint);
  removePair(world, joint.pair);
  if (joint.settings.collideConnected == 0) resumeContacts(world, body0, body1);
}

/// Of a dynamic body and the dynamic bodies that hang on it by any joints but springs, in kg.
float joinedMass(World& world, uint32_t body) {
  Array<uint32_t>& found = world.bodyList;
  const auto add = [&](uint32_t other) {
    if (!isDynamic(world, other) || (world.headers[other].flags & kBodyVisited) != 0) return;
    world.headers[other].flags |= kBodyVisited;
    found.push(other);
  };
  add(body);
  float mass = 0.0f;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (uint32_t i = 0; i < found.size(); ++i) {
    mass += currentMass(world, found[i]).mass;
    forEachPair(world, found[i], [&](uint32_t index, uint32_t other) {
      const Pair& pair = world.pairs[index];
      if (pair.kind == PairKind::Joint && world.joints[pair.data].settings.type != JointType::Spring)
        add(other);
    });
  }
  for (const uint32_t other : found) world.headers[other].flags &= ~kBodyVisited;
  found.clear();
  return mass;
}

}  // namespace

uint8_t kernelOf(const JointSettings& settings) {
  switch (settings.type) {
    case JointType::Fixed:
      break;
    case JointType::Hinge:
      if (settings.gearRatio != 1.0f && settings.maxMotorForce > 0.0f && settings.drives[0].enabled == 0)
        return kAxesKernel;
      break;
    case JointType::Spring:
      return kSpringKernel;
    case JointType::Ball: {
      const bool limited = settings.swingLimits[0] < kHuge || settings.upper < kHuge;
      if (limited || settings.friction > 0.0f || settings.drives[0].enabled != 0) return kConeKernel;
      break;
    }
    case JointType::Slider:
    case JointType::Generic:
    case JointType::Grab:
      return kAxesKernel;
  }
  return kHingeKernel;
}

uint32_t addJoint(World& world, uint32_t body0, uint32_t body1, const JointSettings& settings) {
  if (!world.jointSlots.reserve(1, world.joints) || !world.pairSlots.reserve(1, world.pairs)) return kNone;
  if (settings.collideConnected == 0 && body0 != kWorldBody && body1 != kWorldBody &&
      !joinedWithoutContact(world, body0, body1)) {
    endContacts(world, body0, body1);
  }
  const uint32_t index = world.jointSlots.take(world.joints);
  Joint& joint = world.joints[index] = Joint();
  joint.id = world.nextJointId++;
  joint.bodies[0] = body0;
  joint.bodies[1] = body1;
  joint.settings = settings;
  joint.pair = addJointPair(world, body0, body1, index);
  reviewJoint(world, world.pairs[joint.pair]);
  return index;
}

void configureJoint(World& world, uint32_t index, const JointSettings& settings) {
  Joint& joint = world.joints[index];
  const JointSettings& old = joint.settings;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and -0 against 0 is a harmless change
  if (std::memcmp(&old, &settings, sizeof settings) == 0) return;
  const bool refilter = old.collideConnected != settings.collideConnected;
  const bool twistMoves = twistAxisOf(old) != twistAxisOf(settings);
  const bool rowsChange = twistMoves || kernelOf(old) != kernelOf(settings);
  // Whole turns that were counted against the old frames mean nothing against the new.
  if (twistMoves || old.frames[0].rotation != settings.frames[0].rotation ||
      old.frames[1].rotation != settings.frames[1].rotation) {
    joint.angle = 0.0f;
  }
  // A ball's point rows come first in both of its kernels, and keep their warm start.
  for (uint32_t i = settings.type == JointType::Ball ? 3 : 0; rowsChange && i < kJointImpulses; ++i)
    joint.impulses[i] = 0.0f;
  joint.settings = settings;
  if (joint.pair == kNone) return;
  world.pairs[joint.pair].kernel = kernelOf(settings);
  wakeSides(world, joint);
  if (!refilter) return;
  if (settings.collideConnected == 0) {
    endContacts(world, joint.bodies[0], joint.bodies[1]);
  } else {
    resumeContacts(world, joint.bodies[0], joint.bodies[1]);
  }
}

void removeJoint(World& world, uint32_t joint) {
  severJoint(world, world.joints[joint]);
  world.jointSlots.give(joint);
}

void moveJoint(World& world, uint32_t index, uint32_t side, uint32_t body) {
  Joint& joint = world.joints[index];
  const uint32_t other = joint.bodies[1 - side];
  severJoint(world, joint);
  joint.bodies[side] = body;
  joint.bodies[1 - side] = other;
  // What it bore was the load of the whole body.
  for (float& impulse : joint.impulses) impulse = 0.0f;
  joint.pair = addJointPair(world, joint.bodies[0], joint.bodies[1], index);
  reviewJoint(world, world.pairs[joint.pair]);
}

void breakJoint(World& world, uint32_t joint) {
  world.joints[joint].broken = 1;
  severJoint(world, world.joints[joint]);
}

void setHingeAngle(World& world, uint32_t index, float angle) {
  Joint& joint = world.joints[index];
  const float half = 0.5f * (measureJoint(world, joint).positions[kFirstTurn] - angle);
  Quat& frame = joint.settings.frames[0].rotation;
  frame = normalized(frame * Quat(cosine(half), sine(half), 0.0f, 0.0f));
  joint.angle = angle;
  if (joint.pair != kNone) wakeSides(world, joint);
}

void tuneGrab(World& world, uint32_t body, JointSettings& settings) {
  const float own = maxOf(currentMass(world, body).mass, kMinMass), all = maxOf(joinedMass(world, body), own);
  settings.loadScale = minOf(all / own, kMaxLoadScale);
  JointDrive& drive = settings.drives[0];
  drive.enabled = 1;
  drive.frequency = kGrabFrequency;
  drive.maxForce = kGrabAcceleration * own + kCarriedAcceleration * (all - own);
  // Its target is the rotation of the body itself.
  settings.frames[1].rotation = kIdentity;
  settings.frames[0].rotation = world.poses[body].rotation;
}

void keepDrivenAwake(World& world, const Joint& joint) {
  const bool resting =
      world.motions[joint.bodies[0]].restTime > 0.0f || world.motions[joint.bodies[1]].restTime > 0.0f;
  if (resting && isMakingWay(world, joint)) wakeSides(world, joint);
}

}  // namespace scree
