#pragma once

#include "solver/batch.hpp"

// The passes over a batch of four wheels. The first side is the ground, and the second the chassis.
namespace scree {

/// The share of its chassis's mass that each wheel of a vehicle bears, in kg.
SCREE_INLINE float carriedMass(const World& world, const Vehicle& vehicle) {
  return world.masses[vehicle.chassis].mass / static_cast<float>(vehicle.wheelCount);
}

[[nodiscard]] uint32_t wheelBatchBytes();
void prepareWheels(BatchHeader& batch, const World& world, const Step& step);
void solveWheels(BatchHeader& batch, const Step& step);
/// The last substep's also stores the impulses, and each wheel's length, spin, load and slip.
void relaxWheels(BatchHeader& batch, const Step& step);

}  // namespace scree
