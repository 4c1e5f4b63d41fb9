#pragma once

#include "world/world.hpp"

// The life of joints.
namespace scree {

/// Either body may be `kWorldBody`. Returns kNone, and changes nothing, when out of memory.
[[nodiscard]] uint32_t addJoint(World& world, uint32_t body0, uint32_t body1, const JointSettings& settings);
/// The type stays as it is.
void configureJoint(World& world, uint32_t joint, const JointSettings& settings);
/// Needed for every joint, also one that is broken or whose body is gone.
void removeJoint(World& world, uint32_t joint);

/// Puts another body, with the same pose, on one side of a joint that acts. It needs no memory.
void moveJoint(World& world, uint32_t joint, uint32_t side, uint32_t body);

/// Marks a joint as broken. It no longer acts, and its bodies collide again.
void breakJoint(World& world, uint32_t joint);

/// Turns a hinge's frame on side 0, so that the present pose counts as `angle`.
void setHingeAngle(World& world, uint32_t joint, float angle);
/// Gives a grab of `body` its default drive, for the mass of that body and of all that is joined to it.
void tuneGrab(World& world, uint32_t body, JointSettings& settings);

/// The `Kernel` that solves a joint.
[[nodiscard]] uint8_t kernelOf(const JointSettings& settings);

[[nodiscard]] SCREE_INLINE bool mayBeDriven(const JointSettings& settings) {
  return settings.maxMotorForce > 0.0f || settings.drives[0].enabled != 0 ||
         settings.type == JointType::Generic;
}
/// Starts the rest of a joint's bodies anew, unless its motors and drives have stalled or arrived.
void keepDrivenAwake(World& world, const Joint& joint);

}  // namespace scree
