#include "solver/joints/ball_batch.hpp"
#include "solver/joints/bounded_rows.hpp"

namespace scree {
namespace {

/// A half angle that no swing reaches, even in one substep from the far side. In rad.
constexpr float kFreeSwing = 100.0f;

Symmetric3x4 inverseInertiaOf(const JointSide& side) {
  const Mat3x4& root = side.invInertiaRoot;
  const Vec3x4 x{root.x.x, root.y.x, root.z.x}, y{root.x.y, root.y.y, root.z.y},
      z{root.x.z, root.y.z, root.z.z};
  const Float4 scale = absOf(side.inertiaScale);
  return {dot(x, x) * scale, dot(y, x) * scale, dot(y, y) * scale,
          dot(z, x) * scale, dot(z, y) * scale, dot(z, z) * scale};
}

void loadDrive(BallBatch& batch, int lane, const JointSettings& settings, const Step& step) {
  const DriveSoftness softness = softnessOf(settings.drives[0], 1.0f, step);
  const Quat rotation = targetInFrame(settings);
  const Vec3 spin = unrotate(settings.basis, settings.targetSpin) * softness.velocityWeight;
  batch.hasMotor[BallBatch::kDrive] = true;
  batch.motors[BallBatch::kDrive].massScale[lane] = softness.massScale;
  batch.motors[BallBatch::kDrive].maxImpulse[lane] = softness.maxImpulse;
  batch.driveBiasRate[lane] = softness.biasRate;
  batch.targetRotation.x[lane] = rotation.x;
  batch.targetRotation.y[lane] = rotation.y;
  batch.targetRotation.z[lane] = rotation.z;
  batch.targetRotation.w[lane] = rotation.w;
  batch.targetSpin.x[lane] = spin.x;
  batch.targetSpin.y[lane] = spin.y;
  batch.targetSpin.z[lane] = spin.z;
}

}  // namespace

// `Joint::impulses` holds the point impulse, those of the twist and of the swing about y and z, then the
// drive's and the friction's.
void load(BallBatch& batch, const World& world, const Step& step) {
  loadSides(batch, world);
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    batch.inverseInertias[s] = inverseInertiaOf(batch.sides[s]);
    batch.warmArms[s] = Vec3x4{};
  }
  SpinMotor &drive = batch.motors[BallBatch::kDrive], &friction = batch.motors[BallBatch::kFriction];
  AngleRow& twist = batch.rows[BallBatch::kTwist];
  drive = friction = SpinMotor{Vec3x4{}, Vec3x4{}, splat(1.0f), Float4{}};
  batch.targetRotation = Vec4x4{};
  batch.targetSpin = Vec3x4{};
  batch.driveBiasRate = Float4{};
  batch.hasMotor[BallBatch::kDrive] = false;
  SCREE_KEEP_LOOP
  for (int lane = 0; lane < 4; ++lane) {
    const JointSettings& settings = batch.joints[lane]->settings;
    twist.min[lane] = maxOf(settings.lower, -kFarLimit);
    twist.max[lane] = minOf(settings.upper, kFarLimit);
    batch.expectedTwist[lane] = 0.5f * (twist.min[lane] + twist.max[lane]);
    const float swingY = minOf(settings.swingLimits[0], kFreeSwing),
                swingZ = minOf(settings.swingLimits[1], kFreeSwing);
    batch.squaredSwingY[lane] = swingY * swingY;
    batch.squaredSwingZ[lane] = swingZ * swingZ;
    friction.maxImpulse[lane] = impulseOf(settings.friction, step);
    if (settings.drives[0].enabled != 0) loadDrive(batch, lane, settings, step);
  }
  batch.hasMotor[BallBatch::kFriction] = laneBits(friction.maxImpulse > 0.0f) != 0;

  const Vec4x4 first = loadImpulses(batch, 0, step), second = loadImpulses(batch, 4, step),
               third = loadImpulses(batch, 8, step);
  batch.pointImpulse = first.xyz();
  twist.impulse = first.w;
  batch.normalY = splat(1.0f);
  batch.normalZ = Float4{};
  batch.rows[BallBatch::kConeNormal].impulse = second.x;
  batch.rows[BallBatch::kConeTangent].impulse = second.y;
  drive.impulse = keep(drive.maxImpulse > 0.0f, {second.z, second.w, third.x});
  friction.impulse = keep(friction.maxImpulse > 0.0f, {third.y, third.z, third.w});
  batch.angularImpulse = batch.stepLinearImpulse = batch.stepAngularImpulse = Vec3x4{};
}

void store(const BallBatch& batch, const Step& step) {
  const Vec3x4 &point = batch.pointImpulse, &drive = batch.motors[BallBatch::kDrive].impulse,
               &friction = batch.motors[BallBatch::kFriction].impulse;
  const Float4 normal = batch.rows[BallBatch::kConeNormal].impulse,
               tangent = batch.rows[BallBatch::kConeTangent].impulse;
  storeImpulses(batch, 0, {point.x, point.y, point.z, batch.rows[BallBatch::kTwist].impulse}, step);
  storeImpulses(batch, 4,
                {normal * batch.normalY - tangent * batch.normalZ,
                 normal * batch.normalZ + tangent * batch.normalY, drive.x, drive.y},
                step);
  storeImpulses(batch, 8, {drive.z, friction.x, friction.y, friction.z}, step);
  const Float4 inverseDt = splat(1.0f / step.dt);
  storeLoad(batch, batch.stepLinearImpulse * inverseDt, batch.stepAngularImpulse * inverseDt, Float4{});
}

}  // namespace scree
