#include "fuzz/vehicles.hpp"

#include <algorithm>

#include "fuzz/calls.hpp"
#include "vehicle/vehicle.hpp"

namespace scree::fuzz {
namespace {

WheelSettings randomWheel(Values& values) {
  const auto amount = [&](float usual) { return values.amount(0.0f, usual, 0.0f, kMaxWheelSetting); };
  return {.position = values.signedVector(1.0f, kMaxSize),
          .radius = values.amount(0.1f, 1.0f, kMinWheelRadius, kMaxWheelSetting),
          .width = amount(0.5f),
          .travel = amount(1.5f),
          .frequency = amount(5.0f),
          .dampingRatio = amount(2.0f),
          .grip = amount(2.0f)};
}

void addVehicle(Driver& driver, Values& values) {
  World& world = driver.world();
  const uint32_t chassis = pick(values, driver.bodies);
  const auto isOnChassis = [&](uint32_t vehicle) { return world.vehicles[vehicle].chassis == chassis; };
  if (!isDynamic(world, chassis) || std::ranges::any_of(driver.vehicles, isOnChassis)) return;
  const uint32_t wheelCount = values.oneIn(20) ? kMaxWheels : values.between(1, 5);
  uint32_t vehicle = kNone;
  if (!driver.attempt([&] { return (vehicle = scree::addVehicle(world, chassis, wheelCount)) != kNone; }))
    return;
  for (uint32_t i = 0; i < wheelCount; ++i) addWheel(world, vehicle, randomWheel(values));
  driver.vehicles.push_back(vehicle);
}

}  // namespace

void useVehicle(Driver& driver, Values& values) {
  if (driver.bodies.empty()) return;
  if (driver.vehicles.empty() || (driver.vehicles.size() < 4 && values.oneIn(3)))
    return addVehicle(driver, values);
  World& world = driver.world();
  const uint32_t vehicle = pick(values, driver.vehicles);
  if (values.oneIn(20)) {
    std::erase(driver.vehicles, vehicle);
    return removeVehicle(world, vehicle);
  }
  for (uint32_t wheel = world.vehicles[vehicle].firstWheel; wheel != kNone;
       wheel = world.wheels[wheel].next) {
    if (values.oneIn(6)) configureWheel(world, wheel, randomWheel(values));
    if (values.oneIn(2)) continue;
    controlWheel(world, wheel,
                 {values.signedAmount(1.0f, kPi), values.signedAmount(2000.0f, kMaxMagnitude),
                  values.oneIn(2) ? 0.0f : values.amount(0.0f, 2000.0f, 0.0f, kMaxMagnitude)});
  }
}

}  // namespace scree::fuzz
