#pragma once

#include "math/vector.hpp"

// What is kept of a joint.
namespace scree {

enum class JointType : uint32_t { Fixed, Ball, Hinge, Spring };

/// Side 0 is the API's `a` and side 1 its `b`. A hinge turns about the x axis of both frames. Its angle,
/// speed and motor count the turn of side 1 against side 0; to the world, pass the body as side 1 to count
/// its own turn.
struct JointSettings {
  JointType type = JointType::Fixed;
  /// In each body's own frame; in world space for the world. They coincide at rest.
  Transform frames[2];
  float breakForce = __builtin_inff();
  float breakTorque = __builtin_inff();
  uint32_t collideConnected = 0;
  /// Multiply that side's inverse mass and inverse inertia within this joint.
  float inverseMassScales[2] = {1.0f, 1.0f};
  float inverseInertiaScales[2] = {1.0f, 1.0f};
  /// A hinge's limits in rad, or a spring's bounds in m. They may be infinite.
  float lower = -__builtin_inff();
  float upper = __builtin_inff();
  /// Of the bounds, which are rigid when both are zero.
  float stiffness = 0.0f;
  float damping = 0.0f;
  /// The motor drives `gearRatio * spin of side 1 - spin of side 0` to this speed. It is off at zero torque.
  float motorSpeed = 0.0f;
  float maxMotorTorque = 0.0f;
  float gearRatio = 1.0f;
  /// The motor never brakes.
  uint32_t freeSpin = 0;
  /// Tells a motor of no torque from none.
  uint32_t hasMotor = 0;
};

inline constexpr uint32_t kJointImpulses = 8;

struct Joint {
  JointSettings settings;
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
  Vec3 force = kZero;
  /// A hinge's angle, counted on past whole turns, in rad.
  float angle = 0.0f;
  /// On side 1 over the last step, about the anchor, in N m.
  Vec3 torque = kZero;
  float unused = 0.0f;
  /// Over the last substep, for warm starting. Their order is the kernel's.
  float impulses[kJointImpulses] = {};
};

/// Whether it has a pair. False for a free slot too.
inline bool holdsBodies(const Joint& joint) { return joint.broken == 0 && joint.bodies[0] != kNone; }

}  // namespace scree
