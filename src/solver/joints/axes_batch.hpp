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
// Each locked row is eliminated from the others, which are then at right angles to it under M⁻¹: no impulse
// of theirs changes its speed. So one turn for each row solves the locked ones exactly, and a limit or a
// drive has the mass that it really has to move.
namespace scree {

/// `impulses` are the six rows' limit impulses, and then their drives'. A locked row has two equal limits.
struct AxesBatch : JointBatch {
  struct Row : AxisRow {
    Mask4 isLocked;
    /// With the locked rows eliminated, as its position is.
    Wrench jacobian;
    /// What its inverse mass must exceed once they are. See `kLeastPivot`.
    Float4 leastPivot;
  };

  int rowCount;
  /// How many rows are not locked in some lane.
  int unlockedCount;
  /// A grab's turns are the rotation vector, and its bounds are on the length of its force and of its torque.
  Mask4 isGrab;
  Float4 maxGrabImpulses[2];
  /// The lanes whose twist counts on past whole turns.
  Mask4 countsTurns;
  Float4 gearRatio;
  /// The twist that each lane expects, or a spring's length.
  Float4 angle;
  /// Jᵀ λ of all rows, in this substep.
  Wrench impulse;
  Row rows[kJointAxes];
};

/// As their namesakes for a `PointBatch`.
void load(AxesBatch& batch, const World& world, const Step& step);
void warmStart(AxesBatch& batch);
void relax(AxesBatch& batch, const Step& step);
void iterate(AxesBatch& batch, const Softness& softness, const Step& step);

}  // namespace scree
