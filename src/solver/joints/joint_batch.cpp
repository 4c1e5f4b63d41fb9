#include "solver/joints/joint_batch.hpp"

namespace scree {
namespace {

/// An anchor in the world, as a sum of two parts. Differences of the parts are exact far from the origin.
struct Anchors {
  Vec3x4 bodyOrigin, fromOrigin;
};

Anchors loadSide(JointBatch& batch, int s, const World& world) {
  JointSide& side = batch.sides[s];
  const BodyPose* poses[4];
  const BodyMass* masses[4];
  const Transform* frames[4];
  float massScales[4], inertiaScales[4];
  const float sign = s == 0 ? -1.0f : 1.0f;
  for (int lane = 0; lane < 4; ++lane) {
    const Joint& joint = *batch.joints[lane];
    const uint32_t body = joint.bodies[s];
    const bool dynamic = isDynamic(world, body), repeated = lane != 0 && &joint == batch.joints[0];
    poses[lane] = &world.poses[body];
    masses[lane] = &world.masses[body];
    frames[lane] = &joint.settings.frames[s];
    side.targets[lane] = dynamic && !repeated ? batch.bodies(s)[lane] : &batch.sink;
    massScales[lane] = dynamic ? sign * joint.settings.inverseMassScales[s] : 0.0f;
    inertiaScales[lane] = dynamic ? sign * joint.settings.inverseInertiaScales[s] : 0.0f;
  }
  const Vec4x4 rotation = gather<&BodyPose::rotation>(poses);
  side.frame = side.startFrame = compose(rotation, gather<&Transform::rotation>(frames));
  const Mat3x4 axes = toMatrix(rotation);
  const Vec3x4 fromOrigin = rotate(axes, gather<&Transform::position>(frames));
  side.arm = side.startArm = fromOrigin - rotate(axes, gather<&BodyMass::center>(masses));
  const InverseMasses inverses = gatherInverseMasses(batch.bodies(s));
  side.invInertiaRoot = inverses.invInertiaRoot;
  side.inverseMass = inverses.inverseMass * load4(massScales);
  side.inertiaScale = load4(inertiaScales);
  return {gather<&BodyPose::position>(poses), fromOrigin};
}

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

/// Forgets an overflow, so that it does not come back with the warm start, and what would become denormal.
SCREE_INLINE Float4 storable(Float4 x) { return keep(absOf(x) < kHuge, snapped(x, 1e-15f)); }
SCREE_INLINE Vec3x4 storable(const Vec3x4& v) { return {storable(v.x), storable(v.y), storable(v.z)}; }

}  // namespace

void loadSides(JointBatch& batch, const World& world) {
  const Anchors first = loadSide(batch, 0, world), second = loadSide(batch, 1, world);
  batch.gap = batch.startGap =
      (second.bodyOrigin - first.bodyOrigin) + (second.fromOrigin - first.fromOrigin);
  SolverBody& sink = batch.sink;
  sink.linearVelocity = sink.angularVelocity = sink.unconstrainedLinear = sink.unconstrainedAngular =
      Float4{};
}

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
  for (int s = 0; s < 2; ++s) applyImpulse(batch.sides[s], impulse.linear, impulse.angular[s]);
}

void correctWarmStart(const JointBatch& batch, const JointImpulse& correction, bool linear) {
  SCREE_KEEP_LOOP
  for (int s = 0; s < 2; ++s) {
    const JointSide& side = batch.sides[s];
    addTo(side.targets, &SolverBody::unconstrainedAngular, correction.angular[s] * -side.inertiaScale);
    if (linear)
      addTo(side.targets, &SolverBody::unconstrainedLinear,
            correction.linear * side.inverseMass * splat(-1.0f));
  }
}

Vec4x4 loadImpulses(const JointBatch& batch, int first, const Step& step) {
  const Vec4x4 last = gatherFrom(batch.joints, [&](const Joint& joint) { return joint.impulses + first; });
  const Float4 scale = splat(step.warmStartScale);
  return {last.x * scale, last.y * scale, last.z * scale, last.w * scale};
}

void storeImpulses(const JointBatch& batch, int first, const Vec4x4& impulses, const Step& step) {
  const auto force = [&](Float4 impulse) { return storable(impulse * step.inverseH); };
  scatterTo(batch.joints, [&](Joint& joint) { return joint.impulses + first; },
            {force(impulses.x), force(impulses.y), force(impulses.z), force(impulses.w)});
}

void storeLoad(const JointBatch& batch, const Vec3x4& force, const Vec3x4& torque, Float4 angle) {
  scatter<&Joint::force, &Joint::angle>(batch.joints, storable(force), storable(angle));
  scatter<&Joint::torque, &Joint::strain>(batch.joints, storable(torque), Float4{});
}

}  // namespace scree
