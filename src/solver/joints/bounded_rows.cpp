#include "solver/joints/bounded_rows.hpp"

namespace scree {

DriveSoftness softnessOf(const JointDrive& drive, float loadScale, const Step& step) {
  const float omega = 2.0f * kPi * drive.frequency, damping = 2.0f * drive.dampingRatio;
  const float a = maxOf(damping + step.h * omega, 1e-20f), c = step.h * omega * a * loadScale;
  return {omega / a, damping / a, c / (1.0f + c), impulseOf(drive.maxForce, step)};
}

}  // namespace scree
