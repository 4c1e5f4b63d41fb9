#pragma once

#include <cstddef>
#include <type_traits>

#include "solver/state.hpp"

// What the two contact kernels share. `Two` tells whether the first side is dynamic too; if not, it only lends
// its surface velocity, which is the same all through the step.
namespace scree {

/// A member that only one sidedness has.
struct Absent {};
template <bool Present, class T>
using Only = std::conditional_t<Present, T, Absent>;

/// One point's row along the normal.
struct NormalRow {
  Float4 mass, separation, impulse;
  Float4 startSeparation, stepImpulse;
  /// Before the step; positive when closing.
  Float4 approach;
};

/// The splatted numbers of a pass.
struct Pass {
  Float4 inverseH, softRate, slack, elapsed;

  SCREE_INLINE Pass(const Step& step, const Softness& softness)
      : inverseH(splat(step.inverseH)),
        softRate(splat(softness.share * softness.rate)),
        slack(splat(1.0f - softness.share)),
        elapsed(splat(step.h * static_cast<float>(step.substep + 1))) {}
};

SCREE_INLINE Float4 accumulate(Float4& total, Float4 wanted) {
  const Float4 next = maxOf(Float4{}, wanted), change = next - total;
  total = next;
  return change;
}

/// The impulse of the pass with bias: a gap may close within the substep, and an overlap is pushed out softly.
SCREE_INLINE Float4 solveNormal(NormalRow& row, Float4 speed, Float4 maxPush, const Pass& pass) {
  const Mask4 apart = row.separation > 0.0f;
  const Float4 bias = maxOf(row.separation * select(apart, pass.inverseH, pass.softRate), -maxPush);
  const Float4 rigid = row.impulse - row.mass * speed;
  return accumulate(row.impulse, rigid * (1.0f - keep(~apart, pass.slack)) - row.mass * bias);
}

/// The impulse of the pass without bias, which takes back the speed that pushing out gave.
SCREE_INLINE Float4 relaxNormal(NormalRow& row, Float4 speed, const Pass& pass) {
  const Float4 bias = maxOf(Float4{}, row.separation) * pass.inverseH;
  return accumulate(row.impulse, row.impulse - row.mass * (speed + bias));
}

/// Zero for what overflowed, so that it reaches neither an event nor the next step.
SCREE_INLINE Float4 sound(Float4 x) { return keep(absOf(x) < kHuge, x); }

/// The impulse that makes a struck point part at its restitution times the speed of the impact.
/// `pull` is the acceleration that closes the gap, which added to that speed on the way.
SCREE_INLINE Float4 bounceNormal(NormalRow& row, Float4 speed, Float4 restitution, Float4 pull) {
  // A point that carried no impulse was a near miss, unless it ended on the surface and others bore its share.
  const Mask4 met = (row.stepImpulse > 0.0f) | (row.separation < 0.1f * kSlop);
  const Mask4 struck = met & (row.approach > kBounceThreshold) & (restitution > 0.0f);
  const Float4 gained = 2.0f * pull * (row.startSeparation - row.separation);
  const Float4 impact = sqrtOf(maxOf(Float4{}, row.approach * row.approach + gained));
  const Float4 change = accumulate(row.impulse, row.impulse - keep(struck, row.mass * (speed - restitution * impact)));
  row.stepImpulse = sound(row.stepImpulse + change);
  return change;
}

template <bool Two>
SCREE_INLINE Float4 closingPull(const RowHeader& row, const Vec3x4& normal, const Step& step) {
  Float4 pull = -dot(normal, gather<&SolverBody::push>(row.bodiesB).xyz());
  if constexpr (Two) pull += dot(normal, gather<&SolverBody::push>(row.bodiesA).xyz());
  return pull * step.inverseH;
}

/// The velocities, or the shifts, of a row's bodies.
template <bool Two>
struct Motions {
  Vec3x4 linearB, angularB;
  Vec3x4 linearA, angularA;

  template <Field Linear>
  SCREE_INLINE void loadLinear(const RowHeader& row) {
    linearB = gather<Linear>(row.bodiesB).xyz();
    if constexpr (Two) linearA = gather<Linear>(row.bodiesA).xyz();
  }
  template <Field Angular>
  SCREE_INLINE void loadAngular(const RowHeader& row) {
    angularB = gather<Angular>(row.bodiesB).xyz();
    if constexpr (Two) angularA = gather<Angular>(row.bodiesA).xyz();
  }
  SCREE_INLINE void storeVelocities(const RowHeader& row) const {
    scatter<&SolverBody::velocity>(row.bodiesB, linearB);
    if constexpr (Two) scatter<&SolverBody::velocity>(row.bodiesA, linearA);
  }
  SCREE_INLINE void storeSpins(const RowHeader& row) const {
    scatter<&SolverBody::spin>(row.bodiesB, angularB);
    if constexpr (Two) scatter<&SolverBody::spin>(row.bodiesA, angularA);
  }
  [[nodiscard]] SCREE_INLINE Vec3x4 relative() const {
    if constexpr (Two) return linearB - linearA;
    return linearB;
  }
};

/// How first sides that cannot be pushed move, where the second sides' centres are.
struct Carriers {
  Vec3x4 velocity, spin;
};

SCREE_INLINE bool isCarried(const RowHeader& row) {
  return row.carriers[0] != nullptr || row.carriers[1] != nullptr || row.carriers[2] != nullptr || row.carriers[3] != nullptr;
}
void gatherCarriers(const RowHeader& row, const Step& step, Carriers& carriers);

/// Static friction holds until the surfaces slip. `material` is a manifold's four numbers.
SCREE_INLINE Float4 frictionAt(const Vec4x4& material, Float4 slipSquared) {
  return select(slipSquared > kSlipSpeed * kSlipSpeed, material.x, material.y);
}

/// What scales an impulse of this squared size back to the Coulomb limit.
SCREE_INLINE Float4 coulombScale(Float4 squared, Float4 limit) {
  return minOf(splat(1.0f), limit / sqrtOf(squared + 1e-36f));
}

inline constexpr size_t kPointsOffset = offsetof(Manifold, patch) + offsetof(Patch, points);
/// Impulses below this are forgotten between steps, in N s.
inline constexpr float kLeastImpulse = 1e-15f;

}  // namespace scree
