#pragma once

#include "geometry/geometry.hpp"

// What users set. Every field is four bytes wide, so that TypeScript reads and writes them by offset.
// The core trusts them: finite, within the limits of constants.hpp, quaternions of unit length.
namespace scree {

enum class BodyType : uint32_t { Static, Kinematic, Dynamic };

struct BodySettings {
  BodyType type = BodyType::Static;
  uint32_t enabled = 1;
  uint32_t layer = 0;
  /// Zero takes it from the shapes that are not triggers, or 1 kg without any.
  float mass = 0.0f;
  /// With `hasInertia`: the moments about the body's own axes, where zero locks that axis.
  uint32_t hasInertia = 0;
  Vec3 inertia = kZero;
  uint32_t hasCenterOfMass = 0;
  Vec3 centerOfMass = kZero;
  float linearDamping = 0.0f;
  float angularDamping = 0.0f;
  float gravityScale = 1.0f;
  /// World axes: position x, y, z are 1, 2, 4, and rotation 8, 16, 32.
  uint32_t locks = 0;
  uint32_t continuous = 0;
  /// Kinematic: also report contacts with static and kinematic bodies.
  uint32_t sensesContacts = 0;
  /// In rad/s, beside the step's own cap. May be infinite, as may the next.
  float maxAngularSpeed = __builtin_inff();
  float maxDepenetrationSpeed = kMaxPushSpeed;
  /// It may sleep while its farthest point is slower than this, in m/s.
  float sleepSpeed = 0.05f;
};

/// How a pair mixes a material value. The higher of the two wins.
enum class Combine : uint32_t { Average, Minimum, Multiply, Maximum };

struct Material {
  float friction = 0.6f;
  /// Negative: the same as `friction`.
  float staticFriction = -1.0f;
  float restitution = 0.0f;
  Combine frictionCombine = Combine::Average;
  Combine restitutionCombine = Combine::Average;
};

struct ShapeSettings {
  /// Its kind may change only among the convex ones.
  Geometry geometry;
  Transform local;
  Material material;
  float density = 1000.0f;
  uint32_t isTrigger = 0;
};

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
};

struct SceneSettings {
  Vec3 gravity{0.0f, -9.81f, 0.0f};
  /// For a step of up to 1/60 s. A longer step takes more, so that contacts stay as stiff.
  uint32_t substeps = 4;
  uint32_t sleep = 1;
  uint32_t triggersMeetTriggers = 0;
  /// A pair's events are recorded if a side's layer is in the mask. Enters and exits are recorded together,
  /// under `...Layers`, which must include `...StayLayers`. Contact points are recorded with enters and
  /// stays.
  uint32_t triggerLayers = 0;
  uint32_t triggerStayLayers = 0;
  uint32_t contactLayers = 0;
  uint32_t contactStayLayers = 0;
};

}  // namespace scree
