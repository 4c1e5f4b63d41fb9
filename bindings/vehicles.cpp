#include "calls.hpp"
#include "vehicle/vehicle.hpp"

namespace scree::bindings {

uint32_t addVehicle(Scene& scene, uint32_t chassis, uint32_t wheelCount) {
  return scree::addVehicle(scene.world, chassis, wheelCount);
}

void addWheel(Scene& scene, uint32_t vehicle) { scree::addWheel(scene.world, vehicle, exchange.wheel); }

void removeVehicle(Scene& scene, uint32_t vehicle) { scree::removeVehicle(scene.world, vehicle); }

void configureWheel(Scene& scene, uint32_t wheel) {
  scree::configureWheel(scene.world, wheel, exchange.wheel);
}

void controlWheel(Scene& scene, uint32_t wheel) {
  scree::controlWheel(scene.world, wheel, exchange.controls);
}

void measureSpeed(Scene& scene, uint32_t vehicle) { exchange.number = forwardSpeed(scene.world, vehicle); }

void getWheelPose(Scene& scene, uint32_t wheel, bool inWorld) {
  const Wheel& record = scene.world.wheels[wheel];
  exchange.pose = inWorld ? worldHubPose(scene.world, record) : hubPose(record);
}

}  // namespace scree::bindings
