#include "solver/anchors.hpp"
#include "solver/joints/point_batch.hpp"

namespace scree {
namespace {

/// The share by which the masses that a joint is solved with may be off. See `linearise`.
constexpr float kMassError = 0.25f;
/// The share of K's trace that is added to a row with no linear mass, as in damped least squares.
constexpr float kLockDamping = 0.05f;

/// A row is left out if its pivot is tiny beside its entry of `diagonal`.
[[gnu::noinline]] void factorise(const Symmetric3x4& m, const Vec3x4& diagonal, Factors3x4& factors) {
  const auto inverse = [](Float4 pivot, Float4 own) { return keep(pivot > kLeastPivot * own, 1.0f / pivot); };
  const Float4 z = inverse(m.zz, diagonal.z), yz = m.yz * z, xz = m.xz * z;
  const Float4 y = inverse(m.yy - yz * m.yz, diagonal.y), rest = m.xy - xz * m.yz, xy = rest * y;
  factors = {xy, xz, yz, {inverse(m.xx - xz * m.xz - xy * rest, diagonal.x), y, z}};
}

/// The largest entry of an inverse, times the matrix's trace: about its condition number.
SCREE_INLINE Float4 conditionOf(const Factors3x4& factors, Float4 trace) {
  const Vec3x4& pivots = factors.inversePivots;
  return trace * maxOf(pivots.x, maxOf(pivots.y, pivots.z));
}

// Factors the point rows, and finds S. With p an anchor, r its arm, W a side's inverse inertia, and sums over
// the two sides:
//
//   C = p₁ − p₀      Ċ = v₁ + ω₁ × r₁ − v₀ − ω₀ × r₀
//   B = Σ W [r]×     K = Σ 1/m + [r]×ᵀ W [r]×          S = Σ W − B K⁻¹ Bᵀ
//
// Returns the trace of Σ W, which tells what is small beside S.
SCREE_INLINE Float4 eliminatePoint(PointBatch& batch, Float4& condition) {
  const Vec3x4& inverseMass = batch.inverseMasses[0];
  Symmetric3x4 k{inverseMass.x, {}, {}, inverseMass.y, {}, inverseMass.z};
  Mat3x4 b{};
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const Symmetric3x4& w = batch.inverseInertias[s];
    const Vec3x4& r = batch.sides[s].arm;
    const Vec3x4 wx{w.xx, w.xy, w.xz}, wy{w.xy, w.yy, w.yz}, wz{w.xz, w.yz, w.zz};
    const Vec3x4 x = wy * r.z - wz * r.y, y = wz * r.x - wx * r.z, z = wx * r.y - wy * r.x;
    b = {b.x + x, b.y + y, b.z + z};
    const Vec3x4 kx = cross(x, r), ky = cross(y, r), kz = cross(z, r);
    k = {k.xx + kx.x, k.xy + kx.y, k.xz + kx.z, k.yy + ky.y, k.yz + ky.z, k.zz + kz.z};
  }
  // Along an axis that both bodies have locked, only turning serves, and not at all at a dead centre.
  const Float4 damping = kLockDamping * (k.xx + k.yy + k.zz);
  k.xx += keep((inverseMass.x == 0.0f) & (k.xx > 0.0f), damping);
  k.yy += keep((inverseMass.y == 0.0f) & (k.yy > 0.0f), damping);
  k.zz += keep((inverseMass.z == 0.0f) & (k.zz > 0.0f), damping);
  batch.coupling = b;
  const Factors3x4& f = batch.pointFactors;
  factorise(k, {k.xx, k.yy, k.zz}, batch.pointFactors);
  condition = conditionOf(f, k.xx + k.yy + k.zz);
  b = batch.coupling;
  b.y -= b.z * f.yz;
  b.x -= b.z * f.xz + b.y * f.xy;
  const Mat3x4 g =
      batch.eliminatedCoupling = {b.x * f.inversePivots.x, b.y * f.inversePivots.y, b.z * f.inversePivots.z};
  const Vec3x4 x = rotate(b, {g.x.x, g.y.x, g.z.x}), y = rotate(b, {g.x.y, g.y.y, g.z.y}),
               z = rotate(b, {g.x.z, g.y.z, g.z.z});
  const Symmetric3x4 &w0 = batch.inverseInertias[0], &w1 = batch.inverseInertias[1];
  const Vec3x4 diagonal{w0.xx + w1.xx, w0.yy + w1.yy, w0.zz + w1.zz};
  const Symmetric3x4 schur{diagonal.x - x.x, w0.xy + w1.xy - x.y, w0.xz + w1.xz - x.z,
                           diagonal.y - y.y, w0.yz + w1.yz - y.z, diagonal.z - z.z};
  const Mat3x4& axes = batch.axes;
  const Vec3x4 sx = schur * axes.x, sy = schur * axes.y, sz = schur * axes.z;
  batch.schur = {dot(axes.x, sx), dot(axes.y, sx), dot(axes.z, sx),
                 dot(axes.y, sy), dot(axes.z, sy), dot(axes.z, sz)};
  return diagonal.x + diagonal.y + diagonal.z;
}

/// Returns the angular rows' impulse.
SCREE_INLINE Vec3x4 lineariseHinges(PointBatch& batch) {
  HingeRows& hinge = batch.hinge;
  const Vec4x4& q = batch.rotation;
  hinge.swingY = 2.0f * (q.y * q.w - q.x * q.z);
  hinge.swingZ = 2.0f * (q.z * q.w + q.x * q.y);
  hinge.twist.mass = batch.schurFactors.inversePivots.x;
  if (batch.hasTwist) hinge.twist.position = twistOf(q, hinge.twist.position);
  return {batch.impulses[1].x + batch.impulses[2].x, batch.impulses[1].y, batch.impulses[1].z};
}

// The swing's two equality rows, as the point rows below, and the twist's row with the speed that they leave.
// Returns the change of their impulse.
SCREE_INLINE Vec3x4 solveHinges(PointBatch& batch, const Vec3x4& spin, const Softness& softness,
                                const Step& step) {
  const HingeRows& hinge = batch.hinge;
  const Factors3x4& factors = batch.schurFactors;
  Vec3x4& impulses = batch.impulses[1];
  const Vec3x4 eliminated =
      factors.forward({spin.x, softness.massScale * (spin.y + softness.biasRate * hinge.swingY),
                       softness.massScale * (spin.z + softness.biasRate * hinge.swingZ)});
  const Float4 releasedY = softness.impulseScale() * impulses.y,
               releasedZ = softness.impulseScale() * impulses.z;
  Float4 twist{};
  if (batch.hasTwist) {
    const Float4 speed = eliminated.x - batch.schur.xy * releasedY - batch.schur.xz * releasedZ;
    twist = hinge.twist.solve(speed, impulses.x, batch.impulses[2].x, softness, step);
  }
  const Vec3x4 solution =
      factors.back({-twist, eliminated.y * factors.inversePivots.y, eliminated.z * factors.inversePivots.z});
  const Float4 y = -(solution.y + releasedY), z = -(solution.z + releasedZ);
  impulses.y += y;
  impulses.z += z;
  return {twist, y, z};
}

// The Jacobians decide what the impulses converge to, and the masses only how fast. A matrix with the
// condition number κ that is turned by an angle θ is off by about θ √κ, so the masses are kept until that
// reaches `kMassError`.
[[gnu::noinline]] void linearise(PointBatch& batch) {
  relateFrames(batch);
  if (laneBits(batch.turnLeft > 0.0f) != 15) {
    Float4 condition;
    const Float4 trace = eliminatePoint(batch, condition);
    // No pivot is large beside infinity, so a plain ball's angular rows are left out.
    const Float4 size = batch.schurSize =
        batch.hasCones() ? trace : select(batch.hinge.isLocked, trace, splat(__builtin_inff()));
    factorise(batch.schur, {size, size, size}, batch.schurFactors);
    batch.turnLeft = kMassError / sqrtOf(maxOf(condition, conditionOf(batch.schurFactors, trace)));
  }
  const Float4 size = batch.schurSize;
  batch.torque = rotate(
      batch.axes, batch.hasCones() ? lineariseCones(batch, {size, size, size}) : lineariseHinges(batch));
}

/// The call takes its impulses in registers.
[[gnu::noinline]] void push(const PointBatch& batch, Float4 x, Float4 y, Float4 z, Float4 aboutX,
                            Float4 aboutY, Float4 aboutZ) {
  pushAtAnchors(batch, {{x, y, z}, {aboutX, aboutY, aboutZ}});
}

}  // namespace

void warmStart(PointBatch& batch) {
  batch.turnLeft = Float4{};
  linearise(batch);
  push(batch, batch.impulses[0].x, batch.impulses[0].y, batch.impulses[0].z, batch.torque.x, batch.torque.y,
       batch.torque.z);
}

// The point rows' impulse is kept in world axes, so only the moments need the correction.
void relax(PointBatch& batch, Float4 turns, const Step& step) {
  batch.turnLeft -= sqrtOf(turns);
  const Vec3x4 lastTorque = batch.torque;
  linearise(batch);
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2 && !step.isLastSubstep(); ++s) {
    turnSide(
        batch.sides[s],
        cross(batch.frames[s].lastArm - batch.sides[s].arm, batch.impulses[0]) + (lastTorque - batch.torque),
        &SolverBody::unconstrainedAngular);
  }
  iterate(batch, kRigid, step);
  batch.stepImpulse.linear += batch.impulses[0];
  batch.stepImpulse.angular += batch.torque;
}

// One iteration. With Δτ the change of the angular rows' impulse, the point rows get
//
//   Δλ = −K⁻¹ (massScale (Ċ + biasRate C) + Bᵀ Δτ) − impulseScale λ
[[gnu::noinline]] void iterate(PointBatch& batch, const Softness& softness, const Step& step) {
  AnchorVectors motion = motionAtAnchors(batch, &SolverBody::linearVelocity);
  Vec3x4 released{};
  if (softness.biasRate > 0.0f) {
    released = batch.impulses[0] * splat(softness.impulseScale());
    motion.linear = (motion.linear + batch.gap * splat(softness.biasRate)) * splat(softness.massScale);
    motion.angular -= rotate(batch.coupling, released);
  }
  const Factors3x4& factors = batch.pointFactors;
  const Vec3x4 eliminated = factors.forward(motion.linear);
  // The relative spin once the point rows are solved.
  const Vec3x4 spin = unrotate(batch.axes, motion.angular - rotate(batch.eliminatedCoupling, eliminated));
  AnchorVectors change;
  change.angular = rotate(batch.axes, batch.hasCones() ? solveCones(batch, spin, softness, step)
                                                       : solveHinges(batch, spin, softness, step));
  batch.torque += change.angular;
  const Vec3x4 solution =
      factors.back(eliminated * factors.inversePivots + unrotate(batch.eliminatedCoupling, change.angular));
  change.linear = Vec3x4{} - (solution + released);
  batch.impulses[0] += change.linear;
  push(batch, change.linear.x, change.linear.y, change.linear.z, change.angular.x, change.angular.y,
       change.angular.z);
}

}  // namespace scree
