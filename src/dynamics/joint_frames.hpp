#pragma once

#include "world/world.hpp"

// Places a joint's frames, and measures one against the other between steps.
namespace scree {

/// A rotation that takes x to the unit vector `axis`, and y as near to `normal` as it can. With a `normal`
/// along `axis`, or zero, y goes wherever it falls.
[[nodiscard]] Quat frameAlong(Vec3 axis, Vec3 normal);
/// Gives both frames the same rotation in the world, so that angles count from the bodies' present poses.
void aimFrames(const World& world, uint32_t body0, uint32_t body1, Quat rotation, JointSettings& settings);
/// A side's frame in the world. The joint must know its bodies.
[[nodiscard]] Transform worldFrame(const World& world, const Joint& joint, uint32_t side);

struct JointCoordinates {
  /// In m and rad. A spring's first is its length.
  float positions[kJointAxes] = {};
  float speeds[kJointAxes] = {};
};

/// A hinge or a spring that is broken keeps its last position.
[[nodiscard]] JointCoordinates measureJoint(World& world, const Joint& joint);

/// Whether a motor or a drive is still getting somewhere, however slowly. One that has stalled or arrived is
/// not, and lets its bodies sleep.
[[nodiscard]] bool isMakingWay(World& world, const Joint& joint);

}  // namespace scree
