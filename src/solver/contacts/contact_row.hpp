#pragma once

#include <cstddef>

#include "solver/batch.hpp"

// What the two contact kernels share. The passes of each substep come in two forms: `Two` tells whether the
// first side is dynamic too. If not, it only lends its surface velocity, which is the same all through the
// step. What runs once a step asks `BatchHeader::twoSided` instead, and is compiled once.
namespace scree {

/// One point, along the normal.
struct PointLine {
  Float4 mass, separation, impulse;
  Float4 startSeparation, stepImpulse;
  /// Before the step; positive when closing.
  Float4 approach;
  /// From the centre of friction.
  Float4 distance;
  /// Of a support. Only a character's is within reach.
  Float4 maxImpulse;
};

/// Its points follow it at once, and then what its kernel needs.
struct ContactRow : BatchHeader {
  Vec3x4 normal;
  Float4 maxPush, friction;

  SCREE_INLINE PointLine* points() { return reinterpret_cast<PointLine*>(this + 1); }
  [[nodiscard]] SCREE_INLINE int pointCount() const { return kernel == kCentralKernel ? 1 : kernel; }
};

/// The splatted numbers of a pass with bias.
struct Pass {
  Float4 inverseH, softRate, slack;

  SCREE_INLINE Pass(const Step& step, const Softness& softness)
      : inverseH(splat(step.inverseH)),
        softRate(splat(softness.massScale * softness.biasRate)),
        slack(splat(1.0f - softness.massScale)) {}
};

template <bool Two>
SCREE_INLINE Float4 accumulate(PointLine& point, Float4 wanted) {
  const Float4 next = maxOf(Float4{}, Two ? wanted : minOf(wanted, point.maxImpulse)),
               change = next - point.impulse;
  point.impulse = next;
  return change;
}

/// The impulse of the pass with bias: a gap may close within the substep, and an overlap is pushed out
/// softly.
template <bool Two>
SCREE_INLINE Float4 solveNormal(PointLine& point, Float4 speed, Float4 maxPush, const Pass& pass) {
  const Mask4 apart = point.separation > 0.0f;
  const Float4 bias = maxOf(point.separation * select(apart, pass.inverseH, pass.softRate), -maxPush);
  const Float4 rigid = point.impulse - point.mass * speed;
  return accumulate<Two>(point, rigid * (1.0f - keep(~apart, pass.slack)) - point.mass * bias);
}

/// The impulse of the pass without bias, which takes back the speed that pushing out gave.
template <bool Two>
SCREE_INLINE Float4 relaxNormal(PointLine& point, Float4 speed, Float4 inverseH) {
  const Float4 bias = maxOf(Float4{}, point.separation) * inverseH;
  return accumulate<Two>(point, point.impulse - point.mass * (speed + bias));
}

/// The velocities, or the shifts, of a row's bodies.
template <bool Two>
struct Motions {
  Vec3x4 linearB, angularB;
  Vec3x4 linearA, angularA;

  template <SolverBodyField Linear>
  SCREE_INLINE void loadLinear(const BatchHeader& row) {
    linearB = gather<Linear>(row.bodiesB).xyz();
    if constexpr (Two) linearA = gather<Linear>(row.bodiesA).xyz();
  }
  template <SolverBodyField Angular>
  SCREE_INLINE void loadAngular(const BatchHeader& row) {
    angularB = gather<Angular>(row.bodiesB).xyz();
    if constexpr (Two) angularA = gather<Angular>(row.bodiesA).xyz();
  }
  SCREE_INLINE void storeVelocities(const BatchHeader& row) const {
    scatter<&SolverBody::linearVelocity>(row.bodiesB, linearB);
    if constexpr (Two) scatter<&SolverBody::linearVelocity>(row.bodiesA, linearA);
  }
  SCREE_INLINE void storeSpins(const BatchHeader& row) const {
    scatter<&SolverBody::angularVelocity>(row.bodiesB, angularB);
    if constexpr (Two) scatter<&SolverBody::angularVelocity>(row.bodiesA, angularA);
  }
  [[nodiscard]] SCREE_INLINE Vec3x4 relative() const {
    if constexpr (Two) return linearB - linearA;
    return linearB;
  }
};

/// What scales an impulse of this squared size back to the Coulomb limit.
SCREE_INLINE Float4 coulombScale(Float4 squared, Float4 limit) {
  return minOf(splat(1.0f), limit / sqrtOf(squared + 1e-36f));
}

}  // namespace scree
