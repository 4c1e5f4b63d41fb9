#include "vehicle/vehicle.hpp"

#include <cstring>

#include "dynamics/pairs.hpp"
#include "dynamics/sleep.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

template <class Values>
void assignAndWake(World& world, const Wheel& wheel, Values& held, const Values& given) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and -0 against 0 is a harmless change
  if (std::memcmp(&held, &given, sizeof given) == 0) return;
  held = given;
  wake(world, world.vehicles[wheel.vehicle].chassis);
}

/// Exactly the identity for an angle of zero.
Quat turnAbout(int axis, float angle) {
  if (angle == 0.0f) return kIdentity;
  const Vec3 vector = alongAxis(axis, sine(0.5f * angle));
  return {cosine(0.5f * angle), vector.x, vector.y, vector.z};
}

}  // namespace

uint32_t addVehicle(World& world, uint32_t chassis, uint32_t wheelCount) {
  if (!world.vehicleSlots.reserve(1, world.vehicles) || !world.wheelSlots.reserve(wheelCount, world.wheels)) {
    return kNone;
  }
  const uint32_t vehicle = world.vehicleSlots.take(world.vehicles);
  world.vehicles[vehicle] = {chassis, kNone, 0, world.nextVehicleId++};
  wake(world, chassis);
  return vehicle;
}

uint32_t addWheel(World& world, uint32_t vehicle, const WheelSettings& settings) {
  const uint32_t index = world.wheelSlots.take(world.wheels);
  Wheel& wheel = world.wheels[index] = {};
  wheel.settings = settings;
  wheel.vehicle = vehicle;
  wheel.length = settings.travel;
  uint32_t* last = &world.vehicles[vehicle].firstWheel;
  while (*last != kNone) last = &world.wheels[*last].next;
  *last = index;
  ++world.vehicles[vehicle].wheelCount;
  return index;
}

void removeVehicle(World& world, uint32_t index) {
  Vehicle& vehicle = world.vehicles[index];
  wake(world, vehicle.chassis);
  forEachWheel(world, vehicle, [&](Wheel& wheel, uint32_t wheelIndex) {
    if (wheel.pair != kNone) removePair(world, wheel.pair);
    wheel.vehicle = kNone;
    world.wheelSlots.give(wheelIndex);
  });
  vehicle = {};
  world.vehicleSlots.give(index);
}

void configureWheel(World& world, uint32_t index, const WheelSettings& settings) {
  Wheel& wheel = world.wheels[index];
  assignAndWake(world, wheel, wheel.settings, settings);
}

void controlWheel(World& world, uint32_t index, const WheelControls& controls) {
  Wheel& wheel = world.wheels[index];
  assignAndWake(world, wheel, wheel.controls, controls);
}

float forwardSpeed(const World& world, uint32_t vehicle) {
  const uint32_t chassis = world.vehicles[vehicle].chassis;
  // Adding zero turns a negative zero into a plain one.
  return -unrotate(world.poses[chassis].rotation, world.motions[chassis].linearVelocity).z + 0.0f;
}

Transform steeredFrame(const Wheel& wheel) {
  return {wheel.settings.position, turnAbout(1, wheel.controls.steer)};
}

Transform hubPose(const Wheel& wheel) {
  const Transform strut = steeredFrame(wheel);
  // Rolling toward -z is a negative turn about x.
  return {strut.position - kUp * clampOf(wheel.length, 0.0f, wheel.settings.travel),
          normalized(strut.rotation * turnAbout(0, -wheel.angle))};
}

Transform worldHubPose(const World& world, const Wheel& wheel) {
  return toWorld(world.poses[world.vehicles[wheel.vehicle].chassis].transform(), hubPose(wheel));
}

}  // namespace scree
