#pragma once

#include "world/world.hpp"

namespace scree {

/// The body's mass, centre of mass and principal moments as they are now, by hand or from its shapes.
const BodyMass& currentMass(World& world, uint32_t body);

/// A matrix L with orthogonal columns such that L Lᵀ is the inverse inertia in world space, with its locks.
[[nodiscard]] Mat3 inertiaFactor(const World& world, uint32_t body);

SCREE_SHARED Vec3 worldCenter(const World& world, uint32_t body) {
  const BodyPose& pose = world.poses[body];
  const Float3& center = world.masses[body].center;
  return (laneBits(load4(&center) != 0.0f) & 7) == 0 ? Vec3(pose.position)
                                                     : toWorld(pose.transform(), center);
}

/// What a body's shapes weigh by their densities, in kg, whatever mass it was given.
[[nodiscard]] float weightOfShapes(const World& world, uint32_t body);

}  // namespace scree
