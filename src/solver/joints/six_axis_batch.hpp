#pragma once

#include "solver/joints/joint_batch.hpp"

// The six-axis kernel takes generic joints, sliders and grabs. It has one row for each coordinate, which is
// locked, limited or free, and may be driven.
//
//             along x           along y, z   turns
//   slider    limits, motor     locked       locked
//   grab      driven            driven       driven, or free
//
// The locked rows are eliminated exactly from K = J M⁻¹ Jᵀ. The drives and limits of the others then take
// turns on the small matrix that is left, and touch no body until they are done.
namespace scree {

struct AxisRow {
  Mask4 isLocked;
  Float4 position, min, max;
  /// See `DriveSoftness`. `velocity` has its weight, and `wantedSpeed` is this substep's.
  Float4 target, velocity, biasRate, driveMassScale, maxDriveImpulse, wantedSpeed;
  /// Of a locked row: 1 / D. Of another: its effective mass, with the locked rows eliminated. Else zero.
  Float4 inversePivot, mass;
  /// A locked row's impulse is its limits'.
  Float4 limitImpulse, driveImpulse;
  /// Its direction in the world: the linear Jacobian of an offset, or the angular one of a turn.
  Vec3x4 axis;
  /// By side, scaled by the root of the inertia, and without the side's sign.
  Vec3x4 angularJacobians[2];

  [[nodiscard]] SCREE_INLINE Float4 impulse() const { return limitImpulse + driveImpulse; }
};

struct SixAxisBatch : JointBatch {
  AxisRow rows[kJointAxes];
  /// K, and what is left of it once the locked rows are eliminated.
  Float4 matrix[kJointAxes][kJointAxes], reduced[kJointAxes][kJointAxes];
  /// For each locked row, its column of L. It is zero in the lanes where the row is not locked.
  Float4 columns[kJointAxes][kJointAxes];
  /// The rows that have a limit or a drive in some lane, a bit each.
  uint32_t boundedRows;
  /// A grab's turns are the rotation vector, and its bounds are on the length of its force and of its torque.
  Mask4 isGrab;
  Float4 maxGrabImpulses[2];
  /// The lanes whose twist counts on past whole turns, and the twist that each lane expects.
  Mask4 countsTurns;
  Float4 expectedTwist;
  /// Summed over the substeps: linear, then angular.
  Vec3x4 stepImpulses[2];
};

/// Fills a batch from its joints and their bodies, but for what depends on the poses within the step.
void load(SixAxisBatch& batch, const World& world, const Step& step);
void store(const SixAxisBatch& batch, const Step& step);

void prepare(SixAxisBatch& batch, const World& world, const Step& step);
void solve(SixAxisBatch& batch, const Step& step);
void relax(SixAxisBatch& batch, const Step& step);

}  // namespace scree
