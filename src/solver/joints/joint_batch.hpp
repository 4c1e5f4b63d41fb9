#pragma once

#include "math/swing_twist.hpp"
#include "solver/wrench.hpp"

// What the kernels of all joints share.
//
// A joint is a frame on each of two bodies, its sides. It measures side 1 against side 0. Unlike a
// contact, a joint is linearised again in every substep: its frames follow the bodies, or a fast swing would
// pull it apart.
//
// The warm start correction. Only the first substep is warm started from the impulses λ. A later one repeats
// the velocity that each body gained in the substep before, M⁻¹ Jᵀ λ, with that substep's Jacobian J. A row
// whose Jacobian has become J′ needs M⁻¹ J′ᵀ λ, so every kernel that linearises again must add
//
//   M⁻¹ (J′ − J)ᵀ λ
//
// to what is repeated. Without it λ is no longer the impulse that acts, and a joint under load drifts and
// gains energy. A substep repeats the velocity less the unconstrained velocity, so the correction is taken
// from the latter.
namespace scree {

/// A row whose pivot falls below this share of its own inverse mass repeats other rows, or has nothing to
/// move, and is left out.
inline constexpr float kLeastPivot = 1e-6f;
/// Stands for an infinite limit, so that no product with it is NaN. In m or rad.
inline constexpr float kFarLimit = 1e9f;
/// Of the relax pass, which takes back the speed that the bias added.
inline constexpr Softness kRigid{0.0f, 1.0f};

struct JointFrame {
  /// Its rotation in the world: when the step began, and now.
  Vec4x4 startRotation, rotation;
  /// Its side's arm: when the step began, and before it last followed the body.
  Vec3x4 startArm, lastArm;
};

/// Four joints. Each kernel's batch begins with this.
struct JointBatch : SidedBatch {
  JointFrame frames[2];
  /// From the anchor of side 0 to that of side 1, in world axes: when the step began, and now.
  Vec3x4 startGap, gap;
  /// The frame of side 1, as that of side 0 sees it, and the axes of the latter.
  Vec4x4 rotation;
  Mat3x4 axes;
  /// Accumulated over this substep. Each kernel says which is which.
  union {
    Float4 rowImpulses[kJointImpulses];
    Vec3x4 impulses[kJointImpulses / 3];
  };
  /// Jᵀ λ of all rows, summed over the step.
  AnchorVectors stepImpulse;
};

/// Fills this much of a batch from its joints and their bodies.
void loadJoints(JointBatch& batch, const World& world, const Step& step);
/// Writes the joints' impulses, loads and angles.
void storeJoints(const JointBatch& batch, Float4 angle, const Step& step);
/// Moves the frames, the arms and the gap along with the bodies. Returns the sum of the squares of the angles
/// by which the two frames have just turned.
Float4 followBodies(JointBatch& batch);

/// Sets `rotation` and `axes` from the frames.
void relateFrames(JointBatch& batch);

}  // namespace scree
