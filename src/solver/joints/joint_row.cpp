#include "solver/joints/joint_row.hpp"
#include "solver/offsets.hpp"

#include <cstddef>
#include <initializer_list>

namespace scree {
namespace {

constexpr float kFarBound = 1e9f;

// A joint's results are read and written as rows of 16 bytes, from its angle on.
constexpr size_t kResults = offsetof(Joint, angle);
static_assert(offsetof(Joint, force) == kResults + 4 && offsetof(Joint, impulses) == kResults + 28);

template <class Item>
SCREE_INLINE void gatherTo(Vec4x4& lanes, Item* const (&items)[4], size_t offset) {
  gatherRows(reinterpret_cast<const void* const*>(items), offset, lanes);
}

/// Returns the anchors as the bodies' origins and the way from those, which keeps the gap exact far from
/// zero.
void loadSide(JointRow& row, int s, const World& world, Vec4x4& origin, Vec3x4& reach) {
  JointSide& side = row.sides[s];
  const BodyPose* poses[4];
  const BodyMass* masses[4];
  float scales[2][4];
  const float sign = s == 0 ? -1.0f : 1.0f;
  for (int lane = 0; lane < 4; ++lane) {
    const Joint& joint = *row.joints[lane];
    const uint32_t body = world.pairs[joint.pair].bodies[s];
    const bool dynamic = world.headers[body].type == BodyType::Dynamic;
    poses[lane] = &world.poses[body];
    masses[lane] = &world.masses[body];
    side.targets[lane] =
        dynamic && (lane == 0 || &joint != row.joints[0]) ? row.bodies(s)[lane] : &row.standIn;
    scales[0][lane] = dynamic ? sign * joint.settings.inverseMassScales[s] : 0.0f;
    scales[1][lane] = dynamic ? sign * joint.settings.inverseInertiaScales[s] : 0.0f;
  }
  const size_t frame = offsetof(Joint, settings) + offsetof(JointSettings, frames) + s * sizeof(Transform);
  Vec4x4 rotation, anchor, center, local;
  gatherTo(origin, poses, 0);
  gatherTo(rotation, poses, offsetof(BodyPose, rotation));
  gatherTo(center, masses, offsetof(BodyMass, center));
  gatherTo(anchor, row.joints, frame);
  gatherTo(local, row.joints, frame + offsetof(Transform, rotation));
  const Mat3x4 axes = toMatrix(rotation);
  reach = rotate(axes, anchor.xyz());
  side.arm = side.startArm = reach - rotate(axes, center.xyz());
  side.frame = side.startFrame = compose(rotation, local);
  for (size_t axis = 0; axis < 3; ++axis) {
    gatherTo(local, row.bodies(s), offsetof(SolverBody, invInertiaRoot) + axis * sizeof(Float4));
    (&side.factor.x)[axis] = local.xyz();
    (&side.inverseMass.x)[axis] = local.w * load4(scales[0]);
  }
  side.inertiaScale = load4(scales[1]);
  for (Vec3x4& lever : side.levers) lever = Vec3x4{};
}

void loadOpenLine(JointRow& row, Mask4 types, const Step& step) {
  OpenLine& line = row.open;
  Vec4x4 bounds, motor;
  gatherTo(bounds, row.joints, offsetof(Joint, settings) + offsetof(JointSettings, lower));
  gatherTo(motor, row.joints, offsetof(Joint, settings) + offsetof(JointSettings, motorSpeed));
  const Mask4 fixed = types == static_cast<int>(JointType::Fixed),
              hinge = types == static_cast<int>(JointType::Hinge);
  const Float4 most = keep(hinge, minOf(motor.y, splat(kHuge)) * step.h);
  line.isSpring = types == static_cast<int>(JointType::Spring);
  line.isUsed =
      fixed | line.isSpring | (hinge & ((most > 0.0f) | (bounds.x > -kFarBound) | (bounds.y < kFarBound)));
  line.owed = line.direction = Vec3x4{};
  row.isOpen = laneBits(line.isUsed) != 0;
  if (!row.isOpen) return;
  line.min = keep(~fixed, maxOf(bounds.x, splat(-kFarBound)));
  line.max = keep(~fixed, minOf(bounds.y, splat(kFarBound)));
  const Float4 resistance = keep(~fixed, bounds.w + step.h * bounds.z),
               give = 1.0f / maxOf(resistance, splat(1e-20f));
  line.springRate = bounds.z * give;
  line.springGive = keep(resistance > 0.0f, give * step.inverseH);
  const Mask4 brakes = bitsOf(motor.w) == 0;
  line.motorSpeed = clampOf(motor.x, splat(-1e4f), splat(1e4f));
  line.gearRatio = select(most > 0.0f, motor.z, splat(1.0f));
  line.motorMin = keep(brakes | (motor.x < 0.0f), -most);
  line.motorMax = keep(brakes | (motor.x > 0.0f), most);
}

}  // namespace

void loadJoints(JointRow& row, const World& world, const Step& step) {
  Vec4x4 origins[2], lanes;
  Vec3x4 reaches[2];
  for (int s = 0; s < 2; ++s) loadSide(row, s, world, origins[s], reaches[s]);
  row.gap = row.startGap = (origins[1].xyz() - origins[0].xyz()) + (reaches[1] - reaches[0]);
  row.standIn.linearVelocity = row.standIn.angularVelocity = row.standIn.unconstrainedLinear =
      row.standIn.unconstrainedAngular = Float4{};
  gatherTo(lanes, row.joints, offsetof(Joint, settings));
  const Mask4 types = bitsOf(lanes.x);
  row.holds[0] = types != static_cast<int>(JointType::Spring);
  row.holds[1] = row.holds[0] & (types != static_cast<int>(JointType::Ball));
  loadOpenLine(row, types, step);

  gatherTo(lanes, row.joints, kResults);
  row.open.position = lanes.x;
  gatherTo(lanes, row.joints, kResults + 28);
  std::memcpy(row.impulses, &lanes, sizeof lanes);
  gatherTo(lanes, row.joints, kResults + 40);
  row.impulses[4] = lanes.y;
  for (Float4& impulse : row.impulses) impulse *= step.warmStartScale;
  row.open.boundImpulse = keep(row.open.isUsed, lanes.z * step.warmStartScale);
  row.open.motorImpulse = keep(row.open.isUsed, lanes.w * step.warmStartScale);
  for (Float4& total : row.stepImpulses) total = Float4{};
}

void storeJoints(JointRow& row, const Step& step) {
  const OpenLine& line = row.open;
  const Float4* totals = row.stepImpulses;
  const Float4 rate = splat(1.0f / step.dt);
  const Vec3x4 force = (Vec3x4{totals[0], totals[1], totals[2]} + line.direction * totals[kOpenLine]) * rate;
  const Vec3x4 torque =
      rotate(row.axes, {keep(~line.isSpring, totals[kOpenLine]), totals[3], totals[4]}) * rate;
  Float4 results[14] = {
      row.isOpen ? line.position : hingeAngle(row), force.x, force.y, force.z, torque.x, torque.y, torque.z};
  std::memcpy(results + 7, row.impulses, sizeof row.impulses);
  results[12] = line.boundImpulse;
  results[13] = line.motorImpulse;
  // An overflow is forgotten, so that it does not come back with the warm start.
  for (Float4& result : results) result = keep(absOf(result) < kHuge, snapped(result, 1e-15f));
  for (const size_t first : {0, 4, 8, 10}) {
    scatterRows(reinterpret_cast<void* const*>(row.joints), kResults + 4 * first, results + first);
  }
}

}  // namespace scree
