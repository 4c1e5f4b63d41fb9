#pragma once

#include "solver/batch.hpp"

// What joints and wheels share: the two bodies of a constraint, its sides, and the impulses between them. A
// positive impulse acts on side 1, and its opposite on side 0.
namespace scree {

/// A linear impulse at the anchors and an angular one, in world axes. That of a constraint row's unit impulse
/// is the row's Jacobian.
struct Wrench {
  /// How many vectors it has, and how many of them meet the bodies' velocities: all but `torque`.
  static constexpr int kParts = 4, kJacobianParts = 3;

  Vec3x4 force;
  /// By side: r × force + torque for its arm r, scaled as `SolverBody` says, and without the side's sign.
  Vec3x4 moments[2];
  Vec3x4 torque;

  SCREE_INLINE Vec3x4& part(int i) { return reinterpret_cast<Vec3x4*>(this)[i]; }
  [[nodiscard]] SCREE_INLINE const Vec3x4& part(int i) const {
    return reinterpret_cast<const Vec3x4*>(this)[i];
  }
};

void addScaled(Wrench& sum, const Wrench& wrench, Float4 scale);

/// A velocity or an impulse at the anchors, in world axes.
struct AnchorVectors {
  Vec3x4 linear, angular;
};

struct Side {
  /// From the centre of mass to the anchor, in world axes.
  Vec3x4 arm;
  Mat3x4 invInertiaRoot;
  /// These two hold the constraint's scale of the mass and of the inertia, and the side's sign: they are
  /// negative on side 0. They are zero unless the side is dynamic.
  Vec3x4 inverseMass;
  Float4 inertiaScale;
  /// The bodies to write to. One that is not dynamic, or that an earlier lane has, is replaced by `sink`.
  SolverBody* targets[4];
};

/// Four joints or four wheels.
struct SidedBatch : BatchHeader {
  Side sides[2];
  /// M⁻¹ of both sides together, which is diagonal: for a wrench's force, and for each of its moments.
  Vec3x4 inverseMasses[Wrench::kJacobianParts];
  /// Takes the writes that must reach no body.
  SolverBody sink;

  /// Fills all but the arms. `massScales` and the sides' `inertiaScale` come with no sign, and are both zero
  /// for a side that is not dynamic.
  void loadSides(const Float4 (&massScales)[2]);
  /// Sets the moments of a wrench from its force and its torque.
  void findMoments(Wrench& wrench) const;
  /// a M⁻¹ bᵀ: the speed that row `a` gains from a unit impulse of row `b`.
  [[nodiscard]] Float4 coupling(const Wrench& a, const Wrench& b) const;
  /// Adds M⁻¹ times an impulse to one vector of the bodies, and to the angular one that follows it.
  void apply(const Wrench& impulse, SolverBodyField linear = &SolverBody::linearVelocity) const;
};

/// Lets rows take turns on a copy of the bodies' velocities.
struct RowPass {
  const SidedBatch& batch;
  /// Laid out as a Jacobian is, with the sides' signs.
  Wrench motion;
  /// The sum of what was added, which has yet to be applied to the bodies.
  Wrench impulse{};

  explicit RowPass(const SidedBatch& batch);

  [[nodiscard]] Float4 along(const Wrench& row) const;
  void add(const Wrench& row, Float4 amount);
};

/// Writes a vector or a quaternion to one lane.
SCREE_INLINE void setLane(Float4* components, int lane, Float4 values, int count) {
  SCREE_UNROLL
  for (int i = 0; i < count; ++i) laneAt(components[i], lane) = values[i];
}
SCREE_INLINE Float4& at(Vec3x4& v, int axis) { return reinterpret_cast<Float4*>(&v)[axis]; }
SCREE_INLINE Float4 at(const Vec3x4& v, int axis) { return reinterpret_cast<const Float4*>(&v)[axis]; }
/// The first three numbers at four addresses, and the fourth: `gather`, for where size matters more than
/// speed.
[[nodiscard]] Vec4x4 gatherAt(const void* const* records, size_t offset = 0);

}  // namespace scree
