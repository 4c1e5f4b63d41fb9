#pragma once

#include "solver/batch.hpp"

// What the two contact kernels share. The normal points from body A to body B, a row's speed is B's less A's,
// and its impulse acts on B and, negated, on A.
//
// The passes of each substep come in two forms. With `BothDynamic` clear, A is static or kinematic: it takes
// no impulse, and only lends its surface velocity, which is the same all through the step. What runs once a
// step asks `BatchHeader::bothDynamic` instead, and is compiled once.
namespace scree {

/// The row that keeps one contact point from penetrating: speed ≥ 0, impulse ≥ 0.
struct NormalRow {
  /// The effective mass, in kg. Zero in a lane whose manifold has no such point.
  Float4 mass;
  /// Now, in m; negative where the shapes overlap.
  Float4 separation;
  /// Accumulated over this substep, in N s.
  Float4 impulse;
  Float4 startSeparation;
  /// The sum over the substeps so far, which events report.
  Float4 stepImpulse;
};

/// What few contacts have. It is at the end of a batch that `hasExtras`, all of whose lanes do.
struct ContactExtras {
  /// Of conveyor belts: what they add to the slip.
  Vec3x4 beltVelocity;
  /// Rolling resistance: the most torque for each unit of normal force, in m; the inertia that it meets; and
  /// its accumulated impulse on B.
  Float4 rollingArm, rollingMass;
  Vec3x4 rollingImpulse;
  /// Of a kinematic A.
  Vec3x4 kinematicAngular;
  /// The most that a normal row's impulse may be, over its mass, in m/s. Vast unless A has a limited push.
  Float4 maxSpeedChange;
};

/// Its normal rows follow it at once, and then what its kernel needs.
struct ContactBatch : BatchHeader {
  Vec3x4 normal;
  /// The fastest that the bias pushes an overlap apart, in m/s.
  Float4 maxPushSpeed;
  /// Of its `Softness`.
  Float4 massScale;
  /// The coefficient for this step: static or sliding.
  Float4 friction;

  SCREE_INLINE NormalRow* points() { return reinterpret_cast<NormalRow*>(this + 1); }
  [[nodiscard]] SCREE_INLINE int pointCount() const { return kernel == kCentralKernel ? 1 : kernel; }
  SCREE_INLINE ContactExtras& extras() {
    return reinterpret_cast<ContactExtras*>(reinterpret_cast<Float4*>(this) + size)[-1];
  }
};

/// What a pass needs of its `Step`, in all four lanes.
struct ContactPass {
  Float4 inverseH;
  /// Of the solve pass. The relax pass has none.
  Float4 biasRate;
  /// Of the relax pass: the time since the step began, and the speed below which a point will bounce.
  Float4 elapsed, bounceSpeed;
};

/// With separation s, speed v, mass m and accumulated impulse λ, a normal row's next impulse is
///
///   λ ← max(0, scale · (λ − m (v + bias)))
///
///                         scale        bias
///   s > 0, speculative    1            s / h            the gap may close within the substep
///   s ≤ 0, solve pass     massScale    biasRate · s     the overlap is pushed out softly
///   s ≤ 0, relax pass     1            0                which takes back the speed that that gave
struct NormalLaw {
  Float4 scale, bias;
};

SCREE_INLINE NormalLaw softLaw(Float4 separation, Float4 massScale, Float4 maxPushSpeed,
                               const ContactPass& pass) {
  const Mask4 apart = separation > 0.0f;
  return {select(apart, splat(1.0f), massScale),
          maxOf(separation * select(apart, pass.inverseH, pass.biasRate), -maxPushSpeed)};
}

/// The relax pass brakes a point that would close its gap in the next substep. One that is to bounce there
/// must keep its speed, and gets this added to its bias.
SCREE_INLINE Float4 leaveToBounce(Float4 separation, Float4 speed, const ContactPass& pass) {
  return keep((separation > 0.0f) & (speed < pass.bounceSpeed), splat(4.0f * kMaxSpeed));
}

/// Solves a contact of one point, and returns the change of its impulse.
template <bool BothDynamic, bool Relax>
SCREE_INLINE Float4 solvePoint(ContactBatch& batch, Float4 speed, const ContactPass& pass) {
  NormalRow& point = *batch.points();
  Float4 next;
  if constexpr (Relax) {
    if (batch.hasRestitution) speed += leaveToBounce(point.separation, speed, pass);
    next = point.impulse - point.mass * (speed + maxOf(Float4{}, point.separation) * pass.inverseH);
  } else {
    const NormalLaw law = softLaw(point.separation, batch.massScale, batch.maxPushSpeed, pass);
    next = law.scale * (point.impulse - point.mass * law.bias) - law.scale * point.mass * speed;
  }
  if (!BothDynamic && batch.hasExtras) next = minOf(next, point.mass * batch.extras().maxSpeedChange);
  next = maxOf(Float4{}, next);
  const Float4 change = next - point.impulse;
  point.impulse = next;
  if constexpr (Relax) point.stepImpulse += next;
  return change;
}

/// The velocities of a batch's bodies, or their displacements since the step began.
template <bool BothDynamic>
struct Motions {
  Vec3x4 linearB, angularB;
  Vec3x4 linearA, angularA;

  template <SolverBodyField Linear>
  SCREE_INLINE void loadLinear(const BatchHeader& batch) {
    linearB = gather<Linear>(batch.bodiesB).xyz();
    if constexpr (BothDynamic) linearA = gather<Linear>(batch.bodiesA).xyz();
  }
  template <SolverBodyField Angular>
  SCREE_INLINE void loadAngular(const BatchHeader& batch) {
    angularB = gather<Angular>(batch.bodiesB).xyz();
    if constexpr (BothDynamic) angularA = gather<Angular>(batch.bodiesA).xyz();
  }
  SCREE_INLINE void storeLinearVelocities(const BatchHeader& batch) const {
    scatter<&SolverBody::linearVelocity>(batch.bodiesB, linearB);
    if constexpr (BothDynamic) scatter<&SolverBody::linearVelocity>(batch.bodiesA, linearA);
  }
  SCREE_INLINE void storeAngularVelocities(const BatchHeader& batch) const {
    scatter<&SolverBody::angularVelocity>(batch.bodiesB, angularB);
    if constexpr (BothDynamic) scatter<&SolverBody::angularVelocity>(batch.bodiesA, angularA);
  }
  /// Of B's centre of mass against A's, where A is dynamic.
  [[nodiscard]] SCREE_INLINE Vec3x4 relativeLinear() const {
    if constexpr (BothDynamic) return linearB - linearA;
    return linearB;
  }
};

/// What scales a friction impulse of this squared size back to the Coulomb limit, μ times the normal impulse.
SCREE_INLINE Float4 coulombScale(Float4 squared, Float4 limit) {
  return minOf(splat(1.0f), limit / sqrtOf(squared + 1e-36f));
}

/// Zero for what overflowed, so that it reaches neither an event nor the next step.
SCREE_INLINE Float4 finiteOrZero(Float4 x) { return keep(absOf(x) < kHuge, x); }

}  // namespace scree
