#include "calls.hpp"

namespace scree::bindings {

namespace {

constexpr Vec3 kHingeAxis{1.0f, 0.0f, 0.0f};

/// A turn from the x axis to the unit vector `axis`.
Quat turnToAxis(const Vec3& axis) {
  // The shortest turn loses its precision near -x, so that half goes by way of a half turn about y.
  return normalized(axis.x >= 0.0f ? Quat(1.0f + axis.x, 0.0f, -axis.z, axis.y)
                                   : Quat(-axis.z, axis.y, 1.0f - axis.x, 0.0f));
}

}  // namespace

uint32_t addJoint(Scene& scene, uint32_t body0, uint32_t body1) {
  return scree::addJoint(scene.world, body0, body1, exchange.joint);
}

void configureJoint(Scene& scene, uint32_t joint) {
  Joint& state = scene.world.joints[joint];
  for (int side = 0; side < 2; ++side) {
    // Whole turns that were counted against the old frames mean nothing against the new.
    if (state.settings.frames[side].rotation != exchange.joint.frames[side].rotation) state.angle = 0.0f;
  }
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
  exchange.vector = rotate(frame.rotation, kHingeAxis);
}

void measureJoint(Scene& scene, uint32_t joint, bool speed) {
  exchange.number = speed ? jointSpeed(scene.world, joint) : jointPosition(scene.world, joint);
}

}  // namespace scree::bindings
