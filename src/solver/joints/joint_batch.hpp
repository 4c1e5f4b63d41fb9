#pragma once

#include "math/swing_twist.hpp"
#include "solver/batch.hpp"

// What the kernels of all joints share.
//
// A joint is a frame on each of two bodies, its sides. It measures side 1 against side 0, so a positive
// impulse acts on side 1 and its opposite on side 0. Unlike a contact, a joint is linearised again in every
// substep: its frames follow the bodies, or a fast swing would pull it apart.
//
// The warm start correction. Only the first substep is warm started from the impulses λ. A later one repeats
// the velocity that each body gained in the substep before, M⁻¹ Jᵀ λ, with that substep's Jacobian J. A row
// whose Jacobian has become J′ needs M⁻¹ J′ᵀ λ, so every kernel that linearises again must add
//
//   M⁻¹ (J′ − J)ᵀ λ
//
// to what is repeated. Without it λ is no longer the impulse that acts, and a joint under load drifts and
// gains energy. In the first substep J is zero, and the correction is the whole warm start.
namespace scree {

/// A row whose pivot falls below this share of its own inverse mass repeats other rows, or has nothing to
/// move, and is left out.
inline constexpr float kLeastPivot = 1e-6f;
/// Stands for an infinite limit, so that no product with it is NaN. In m or rad.
inline constexpr float kFarLimit = 1e9f;
/// Of the relax pass, which takes back the speed that the bias added.
inline constexpr Softness kRigid{0.0f, 1.0f};

struct JointSide {
  /// The rotation of the joint's frame in the world: when the step began, and now.
  Vec4x4 startFrame, frame;
  /// From the centre of mass to the anchor, in world axes: when the step began, and now.
  Vec3x4 startArm, arm;
  Mat3x4 invInertiaRoot;
  /// These two hold the joint's scale of the mass and of the inertia, and the side's sign: they are negative
  /// on side 0. They are zero unless the side is dynamic.
  Vec3x4 inverseMass;
  Float4 inertiaScale;
  /// The bodies to write to. One that is not dynamic, or that an earlier lane has, is replaced by `sink`.
  SolverBody* targets[4];
};

/// Four joints. Each kernel's batch begins with this.
struct JointBatch : BatchHeader {
  JointSide sides[2];
  /// From the anchor of side 0 to that of side 1, in world axes: when the step began, and now.
  Vec3x4 startGap, gap;
  /// Accumulated over this substep. Each kernel says which is which.
  union {
    Float4 rowImpulses[kJointImpulses];
    Vec3x4 impulses[kJointImpulses / 3];
  };
  /// On side 1, summed over the substeps: linear, then angular about the anchor.
  Vec3x4 stepImpulses[2];
  /// Takes the writes that must reach no body.
  SolverBody sink;
};

/// Fills this much of a batch from its joints and their bodies.
void loadJoints(JointBatch& batch, const World& world, const Step& step);
/// Writes the joints' impulses, loads and angles.
void storeJoints(const JointBatch& batch, Float4 angle, const Step& step);
/// Moves the frames, the arms and the gap along with the bodies.
void followBodies(JointBatch& batch);

/// The frame of side 1, as that of side 0 sees it.
SCREE_INLINE Vec4x4 relativeRotation(const JointBatch& batch) {
  return compose(inverted(batch.sides[0].frame), batch.sides[1].frame);
}

/// Jᵀ λ of a joint's rows: one linear impulse, and a scaled angular one for each side.
struct JointImpulse {
  Vec3x4 linear;
  Vec3x4 angular[2];
};

void applyToBodies(const JointBatch& batch, const JointImpulse& impulse);
/// After a substep: has the next one apply the warm start correction. A substep repeats the velocity less the
/// unconstrained velocity, so it is taken from the latter. `linear` may be left out if it is zero.
void correctWarmStart(const JointBatch& batch, const JointImpulse& correction, bool linear);

// For the code that is not in every joint's inner loop.

Vec3x4 gatherVectors(SolverBody* const (&bodies)[4], SolverBodyField field);
void addScaled(Vec3x4& sum, const Vec3x4& v, Float4 scale);

/// One lane in memory, which is cheaper to write than a lane of a register that a variable picks.
SCREE_INLINE float& laneOf(Float4& lanes, int lane) { return reinterpret_cast<float*>(&lanes)[lane]; }
/// Writes a vector or a quaternion to one lane.
inline void setLane(Float4* components, int lane, const float* values, int count) {
  for (int i = 0; i < count; ++i) laneOf(components[i], lane) = values[i];
}
SCREE_INLINE Float4& at(Vec3x4& v, int axis) { return reinterpret_cast<Float4*>(&v)[axis]; }
SCREE_INLINE Float4 at(const Vec3x4& v, int axis) { return reinterpret_cast<const Float4*>(&v)[axis]; }
SCREE_INLINE const Vec3x4& columnOf(const Mat3x4& m, int axis) {
  return reinterpret_cast<const Vec3x4*>(&m)[axis];
}

}  // namespace scree
