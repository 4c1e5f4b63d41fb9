#include "dynamics/joint_frames.hpp"

#include "dynamics/bodies.hpp"
#include "math/swing_twist.hpp"

namespace scree {
namespace {

/// A motor or drive has stalled below this share of the speed that it would give with no load.
constexpr float kStallShare = 0.1f;
/// Above these it has not, however much more it wants. In m/s or rad/s.
constexpr float kMotorStallSpeed = 0.05f, kDriveStallSpeed = 0.005f;
/// A drive has arrived within this of its target, in m or rad.
constexpr float kArrival = 1e-3f;

Vec4x4 toLanes(Quat q) { return {splat(q.x), splat(q.y), splat(q.z), splat(q.w)}; }
Vec3 firstLane(const Vec3x4& v) { return {v.x[0], v.y[0], v.z[0]}; }

/// Side 1 as the frame of side 0 sees it.
struct RelativeMotion {
  Transform pose;
  Vec3 velocity, spin;
};

/// With the frames' axes turned by `cycle`.
RelativeMotion relativeMotion(World& world, const Joint& joint, Quat cycle) {
  Transform frames[2] = {worldFrame(world, joint, 0), worldFrame(world, joint, 1)};
  for (Transform& frame : frames) frame.rotation = frame.rotation * cycle;
  const uint32_t body0 = joint.bodies[0], body1 = joint.bodies[1];
  const Vec3& anchor = frames[1].position;
  return {
      toLocal(frames[0], frames[1]),
      unrotate(frames[0].rotation, pointVelocity(world, body1, anchor) - pointVelocity(world, body0, anchor)),
      unrotate(frames[0].rotation,
               world.motions[body1].angularVelocity - world.motions[body0].angularVelocity)};
}

/// `error` is the way that is left to the target.
bool isClosing(const JointDrive& drive, Vec3 error, Vec3 velocity) {
  const float distance = length(error);
  if (drive.enabled == 0 || distance < kArrival) return false;
  const float unloaded = distance * 2.0f * kPi * drive.frequency / (1.0f + 2.0f * drive.dampingRatio);
  return dot(error, velocity) > distance * minOf(kStallShare * unloaded, kDriveStallSpeed);
}

}  // namespace

Quat frameAlong(Vec3 axis, Vec3 normal) {
  // The shortest turn loses its precision near a half turn, so that half goes by way of a half turn about y.
  const Quat swing = normalized(axis.x >= 0.0f ? Quat(1.0f + axis.x, 0.0f, -axis.z, axis.y)
                                               : Quat(-axis.z, axis.y, 1.0f - axis.x, 0.0f));
  const Vec3 local = unrotate(swing, normal);
  const float across = sqrtOf(local.y * local.y + local.z * local.z);
  if (across < 1e-5f) return swing;
  return normalized(swing * (local.y >= 0.0f ? Quat(across + local.y, local.z, 0.0f, 0.0f)
                                             : Quat(local.z, across - local.y, 0.0f, 0.0f)));
}

void aimFrames(const World& world, uint32_t body0, uint32_t body1, Quat rotation, JointSettings& settings) {
  settings.frames[0].rotation = inverted(world.poses[body0].rotation) * rotation;
  settings.frames[1].rotation = inverted(world.poses[body1].rotation) * rotation;
  settings.basis = rotation;
}

Transform worldFrame(const World& world, const Joint& joint, uint32_t side) {
  return toWorld(world.poses[joint.bodies[side]].transform(), joint.settings.frames[side]);
}

JointCoordinates measureJoint(World& world, const Joint& joint) {
  const JointSettings& settings = joint.settings;
  const JointType type = settings.type;
  JointCoordinates result;
  if (joint.bodies[0] == kNone ||
      (joint.broken != 0 && (type == JointType::Hinge || type == JointType::Spring))) {
    result.positions[type == JointType::Spring ? 0 : kFirstTurn] = joint.angle;
    return result;
  }
  const int twistAxis = twistAxisOf(settings);
  const RelativeMotion motion = relativeMotion(world, joint, cycleAxes(twistAxis));
  if (type == JointType::Spring) {
    result.positions[0] = length(motion.pose.position);
    result.speeds[0] = dot(unitOr(motion.pose.position, kZero), motion.velocity);
    return result;
  }
  float expected = joint.angle;
  if (type == JointType::Ball) expected = expectedTwist(settings.lower, settings.upper, 0.0f);
  const SwingTwist angles = splitRotation(toLanes(motion.pose.rotation), splat(expected));
  for (int row = 0; row < 3; ++row) {
    const int axis = (row + twistAxis) % 3;
    result.positions[axis] = at(motion.pose.position, row);
    result.speeds[axis] = at(motion.velocity, row);
    result.positions[kFirstTurn + axis] = angles.angles[row][0];
    result.speeds[kFirstTurn + axis] = dot(firstLane(angles.jacobians[row]), motion.spin);
  }
  return result;
}

bool isMakingWay(World& world, const Joint& joint) {
  const JointSettings& settings = joint.settings;
  const JointDrive& drive = settings.drives[0];
  if (settings.type == JointType::Ball || settings.type == JointType::Grab) {
    const RelativeMotion motion = relativeMotion(world, joint, kIdentity);
    if (settings.type == JointType::Grab) return isClosing(drive, -motion.pose.position, motion.velocity);
    const Quat turn = targetInFrame(settings) * inverted(motion.pose.rotation);
    return isClosing(drive, firstLane(rotationVector(toLanes(turn))), motion.spin);
  }
  const JointCoordinates now = measureJoint(world, joint);
  const auto closes = [&](const JointDrive& own, int axis) {
    return isClosing(own, alongAxis(0, own.target - now.positions[axis]), alongAxis(0, now.speeds[axis]));
  };
  if (settings.type == JointType::Generic) {
    for (int axis = 0; axis < kJointAxes; ++axis) {
      if (closes(settings.drives[axis], axis)) return true;
    }
    return false;
  }
  const int axis = settings.type == JointType::Slider ? 0 : kFirstTurn;
  if (drive.enabled != 0) return closes(drive, axis);
  const float wanted = absOf(settings.motorSpeed);
  return wanted > 0.0f && absOf(now.speeds[axis]) >= minOf(kStallShare * wanted, kMotorStallSpeed);
}

}  // namespace scree
