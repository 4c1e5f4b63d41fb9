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
  /// When the step began, in m/s; positive when closing.
  Float4 approachSpeed;
  /// From the centre of friction, in m.
  Float4 twistRadius;
  /// Of a static contact, in N s. Unlimited, except where A pushes with a limited force.
  Float4 maxImpulse;
};

/// Its normal rows follow it at once, and then what its kernel needs.
struct ContactBatch : BatchHeader {
  Vec3x4 normal;
  /// The fastest that the bias pushes an overlap apart, in m/s.
  Float4 maxPushSpeed;
  /// The coefficient for this step: static or sliding.
  Float4 friction;

  SCREE_INLINE NormalRow* points() { return reinterpret_cast<NormalRow*>(this + 1); }
  [[nodiscard]] SCREE_INLINE int pointCount() const { return kernel == kCentralKernel ? 1 : kernel; }
};

/// A `Softness` in all four lanes, in the form that `solveNormal` needs.
struct SoftContact {
  Float4 inverseH;
  /// massScale · biasRate
  Float4 scaledBiasRate;
  Float4 impulseScale;

  SCREE_INLINE SoftContact(const Step& step, const Softness& softness)
      : inverseH(splat(step.inverseH)),
        scaledBiasRate(splat(softness.massScale * softness.biasRate)),
        impulseScale(splat(softness.impulseScale())) {}
};

/// Clamps the accumulated impulse, and returns its change.
template <bool BothDynamic>
SCREE_INLINE Float4 accumulate(NormalRow& point, Float4 wanted) {
  const Float4 next = maxOf(Float4{}, BothDynamic ? wanted : minOf(wanted, point.maxImpulse)),
               change = next - point.impulse;
  point.impulse = next;
  return change;
}

/// The change of impulse in the solve pass. With separation s, speed v, mass m and accumulated impulse λ:
///
///   s > 0, speculative:  λ ← λ − m (v + s / h)                         the gap may close within the substep
///   s ≤ 0, soft:         λ ← massScale · (λ − m (v + biasRate · s))    the overlap is pushed out
template <bool BothDynamic>
SCREE_INLINE Float4 solveNormal(NormalRow& point, Float4 speed, Float4 maxPushSpeed,
                                const SoftContact& soft) {
  const Mask4 apart = point.separation > 0.0f;
  const Float4 bias =
      maxOf(point.separation * select(apart, soft.inverseH, soft.scaledBiasRate), -maxPushSpeed);
  const Float4 rigid = point.impulse - point.mass * speed;
  return accumulate<BothDynamic>(point, rigid * (1.0f - keep(~apart, soft.impulseScale)) - point.mass * bias);
}

/// The change of impulse in the relax pass:  λ ← λ − m (v + max(s, 0) / h).
template <bool BothDynamic>
SCREE_INLINE Float4 relaxNormal(NormalRow& point, Float4 speed, Float4 inverseH) {
  const Float4 bias = maxOf(Float4{}, point.separation) * inverseH;
  return accumulate<BothDynamic>(point, point.impulse - point.mass * (speed + bias));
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
