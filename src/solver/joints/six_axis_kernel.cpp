#include "solver/joints/bounded_rows.hpp"
#include "solver/joints/six_axis_batch.hpp"

namespace scree {
namespace {

/// How often an iteration goes over the drives and limits, if there is more than one row of them.
constexpr int kRounds = 4;

/// Sets each row's position, and gives its axis in the frame of side 0.
void measure(SixAxisBatch& batch, const Mat3x4& frame, Vec3x4 (&axes)[kJointAxes]) {
  const Vec4x4 rotation = relativeRotation(batch);
  const SwingTwist angles = splitRotation(rotation, batch.expectedTwist);
  batch.expectedTwist = select(batch.countsTurns, angles.twist, batch.expectedTwist);
  const Vec3x4 offset = unrotate(frame, batch.gap), turn = rotationVector(rotation);
  const Mask4 grab = batch.isGrab;
  const Float4 positions[kJointAxes] = {offset.x,
                                        offset.y,
                                        offset.z,
                                        select(grab, turn.x, angles.twist),
                                        select(grab, turn.y, angles.swingY),
                                        select(grab, turn.z, angles.swingZ)};
  for (int i = 0; i < kJointAxes; ++i) batch.rows[i].position = positions[i];
  const Float4 one = splat(1.0f), zero{};
  axes[0] = {one, zero, zero};
  axes[1] = {zero, one, zero};
  axes[2] = {zero, zero, one};
  axes[3] = angles.twistJacobian;
  axes[4] = angles.swingYJacobian;
  axes[5] = angles.swingZJacobian;
  SCREE_KEEP_LOOP
  for (int i = 0; i < 3; ++i) axes[kFirstTurn + i] = keep(grab, axes[i]) + keep(~grab, axes[kFirstTurn + i]);
}

// Gaussian elimination of each locked row k, in the lanes that have it: Lᵢₖ = Kᵢₖ / Kₖₖ, Kᵢⱼ −= Lᵢₖ Kₖⱼ.
void eliminateLockedRows(SixAxisBatch& batch) {
  auto& reduced = batch.reduced;
  SCREE_KEEP_LOOP
  for (int k = 0; k < kJointAxes; ++k) {
    AxisRow& row = batch.rows[k];
    row.inversePivot =
        keep(row.isLocked & (reduced[k][k] > kLeastPivot * batch.matrix[k][k]), 1.0f / reduced[k][k]);
    SCREE_KEEP_LOOP
    for (int i = 0; i < kJointAxes; ++i) {
      // A locked row before this one is finished.
      const Mask4 finished = i == k ? ~Mask4{} : i < k ? batch.rows[i].isLocked : Mask4{};
      const Float4 lower = batch.columns[k][i] = keep(~finished, reduced[i][k] * row.inversePivot);
      for (int j = 0; j < kJointAxes; ++j) reduced[i][j] -= lower * reduced[k][j];
    }
  }
  SCREE_KEEP_LOOP
  for (int i = 0; i < kJointAxes; ++i) {
    AxisRow& row = batch.rows[i];
    row.mass = keep(~row.isLocked & (reduced[i][i] > kLeastPivot * batch.matrix[i][i]), 1.0f / reduced[i][i]);
  }
}

// Finds the Jacobians and K at the present frames. An offset is measured along an axis n that turns with side
// 0, so that side's arm reaches all the way to the other's anchor:
//
//   offset   Ċ = n · (v₁ + ω₁ × r₁ − v₀ − ω₀ × (r₀ + gap))
//   turn     Ċ = n · (ω₁ − ω₀), with n from `splitRotation`
void linearise(SixAxisBatch& batch, JointImpulse& correction) {
  const Mat3x4 frame = toMatrix(batch.sides[0].frame);
  Vec3x4 axes[kJointAxes];
  measure(batch, frame, axes);
  const Vec3x4 arms[2] = {batch.sides[0].arm + batch.gap, batch.sides[1].arm};
  const Vec3x4 inverseMass = batch.sides[1].inverseMass - batch.sides[0].inverseMass;
  correction = JointImpulse{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < kJointAxes; ++i) {
    AxisRow& row = batch.rows[i];
    const Vec3x4 axis = rotate(frame, axes[i]);
    const bool isOffset = i < kFirstTurn;
    if (isOffset) correction.linear += (axis - row.axis) * row.impulse();
    row.axis = axis;
    Vec3x4 weighted[2];
    SCREE_KEEP_LOOP
    for (int s = 0; s < 2; ++s) {
      const JointSide& side = batch.sides[s];
      const Vec3x4 jacobian = unrotate(side.invInertiaRoot, isOffset ? cross(arms[s], axis) : axis);
      correction.angular[s] += (jacobian - row.angularJacobians[s]) * row.impulse();
      row.angularJacobians[s] = jacobian;
      weighted[s] = jacobian * absOf(side.inertiaScale);
    }
    SCREE_KEEP_LOOP
    for (int j = 0; j <= i; ++j) {
      const AxisRow& other = batch.rows[j];
      Float4 entry =
          dot(weighted[0], other.angularJacobians[0]) + dot(weighted[1], other.angularJacobians[1]);
      if (isOffset) entry += dot(axis * inverseMass, other.axis);
      batch.matrix[i][j] = batch.matrix[j][i] = batch.reduced[i][j] = batch.reduced[j][i] = entry;
    }
  }
  eliminateLockedRows(batch);
}

/// The rows' speeds, with the locked rows eliminated, and the changes of their impulses so far.
struct Iteration {
  Float4 speeds[kJointAxes], changes[kJointAxes];

  /// Gives one of row `i`'s two impulses a new value.
  [[gnu::noinline]] void set(const SixAxisBatch& batch, int i, Float4& impulse, Float4 value) {
    const Mask4 locked = batch.rows[i].isLocked;
    const Float4 change = keep(~locked, keep(batch.rows[i].mass > 0.0f, value) - impulse);
    impulse += change;
    changes[i] += change;
    for (int j = 0; j < kJointAxes; ++j) speeds[j] += batch.reduced[j][i] * change;
  }
};

/// One round: the drives of the offsets, those of the turns, and then the limits.
void solveBoundedRows(SixAxisBatch& batch, const Limits (&limits)[kJointAxes], Iteration& iteration) {
  SCREE_KEEP_LOOP
  for (int i = 0; i < kJointAxes; ++i) {
    if (((batch.boundedRows >> i) & 1) == 0) continue;
    AxisRow& row = batch.rows[i];
    const Float4 rigid = row.mass * (limits[i].allowed(row.wantedSpeed) - iteration.speeds[i]);
    iteration.set(
        batch, i, row.driveImpulse,
        clampOf(row.driveMassScale * (row.driveImpulse + rigid), -row.maxDriveImpulse, row.maxDriveImpulse));
    if (i % 3 != 2 || laneBits(batch.isGrab) == 0) continue;
    AxisRow* three = &row - 2;
    const Vec3x4 impulse{three[0].driveImpulse, three[1].driveImpulse, three[2].driveImpulse};
    const Float4 scale =
        select(batch.isGrab, scaleToLength(impulse, batch.maxGrabImpulses[i / 3]), splat(1.0f));
    SCREE_KEEP_LOOP
    for (int j = 0; j < 3; ++j)
      iteration.set(batch, i - 2 + j, three[j].driveImpulse, three[j].driveImpulse * scale);
  }
  SCREE_KEEP_LOOP
  for (int i = 0; i < kJointAxes; ++i) {
    if (((batch.boundedRows >> i) & 1) == 0) continue;
    AxisRow& row = batch.rows[i];
    iteration.set(batch, i, row.limitImpulse,
                  limits[i].impulse(row.limitImpulse - row.mass * iteration.speeds[i], row.mass));
  }
}

// One iteration. With Δμ the change of the bounded rows' impulses and k their entries of K against the locked
// rows, those get
//
//   Δλ = −K⁻¹ (massScale (Ċ + biasRate C) + k Δμ) − impulseScale λ
void iterate(SixAxisBatch& batch, const Softness& softness, const Step& step) {
  Vec3x4 spins[2], velocities[2];
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    spins[s] = gather<&SolverBody::angularVelocity>(batch.bodies(s)).xyz();
    velocities[s] = gather<&SolverBody::linearVelocity>(batch.bodies(s)).xyz();
  }
  Float4 released[kJointAxes], solution[kJointAxes];
  for (int i = 0; i < kJointAxes; ++i)
    released[i] = keep(batch.rows[i].isLocked, batch.rows[i].limitImpulse * softness.impulseScale());

  Iteration iteration;
  Limits limits[kJointAxes];
  SCREE_KEEP_LOOP
  for (int i = 0; i < kJointAxes; ++i) {
    const AxisRow& row = batch.rows[i];
    Float4 speed = dot(row.angularJacobians[1], spins[1]) - dot(row.angularJacobians[0], spins[0]);
    if (i < kFirstTurn) speed += dot(row.axis, velocities[1] - velocities[0]);
    const Float4 lockedSpeed = softness.massScale * (speed + softness.biasRate * (row.position - row.min));
    for (int k = 0; k < kJointAxes; ++k) speed -= batch.matrix[i][k] * released[k];
    iteration.speeds[i] = select(row.isLocked, lockedSpeed, speed);
    iteration.changes[i] = Float4{};
    limits[i] = hardLimits(row.position, row.min, row.max, softness, step);
  }
  // Forward substitution.
  SCREE_KEEP_LOOP
  for (int k = 0; k < kJointAxes; ++k) {
    const Float4 speed = iteration.speeds[k];
    solution[k] = speed * batch.rows[k].inversePivot;
    for (int i = 0; i < kJointAxes; ++i) iteration.speeds[i] -= batch.columns[k][i] * speed;
  }

  const bool several = (batch.boundedRows & (batch.boundedRows - 1)) != 0;
  SCREE_KEEP_LOOP
  for (int round = 0; round < (several ? kRounds : 1); ++round) solveBoundedRows(batch, limits, iteration);

  // Back substitution.
  Vec3x4 linear{}, angular[2] = {};
  SCREE_KEEP_LOOP
  for (int k = kJointAxes - 1; k >= 0; --k) {
    AxisRow& row = batch.rows[k];
    Float4 lockedChange = -solution[k];
    for (int i = 0; i < kJointAxes; ++i) lockedChange -= batch.columns[k][i] * iteration.changes[i];
    iteration.changes[k] += lockedChange;
    row.limitImpulse += lockedChange - released[k];
    const Float4 change = iteration.changes[k] - released[k];
    if (k < kFirstTurn) linear += row.axis * change;
    for (int s = 0; s < 2; ++s) angular[s] += row.angularJacobians[s] * change;
  }
  applyToBodies(batch, {linear, {angular[0], angular[1]}});
}

}  // namespace

void prepare(SixAxisBatch& batch, const World& world, const Step& step) {
  load(batch, world, step);
  JointImpulse correction;
  linearise(batch, correction);
  applyToBodies(batch, correction);
}

void solve(SixAxisBatch& batch, const Step& step) {
  SCREE_KEEP_LOOP
  for (AxisRow& row : batch.rows)
    row.wantedSpeed = capDriveSpeed(row.biasRate * (row.target - row.position) + row.velocity);
  iterate(batch, step.joint, step);
}

void relax(SixAxisBatch& batch, const Step& step) {
  followBodies(batch);
  JointImpulse correction;
  linearise(batch, correction);
  if (!step.isLastSubstep()) correctWarmStart(batch, correction, true);
  iterate(batch, kRigid, step);
  SCREE_KEEP_LOOP
  for (int i = 0; i < kJointAxes; ++i)
    batch.stepImpulses[i / 3] += batch.rows[i].axis * batch.rows[i].impulse();
  if (step.isLastSubstep()) store(batch, step);
}

}  // namespace scree
