#include "solver/joints/joint_batch.hpp"

// Moves four joints from their records into a batch, and their results back.
namespace scree {
namespace {

/// Places one side's frame. Gives its anchor as a sum of two parts, the body's origin and the way from there.
/// Differences of the parts are exact far from zero.
void loadFrame(JointBatch& batch, int s, const World& world, Vec3x4& origin, Vec3x4& fromOrigin,
               Float4& massScale) {
  const void *poses[4], *masses[4], *frames[4];
  SCREE_UNROLL
  for (int lane = 0; lane < 4; ++lane) {
    const JointSettings& settings = batch.joints[lane]->settings;
    const uint32_t body = batch.joints[lane]->bodies[s];
    poses[lane] = &world.poses[body];
    masses[lane] = &world.masses[body];
    frames[lane] = &settings.frames[s];
    const bool moves = isDynamic(world, body);
    laneAt(massScale, lane) = moves ? settings.inverseMassScales[s] : 0.0f;
    laneAt(batch.sides[s].inertiaScale, lane) = moves ? settings.inverseInertiaScales[s] : 0.0f;
  }
  JointFrame& frame = batch.frames[s];
  const Vec4x4 rotation = gatherAt(poses, offsetof(BodyPose, rotation));
  frame.rotation = frame.startRotation = compose(rotation, gatherAt(frames, offsetof(Transform, rotation)));
  const Mat3x4 axes = toMatrix(rotation);
  origin = gatherAt(poses, offsetof(BodyPose, position)).xyz();
  fromOrigin = rotate(axes, gatherAt(frames, offsetof(Transform, position)).xyz());
  batch.sides[s].arm = frame.startArm =
      fromOrigin - rotate(axes, gatherAt(masses, offsetof(BodyMass, center)).xyz());
}

/// Writes `scale` times three numbers, and a fourth, to each joint, `offset` bytes in. It forgets an
/// overflow, so that it does not come back with the warm start, and what would become denormal.
void storeFour(const JointBatch& batch, size_t offset, const Float4* values, float scale, Float4 last) {
  const Vec4x4 records = transpose(values[0] * scale, values[1] * scale, values[2] * scale, last);
  SCREE_UNROLL
  for (int lane = 0; lane < 4; ++lane) {
    const Float4 record = (&records.x)[lane];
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
  Float4 massScales[2];
  for (int s = 0; s < 2; ++s) loadFrame(batch, s, world, origins[s], fromOrigins[s], massScales[s]);
  batch.loadSides(massScales);
  for (int i = 0; i < 3; ++i) {
    at(batch.gap, i) = at(batch.startGap, i) =
        (at(origins[1], i) - at(origins[0], i)) + (at(fromOrigins[1], i) - at(fromOrigins[0], i));
  }
  batch.stepImpulse = AnchorVectors{};
  for (int i = 0; i < impulseCountOf(batch); i += 4) {
    const Vec4x4 last = gatherAt(reinterpret_cast<const void* const*>(batch.joints),
                                 offsetof(Joint, impulses) + i * sizeof(float));
    SCREE_UNROLL
    for (int j = 0; j < 4; ++j) batch.rowImpulses[i + j] = (&last.x)[j] * step.warmStartScale;
  }
}

void storeJoints(const JointBatch& batch, Float4 angle, const Step& step) {
  for (int i = 0; i < impulseCountOf(batch); i += 4) {
    storeFour(batch, offsetof(Joint, impulses) + i * sizeof(float), batch.rowImpulses + i, step.inverseH,
              batch.rowImpulses[i + 3] * step.inverseH);
  }
  static_assert(offsetof(Joint, angle) == offsetof(Joint, force) + sizeof(Float3));
  static_assert(offsetof(Joint, unused) == offsetof(Joint, torque) + sizeof(Float3));
  // A spring's length can run away with a body, to more than a save admits.
  angle = keep(absOf(angle) < kMaxMagnitude, angle);
  storeFour(batch, offsetof(Joint, force), &batch.stepImpulse.linear.x, 1.0f / step.dt, angle);
  storeFour(batch, offsetof(Joint, torque), &batch.stepImpulse.angular.x, 1.0f / step.dt, Float4{});
}

}  // namespace scree
