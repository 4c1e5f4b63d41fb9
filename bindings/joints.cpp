#include "calls.hpp"

namespace scree::bindings {

uint32_t addJoint(Scene& scene, uint32_t body0, uint32_t body1) {
  return scree::addJoint(scene.world, body0, body1, exchange.joint);
}

void configureJoint(Scene& scene, uint32_t joint) {
  scree::configureJoint(scene.world, joint, exchange.joint);
}

void removeJoint(Scene& scene, uint32_t joint) { scree::removeJoint(scene.world, joint); }

void anchorFrame(Scene& scene, uint32_t body, uint32_t side) {
  exchange.joint.frames[side].position = toLocal(scene.world.poses[body].transform(), exchange.point);
}

void aimFrame(Scene& scene, uint32_t body, uint32_t side) {
  exchange.joint.frames[side].rotation =
      inverted(scene.world.poses[body].rotation) * turnToAxis(exchange.vector);
}

void getFrame(Scene& scene, uint32_t joint, uint32_t body, uint32_t side) {
  const World& world = scene.world;
  const Transform frame = toWorld(world.poses[body].transform(), world.joints[joint].settings.frames[side]);
  exchange.point = frame.position;
  exchange.vector = rotate(frame.rotation, kJointAxis);
}

void measureJoint(Scene& scene, uint32_t joint, bool speed) {
  exchange.number = speed ? jointSpeed(scene.world, joint) : jointPosition(scene.world, joint);
}

}  // namespace scree::bindings
