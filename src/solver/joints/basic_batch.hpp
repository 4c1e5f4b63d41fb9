#pragma once

#include "solver/joints/joint_batch.hpp"

// The basic kernel takes fixed joints, plain balls, hinges and springs. All are the same six constraint rows.
// A type leaves out the rows that it does not need, so that any four can share a batch.
//
//   rows     0-2: point       3-4: swing       5: axial
//   ball     anchors, x y z
//   hinge    anchors          about y and z    limits, and motor or drive, about x
//   fixed    anchors          about y and z    about x, with both limits at zero
//   spring                                     its bounds, along the line between the anchors
//
// The first five are equalities, and are solved together and exactly: their matrix K = J M⁻¹ Jᵀ is factored
// as L D Lᵀ. Eliminating them leaves the axial row with the mass that it really has to move, so limits and
// motors need no more passes to converge than the rest.
namespace scree {

inline constexpr int kEqualityRows = 5;
inline constexpr int kAxialRow = kEqualityRows;

/// Where entry (i, j), with j < i, is in a triangle that is stored row by row without its diagonal.
SCREE_INLINE constexpr int below(int i, int j) { return i * (i - 1) / 2 + j; }
inline constexpr int kEntriesBelow = below(kEqualityRows, 0);

/// The row of limits, motors, drives and springs. Its position is a hinge's angle or a spring's length.
struct AxialRow {
  Mask4 isSpring, isUsed;
  /// Its linear Jacobian: a spring's direction, or zero.
  Vec3x4 direction;
  /// Its entries against the equality rows, in K and in L.
  Float4 coupling[kEqualityRows], lower[kEqualityRows];
  /// Its effective mass, with the equality rows eliminated.
  Float4 mass;
  /// Now, and when the substep began.
  Float4 position, substepPosition;
  Float4 min, max;
  /// Of limits with a stiffness k and a damping c: k / (c + h k), and 1 / (h (c + h k)), which they add to
  /// the row's inverse mass. Both are zero for hard limits.
  Float4 springBiasRate, springCompliance;
  /// Of the motor or the drive: see `DriveSoftness`. `motorSpeed` has its weight.
  Float4 motorSpeed, driveTarget, driveBiasRate, motorMassScale;
  Float4 gearRatio, minMotorImpulse, maxMotorImpulse;
  Float4 limitImpulse, motorImpulse;

  [[nodiscard]] SCREE_INLINE Float4 impulse() const { return limitImpulse + motorImpulse; }
};

struct BasicBatch : JointBatch {
  /// The lanes that have the point rows, and the swing rows.
  Mask4 hasPoint, hasSwing;
  /// Of the frame of side 0.
  Mat3x4 axes;
  Vec4x4 rotation;
  /// By side and row, scaled by the root of the inertia, and without the side's sign.
  Vec3x4 angularJacobians[2][kEqualityRows + 1];
  /// Of the warm start.
  JointImpulse correction;
  /// C, 1 / D, and L below its diagonal.
  Float4 errors[kEqualityRows], inversePivots[kEqualityRows], lower[kEntriesBelow];
  Float4 impulses[kEqualityRows];
  /// Summed over the substeps.
  Float4 stepImpulses[kEqualityRows + 1];
  /// Whether any lane uses `axial`.
  bool hasAxial;
  AxialRow axial;
};

/// Fills a batch from its joints and their bodies, but for what depends on the poses within the step.
void load(BasicBatch& batch, const World& world, const Step& step);
void store(const BasicBatch& batch, const Step& step);

/// Brings the axial row up to date, once the equality rows are.
void lineariseAxialRow(BasicBatch& batch);
/// Returns the axial row's change of impulse. `speed` is its own, and `eliminated` is the right-hand side of
/// the equality rows after forward substitution.
Float4 solveAxialRow(BasicBatch& batch, Float4 speed, const Float4* eliminated, const Softness& softness,
                     const Step& step);

void prepare(BasicBatch& batch, const World& world, const Step& step);
void solve(BasicBatch& batch, const Step& step);
void relax(BasicBatch& batch, const Step& step);

}  // namespace scree
