#include "solver/joints/joint_batch.hpp"

// Moves four joints from their records into a batch, and their results back.
namespace scree {
namespace {

/// As `gather`, for where size matters more than speed.
[[gnu::noinline]] Vec4x4 gatherAt(const void* const (&fields)[4]) {
  return transpose(load4(fields[0]), load4(fields[1]), load4(fields[2]), load4(fields[3]));
}

/// Gives the anchors as a sum of two parts, the bodies' origins and the way from those. Differences of the
/// parts are exact far from zero.
void loadSide(JointBatch& batch, int s, const World& world, Vec3x4& origin, Vec3x4& fromOrigin) {
  JointSide& side = batch.sides[s];
  const void *origins[4], *rotations[4], *centers[4], *anchors[4], *frames[4];
  Float4 massScale{};
  side.inertiaScale = Float4{};
  const float sign = s == 0 ? -1.0f : 1.0f;
  for (int lane = 0; lane < 4; ++lane) {
    const Joint& joint = *batch.joints[lane];
    const uint32_t body = joint.bodies[s];
    origins[lane] = &world.poses[body].position;
    rotations[lane] = &world.poses[body].rotation;
    centers[lane] = &world.masses[body].center;
    anchors[lane] = &joint.settings.frames[s].position;
    frames[lane] = &joint.settings.frames[s].rotation;
    side.targets[lane] = &batch.sink;
    if (!isDynamic(world, body)) continue;
    if (lane == 0 || &joint != batch.joints[0]) side.targets[lane] = batch.bodies(s)[lane];
    laneOf(massScale, lane) = sign * joint.settings.inverseMassScales[s];
    laneOf(side.inertiaScale, lane) = sign * joint.settings.inverseInertiaScales[s];
  }
  const Vec4x4 rotation = gatherAt(rotations);
  side.frame = side.startFrame = compose(rotation, gatherAt(frames));
  const Mat3x4 axes = toMatrix(rotation);
  origin = gatherAt(origins).xyz();
  fromOrigin = rotate(axes, gatherAt(anchors).xyz());
  side.arm = side.startArm = fromOrigin - rotate(axes, gatherAt(centers).xyz());
  const InverseMasses inverses = gatherInverseMasses(batch.bodies(s));
  side.invInertiaRoot = inverses.invInertiaRoot;
  side.inverseMass = inverses.inverseMass * massScale;
}

/// Writes four numbers to each joint, `offset` bytes in. It forgets an overflow, so that it does not come
/// back with the warm start, and what would become denormal.
void storeFour(const JointBatch& batch, size_t offset, const Float4* values, float scale) {
  const Vec4x4 records = transpose(values[0], values[1], values[2], values[3]);
  for (int lane = 0; lane < 4; ++lane) {
    const Float4 record = (&records.x)[lane] * scale;
    store4(reinterpret_cast<char*>(batch.joints[lane]) + offset,
           keep(absOf(record) < kHuge, snapped(record, 1e-15f)));
  }
}

/// Hinges and springs use only the first eight.
int impulseCountOf(const JointBatch& batch) {
  return batch.kernel == kHingeKernel || batch.kernel == kSpringKernel ? 8 : kJointImpulses;
}

}  // namespace

void loadJoints(JointBatch& batch, const World& world, const Step& step) {
  Vec3x4 origins[2], fromOrigins[2];
  for (int s = 0; s < 2; ++s) {
    loadSide(batch, s, world, origins[s], fromOrigins[s]);
    batch.stepImpulses[s] = Vec3x4{};
  }
  batch.gap = batch.startGap = (origins[1] - origins[0]) + (fromOrigins[1] - fromOrigins[0]);
  SolverBody& sink = batch.sink;
  sink.linearVelocity = sink.angularVelocity = sink.unconstrainedLinear = sink.unconstrainedAngular =
      Float4{};
  for (int i = 0; i < impulseCountOf(batch); i += 4) {
    const Vec4x4 last = gatherFrom(batch.joints, [&](const Joint& joint) { return joint.impulses + i; });
    for (int j = 0; j < 4; ++j) batch.rowImpulses[i + j] = (&last.x)[j] * step.warmStartScale;
  }
}

void storeJoints(const JointBatch& batch, Float4 angle, const Step& step) {
  for (int i = 0; i < impulseCountOf(batch); i += 4)
    storeFour(batch, offsetof(Joint, impulses) + i * sizeof(float), batch.rowImpulses + i, step.inverseH);
  const Float4 inverseDt = splat(1.0f / step.dt);
  const Vec3x4 force = batch.stepImpulses[0] * inverseDt, torque = batch.stepImpulses[1] * inverseDt;
  static_assert(offsetof(Joint, strain) == offsetof(Joint, force) + 7 * sizeof(float));
  const Float4 results[8] = {force.x, force.y, force.z, angle, torque.x, torque.y, torque.z, Float4{}};
  for (int i = 0; i < 8; i += 4)
    storeFour(batch, offsetof(Joint, force) + i * sizeof(float), results + i, 1.0f);
}

}  // namespace scree
