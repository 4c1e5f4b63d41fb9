#include "math/functions.hpp"
#include "solver/joints/basic_batch.hpp"

namespace scree {
namespace {

/// Within this of a limit a motor's gears are left out, since the limit shares their row. In rad.
constexpr float kGearClearance = 0.05f;
/// A rigid spring pulls no harder once it is off by this share of its length. A taut string is also a spring
/// sideways, of stiffness force over length, which the substeps could not keep stable.
constexpr float kMaxStrain = 0.1f;

/// What one limit asks of the row.
struct Limit {
  /// The speed that just reaches it, or that returns to it from beyond.
  Float4 speed;
  /// As in `Softness`. It is 1 before a hard limit is reached, and 0 before a soft one is.
  Float4 massScale;
};

SCREE_INLINE Limit limitAt(const AxialRow& row, Float4 limit, Float4 position, Mask4 beyond,
                           const Softness& softness, const Step& step) {
  const Mask4 soft = row.springCompliance > 0.0f;
  const Float4 biasRate =
      select(soft, row.springBiasRate, select(beyond, splat(softness.biasRate), splat(step.inverseH)));
  const Float4 room = limit - position, most = kMaxStrain * position;
  return {biasRate * select(row.isSpring & beyond & ~soft, clampOf(room, -most, most), room),
          select(soft, keep(beyond, 1.0f / (1.0f + row.springCompliance * row.mass)),
                 select(beyond, splat(softness.massScale), splat(1.0f)))};
}

}  // namespace

Float4 hingeAngle(const BasicBatch& batch) {
  const Float4 angle = 2.0f * arcTangent(batch.rotation.x, batch.rotation.w);
  // Adding and taking away 1.5 x 2^23 rounds to a whole number.
  const Float4 turns = ((batch.axial.position - angle) * (0.5f / kPi) + 12582912.0f) - 12582912.0f;
  return angle + 2.0f * kPi * turns;
}

// With n from one anchor to the other, x the hinge's axis and g the gear ratio:
//
//   spring   Ċ = n · (v₁ + ω₁ × r₁ − v₀ − ω₀ × r₀)
//   hinge    Ċ = x · (g ω₁ − ω₀)
//
// The row is then appended to the factorisation. Its pivot is the inverse of its effective mass.
void lineariseAxialRow(BasicBatch& batch) {
  AxialRow& row = batch.axial;
  const Float4 length = sqrtOf(dot(batch.gap, batch.gap)), impulse = row.impulse();
  row.position = select(row.isSpring, length, hingeAngle(batch));
  const Vec3x4 direction = batch.gap * keep(row.isSpring & (length > 1e-9f), 1.0f / length);
  batch.correction.linear = (direction - row.direction) * impulse;
  row.direction = direction;
  const Mask4 geared = minOf(row.position - row.min, row.max - row.position) > kGearClearance;

  Float4 diagonal = dot(direction, direction * (batch.sides[1].inverseMass - batch.sides[0].inverseMass));
  for (Float4& entry : row.coupling) entry = Float4{};
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    Vec3x4* jacobians = batch.angularJacobians[s];
    const Float4 ratio = s == 1 ? select(geared, row.gearRatio, splat(1.0f)) : splat(1.0f);
    const Vec3x4 jacobian =
        unrotate(side.invInertiaRoot, cross(side.arm, direction) + batch.axes.x * keep(~row.isSpring, ratio));
    batch.correction.angular[s] += (jacobian - jacobians[kAxialRow]) * impulse;
    jacobians[kAxialRow] = jacobian;
    const Vec3x4 weighted = jacobian * absOf(side.inertiaScale);
    diagonal += dot(weighted, jacobian);
    for (int j = 0; j < kEqualityRows; ++j) row.coupling[j] += dot(weighted, jacobians[j]);
  }
  Float4 pivot = diagonal, lowerTimesPivot[kEqualityRows];
  for (int j = 0; j < kEqualityRows; ++j) {
    lowerTimesPivot[j] = row.coupling[j];
    for (int k = 0; k < j; ++k) lowerTimesPivot[j] -= lowerTimesPivot[k] * batch.lower[below(j, k)];
    row.lower[j] = lowerTimesPivot[j] * batch.inversePivots[j];
    pivot -= lowerTimesPivot[j] * row.lower[j];
  }
  row.mass = keep(row.isUsed & (pivot > kLeastPivot * diagonal), 1.0f / pivot);
}

// The motor, and then the limits, each with the speed v that the other leaves:
//
//   motor    λ ← clamp(λ + m (motorSpeed − v))
//   limits   λ ← max(0, massScale (λ + m (speed − v))) for the lower, plus min(0, …) for the upper
Float4 solveAxialRow(BasicBatch& batch, Float4 speed, const Float4* eliminated, const Softness& softness,
                     const Step& step) {
  AxialRow& row = batch.axial;
  // Its speed once the equality rows are solved.
  for (int j = 0; j < kEqualityRows; ++j)
    speed -= row.coupling[j] * softness.impulseScale() * batch.impulses[j] + row.lower[j] * eliminated[j];

  const Mask4 soft = row.springCompliance > 0.0f, pinned = row.min == row.max;
  // A spring looks one substep ahead from where the substep began, in both passes, or it would be damped
  // twice.
  const Float4 position = select(soft, row.substepPosition, row.position);
  const Limit low = limitAt(row, row.min, position, pinned | (position < row.min), softness, step);
  const Limit high = limitAt(row, row.max, position, pinned | (position > row.max), softness, step);

  // The motor asks for no speed that would pass a hard limit, since a strong one would win against the
  // limit's softness.
  const Float4 wanted = select(soft, row.motorSpeed, clampOf(row.motorSpeed, low.speed, high.speed));
  const Float4 motorImpulse =
      clampOf(row.motorImpulse + row.mass * (wanted - speed), row.minMotorImpulse, row.maxMotorImpulse);
  const Float4 stoppingImpulse = row.limitImpulse - row.mass * speed - (motorImpulse - row.motorImpulse);
  const Float4 limitImpulse = maxOf(Float4{}, low.massScale * (stoppingImpulse + row.mass * low.speed)) +
                              minOf(Float4{}, high.massScale * (stoppingImpulse + row.mass * high.speed));
  const Mask4 moves = row.mass > 0.0f;
  const Float4 before = row.impulse();
  row.motorImpulse = keep(moves, motorImpulse);
  row.limitImpulse = keep(moves, limitImpulse);
  return row.impulse() - before;
}

}  // namespace scree
