#pragma once

#include "solver/joints/joint_batch.hpp"

// The ball kernel takes the balls that have limits, friction or a drive.
//
// Its three point rows are eliminated exactly. What is left is a 3 × 3 inverse inertia S, the Schur
// complement, by which a torque across the joint changes the relative spin ω while the anchors stay together.
// Friction, the drive and the limits then take turns on that one vector, and touch no body until they are
// done.
//
// The cone is the ellipse (swingY / a)² + (swingZ / b)² ≤ 1. It is held by the rectangle around it whose
// sides face along and across the ellipse's normal n at the present swing s:
//
//   |n · s| ≤ √(a² n.y² + b² n.z²), and likewise for the tangent
//
// The first is passed exactly when the ellipse is. The second holds a cone that is flat, or narrow enough to
// cross in one substep.
namespace scree {

struct Symmetric3x4 {
  Float4 xx, yx, yy, zx, zy, zz;
};

/// L D Lᵀ of a symmetric 3 × 3 matrix.
struct Factors3x4 {
  /// L, below its diagonal.
  Float4 yx, zx, zy;
  /// Zero for a row that is left out.
  Vec3x4 inversePivots;
};

/// One angle between two limits.
struct AngleRow {
  /// Its Jacobian, in world axes, and S times that.
  Vec3x4 axis, response;
  Float4 mass, position, min, max, impulse;
};

/// Three rows that drive the relative spin, with a bound on the length of their impulse.
struct SpinMotor {
  /// In world axes.
  Vec3x4 wantedSpin, impulse;
  Float4 massScale, maxImpulse;
};

struct BallBatch : JointBatch {
  enum Row { kTwist, kConeNormal, kConeTangent, kRowCount };
  enum Motor { kDrive, kFriction, kMotorCount };

  /// Of each side, in world axes, with the joint's scale.
  Symmetric3x4 inverseInertias[2];
  /// The arms that the warm start has.
  Vec3x4 warmArms[2];
  /// Of the point rows' matrix K.
  Factors3x4 pointFactors;
  /// B: the relative spin that a unit impulse along each world axis gives. And the columns of B L⁻ᵀ D⁻¹.
  Mat3x4 coupling, eliminatedCoupling;
  Vec3x4 pointImpulse;
  /// The sum of all angular rows' impulses, in world axes.
  Vec3x4 angularImpulse;
  /// Summed over the substeps.
  Vec3x4 stepLinearImpulse, stepAngularImpulse;

  AngleRow rows[kRowCount];
  Float4 expectedTwist;
  /// The squares of the cone's half angles, and the y and z of its normal.
  Float4 squaredSwingY, squaredSwingZ, normalY, normalZ;

  /// Whether any lane has that motor. With neither, the rest is unused.
  bool hasMotor[kMotorCount];
  SpinMotor motors[kMotorCount];
  /// Of S.
  Factors3x4 spinFactors;
  /// The drive's, in the axes of side 0's frame. The spin has its weight.
  Vec4x4 targetRotation;
  Vec3x4 targetSpin;
  Float4 driveBiasRate;
};

/// Fills a batch from its joints and their bodies, but for what depends on the poses within the step.
void load(BallBatch& batch, const World& world, const Step& step);
void store(const BallBatch& batch, const Step& step);

void prepare(BallBatch& batch, const World& world, const Step& step);
void solve(BallBatch& batch, const Step& step);
void relax(BallBatch& batch, const Step& step);

}  // namespace scree
