#include "solver/joints/point_batch.hpp"

namespace scree {

void aimDrive(PointBatch& batch) {
  ConeRows& cone = batch.cone;
  const Vec3x4 error = rotationVector(compose(cone.targetRotation, inverted(batch.rotation)));
  const Vec3x4 spin = error * cone.biasRate + cone.targetSpin;
  cone.motors[ConeRows::kDrive].wantedSpin = spin * scaleToLength(spin, splat(kMaxDriveSpeed));
}

// λ ← massScale (λ + S⁻¹ (wanted − ω)), shortened to its bound.
void solveSpinMotors(PointBatch& batch, const Limits* limits, Vec3x4& spin, Vec3x4& total) {
  const Factors3x4& factors = batch.schurFactors;
  for (int index = 0; index < ConeRows::kMotorCount; ++index) {
    if (!batch.hasMotor[index]) continue;
    const ConeRows::SpinMotor& motor = batch.cone.motors[index];
    Vec3x4 wanted = motor.wantedSpin;
    for (int i = 0; i < ConeRows::kRowCount && index == ConeRows::kDrive; ++i) {
      const Vec3x4& axis = batch.cone.rows[i].axis;
      const Float4 speed = dot(axis, wanted);
      wanted += axis * ((limits[i].allowed(speed) - speed) * reciprocalOrZero(dot(axis, axis)));
    }
    Vec3x4& impulse = batch.impulses[2 + index];
    const Vec3x4 unbounded =
        (impulse + factors.back(factors.forward(wanted - spin) * factors.inversePivots)) * motor.massScale;
    const Vec3x4 change = unbounded * scaleToLength(unbounded, motor.maxImpulse) - impulse;
    impulse += change;
    total += change;
    spin += batch.schur * change;
  }
}

}  // namespace scree
