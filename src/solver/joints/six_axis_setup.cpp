#include "solver/joints/bounded_rows.hpp"
#include "solver/joints/six_axis_batch.hpp"

namespace scree {
namespace {

/// One row of one joint. As it comes, it is locked.
struct AxisSetup {
  float min = 0.0f, max = 0.0f;
  float target = 0.0f, velocity = 0.0f;
  DriveSoftness softness;

  void setDrive(const JointDrive& drive, float loadScale, const Step& step) {
    target = drive.target;
    velocity = drive.velocity;
    softness = softnessOf(drive, loadScale, step);
  }
};

AxisSetup setupOf(const JointSettings& settings, int row, const Step& step) {
  AxisSetup setup;
  if (settings.type == JointType::Generic) {
    const int axis = row - row % 3 + (row + twistAxisOf(settings)) % 3;
    setup.min = settings.lowerLimits[axis];
    setup.max = settings.upperLimits[axis];
    if (settings.drives[axis].enabled != 0) setup.setDrive(settings.drives[axis], 1.0f, step);
  } else if (settings.type == JointType::Grab) {
    setup.min = -kFarLimit;
    setup.max = kFarLimit;
    if (row < kFirstTurn || settings.holdsRotation != 0) {
      setup.setDrive(settings.drives[0], settings.loadScale, step);
      setup.softness.maxImpulse = kHuge;
    }
  } else if (row == 0) {
    setup.min = settings.lower;
    setup.max = settings.upper;
    setup.velocity = settings.motorSpeed;
    setup.softness.maxImpulse = impulseOf(settings.maxMotorForce, step);
    if (settings.drives[0].enabled != 0) setup.setDrive(settings.drives[0], 1.0f, step);
  }
  return setup;
}

/// Returns the turn that brings the joint's twist axis to x.
Quat loadLane(SixAxisBatch& batch, int lane, const World& world, const Step& step) {
  const Joint& joint = *batch.joints[lane];
  const JointSettings& settings = joint.settings;
  for (int i = 0; i < kJointAxes; ++i) {
    const AxisSetup setup = setupOf(settings, i, step);
    const bool locked = setup.min == setup.max, driven = !locked && setup.softness.maxImpulse > 0.0f;
    AxisRow& row = batch.rows[i];
    row.isLocked[lane] = locked ? -1 : 0;
    row.min[lane] = maxOf(setup.min, -kFarLimit);
    row.max[lane] = minOf(setup.max, kFarLimit);
    row.target[lane] = setup.target;
    row.velocity[lane] = setup.velocity * setup.softness.velocityWeight;
    row.biasRate[lane] = setup.softness.biasRate;
    row.driveMassScale[lane] = setup.softness.massScale;
    row.maxDriveImpulse[lane] = driven ? setup.softness.maxImpulse : 0.0f;
    const bool limited = !locked && (setup.min > -kFarLimit || setup.max < kFarLimit);
    row.limitImpulse[lane] = locked || limited ? joint.impulses[2 * i] * step.warmStartScale : 0.0f;
    row.driveImpulse[lane] = driven ? joint.impulses[2 * i + 1] * step.warmStartScale : 0.0f;
    if (driven || limited) batch.boundedRows |= 1u << i;
  }
  const AxisRow& twist = batch.rows[kFirstTurn];
  batch.countsTurns[lane] = twist.max[lane] - twist.min[lane] < 2.0f * kPi ? 0 : -1;
  batch.expectedTwist[lane] = expectedTwist(twist.min[lane], twist.max[lane], joint.angle);

  // A grab turns its body as hard as its force would at the body's farthest point.
  const bool grab = settings.type == JointType::Grab;
  const float maxImpulse = impulseOf(settings.drives[0].maxForce, step);
  batch.isGrab[lane] = grab ? -1 : 0;
  batch.maxGrabImpulses[0][lane] = maxImpulse;
  batch.maxGrabImpulses[1][lane] = maxImpulse * maxOf(world.masses[joint.bodies[1]].reach, kSlop);
  return cycleAxes(twistAxisOf(settings));
}

}  // namespace

// `Joint::impulses` holds each row's limit impulse and drive impulse.
void load(SixAxisBatch& batch, const World& world, const Step& step) {
  loadSides(batch, world);
  batch.boundedRows = 0;
  Float4 cycles[4];
  for (int lane = 0; lane < 4; ++lane) {
    const Quat cycle = loadLane(batch, lane, world, step);
    cycles[lane] = load4(&cycle);
  }
  for (JointSide& side : batch.sides)
    side.frame = side.startFrame = compose(side.frame, transpose(cycles[0], cycles[1], cycles[2], cycles[3]));
  for (AxisRow& row : batch.rows) row.axis = row.angularJacobians[0] = row.angularJacobians[1] = Vec3x4{};
  batch.stepImpulses[0] = batch.stepImpulses[1] = Vec3x4{};
}

void store(const SixAxisBatch& batch, const Step& step) {
  for (int i = 0; i < kJointAxes; i += 2) {
    const AxisRow &row = batch.rows[i], &next = batch.rows[i + 1];
    storeImpulses(batch, 2 * i, {row.limitImpulse, row.driveImpulse, next.limitImpulse, next.driveImpulse},
                  step);
  }
  const Float4 inverseDt = splat(1.0f / step.dt);
  storeLoad(batch, batch.stepImpulses[0] * inverseDt, batch.stepImpulses[1] * inverseDt,
            batch.rows[kFirstTurn].position);
}

}  // namespace scree
