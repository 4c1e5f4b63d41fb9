#include "solver/joints/bounded_rows.hpp"

namespace scree {

Float4 AxisRow::solve(Float4 speed, Float4& limitImpulse, Float4& driveImpulse, const Softness& softness,
                      const Step& step) const {
  Limits limits = hardLimits(position, min, max, softness, step);
  const Float4 driven = capDriveSpeed(velocity + biasRate * (target - substepPosition));
  const Mask4 soft = springCompliance > 0.0f;
  const Float4 wanted = select(soft, driven, limits.allowed(driven));
  if (laneBits(soft) != 0) {
    // A soft limit is a spring from where it is passed. As a drive does, it looks ahead from where the
    // substep began.
    const Float4 scale = 1.0f / (1.0f + springCompliance * mass);
    const auto soften = [&](Limit& limit, Float4 room, Mask4 beyond) {
      limit = {select(soft, springBiasRate * room, limit.speed),
               select(soft, keep(beyond | (min == max), scale), limit.massScale)};
    };
    soften(limits.low, min - substepPosition, substepPosition < min);
    soften(limits.high, max - substepPosition, substepPosition > max);
  }
  const Float4 drive = keep(
      mass > 0.0f, clampOf(massScale * (driveImpulse + mass * (wanted - speed)), minImpulse, maxImpulse));
  const Float4 driveChange = drive - driveImpulse, before = limitImpulse;
  driveImpulse = drive;
  limitImpulse = keep(mass > 0.0f, limits.impulse(before - mass * speed - driveChange, mass));
  return limitImpulse - before + driveChange;
}

Float4 scaleToLength(const Vec3x4& impulse, Float4 most) {
  return minOf(splat(1.0f), most / sqrtOf(dot(impulse, impulse) + 1e-30f));
}

DriveSoftness softnessOf(const JointDrive& drive, float loadScale, const Step& step) {
  const float omega = 2.0f * kPi * drive.frequency, damping = 2.0f * drive.dampingRatio;
  const float a = maxOf(damping + step.h * omega, 1e-20f), c = step.h * omega * a * loadScale;
  return {omega / a, damping / a, c / (1.0f + c), impulseOf(drive.maxForce, step)};
}

void AxisRow::setLimits(int lane, float lower, float upper) {
  laneAt(min, lane) = maxOf(lower, -kFarLimit);
  laneAt(max, lane) = minOf(upper, kFarLimit);
}

void AxisRow::setDrive(int lane, const JointDrive& drive, float loadScale, const Step& step) {
  if (drive.enabled == 0) return;
  const DriveSoftness softness = softnessOf(drive, loadScale, step);
  laneAt(target, lane) = drive.target;
  laneAt(velocity, lane) = drive.velocity * softness.velocityWeight;
  laneAt(biasRate, lane) = softness.biasRate;
  laneAt(massScale, lane) = softness.massScale;
  laneAt(minImpulse, lane) = -softness.maxImpulse;
  laneAt(maxImpulse, lane) = softness.maxImpulse;
}

void AxisRow::setFrom(int lane, const JointSettings& settings, const Step& step) {
  setLimits(lane, settings.lower, settings.upper);
  if (const float resistance = settings.damping + step.h * settings.stiffness; resistance > 0.0f) {
    const float inverse = 1.0f / maxOf(resistance, 1e-20f);
    laneAt(springBiasRate, lane) = settings.stiffness * inverse;
    laneAt(springCompliance, lane) = inverse * step.inverseH;
  }
  const float most = impulseOf(settings.maxMotorForce, step), speed = settings.motorSpeed;
  laneAt(velocity, lane) = speed;
  laneAt(massScale, lane) = 1.0f;
  if (settings.freeSpin == 0 || speed < 0.0f) laneAt(minImpulse, lane) = -most;
  if (settings.freeSpin == 0 || speed > 0.0f) laneAt(maxImpulse, lane) = most;
  setDrive(lane, settings.drives[0], 1.0f, step);
}

}  // namespace scree
