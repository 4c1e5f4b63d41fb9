#include "solver/joints/axes_batch.hpp"

namespace scree {
namespace {

/// How often an iteration goes over the rows that are not locked, if there is more than one.
constexpr int kRounds = 4;
/// Within this of a limit a motor's gears are left out, since the limit shares their row. In rad.
constexpr float kGearClearance = 0.05f;
/// A rigid spring pulls no harder once it is off by this share of its length. A taut string is also a spring
/// sideways, of stiffness force over length, which the substeps could not keep stable.
constexpr float kMaxStretch = 0.1f;

/// Sets a spring's position, and gives its row's axis.
void measureSpring(AxesBatch& batch, Vec3x4* axes) {
  AxesBatch::Row& row = batch.rows[0];
  const Float4 length = batch.angle = sqrtOf(dot(batch.gap, batch.gap));
  const Float4 most = select(row.springCompliance > 0.0f, splat(kFarLimit), kMaxStretch * length);
  row.position = clampOf(length, row.min - most, row.max + most);
  axes[0] = batch.gap * keep(length > 1e-9f, 1.0f / length);
}

/// Sets the six positions, and gives the rows' axes.
void measure(AxesBatch& batch, Vec3x4* axes) {
  const Mat3x4 frame = toMatrix(batch.sides[0].frame);
  const Vec4x4 rotation = relativeRotation(batch);
  const SwingTwist angles = splitRotation(rotation, batch.angle);
  batch.angle = select(batch.countsTurns, angles.angles[0], batch.angle);
  const Vec3x4 offset = unrotate(frame, batch.gap), turn = rotationVector(rotation);
  for (int i = 0; i < 3; ++i) {
    batch.rows[i].position = at(offset, i);
    batch.rows[kFirstTurn + i].position = select(batch.isGrab, at(turn, i), angles.angles[i]);
    axes[i] = columnOf(frame, i);
    const Vec3x4 axis = rotate(frame, angles.jacobians[i]);
    for (int j = 0; j < 3; ++j)
      at(axes[kFirstTurn + i], j) = select(batch.isGrab, at(axes[i], j), at(axis, j));
  }
}

// Gaussian elimination of each locked row k, in the lanes that have it: Lᵢₖ = Kᵢₖ / Kₖₖ, Kᵢⱼ −= Lᵢₖ Kₖⱼ.
void eliminateLockedRows(AxesBatch& batch) {
  const int count = batch.rowCount;
  const auto inversePivot = [](const AxesBatch::Row& row, int index, Mask4 lanes) {
    return keep(lanes & (row.reduced[index] > kLeastPivot * row.matrix[index]), 1.0f / row.reduced[index]);
  };
  for (int k = 0; k < count; ++k) {
    AxesBatch::Row& row = batch.rows[k];
    row.inversePivot = inversePivot(row, k, row.isLocked);
    for (int i = 0; i < count; ++i) {
      if (i == k) continue;
      AxesBatch::Row& other = batch.rows[i];
      // A locked row before this one is finished.
      const Float4 lower = row.column[i] =
          keep(i < k ? ~other.isLocked : ~Mask4{}, other.reduced[k] * row.inversePivot);
      for (int j = 0; j < count; ++j) other.reduced[j] -= lower * row.reduced[j];
    }
  }
  for (int i = 0; i < count; ++i)
    batch.rows[i].mass = inversePivot(batch.rows[i], i, ~batch.rows[i].isLocked);
}

/// The rows' speeds, with the locked rows eliminated, and the changes of their impulses so far.
struct Iteration {
  Float4 speeds[kJointAxes], changes[kJointAxes];

  void add(const AxesBatch& batch, int i, Float4 change) {
    changes[i] += change;
    for (int j = 0; j < batch.rowCount; ++j) speeds[j] += batch.rows[j].reduced[i] * change;
  }
};

/// One round of the rows that are not locked.
void solveUnlockedRows(AxesBatch& batch, Iteration& iteration, const Softness& softness, const Step& step) {
  for (int i = 0; i < batch.rowCount; ++i) {
    if (((batch.unlockedRows >> i) & 1) == 0) continue;
    const AxesBatch::Row& row = batch.rows[i];
    Float4 limitImpulse = keep(~row.isLocked, batch.rowImpulses[i]);
    iteration.add(
        batch, i,
        row.solve(iteration.speeds[i], limitImpulse, batch.rowImpulses[kJointAxes + i], softness, step));
    batch.rowImpulses[i] = select(row.isLocked, batch.rowImpulses[i], limitImpulse);
    if (i % 3 != 2) continue;
    Vec3x4& impulse = batch.impulses[2 + i / 3];
    const Float4 excess = keep(batch.isGrab, scaleToLength(impulse, batch.maxGrabImpulses[i / 3]) - 1.0f);
    for (int j = 0; j < 3; ++j) {
      const Float4 change = at(impulse, j) * excess;
      at(impulse, j) += change;
      iteration.add(batch, i - 2 + j, change);
    }
  }
}

}  // namespace

// Finds the Jacobians and K at the present frames. An offset is measured along an axis n that turns with side
// 0, so that side's arm reaches all the way to the other's anchor. With g the gear ratio:
//
//   offset   Ċ = n · (v₁ + ω₁ × r₁ − v₀ − ω₀ × (r₀ + gap))
//   turn     Ċ = n · (ω₁ − g ω₀), with n from `splitRotation`
void linearise(AxesBatch& batch, JointImpulse& correction) {
  Vec3x4 axes[kJointAxes];
  if (batch.rowCount == 1) {
    measureSpring(batch, axes);
  } else {
    measure(batch, axes);
  }
  const Vec3x4 inverseMass = batch.sides[1].inverseMass - batch.sides[0].inverseMass;
  correction = JointImpulse{};
  for (int i = 0; i < batch.rowCount; ++i) {
    AxesBatch::Row& row = batch.rows[i];
    const Vec3x4& axis = axes[i];
    const Float4 impulse = batch.impulseOfRow(i);
    const bool isOffset = i < kFirstTurn;
    if (isOffset) addScaled(correction.linear, axis - row.axis, impulse);
    row.axis = axis;
    for (int j = 0; j <= i; ++j) row.matrix[j] = isOffset ? dot(axis * inverseMass, axes[j]) : Float4{};
    for (int s = 0; s < 2; ++s) {
      const JointSide& side = batch.sides[s];
      Vec3x4 jacobian = isOffset ? cross(s == 0 ? side.arm + batch.gap : side.arm, axis) : axis;
      if (s == 0 && i == kFirstTurn) {
        const Mask4 geared = minOf(row.position - row.min, row.max - row.position) > kGearClearance;
        addScaled(jacobian, axis, keep(geared, batch.gearRatio - 1.0f));
      }
      jacobian = unrotate(side.invInertiaRoot, jacobian);
      addScaled(correction.angular[s], jacobian - row.angularJacobians[s], impulse);
      row.angularJacobians[s] = jacobian;
      for (int j = 0; j <= i; ++j)
        row.matrix[j] += absOf(side.inertiaScale) * dot(jacobian, batch.rows[j].angularJacobians[s]);
    }
    for (int j = 0; j <= i; ++j)
      batch.rows[j].reduced[i] = batch.rows[j].matrix[i] = row.reduced[j] = row.matrix[j];
  }
  eliminateLockedRows(batch);
}

// One iteration. With Δμ the change of the other rows' impulses and k their entries of K against the locked
// rows, those get
//
//   Δλ = −K⁻¹ (massScale (Ċ + biasRate C) + k Δμ) − impulseScale λ
void iterate(AxesBatch& batch, const Softness& softness, const Step& step) {
  const int count = batch.rowCount;
  Iteration iteration{};
  for (int s = 0; s < 2; ++s) {
    const Vec3x4 spin = gatherVectors(batch.bodies(s), &SolverBody::angularVelocity);
    const Vec3x4 velocity = gatherVectors(batch.bodies(s), &SolverBody::linearVelocity);
    for (int i = 0; i < count; ++i) {
      Float4 speed = dot(batch.rows[i].angularJacobians[s], spin);
      if (i < kFirstTurn) speed += dot(batch.rows[i].axis, velocity);
      // This leaves side 1's less side 0's.
      iteration.speeds[i] = speed - iteration.speeds[i];
    }
  }
  Float4 released[kJointAxes], solution[kJointAxes];
  for (int i = 0; i < count; ++i)
    released[i] = keep(batch.rows[i].isLocked, batch.rowImpulses[i] * softness.impulseScale());
  for (int i = 0; i < count; ++i) {
    const AxesBatch::Row& row = batch.rows[i];
    Float4 speed = iteration.speeds[i];
    const Float4 lockedSpeed = softness.massScale * (speed + softness.biasRate * (row.position - row.min));
    for (int k = 0; k < count; ++k) speed -= row.matrix[k] * released[k];
    iteration.speeds[i] = select(row.isLocked, lockedSpeed, speed);
  }
  // Forward substitution.
  for (int k = 0; k < count; ++k) {
    const Float4 speed = iteration.speeds[k];
    solution[k] = speed * batch.rows[k].inversePivot;
    for (int i = 0; i < count; ++i) iteration.speeds[i] -= batch.rows[k].column[i] * speed;
  }

  const bool several = (batch.unlockedRows & (batch.unlockedRows - 1)) != 0;
  for (int round = 0; round < (several ? kRounds : 1); ++round)
    solveUnlockedRows(batch, iteration, softness, step);

  // Back substitution.
  JointImpulse total{};
  for (int k = count - 1; k >= 0; --k) {
    const AxesBatch::Row& row = batch.rows[k];
    Float4 lockedChange = -solution[k];
    for (int i = 0; i < count; ++i) lockedChange -= row.column[i] * iteration.changes[i];
    iteration.changes[k] += lockedChange;
    batch.rowImpulses[k] += lockedChange - released[k];
    const Float4 change = iteration.changes[k] - released[k];
    if (k < kFirstTurn) addScaled(total.linear, row.axis, change);
    for (int s = 0; s < 2; ++s) addScaled(total.angular[s], row.angularJacobians[s], change);
  }
  applyToBodies(batch, total);
}

}  // namespace scree
