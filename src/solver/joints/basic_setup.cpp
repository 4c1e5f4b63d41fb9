#include "solver/joints/basic_batch.hpp"
#include "solver/joints/bounded_rows.hpp"

namespace scree {
namespace {

SCREE_INLINE Mask4 isType(Mask4 types, JointType type) { return types == static_cast<int>(type); }

/// Puts a hinge's drive in the place of its motor.
void loadDrive(AxialRow& row, int lane, const JointDrive& drive, const Step& step) {
  const DriveSoftness softness = softnessOf(drive, 1.0f, step);
  row.motorSpeed[lane] = drive.velocity * softness.velocityWeight;
  row.driveTarget[lane] = drive.target;
  row.driveBiasRate[lane] = softness.biasRate;
  row.motorMassScale[lane] = softness.massScale;
  row.gearRatio[lane] = 1.0f;
  row.minMotorImpulse[lane] = -softness.maxImpulse;
  row.maxMotorImpulse[lane] = softness.maxImpulse;
}

void loadAxialRow(BasicBatch& batch, const JointSettings* const (&settings)[4], Mask4 types,
                  const Step& step) {
  using S = JointSettings;
  AxialRow& row = batch.axial;
  const auto [lower, upper, stiffness, damping] =
      gather<&S::lower, &S::upper, &S::stiffness, &S::damping>(settings);
  const auto [motorSpeed, maxMotorForce, gearRatio, freeSpin] =
      gather<&S::motorSpeed, &S::maxMotorForce, &S::gearRatio, &S::freeSpin>(settings);
  const Mask4 fixed = isType(types, JointType::Fixed), hinge = isType(types, JointType::Hinge);
  const Float4 maxImpulse = keep(hinge, minOf(maxMotorForce, splat(kHuge)) * step.h);
  const Mask4 hasMotor = maxImpulse > 0.0f, hasLimits = (lower > -kFarLimit) | (upper < kFarLimit);
  const JointDrive* drives[4];
  for (int lane = 0; lane < 4; ++lane) drives[lane] = settings[lane]->drives;
  const Mask4 hasDrive = hinge & (gather<&JointDrive::enabled>(drives) != 0);
  row.isSpring = isType(types, JointType::Spring);
  row.isUsed = fixed | row.isSpring | (hinge & (hasMotor | hasDrive | hasLimits));
  row.direction = Vec3x4{};
  batch.hasAxial = laneBits(row.isUsed) != 0;
  if (!batch.hasAxial) return;

  row.min = keep(~fixed, maxOf(lower, splat(-kFarLimit)));
  row.max = keep(~fixed, minOf(upper, splat(kFarLimit)));
  const Float4 resistance = keep(~fixed, damping + step.h * stiffness);
  const Float4 inverseResistance = 1.0f / maxOf(resistance, splat(1e-20f));
  row.springBiasRate = stiffness * inverseResistance;
  row.springCompliance = keep(resistance > 0.0f, inverseResistance * step.inverseH);

  const Mask4 brakes = bitsOf(freeSpin) == 0;
  row.motorSpeed = motorSpeed;
  row.gearRatio = select(hasMotor, gearRatio, splat(1.0f));
  row.minMotorImpulse = keep(brakes | (motorSpeed < 0.0f), -maxImpulse);
  row.maxMotorImpulse = keep(brakes | (motorSpeed > 0.0f), maxImpulse);
  row.driveTarget = row.driveBiasRate = Float4{};
  row.motorMassScale = splat(1.0f);
  for (uint32_t lanes = laneBits(hasDrive); lanes != 0; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    loadDrive(row, lane, *drives[lane], step);
  }
}

}  // namespace

void load(BasicBatch& batch, const World& world, const Step& step) {
  loadSides(batch, world);
  const JointSettings* settings[4];
  for (int lane = 0; lane < 4; ++lane) settings[lane] = &batch.joints[lane]->settings;
  const Mask4 types = gather<&JointSettings::type>(settings);
  batch.hasPoint = ~isType(types, JointType::Spring);
  batch.hasSwing = batch.hasPoint & ~isType(types, JointType::Ball);
  loadAxialRow(batch, settings, types, step);
  batch.axial.position = gather<&Joint::angle>(batch.joints);

  const Vec4x4 first = loadImpulses(batch, 0, step), second = loadImpulses(batch, 4, step);
  batch.impulses[0] = first.x;
  batch.impulses[1] = first.y;
  batch.impulses[2] = first.z;
  batch.impulses[3] = first.w;
  batch.impulses[4] = second.x;
  batch.axial.limitImpulse = keep(batch.axial.isUsed, second.y);
  batch.axial.motorImpulse = keep(batch.axial.isUsed, second.z);
  for (Float4& total : batch.stepImpulses) total = Float4{};
  batch.correction.linear = Vec3x4{};
  for (auto& jacobians : batch.angularJacobians) {
    for (Vec3x4& jacobian : jacobians) jacobian = Vec3x4{};
  }
}

void store(const BasicBatch& batch, const Step& step) {
  const AxialRow& axial = batch.axial;
  const Float4 *impulses = batch.impulses, *totals = batch.stepImpulses;
  storeImpulses(batch, 0, {impulses[0], impulses[1], impulses[2], impulses[3]}, step);
  storeImpulses(batch, 4, {impulses[4], axial.limitImpulse, axial.motorImpulse, Float4{}}, step);
  const Vec3x4 linear = Vec3x4{totals[0], totals[1], totals[2]} + axial.direction * totals[kAxialRow];
  const Vec3x4 angular = rotate(batch.axes, {keep(~axial.isSpring, totals[kAxialRow]), totals[3], totals[4]});
  const Float4 inverseDt = splat(1.0f / step.dt);
  storeLoad(batch, linear * inverseDt, angular * inverseDt,
            batch.hasAxial ? axial.position : twistOf(batch.rotation, axial.position));
}

}  // namespace scree
