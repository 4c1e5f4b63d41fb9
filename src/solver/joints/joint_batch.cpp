#include "solver/joints/joint_batch.hpp"

namespace scree {
namespace {

/// The quaternion of a rotation vector, by power series. They hold to 3 rad, so a longer vector is cut: a
/// quaternion that is not of unit length would stretch the arms, and the next pass would feed on that.
SCREE_INLINE Vec4x4 rotationOf(const Vec3x4& whole) {
  const Float4 most = splat(1.75f);
  const Vec3x4 angle{clampOf(whole.x, -most, most), clampOf(whole.y, -most, most),
                     clampOf(whole.z, -most, most)};
  const Float4 squared = dot(angle, angle);
  const Vec3x4 axis =
      angle * (0.5f - squared * (1.0f / 48.0f - squared * (1.0f / 3840.0f - squared * (1.0f / 645120.0f))));
  return {axis.x, axis.y, axis.z,
          1.0f - squared * (0.125f - squared * (1.0f / 384.0f - squared * (1.0f / 46080.0f)))};
}

[[gnu::noinline]] void addLanes(SolverBody* const (&bodies)[4], SolverBodyField field, Float4 x, Float4 y,
                                Float4 z) {
  const Vec4x4 changes = transpose(x, y, z, z);
  bodies[0]->*field += changes.x;
  bodies[1]->*field += changes.y;
  bodies[2]->*field += changes.z;
  bodies[3]->*field += changes.w;
}

/// Adds to one vector of four bodies. The call takes its parts in registers.
SCREE_INLINE void addTo(SolverBody* const (&bodies)[4], SolverBodyField field, const Vec3x4& change) {
  addLanes(bodies, field, change.x, change.y, change.z);
}

}  // namespace

void followBodies(JointBatch& batch) {
  Vec3x4 gap = batch.startGap;
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    JointSide& side = batch.sides[s];
    const Vec4x4 rotation =
        rotationOf(rotate(side.invInertiaRoot, gather<&SolverBody::deltaRotation>(batch.bodies(s)).xyz()));
    side.frame = compose(rotation, side.startFrame);
    // A quaternion (v, w) moves r by w t + v × t, where t = 2 v × r.
    const Vec3x4 t = cross(rotation.xyz(), side.startArm + side.startArm);
    const Vec3x4 deltaArm = t * rotation.w + cross(rotation.xyz(), t);
    side.arm = side.startArm + deltaArm;
    const Vec3x4 deltaAnchor = gather<&SolverBody::deltaPosition>(batch.bodies(s)).xyz() + deltaArm;
    gap = s == 0 ? gap - deltaAnchor : gap + deltaAnchor;
  }
  batch.gap = gap;
}

void applyToBodies(const JointBatch& batch, const JointImpulse& impulse) {
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    addTo(side.targets, &SolverBody::linearVelocity, impulse.linear * side.inverseMass);
    addTo(side.targets, &SolverBody::angularVelocity, impulse.angular[s] * side.inertiaScale);
  }
}

void correctWarmStart(const JointBatch& batch, const JointImpulse& correction, bool linear) {
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    addTo(side.targets, &SolverBody::unconstrainedAngular, correction.angular[s] * -side.inertiaScale);
    if (linear)
      addTo(side.targets, &SolverBody::unconstrainedLinear, Vec3x4{} - correction.linear * side.inverseMass);
  }
}

Vec3x4 gatherVectors(SolverBody* const (&bodies)[4], SolverBodyField field) {
  return transpose(bodies[0]->*field, bodies[1]->*field, bodies[2]->*field, bodies[3]->*field).xyz();
}

void addScaled(Vec3x4& sum, const Vec3x4& v, Float4 scale) { sum += v * scale; }

}  // namespace scree
