#pragma once

#include "world/world.hpp"

// The calls that make, change and read vehicles. wheel_contacts.hpp has their part of a step.
namespace scree {

/// A vehicle with room reserved for `wheelCount` calls of `addWheel`, or kNone when out of memory. A body is
/// the chassis of one vehicle at most, which must be removed before it.
[[nodiscard]] uint32_t addVehicle(World& world, uint32_t chassis, uint32_t wheelCount);
uint32_t addWheel(World& world, uint32_t vehicle, const WheelSettings& settings);
void removeVehicle(World& world, uint32_t vehicle);

/// These two wake the chassis if they change anything.
void configureWheel(World& world, uint32_t wheel, const WheelSettings& settings);
void controlWheel(World& world, uint32_t wheel, const WheelControls& controls);

/// The velocity of the chassis's centre of mass along its own -z, in m/s.
[[nodiscard]] float forwardSpeed(const World& world, uint32_t vehicle);

/// The top of the strut, turned by the steering, in the chassis's frame. Its x is the axle.
[[nodiscard]] Transform steeredFrame(const Wheel& wheel);
/// The hub, steered and spun, in the chassis's frame.
[[nodiscard]] Transform hubPose(const Wheel& wheel);
[[nodiscard]] Transform worldHubPose(const World& world, const Wheel& wheel);

template <class Store, class Visit>
SCREE_INLINE void forEachWheel(Store& world, const Vehicle& vehicle, const Visit& visit) {
  for (uint32_t index = vehicle.firstWheel; index != kNone; index = world.wheels[index].next) {
    visit(world.wheels[index], index);
  }
}

}  // namespace scree
