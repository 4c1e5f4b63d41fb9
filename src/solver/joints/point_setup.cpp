#include "solver/joints/point_batch.hpp"

namespace scree {
namespace {

/// A half angle that no swing reaches, even in one substep from the far side. In rad.
constexpr float kFreeSwing = 100.0f;

void loadHinges(PointBatch& batch, const Step& step) {
  HingeRows& hinge = batch.hinge = HingeRows{};
  for (int lane = 0; lane < 4; ++lane) {
    const Joint& joint = *batch.joints[lane];
    const JointSettings& settings = joint.settings;
    laneAt(hinge.twist.position, lane) = joint.angle;
    hinge.isLocked[lane] = settings.type != JointType::Ball ? -1 : 0;
    batch.hasTwist |= settings.type == JointType::Fixed || settings.upper < kHuge ||
                      settings.maxMotorForce > 0.0f || settings.drives[0].enabled != 0;
  }
  for (int lane = 0; lane < 4 && batch.hasTwist; ++lane) {
    const JointSettings& settings = batch.joints[lane]->settings;
    if (settings.type != JointType::Fixed) hinge.twist.setFrom(lane, settings, step);
  }
  if (!batch.hasTwist) batch.impulses[1].x = batch.impulses[2].x = Float4{};
}

void loadCones(PointBatch& batch, const Step& step) {
  ConeRows& cone = batch.cone = ConeRows{};
  cone.motors[ConeRows::kFriction].massScale = splat(1.0f);
  for (int lane = 0; lane < 4; ++lane) {
    const JointSettings& settings = batch.joints[lane]->settings;
    laneAt(cone.rows[ConeRows::kTwist].min, lane) = maxOf(settings.lower, -kFarLimit);
    laneAt(cone.rows[ConeRows::kTwist].max, lane) = minOf(settings.upper, kFarLimit);
    const float y = minOf(settings.swingLimits[0], kFreeSwing),
                z = minOf(settings.swingLimits[1], kFreeSwing);
    laneAt(cone.squaredSwingY, lane) = y * y;
    laneAt(cone.squaredSwingZ, lane) = z * z;
    laneAt(cone.motors[ConeRows::kFriction].maxImpulse, lane) = impulseOf(settings.friction, step);
    if (settings.drives[0].enabled == 0) continue;
    const DriveSoftness softness = softnessOf(settings.drives[0], 1.0f, step);
    laneAt(cone.motors[ConeRows::kDrive].massScale, lane) = softness.massScale;
    laneAt(cone.motors[ConeRows::kDrive].maxImpulse, lane) = softness.maxImpulse;
    laneAt(cone.biasRate, lane) = softness.biasRate;
    const Quat rotation = targetInFrame(settings);
    const Vec3 spin = unrotate(settings.basis, settings.targetSpin) * softness.velocityWeight;
    setLane(&cone.targetRotation.x, lane, rotation.lanes(), 4);
    setLane(&cone.targetSpin.x, lane, spin.lanes(), 3);
  }
  for (int motor = 0; motor < ConeRows::kMotorCount; ++motor) {
    batch.hasMotor[motor] = laneBits(cone.motors[motor].maxImpulse > 0.0f) != 0;
    if (!batch.hasMotor[motor]) batch.impulses[2 + motor] = Vec3x4{};
  }
}

}  // namespace

void load(PointBatch& batch, const Step& step) {
  for (int s = 0; s < 2; ++s) {
    // L Lᵀ, by the rows of L.
    const Mat3x4& root = batch.sides[s].invInertiaRoot;
    Float4* entry = &batch.inverseInertias[s].xx;
    for (int i = 0; i < 3; ++i) {
      const Vec3x4 column = rotate(root, {at(root.x, i), at(root.y, i), at(root.z, i)});
      for (int j = i; j < 3; ++j) *entry++ = at(column, j) * batch.inverseMasses[1 + s].x;
    }
  }
  batch.hasTwist = batch.hasMotor[ConeRows::kDrive] = false;
  if (batch.hasCones()) {
    loadCones(batch, step);
  } else {
    loadHinges(batch, step);
  }
}

}  // namespace scree
