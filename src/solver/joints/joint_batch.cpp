#include "solver/joints/joint_batch.hpp"

namespace scree {
namespace {

/// The quaternion of a rotation vector, by power series. They hold to 3 rad, so each component is cut
/// to 1.75: a quaternion that is not of unit length would stretch the arms, and the next pass would feed on
/// that.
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

}  // namespace

Float4 followBodies(JointBatch& batch) {
  Float4 turns{};
  Vec3x4 gap = batch.startGap;
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    Side& side = batch.sides[s];
    JointFrame& frame = batch.frames[s];
    const Vec4x4 rotation =
        rotationOf(rotate(side.invInertiaRoot, gather<&SolverBody::deltaRotation>(batch.bodies(s)).xyz()));
    const Vec4x4 last = frame.rotation, now = frame.rotation = compose(rotation, frame.startRotation);
    const Vec3x4 change = now.xyz() - last.xyz();
    turns += dot(change, change) + (now.w - last.w) * (now.w - last.w);
    // A quaternion (v, w) moves r by w t + v × t, where t = 2 v × r.
    const Vec3x4 t = cross(rotation.xyz(), frame.startArm + frame.startArm);
    const Vec3x4 deltaArm = t * rotation.w + cross(rotation.xyz(), t);
    frame.lastArm = side.arm;
    side.arm = frame.startArm + deltaArm;
    const Vec3x4 deltaAnchor = gather<&SolverBody::deltaPosition>(batch.bodies(s)).xyz() + deltaArm;
    gap = s == 0 ? gap - deltaAnchor : gap + deltaAnchor;
  }
  batch.gap = gap;
  return 4.0f * turns;
}

void relateFrames(JointBatch& batch) {
  batch.rotation = compose(inverted(batch.frames[0].rotation), batch.frames[1].rotation);
  batch.axes = toMatrix(batch.frames[0].rotation);
}

}  // namespace scree
