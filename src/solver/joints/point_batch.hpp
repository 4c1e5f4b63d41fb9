#pragma once

#include "solver/joints/bounded_rows.hpp"

// The point kernel takes the joints that hold two anchors together: balls, hinges and fixed joints.
//
// Their three point rows are eliminated exactly. What is left is a 3 × 3 inverse inertia S, the Schur
// complement, by which a torque across the joint changes the relative spin ω while the anchors stay together.
// The angular rows work on that one vector, in the axes of side 0's frame, and touch no body until they are
// done. They come in two kinds of batch:
//
//                  twist, about x               swing, about y and z
//   plain ball     free                         free
//   hinge          limits, and motor or drive   locked
//   fixed          both limits at zero          locked
//   - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - -
//   cone           limits                       limits; and a drive and friction about all three
//
// A locked swing is eliminated in its turn, which leaves the twist with the mass that it really has to move.
//
// A cone is the ellipse (swingY / a)² + (swingZ / b)² ≤ 1. It is held by the rectangle around it whose sides
// face along and across the ellipse's normal n at the present swing s:
//
//   |n · s| ≤ √(a² n.y² + b² n.z²), and likewise for the tangent
//
// The first is passed exactly when the ellipse is. The second holds a cone that is flat, or narrow enough to
// cross in one substep.
namespace scree {

struct Symmetric3x4 {
  Float4 xx, xy, xz, yy, yz, zz;
};

SCREE_INLINE Vec3x4 operator*(const Symmetric3x4& m, const Vec3x4& v) {
  return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
          m.xz * v.x + m.yz * v.y + m.zz * v.z};
}

/// U D Uᵀ of a symmetric 3 × 3 matrix: z is eliminated first, and x last.
struct Factors3x4 {
  /// U, above its diagonal.
  Float4 xy, xz, yz;
  /// Zero for a row that is left out.
  Vec3x4 inversePivots;

  /// U⁻¹ v.
  [[nodiscard]] SCREE_INLINE Vec3x4 forward(const Vec3x4& v) const {
    const Float4 y = v.y - yz * v.z;
    return {v.x - xz * v.z - xy * y, y, v.z};
  }
  /// U⁻ᵀ v.
  [[nodiscard]] SCREE_INLINE Vec3x4 back(const Vec3x4& v) const {
    const Float4 y = v.y - xy * v.x;
    return {v.x, y, v.z - xz * v.x - yz * y};
  }
};

/// The angular rows of plain balls, hinges and fixed joints.
struct HingeRows {
  /// What is left of the rotation q once its twist is taken out: 2 (q.y q.w − q.x q.z, q.z q.w + q.x q.y).
  Float4 swingY, swingZ;
  /// The lanes that are not balls.
  Mask4 isLocked;
  AxisRow twist;
};

/// The angular rows of balls with limits, friction or a drive.
struct ConeRows {
  enum Row { kTwist, kNormal, kTangent, kRowCount };
  enum Motor { kDrive, kFriction, kMotorCount };

  /// One angle between two limits.
  struct AngleRow {
    /// Its Jacobian, and S times that.
    Vec3x4 axis, response;
    Float4 mass, position, min, max, impulse;
  } rows[kRowCount];
  /// The squares of the cone's half angles, and its normal.
  Float4 squaredSwingY, squaredSwingZ, normalY, normalZ;

  /// Three rows that drive the spin, with a bound on the length of their impulse.
  struct SpinMotor {
    Vec3x4 wantedSpin;
    Float4 massScale, maxImpulse;
  } motors[kMotorCount];
  /// The drive's. The spin has its weight.
  Vec4x4 targetRotation;
  Vec3x4 targetSpin;
  Float4 biasRate;
};

/// `impulses` are those of the point rows in world axes; of the twist's limits and of the swing about y and
/// z; of the drive or the motor; and of a cone's friction.
struct PointBatch : JointBatch {
  /// Of each side, in world axes, with the joint's scale.
  Symmetric3x4 inverseInertias[2];
  /// Of the point rows' matrix K.
  Factors3x4 pointFactors;
  /// B, the relative spin that a unit impulse along each world axis gives; and B U⁻ᵀ D⁻¹.
  Mat3x4 coupling, eliminatedCoupling;
  /// What the angular rows' impulses come to in this substep, in world axes.
  Vec3x4 torque;
  Symmetric3x4 schur;
  Factors3x4 schurFactors;
  /// What is small beside S, and how much further the frames may turn before K and S are found again, in rad.
  Float4 schurSize, turnLeft;
  /// Whether any lane of a batch of hinges has a twist row, and which motors any lane of cones has.
  bool hasTwist, hasMotor[ConeRows::kMotorCount];
  union {
    HingeRows hinge;
    ConeRows cone;
  };

  [[nodiscard]] bool hasCones() const { return kernel == kConeKernel; }
};

/// Fills what `loadJoints` does not, but for what depends on the poses within the step.
void load(PointBatch& batch, const Step& step);
/// Linearises the rows, and gives the bodies their impulses.
void warmStart(PointBatch& batch);
/// Once the frames have followed the bodies: linearises again, corrects the warm start, iterates, and adds to
/// `stepImpulse`. `turns` is what `followBodies` returned.
void relax(PointBatch& batch, Float4 turns, const Step& step);
void iterate(PointBatch& batch, const Softness& softness, const Step& step);

/// The parts of linearising and iterating for a batch of cones. The first returns the angular rows' impulse,
/// and the second its change, for the spin that the point rows leave.
Vec3x4 lineariseCones(PointBatch& batch, const Vec3x4& diagonal);
Vec3x4 solveCones(PointBatch& batch, Vec3x4 spin, const Softness& softness, const Step& step);
/// Sets the spin that a cone's drive wants in this substep.
void aimDrive(PointBatch& batch);
/// One round of a cone's drive and friction. Updates `spin`, and adds the change of their impulses to
/// `total`.
void solveSpinMotors(PointBatch& batch, const Limits* limits, Vec3x4& spin, Vec3x4& total);

}  // namespace scree
