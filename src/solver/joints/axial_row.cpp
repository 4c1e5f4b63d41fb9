#include "solver/joints/basic_batch.hpp"
#include "solver/joints/bounded_rows.hpp"

namespace scree {
namespace {

/// Within this of a limit a motor's gears are left out, since the limit shares their row. In rad.
constexpr float kGearClearance = 0.05f;
/// A rigid spring pulls no harder once it is off by this share of its length. A taut string is also a spring
/// sideways, of stiffness force over length, which the substeps could not keep stable.
constexpr float kMaxStrain = 0.1f;

/// As `hardLimits`, but a limit may be a spring, which has a mass scale of zero until it is reached.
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

// With n from one anchor to the other, x the hinge's axis and g the gear ratio:
//
//   spring   Ċ = n · (v₁ + ω₁ × r₁ − v₀ − ω₀ × r₀)
//   hinge    Ċ = x · (ω₁ − g ω₀)
//
// The row is then appended to the factorisation. Its pivot is the inverse of its effective mass.
void lineariseAxialRow(BasicBatch& batch) {
  AxialRow& row = batch.axial;
  const Float4 length = sqrtOf(dot(batch.gap, batch.gap)), impulse = row.impulse();
  row.position = select(row.isSpring, length, twistOf(batch.rotation, row.position));
  const Vec3x4 direction = batch.gap * keep(row.isSpring & (length > 1e-9f), 1.0f / length);
  batch.correction.linear = (direction - row.direction) * impulse;
  row.direction = direction;
  const Mask4 geared = minOf(row.position - row.min, row.max - row.position) > kGearClearance;

  Float4 diagonal = dot(direction, direction * (batch.sides[1].inverseMass - batch.sides[0].inverseMass));
  for (Float4& entry : row.coupling) entry = Float4{};
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    Vec3x4* jacobians = batch.angularJacobians[s];
    const Float4 ratio = s == 0 ? select(geared, row.gearRatio, splat(1.0f)) : splat(1.0f);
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

// The motor or drive, and then the limits with the speed that it leaves. bounded_rows.hpp has the equation.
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
  const Limits limits{limitAt(row, row.min, position, pinned | (position < row.min), softness, step),
                      limitAt(row, row.max, position, pinned | (position > row.max), softness, step)};

  const Float4 driven =
      capDriveSpeed(row.motorSpeed + row.driveBiasRate * (row.driveTarget - row.substepPosition));
  const Float4 wanted = select(soft, driven, limits.allowed(driven));
  const Float4 motorImpulse = clampOf(row.motorMassScale * (row.motorImpulse + row.mass * (wanted - speed)),
                                      row.minMotorImpulse, row.maxMotorImpulse);
  const Float4 limitImpulse =
      limits.impulse(row.limitImpulse - row.mass * speed - (motorImpulse - row.motorImpulse), row.mass);
  const Mask4 moves = row.mass > 0.0f;
  const Float4 before = row.impulse();
  row.motorImpulse = keep(moves, motorImpulse);
  row.limitImpulse = keep(moves, limitImpulse);
  return row.impulse() - before;
}

}  // namespace scree
