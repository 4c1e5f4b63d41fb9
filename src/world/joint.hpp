#pragma once

#include "math/vector.hpp"

// What is kept of a joint.
//
// A joint is a frame on each of two bodies, its sides, and measures side 1 (the API's `a`) against side 0
// (its `b`). It has six coordinates: the offset along the x, y and z of side 0's frame, then the turn about
// them. The turns are a twist and a swing: see math/swing_twist.hpp.
namespace scree {

enum class JointType : uint32_t { Fixed, Ball, Hinge, Spring, Slider, Generic, Grab };

inline constexpr int kJointAxes = 6;
/// The coordinate that is the turn about x. Those about y and z follow.
inline constexpr int kFirstTurn = 3;

/// A spring and damper that pull a coordinate x, whose effective mass is m, with the force
///
///   m (ω² (target − x) + 2 ζ ω (velocity − ẋ)),  where ω = 2π frequency and ζ = dampingRatio
struct JointDrive {
  uint32_t enabled = 0;
  /// In Hz.
  float frequency = 10.0f;
  float dampingRatio = 1.0f;
  /// In N, or N m.
  float maxForce = __builtin_inff();
  float target = 0.0f;
  float velocity = 0.0f;
};

struct JointSettings {
  JointType type = JointType::Fixed;
  /// In each body's own frame; in world space for the world. They coincide at rest. A grab's target is the
  /// frame of side 0.
  Transform frames[2];
  float breakForce = __builtin_inff();
  float breakTorque = __builtin_inff();
  uint32_t collideConnected = 0;
  /// Multiply that side's inverse mass and inverse inertia within this joint.
  float inverseMassScales[2] = {1.0f, 1.0f};
  float inverseInertiaScales[2] = {1.0f, 1.0f};
  /// The limits of a hinge's angle, a ball's twist, a slider's offset or a spring's length. May be infinite.
  float lower = -__builtin_inff();
  float upper = __builtin_inff();
  /// Of a hinge's or a spring's limits, which are hard when both are zero.
  float stiffness = 0.0f;
  float damping = 0.0f;
  /// A slider's motor drives its offset at this speed, and a hinge's drives `spin of side 1 - gearRatio *
  /// spin of side 0`. It is off at zero force, and while there is a drive.
  float motorSpeed = 0.0f;
  float maxMotorForce = 0.0f;
  float gearRatio = 1.0f;
  /// The motor never brakes.
  uint32_t freeSpin = 0;
  /// Tells a motor of no force from none.
  uint32_t hasMotor = 0;
  /// A generic joint has one for each coordinate. The other types use the first.
  JointDrive drives[kJointAxes];

  // Of a generic joint.

  /// The limits of each coordinate, which is locked where they are equal. May be infinite.
  float lowerLimits[kJointAxes] = {};
  float upperLimits[kJointAxes] = {};

  // Of a ball.

  /// The half angles of its cone, about y and about z, in rad. Both or neither are infinite.
  float swingLimits[2] = {__builtin_inff(), __builtin_inff()};
  /// In N m.
  float friction = 0.0f;
  /// The rotation that both frames had in the world when they were last aimed. It turns the frames' axes into
  /// those in which the next two are given.
  Quat basis = kIdentity;
  /// What its drive pulls toward.
  Quat targetRotation = kIdentity;
  Float3 targetSpin = kZero;

  // Of a grab.

  /// It drives the rotation too.
  uint32_t holdsRotation = 0;
  /// The mass of all that is joined to its body, over that body's own. The drive is that much stiffer.
  float loadScale = 1.0f;
};

inline constexpr uint32_t kJointImpulses = 12;

struct Joint {
  /// Counts up in the order of creation.
  uint32_t id = 0;
  /// Both are kNone once either was removed from under it. A broken joint is in no body's list and does not
  /// learn of that, so it must be removed before its bodies.
  uint32_t bodies[2] = {kNone, kNone};
  /// A load broke it.
  uint32_t broken = 0;
  /// kNone once it is broken or a body is gone.
  uint32_t pair = kNone;
  /// On side 1 over the last step, in N.
  Float3 force = kZero;
  /// Its twist, counted on past whole turns, in rad. A spring keeps its length here.
  float angle = 0.0f;
  /// On side 1 over the last step, about the anchor, in N m.
  Float3 torque = kZero;
  float unused = 0.0f;
  /// Over the last substep, for warm starting. Their order is the kernel's.
  float impulses[kJointImpulses] = {};
  /// Last, and with the rarer fields last, so that a plain joint's step leaves most of its cache lines alone.
  JointSettings settings;
};

/// Whether it has a pair. False for a free slot too.
inline bool holdsBodies(const Joint& joint) { return joint.broken == 0 && joint.bodies[0] != kNone; }

/// What a ball's drive pulls the frame of side 1 toward, as that of side 0 sees it.
inline Quat targetInFrame(const JointSettings& settings) {
  return inverted(settings.basis) * settings.targetRotation * settings.basis;
}

/// Which of the frames' axes a joint twists about. A swing has no direction at 180°, so a generic joint takes
/// the turn that can go furthest: its only free one, or else its only one that is not locked.
inline int twistAxisOf(const JointSettings& settings) {
  if (settings.type != JointType::Generic) return 0;
  uint32_t free = 0, unlocked = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float width = settings.upperLimits[kFirstTurn + axis] - settings.lowerLimits[kFirstTurn + axis];
    if (width >= 2.0f * kPi) free |= 1u << axis;
    if (width > 0.0f) unlocked |= 1u << axis;
  }
  const uint32_t widest = free != 0 ? free : unlocked;
  return widest == 2 ? 1 : widest == 4 ? 2 : 0;
}

/// The rotation that takes x to axis `axis`, and y and z to the axes that follow it.
inline Quat cycleAxes(int axis) {
  const float part = axis == 1 ? 0.5f : -0.5f;
  return axis == 0 ? kIdentity : Quat(0.5f, part, part, part);
}

/// A twist is known only up to whole turns. Within limits of less than a turn it is taken nearest to their
/// middle, and otherwise nearest to its last value.
inline float expectedTwist(float lower, float upper, float last) {
  return upper - lower < 2.0f * kPi ? 0.5f * (lower + upper) : last;
}

}  // namespace scree
