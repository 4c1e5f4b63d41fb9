#pragma once

#include "world/world.hpp"

// Conveyor belts and rolling resistance. Few shapes have either, so the solver asks for them in each step,
// and only of pairs that are marked `hasSurface`.
namespace scree {

/// Whether either shape of a pair has one.
[[nodiscard]] bool hasSurface(const World& world, const Pair& pair);

/// How a shape's surface moves against the shape itself, in world axes.
[[nodiscard]] Vec3 surfaceVelocityOf(const World& world, uint32_t shape);

/// The most torque with which a contact resists rolling, for each unit of its normal force, in m.
[[nodiscard]] float rollingArmOf(const World& world, const Pair& pair);

}  // namespace scree
