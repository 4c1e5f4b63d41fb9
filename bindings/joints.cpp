#include "calls.hpp"
#include "dynamics/joint_frames.hpp"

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

void findFrame() { exchange.pose.rotation = frameAlong(exchange.vector, exchange.point); }

void aimFrames(Scene& scene, uint32_t body0, uint32_t body1) {
  scree::aimFrames(scene.world, body0, body1, exchange.pose.rotation, exchange.joint);
}

void tuneGrab(Scene& scene, uint32_t body) { scree::tuneGrab(scene.world, body, exchange.joint); }

void setHingeAngle(Scene& scene, uint32_t joint) {
  scree::setHingeAngle(scene.world, joint, exchange.number);
}

void getFrame(Scene& scene, uint32_t joint, uint32_t body, uint32_t side) {
  const World& world = scene.world;
  exchange.pose = toWorld(world.poses[body].transform(), world.joints[joint].settings.frames[side]);
  const Mat3 axes = toMatrix(exchange.pose.rotation);
  exchange.vector = axes[0];
  exchange.point = axes[1];
}

void measureJoint(Scene& scene, uint32_t joint, uint32_t axis, bool speed) {
  const JointCoordinates coordinates = scree::measureJoint(scene.world, scene.world.joints[joint]);
  exchange.number = speed ? coordinates.speeds[axis] : coordinates.positions[axis];
}

}  // namespace scree::bindings
