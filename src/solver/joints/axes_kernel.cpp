#include "solver/joints/axes_batch.hpp"

namespace scree {
namespace {

/// How often an iteration goes over the rows, if more than one is not locked.
constexpr int kRounds = 4;
/// Within this of a limit a motor's gears are left out, since the limit shares their row. In rad.
constexpr float kGearClearance = 0.05f;
/// A rigid spring pulls no harder once it is off by this share of its length. A taut string is also a spring
/// sideways, of stiffness force over length, which the substeps could not keep stable.
constexpr float kMaxStretch = 0.1f;

/// Sets a spring's position, and the direction of its row.
void measureSpring(AxesBatch& batch) {
  AxesBatch::Row& row = batch.rows[0];
  const Float4 length = batch.angle = sqrtOf(dot(batch.gap, batch.gap));
  const Float4 most = select(row.springCompliance > 0.0f, splat(kFarLimit), kMaxStretch * length);
  row.position = clampOf(length, row.min - most, row.max + most);
  row.jacobian.force = batch.gap * keep(length > 1e-9f, 1.0f / length);
}

/// Sets the six positions, and the directions of their rows.
void measure(AxesBatch& batch) {
  const Vec3x4 offset = unrotate(batch.axes, batch.gap), turn = rotationVector(batch.rotation);
  // A grab has no twist or swing, and so turns about the axes of its frame.
  Vec4x4 rotation = batch.rotation;
  for (int i = 0; i < 3; ++i) (&rotation.x)[i] = keep(~batch.isGrab, (&rotation.x)[i]);
  const SwingTwist angles = splitRotation(rotation, batch.angle);
  batch.angle = select(batch.countsTurns, angles.angles[0], batch.angle);
  for (int i = 0; i < 3; ++i) {
    batch.rows[i].position = at(offset, i);
    batch.rows[i].jacobian.force = (&batch.axes.x)[i];
    batch.rows[kFirstTurn + i].position = select(batch.isGrab, at(turn, i), angles.angles[i]);
    batch.rows[kFirstTurn + i].jacobian.torque = rotate(batch.axes, angles.jacobians[i]);
  }
}

/// Zero for a row that repeats others, or has nothing to move.
[[gnu::noinline]] Float4 massOf(const AxesBatch& batch, const AxesBatch::Row& row) {
  const Float4 pivot = batch.coupling(row.jacobian, row.jacobian);
  return keep(pivot > row.leastPivot, 1.0f / pivot);
}

// Gram-Schmidt. For each locked row k, of error Cₖ, every other row gets
//
//   L = (J M⁻¹ Jₖᵀ) / (Jₖ M⁻¹ Jₖᵀ)      J ← J − L Jₖ      position ← position − L Cₖ
void eliminateLockedRows(AxesBatch& batch) {
  AxesBatch::Row* const end = batch.rows + batch.rowCount;
  for (const AxesBatch::Row* locked = batch.rows; locked != end; ++locked) {
    const Float4 mass = keep(locked->isLocked, massOf(batch, *locked));
    for (AxesBatch::Row* row = batch.rows; row != end; ++row) {
      if (row == locked) continue;
      const Float4 share = -mass * batch.coupling(row->jacobian, locked->jacobian);
      addScaled(row->jacobian, locked->jacobian, share);
      row->position += share * (locked->position - locked->min);
    }
  }
}

/// Shortens a grab's force, for a `part` of 0, or its torque to its bound.
void boundGrab(AxesBatch& batch, RowPass& pass, int part) {
  Vec3x4& impulse = batch.impulses[2 + part];
  const Float4 excess = keep(batch.isGrab, scaleToLength(impulse, batch.maxGrabImpulses[part]) - 1.0f);
  for (int i = 0; i < 3; ++i) {
    const Float4 change = at(impulse, i) * excess;
    at(impulse, i) += change;
    pass.add(batch.rows[3 * part + i].jacobian, change);
  }
}

// An offset is measured along an axis n that turns with side 0, so that side's arm reaches all the way to the
// other's anchor. With g the gear ratio:
//
//   offset   Ċ = n · (v₁ + ω₁ × r₁ − v₀ − ω₀ × (r₀ + gap))
//   turn     Ċ = n · (ω₁ − g ω₀), with n from `splitRotation`
//
// Sets `impulse` to what the rows' impulses come to now.
void linearise(AxesBatch& batch, Wrench& impulse) {
  relateFrames(batch);
  for (int i = 0; i < batch.rowCount; ++i) batch.rows[i].jacobian = Wrench{};
  if (batch.rowCount == 1) {
    measureSpring(batch);
  } else {
    measure(batch);
  }
  batch.sides[0].arm += batch.gap;
  for (int i = 0; i < batch.rowCount; ++i) {
    AxesBatch::Row& row = batch.rows[i];
    batch.findMoments(row.jacobian);
    if (i == kFirstTurn) {
      const Mask4 geared = minOf(row.position - row.min, row.max - row.position) > kGearClearance;
      row.jacobian.moments[0] = row.jacobian.moments[0] * select(geared, batch.gearRatio, splat(1.0f));
    }
    row.leastPivot = kLeastPivot * batch.coupling(row.jacobian, row.jacobian);
  }
  eliminateLockedRows(batch);
  impulse = Wrench{};
  for (int i = 0; i < batch.rowCount; ++i) {
    AxesBatch::Row& row = batch.rows[i];
    row.mass = massOf(batch, row);
    addScaled(impulse, row.jacobian, batch.rowImpulses[i] + batch.rowImpulses[kJointAxes + i]);
  }
}

}  // namespace

void warmStart(AxesBatch& batch) {
  linearise(batch, batch.impulse);
  batch.apply(batch.impulse);
}

void relax(AxesBatch& batch, const Step& step) {
  Wrench correction = batch.impulse;
  linearise(batch, batch.impulse);
  addScaled(correction, batch.impulse, splat(-1.0f));
  if (!step.isLastSubstep()) batch.apply(correction, &SolverBody::unconstrainedLinear);
  iterate(batch, kRigid, step);
  batch.stepImpulse.linear += batch.impulse.force;
  batch.stepImpulse.angular += batch.impulse.torque;
}

void iterate(AxesBatch& batch, const Softness& softness, const Step& step) {
  RowPass pass(batch);
  for (int round = batch.unlockedCount > 1 ? kRounds : 1; round > 0; --round) {
    for (int i = 0; i < batch.rowCount; ++i) {
      const AxesBatch::Row& row = batch.rows[i];
      pass.add(row.jacobian, row.solve(pass.along(row.jacobian), batch.rowImpulses[i],
                                       batch.rowImpulses[kJointAxes + i], softness, step));
      if (i % 3 == 2) boundGrab(batch, pass, i / 3);
    }
  }
  batch.apply(pass.impulse);
  addScaled(batch.impulse, pass.impulse, splat(1.0f));
}

}  // namespace scree
