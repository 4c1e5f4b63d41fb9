#pragma once

#include "solver/joints/bounded_rows.hpp"

// The axes kernel takes every joint that the point kernel does not. It has one row for each coordinate, which
// is locked, limited or free, and may be driven.
//
//                  along x         along y, z   about x         about y, z
//   generic        any             any          any             any
//   slider         limits, motor   locked       locked          locked
//   geared hinge   locked          locked       limits, motor   locked
//   grab           driven          driven       driven or free  driven or free
//   - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - -
//   spring         one row, for its length, in batches of its own
//
// The locked rows are eliminated exactly from K = J M⁻¹ Jᵀ. The others then take turns on the small matrix
// that is left, and touch no body until they are done.
namespace scree {

/// `impulses` are the six rows' limit impulses, which are all that a locked row has, and then their drives'.
struct AxesBatch : JointBatch {
  struct Row : AxisRow {
    Mask4 isLocked;
    /// 1 / D where it is locked, else zero.
    Float4 inversePivot;
    /// Its direction in the world: the linear Jacobian of an offset, or the angular one of a turn.
    Vec3x4 axis;
    /// By side, scaled by the root of the inertia, and without the side's sign.
    Vec3x4 angularJacobians[2];
    /// Its entries of K, of what is left of K once the locked rows are eliminated, and of its column of L,
    /// which is zero unless it is locked.
    Float4 matrix[kJointAxes], reduced[kJointAxes], column[kJointAxes];
  };

  int rowCount;
  /// The rows that are not locked in some lane, a bit each.
  uint32_t unlockedRows;
  /// A grab's turns are the rotation vector, and its bounds are on the length of its force and of its torque.
  Mask4 isGrab;
  Float4 maxGrabImpulses[2];
  /// The lanes whose twist counts on past whole turns.
  Mask4 countsTurns;
  Float4 gearRatio;
  /// The twist that each lane expects, or a spring's length.
  Float4 angle;
  Row rows[kJointAxes];

  [[nodiscard]] Float4 impulseOfRow(int row) const {
    return rowImpulses[row] + rowImpulses[kJointAxes + row];
  }
};

/// As their namesakes for a `PointBatch`.
void load(AxesBatch& batch, const World& world, const Step& step);
void linearise(AxesBatch& batch, JointImpulse& correction);
void iterate(AxesBatch& batch, const Softness& softness, const Step& step);

}  // namespace scree
