#pragma once

#include "solver/joints/joint_batch.hpp"

// Limits, motors and drives: the rows whose impulses are bounded. For a row of effective mass m, speed v and
// accumulated impulse λ, one iteration of any of them is the soft step of `Softness`, followed by a clamp:
//
//   λ ← clamp(massScale (λ + m (wanted speed − v)))
namespace scree {

/// No step can turn or move a body faster, in rad/s or m/s.
inline constexpr float kMaxDriveSpeed = 1e4f;
/// A limit gives way this much of what an equality row does. It often holds a limb's twist, whose inertia is
/// tiny.
inline constexpr float kLimitGive = 0.4f;

/// What one limit asks of its row.
struct Limit {
  /// The speed that just reaches it in this substep, or that returns to it from beyond.
  Float4 speed;
  Float4 massScale;
};

/// A row's two limits.
struct Limits {
  Limit low, high;

  /// The row's new limit impulse. `stoppingImpulse` is λ − m v.
  [[nodiscard]] SCREE_INLINE Float4 impulse(Float4 stoppingImpulse, Float4 mass) const {
    return maxOf(Float4{}, low.massScale * (stoppingImpulse + mass * low.speed)) +
           minOf(Float4{}, high.massScale * (stoppingImpulse + mass * high.speed));
  }
  /// The nearest speed that passes neither. A motor or drive asks for no other, since a strong one would win
  /// against the limit's softness.
  [[nodiscard]] SCREE_INLINE Float4 allowed(Float4 speed) const {
    return clampOf(speed, low.speed, high.speed);
  }
};

/// A hard limit is rigid until it is reached, so that it stops the row exactly there, and soft beyond. Two
/// equal limits are an equality row.
SCREE_INLINE Limits hardLimits(Float4 position, Float4 min, Float4 max, const Softness& softness,
                               const Step& step) {
  const Mask4 pinned = min == max;
  const Float4 give = select(pinned, splat(1.0f), splat(kLimitGive)) * softness.impulseScale();
  const auto limit = [&](Float4 room, Mask4 beyond) -> Limit {
    return {room * select(beyond, splat(softness.biasRate), splat(step.inverseH)), 1.0f - keep(beyond, give)};
  };
  return {limit(min - position, pinned | (position < min)), limit(max - position, pinned | (position > max))};
}

/// A `JointDrive` over one substep, by the implicit Euler rule. With a = 2ζ + hω and c = hωa:
///
///   wanted speed = (ω / a) (target − x) + (2ζ / a) velocity      massScale = c / (1 + c)
///
/// The x is that at the start of the substep in both passes, or the spring would be damped twice. A motor is
/// the case of no bias, and a weight and a mass scale of 1.
struct DriveSoftness {
  float biasRate, velocityWeight, massScale, maxImpulse;
};

/// `loadScale` multiplies the mass that the spring and damper are tuned for.
DriveSoftness softnessOf(const JointDrive& drive, float loadScale, const Step& step);
/// The most that a force can give in a substep. The force may be infinite.
inline float impulseOf(float force, const Step& step) { return minOf(force, kHuge) * step.h; }

SCREE_INLINE Float4 capDriveSpeed(Float4 speed) {
  return clampOf(speed, splat(-kMaxDriveSpeed), splat(kMaxDriveSpeed));
}

/// What shortens `impulse` to at most `most`.
Float4 scaleToLength(const Vec3x4& impulse, Float4 most);

/// One coordinate of four joints, with its limits and its motor or drive. All zeros is a locked one.
struct AxisRow {
  /// Now, and when the substep began.
  Float4 position, substepPosition;
  /// Its effective mass, with the equality rows eliminated. Zero where it has nothing to move.
  Float4 mass;
  Float4 min, max;
  /// Of limits with a stiffness k and a damping c: k / (c + h k), and 1 / (h (c + h k)), which they add to
  /// the row's inverse mass. Both are zero for hard limits.
  Float4 springBiasRate, springCompliance;
  /// See `DriveSoftness`. `velocity` has its weight.
  Float4 target, velocity, biasRate, massScale, minImpulse, maxImpulse;

  /// These fill one lane.
  void setLimits(int lane, float lower, float upper);
  void setDrive(int lane, const JointDrive& drive, float loadScale, const Step& step);
  /// The limits, and the motor or drive, of a hinge, a slider or a spring.
  void setFrom(int lane, const JointSettings& settings, const Step& step);

  /// One iteration at `speed`: the motor or drive, and then the limits. Returns the change of their sum.
  Float4 solve(Float4 speed, Float4& limitImpulse, Float4& driveImpulse, const Softness& softness,
               const Step& step) const;
};

}  // namespace scree
