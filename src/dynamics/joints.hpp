#pragma once

#include "world/world.hpp"

namespace scree {

/// In a joint's frames: what a hinge turns about.
inline constexpr Vec3 kJointAxis{1.0f, 0.0f, 0.0f};
/// A turn from `kJointAxis` to the unit vector `axis`.
[[nodiscard]] Quat turnToAxis(const Vec3& axis);

/// Either body may be `kWorldBody`. Returns kNone, and changes nothing, when out of memory.
[[nodiscard]] uint32_t addJoint(World& world, uint32_t body0, uint32_t body1, const JointSettings& settings);
/// The type stays as it is.
void configureJoint(World& world, uint32_t joint, const JointSettings& settings);
/// Needed for every joint, also one that is broken or whose body is gone.
void removeJoint(World& world, uint32_t joint);

/// Marks a joint as broken. It no longer acts, and its bodies collide again.
void breakJoint(World& world, uint32_t joint);

/// Starts the rest of a hinge's bodies anew, unless its motor is stopped or stalled.
void keepMotorAwake(World& world, uint32_t joint);

/// A hinge's angle in rad, counted on past whole turns, or a spring's length in m.
[[nodiscard]] float jointPosition(const World& world, uint32_t joint);
/// How fast that changes.
[[nodiscard]] float jointSpeed(World& world, uint32_t joint);

}  // namespace scree
