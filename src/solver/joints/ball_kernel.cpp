#include "solver/joints/ball_batch.hpp"
#include "solver/joints/bounded_rows.hpp"

namespace scree {
namespace {

/// How often an iteration goes over the angular rows. They are nearly independent, so few rounds converge.
constexpr int kRounds = 2;

SCREE_INLINE Vec3x4 operator*(const Symmetric3x4& m, const Vec3x4& v) {
  return {m.xx * v.x + m.yx * v.y + m.zx * v.z, m.yx * v.x + m.yy * v.y + m.zy * v.z,
          m.zx * v.x + m.zy * v.y + m.zz * v.z};
}

/// A row is left out if its pivot is tiny beside its entry of `diagonal`.
SCREE_INLINE Factors3x4 factorise(const Symmetric3x4& m, const Vec3x4& diagonal) {
  const auto inverse = [](Float4 pivot, Float4 own) { return keep(pivot > kLeastPivot * own, 1.0f / pivot); };
  const Float4 x = inverse(m.xx, diagonal.x), yx = m.yx * x, zx = m.zx * x;
  const Float4 y = inverse(m.yy - yx * m.yx, diagonal.y), rest = m.zy - zx * m.yx, zy = rest * y;
  return {yx, zx, zy, {x, y, inverse(m.zz - zx * m.zx - zy * rest, diagonal.z)}};
}

/// L⁻¹ v.
SCREE_INLINE Vec3x4 substituteForward(const Factors3x4& factors, const Vec3x4& v) {
  const Float4 y = v.y - factors.yx * v.x;
  return {v.x, y, v.z - factors.zx * v.x - factors.zy * y};
}

/// L⁻ᵀ v.
SCREE_INLINE Vec3x4 substituteBack(const Factors3x4& factors, const Vec3x4& v) {
  const Float4 y = v.y - factors.zy * v.z;
  return {v.x - factors.yx * y - factors.zx * v.z, y, v.z};
}

// Factors the point rows, and returns S. With W a side's inverse inertia, r its arm, and sums over the sides:
//
//   B = Σ W [r]×      K = Σ 1/m + [r]×ᵀ W [r]×      S = Σ W − B K⁻¹ Bᵀ
SCREE_INLINE Symmetric3x4 eliminatePoint(BallBatch& batch, const Symmetric3x4& inverseInertia) {
  const Vec3x4 inverseMass = batch.sides[1].inverseMass - batch.sides[0].inverseMass;
  Symmetric3x4 k{inverseMass.x, {}, inverseMass.y, {}, {}, inverseMass.z};
  Mat3x4 b{};
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const Symmetric3x4& w = batch.inverseInertias[s];
    const Vec3x4& r = batch.sides[s].arm;
    const Vec3x4 wx{w.xx, w.yx, w.zx}, wy{w.yx, w.yy, w.zy}, wz{w.zx, w.zy, w.zz};
    const Vec3x4 x = wy * r.z - wz * r.y, y = wz * r.x - wx * r.z, z = wx * r.y - wy * r.x;
    b = {b.x + x, b.y + y, b.z + z};
    const Vec3x4 kx = cross(x, r), ky = cross(y, r), kz = cross(z, r);
    k = {k.xx + kx.x, k.yx + kx.y, k.yy + ky.y, k.zx + kx.z, k.zy + ky.z, k.zz + kz.z};
  }
  batch.coupling = b;
  const Factors3x4 f = batch.pointFactors = factorise(k, {k.xx, k.yy, k.zz});
  b.y -= b.x * f.yx;
  b.z -= b.x * f.zx + b.y * f.zy;
  const Mat3x4 g =
      batch.eliminatedCoupling = {b.x * f.inversePivots.x, b.y * f.inversePivots.y, b.z * f.inversePivots.z};
  const Vec3x4 x = rotate(b, {g.x.x, g.y.x, g.z.x}), y = rotate(b, {g.x.y, g.y.y, g.z.y}),
               z = rotate(b, {g.x.z, g.y.z, g.z.z});
  const Symmetric3x4& w = inverseInertia;
  return {w.xx - x.x, w.yx - x.y, w.yy - y.y, w.zx - x.z, w.zy - y.z, w.zz - z.z};
}

/// Measures the twist and the swing, and turns the cone's two rows to face the ellipse. Leaves the rows' axes
/// in the frame of side 0.
SCREE_INLINE void measureAngles(BallBatch& batch) {
  const SwingTwist angles = splitRotation(relativeRotation(batch), batch.expectedTwist);
  AngleRow &twist = batch.rows[BallBatch::kTwist], &normal = batch.rows[BallBatch::kConeNormal],
           &tangent = batch.rows[BallBatch::kConeTangent];
  twist.position = angles.twist;
  twist.axis = angles.twistJacobian;

  // The gradient of the ellipse's equation, times a² b² / 2.
  const Float4 gradientY = angles.swingY * batch.squaredSwingZ,
               gradientZ = angles.swingZ * batch.squaredSwingY;
  const Float4 length = sqrtOf(gradientY * gradientY + gradientZ * gradientZ);
  const Mask4 hasNormal = length > 1e-15f;
  const Float4 scale = keep(hasNormal, 1.0f / length);
  const Float4 y = select(hasNormal, gradientY * scale, splat(1.0f)), z = gradientZ * scale;

  // The two impulses are one vector, which stays as it is while its axes turn.
  const Float4 cosine = y * batch.normalY + z * batch.normalZ, sine = z * batch.normalY - y * batch.normalZ;
  const Float4 impulse = normal.impulse;
  normal.impulse = impulse * cosine + tangent.impulse * sine;
  tangent.impulse = tangent.impulse * cosine - impulse * sine;
  batch.normalY = y;
  batch.normalZ = z;

  normal.position = y * angles.swingY + z * angles.swingZ;
  tangent.position = y * angles.swingZ - z * angles.swingY;
  normal.axis = angles.swingYJacobian * y + angles.swingZJacobian * z;
  tangent.axis = angles.swingZJacobian * y - angles.swingYJacobian * z;
  normal.max = sqrtOf(batch.squaredSwingY * y * y + batch.squaredSwingZ * z * z);
  tangent.max = sqrtOf(batch.squaredSwingY * z * z + batch.squaredSwingZ * y * y);
  normal.min = -normal.max;
  tangent.min = -tangent.max;
}

/// Brings all rows up to date with the frames.
void linearise(BallBatch& batch, JointImpulse& correction) {
  measureAngles(batch);
  const Symmetric3x4 &w0 = batch.inverseInertias[0], &w1 = batch.inverseInertias[1];
  const Symmetric3x4 w{w0.xx + w1.xx, w0.yx + w1.yx, w0.yy + w1.yy,
                       w0.zx + w1.zx, w0.zy + w1.zy, w0.zz + w1.zz};
  const Symmetric3x4 schur = eliminatePoint(batch, w);
  const Vec3x4 diagonal{w.xx, w.yy, w.zz};
  if (batch.hasMotor[BallBatch::kDrive] || batch.hasMotor[BallBatch::kFriction])
    batch.spinFactors = factorise(schur, diagonal);

  const Mat3x4 axes = toMatrix(batch.sides[0].frame);
  Vec3x4 impulse = batch.motors[BallBatch::kDrive].impulse + batch.motors[BallBatch::kFriction].impulse;
  SCREE_KEEP_LOOP
  for (AngleRow& row : batch.rows) {
    const Vec3x4 axis = row.axis = rotate(axes, row.axis);
    row.response = schur * axis;
    const Float4 pivot = dot(axis, row.response);
    row.mass = keep(pivot > kLeastPivot * dot(axis, axis * diagonal) + 1e-30f, 1.0f / pivot);
    row.impulse = keep(row.mass > 0.0f, row.impulse);
    impulse += axis * row.impulse;
  }

  const Vec3x4 change = impulse - batch.angularImpulse;
  batch.angularImpulse = impulse;
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    correction.angular[s] =
        unrotate(side.invInertiaRoot, cross(side.arm - batch.warmArms[s], batch.pointImpulse) + change);
    batch.warmArms[s] = side.arm;
  }
}

/// Sets the spin that the drive wants in this substep, from the turn that is left to its target.
void aimDrive(BallBatch& batch) {
  const Vec3x4 error = rotationVector(compose(batch.targetRotation, inverted(relativeRotation(batch))));
  const Vec3x4 spin = error * batch.driveBiasRate + batch.targetSpin;
  batch.motors[BallBatch::kDrive].wantedSpin = rotate(
      toMatrix(batch.sides[0].frame), {capDriveSpeed(spin.x), capDriveSpeed(spin.y), capDriveSpeed(spin.z)});
}

/// S v, from its factors.
SCREE_INLINE Vec3x4 multiply(const Factors3x4& f, const Vec3x4& v) {
  const Float4 x = (v.x + f.yx * v.y + f.zx * v.z) * reciprocalOrZero(f.inversePivots.x);
  const Float4 y = (v.y + f.zy * v.z) * reciprocalOrZero(f.inversePivots.y);
  return {x, f.yx * x + y, f.zx * x + f.zy * y + v.z * reciprocalOrZero(f.inversePivots.z)};
}

// λ ← massScale (λ + S⁻¹ (wanted − ω)), shortened to its bound. Updates ω, and adds the change of λ to
// `total`.
[[gnu::noinline]] void solveMotors(BallBatch& batch, const Limits* limits, Vec3x4& spin, Vec3x4& total) {
  const Factors3x4& factors = batch.spinFactors;
  SCREE_KEEP_LOOP
  for (int index = 0; index < BallBatch::kMotorCount; ++index) {
    if (!batch.hasMotor[index]) continue;
    SpinMotor& motor = batch.motors[index];
    Vec3x4 wanted = motor.wantedSpin;
    SCREE_KEEP_LOOP
    for (int i = 0; i < BallBatch::kRowCount && index == BallBatch::kDrive; ++i) {
      const Vec3x4& axis = batch.rows[i].axis;
      const Float4 speed = dot(axis, wanted);
      wanted += axis * ((limits[i].allowed(speed) - speed) * reciprocalOrZero(dot(axis, axis)));
    }
    const Vec3x4 rigid =
        substituteBack(factors, substituteForward(factors, wanted - spin) * factors.inversePivots);
    const Vec3x4 unbounded = (motor.impulse + rigid) * motor.massScale;
    const Vec3x4 change = unbounded * scaleToLength(unbounded, motor.maxImpulse) - motor.impulse;
    motor.impulse += change;
    total += change;
    spin += multiply(factors, change);
  }
}

// One iteration. With Δτ the change of the angular rows' impulse, the point rows get
//
//   Δλ = −K⁻¹ (massScale (Ċ + biasRate C) + Bᵀ Δτ) − impulseScale λ
void iterate(BallBatch& batch, const Softness& softness, const Step& step) {
  Vec3x4 spins[2], velocities[2];
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    spins[s] = rotate(side.invInertiaRoot, gather<&SolverBody::angularVelocity>(batch.bodies(s)).xyz());
    velocities[s] = gather<&SolverBody::linearVelocity>(batch.bodies(s)).xyz() + cross(spins[s], side.arm);
  }
  const Vec3x4 eliminated = substituteForward(
      batch.pointFactors,
      (velocities[1] - velocities[0] + batch.gap * splat(softness.biasRate)) * splat(softness.massScale));
  const Vec3x4 released = batch.pointImpulse * splat(softness.impulseScale());
  // The relative spin once the point rows are solved.
  Vec3x4 spin =
      spins[1] - spins[0] - rotate(batch.eliminatedCoupling, eliminated) - rotate(batch.coupling, released);

  Limits limits[BallBatch::kRowCount];
  SCREE_KEEP_LOOP
  for (int i = 0; i < BallBatch::kRowCount; ++i) {
    const AngleRow& row = batch.rows[i];
    limits[i] = hardLimits(row.position, row.min, row.max, softness, step);
  }
  const bool hasMotors = batch.hasMotor[BallBatch::kDrive] || batch.hasMotor[BallBatch::kFriction];
  Vec3x4 angular{};
  SCREE_KEEP_LOOP
  for (int round = 0; round < kRounds; ++round) {
    if (hasMotors) {
      Vec3x4 newSpin = spin, newAngular = angular;
      solveMotors(batch, limits, newSpin, newAngular);
      spin = newSpin;
      angular = newAngular;
    }
    SCREE_KEEP_LOOP
    for (int i = 0; i < BallBatch::kRowCount; ++i) {
      AngleRow& row = batch.rows[i];
      const Float4 impulse = limits[i].impulse(row.impulse - row.mass * dot(row.axis, spin), row.mass);
      const Float4 change = impulse - row.impulse;
      row.impulse = impulse;
      spin += row.response * change;
      angular += row.axis * change;
    }
  }
  batch.angularImpulse += angular;

  const Vec3x4 solution = substituteBack(batch.pointFactors, eliminated * batch.pointFactors.inversePivots +
                                                                 unrotate(batch.eliminatedCoupling, angular));
  const Vec3x4 linear = Vec3x4{} - (solution + released);
  batch.pointImpulse += linear;
  SCREE_KEEP_LOOP
  for (const JointSide& side : batch.sides)
    applyImpulse(side, linear, unrotate(side.invInertiaRoot, cross(side.arm, linear) + angular));
}

}  // namespace

void prepare(BallBatch& batch, const World& world, const Step& step) {
  load(batch, world, step);
  JointImpulse correction;
  linearise(batch, correction);
  correction.linear = batch.pointImpulse;
  applyToBodies(batch, correction);
}

void solve(BallBatch& batch, const Step& step) {
  if (batch.hasMotor[BallBatch::kDrive]) aimDrive(batch);
  iterate(batch, step.joint, step);
}

void relax(BallBatch& batch, const Step& step) {
  followBodies(batch);
  JointImpulse correction;
  linearise(batch, correction);
  if (!step.isLastSubstep()) correctWarmStart(batch, correction, false);
  iterate(batch, kRigid, step);
  batch.stepLinearImpulse += batch.pointImpulse;
  batch.stepAngularImpulse += batch.angularImpulse;
  if (step.isLastSubstep()) store(batch, step);
}

}  // namespace scree
