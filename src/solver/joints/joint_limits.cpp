#include "math/functions.hpp"
#include "solver/joints/joint_row.hpp"

namespace scree {
namespace {

/// Within this of a limit a motor's gears are left out, since the limit shares their line. In rad.
constexpr float kGearClearance = 0.05f;
/// A rigid spring pulls no harder once it is off by this share of its length. A taut string is also a spring
/// sideways, of stiffness force over length, which the substeps could not keep stable.
constexpr float kMostStrain = 0.1f;

}  // namespace

Float4 hingeAngle(const JointRow& row) {
  const Float4 angle = 2.0f * arcTangent(row.turn.x, row.turn.w);
  // Adding and taking away 1.5 x 2^23 rounds to a whole number.
  const Float4 turns = ((row.open.position - angle) * (0.5f / kPi) + 12582912.0f) - 12582912.0f;
  return angle + 2.0f * kPi * turns;
}

void updateOpenLine(JointRow& row) {
  OpenLine& line = row.open;
  const Float4 length = sqrtOf(dot(row.gap, row.gap)), held = line.boundImpulse + line.motorImpulse;
  line.position = select(line.isSpring, length, hingeAngle(row));
  const Vec3x4 direction = row.gap * keep(line.isSpring & (length > 1e-9f), 1.0f / length);
  line.owed = (direction - line.direction) * held;
  line.direction = direction;
  const Mask4 geared = minOf(line.position - line.min, line.max - line.position) > kGearClearance;

  Float4 own = dot(direction, direction * (row.sides[1].inverseMass - row.sides[0].inverseMass));
  for (Float4& entry : line.coupling) entry = Float4{};
  Float4 ratio = splat(1.0f);
  for (JointSide& side : row.sides) {
    const Vec3x4 lever =
        unrotate(side.factor, cross(side.arm, direction) + row.axes.x * keep(~line.isSpring, ratio));
    side.owed += (lever - side.levers[kOpenLine]) * held;
    side.levers[kOpenLine] = lever;
    const Vec3x4 scaled = lever * absOf(side.inertiaScale);
    own += dot(scaled, lever);
    for (int j = 0; j < kRigidLines; ++j) line.coupling[j] += dot(scaled, side.levers[j]);
    ratio = select(geared, line.gearRatio, ratio);
  }
  Float4 pivot = own, scaled[kRigidLines];
  for (int j = 0; j < kRigidLines; ++j) {
    scaled[j] = line.coupling[j];
    for (int k = 0; k < j; ++k) scaled[j] -= scaled[k] * row.lower[below(j, k)];
    line.lower[j] = scaled[j] * row.inversePivots[j];
    pivot -= scaled[j] * line.lower[j];
  }
  line.mass = keep(line.isUsed & (pivot > kLeastPivot * own), 1.0f / pivot);
}

Float4 solveOpenLine(JointRow& row, Float4 speed, const Float4* eliminated, const Softness& softness,
                     const Step& step) {
  OpenLine& line = row.open;
  for (int j = 0; j < kRigidLines; ++j) {
    speed -= line.coupling[j] * (1.0f - softness.massScale) * row.impulses[j] + line.lower[j] * eliminated[j];
  }
  const Mask4 soft = line.springGive > 0.0f, pinned = line.min == line.max;
  // A spring looks one substep ahead from where the substep began, in both passes, or it would be damped
  // twice.
  const Float4 position = select(soft, line.solvedPosition, line.position);
  // For each bound: the speed that reaches it or returns to it, and the share of the rigid impulse that it
  // gives.
  Float4 targets[2], shares[2];
  for (int i = 0; i < 2; ++i) {
    const Mask4 beyond = pinned | (i == 0 ? position < line.min : position > line.max);
    const Float4 rate =
        select(soft, line.springRate, select(beyond, splat(softness.biasRate), splat(step.inverseH)));
    const Float4 room = (i == 0 ? line.min : line.max) - position, most = kMostStrain * position;
    targets[i] = rate * select(line.isSpring & beyond & ~soft, clampOf(room, -most, most), room);
    shares[i] = select(soft, keep(beyond, 1.0f / (1.0f + line.springGive * line.mass)),
                       select(beyond, splat(softness.massScale), splat(1.0f)));
  }

  // The motor asks for no speed that would pass a hard limit, since a strong one would win against its
  // softness.
  const Float4 wanted = select(soft, line.motorSpeed, clampOf(line.motorSpeed, targets[0], targets[1]));
  const Float4 motor =
      clampOf(line.motorImpulse + line.mass * (wanted - speed), line.motorMin, line.motorMax);
  const Float4 motorChange = motor - line.motorImpulse;
  const Float4 rest = line.boundImpulse - line.mass * speed - motorChange;
  const Float4 bound = maxOf(Float4{}, shares[0] * (rest + line.mass * targets[0])) +
                       minOf(Float4{}, shares[1] * (rest + line.mass * targets[1]));
  const Mask4 moves = line.mass > 0.0f;
  const Float4 before = line.boundImpulse + line.motorImpulse;
  line.motorImpulse = keep(moves, motor);
  line.boundImpulse = keep(moves, bound);
  return line.boundImpulse + line.motorImpulse - before;
}

}  // namespace scree
