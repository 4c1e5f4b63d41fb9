#pragma once

#include "solver/batch.hpp"

// Every type of joint is the same six lines, solved together and exactly by an L D Lᵀ factorisation. A type
// leaves out the lines that it does not need, so that any four joints can share a row.
//
//   lines    0-2                3-4              5
//   ball     anchors, x y z
//   hinge    anchors            swing, y and z   limits and motor, about x
//   fixed    anchors            swing            about x, with both limits at zero
//   spring                                       its bounds, between the anchors
//
// The first five are rigid. Eliminating them leaves the last, the open line, with the mass that it really has
// to move, so limits and motors need no more passes to converge than the rest.
namespace scree {

inline constexpr int kRigidLines = 5;
inline constexpr int kOpenLine = kRigidLines;

struct JointSide {
  /// In world axes: when the step began, and now.
  Vec4x4 startFrame, frame;
  Vec3x4 startArm, arm;
  Mat3x4 factor;
  /// With the joint's scales and the side's sign, and zero unless the side is dynamic.
  Vec3x4 inverseMass;
  Float4 inertiaScale;
  Vec3x4 levers[kRigidLines + 1];
  /// The scaled angular impulse that the warm start lacks, since the levers have moved.
  Vec3x4 owed;
  /// The body to write to: a stand-in for one that is not dynamic, or that an earlier lane has.
  SolverBody* targets[4];
};

/// What limits, motors and springs add.
struct OpenLine {
  Mask4 isSpring, isUsed;
  /// A spring's, or zero.
  Vec3x4 direction, owed;
  /// Its entries against the rigid lines: as they were, and in L.
  Float4 coupling[kRigidLines], lower[kRigidLines];
  Float4 mass;
  /// A hinge's angle or a spring's length: now, and at the last pass with bias.
  Float4 position, solvedPosition;
  Float4 min, max;
  /// Of soft bounds: the share of an error corrected per second, and what the spring adds to the inverse
  /// mass.
  Float4 springRate, springGive;
  Float4 motorSpeed, gearRatio, motorMin, motorMax;
  Float4 boundImpulse, motorImpulse;
};

struct JointRow : BatchHeader {
  /// Some lane uses the open line.
  bool isOpen;
  JointSide sides[2];
  /// From the first anchor to the second.
  Vec3x4 startGap, gap;
  /// Of the first frame.
  Mat3x4 axes;
  /// The second frame as the first sees it.
  Vec4x4 turn;
  /// The lanes that have lines 0-2, and 3-4.
  Mask4 holds[2];
  Float4 errors[kRigidLines], inversePivots[kRigidLines];
  /// L, below its diagonal, row by row.
  Float4 lower[kRigidLines * (kRigidLines - 1) / 2];
  Float4 impulses[kRigidLines], stepImpulses[kRigidLines + 1];
  OpenLine open;
  SolverBody standIn;
};

/// Where entry (i, j), with j < i, is in `JointRow::lower`.
SCREE_INLINE constexpr int below(int i, int j) { return i * (i - 1) / 2 + j; }

/// A line whose pivot falls below this share of its own inverse mass repeats others, or is locked, and is
/// left out.
inline constexpr float kLeastPivot = 1e-6f;

/// Fills a row from its joints and their bodies, but for what depends on the poses within the step.
void loadJoints(JointRow& row, const World& world, const Step& step);
void storeJoints(JointRow& row, const Step& step);

/// Brings the open line up to date, once the rigid ones are.
void updateOpenLine(JointRow& row);
/// The open line's change of impulse. `speed` is its own, and `eliminated` the rigid lines' after
/// elimination.
Float4 solveOpenLine(JointRow& row, Float4 speed, const Float4* eliminated, const Softness& softness,
                     const Step& step);
/// A hinge's angle, counted on from the last one known.
Float4 hingeAngle(const JointRow& row);

}  // namespace scree
