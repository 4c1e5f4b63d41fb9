#include "solver/joints/axes_batch.hpp"

namespace scree {
namespace {

void loadGrab(AxesBatch& batch, int lane, const JointSettings& settings, float reach, const Step& step) {
  for (int i = 0; i < kJointAxes; ++i) {
    AxisRow& row = batch.rows[i];
    row.setLimits(lane, -kFarLimit, kFarLimit);
    if (i >= kFirstTurn && settings.holdsRotation == 0) continue;
    row.setDrive(lane, settings.drives[0], settings.loadScale, step);
    laneAt(row.minImpulse, lane) = -kHuge;
    laneAt(row.maxImpulse, lane) = kHuge;
  }
  // It turns its body as hard as its force would at the body's farthest point.
  const float most = impulseOf(settings.drives[0].maxForce, step);
  batch.isGrab[lane] = -1;
  laneAt(batch.maxGrabImpulses[0], lane) = most;
  laneAt(batch.maxGrabImpulses[1], lane) = most * maxOf(reach, kSlop);
}

}  // namespace

void load(AxesBatch& batch, const World& world, const Step& step) {
  batch.rowCount = batch.kernel == kSpringKernel ? 1 : kJointAxes;
  for (int i = 0; i < batch.rowCount; ++i) batch.rows[i] = AxesBatch::Row{};
  batch.isGrab = batch.countsTurns = Mask4{};
  batch.maxGrabImpulses[0] = batch.maxGrabImpulses[1] = Float4{};
  batch.gearRatio = splat(1.0f);
  Vec4x4 cycles;
  for (int lane = 0; lane < 4; ++lane) {
    const Joint& joint = *batch.joints[lane];
    const JointSettings& settings = joint.settings;
    const int twistAxis = twistAxisOf(settings);
    const Quat cycle = cycleAxes(twistAxis);
    setLane(&cycles.x, lane, cycle.lanes(), 4);
    laneAt(batch.angle, lane) = joint.angle;
    if (settings.type == JointType::Generic) {
      for (int i = 0; i < kJointAxes; ++i) {
        const int axis = i - i % 3 + (i + twistAxis) % 3;
        batch.rows[i].setLimits(lane, settings.lowerLimits[axis], settings.upperLimits[axis]);
        batch.rows[i].setDrive(lane, settings.drives[axis], 1.0f, step);
      }
    } else if (settings.type == JointType::Grab) {
      // Only a dynamic body's reach is kept up to date.
      const uint32_t held = joint.bodies[isDynamic(world, joint.bodies[1]) ? 1 : 0];
      loadGrab(batch, lane, settings, world.masses[held].reach, step);
    } else if (settings.type == JointType::Hinge) {
      batch.rows[kFirstTurn].setFrom(lane, settings, step);
      laneAt(batch.gearRatio, lane) = settings.gearRatio;
      batch.countsTurns[lane] = -1;
    } else {
      batch.rows[0].setFrom(lane, settings, step);
    }
  }
  batch.unlockedCount = 0;
  for (int i = 0; i < batch.rowCount; ++i) {
    AxesBatch::Row& row = batch.rows[i];
    row.isLocked = (row.min == row.max) & (row.springCompliance == 0.0f);
    if (laneBits(row.isLocked) != 15) ++batch.unlockedCount;
  }
  if (batch.rowCount == 1) return;
  // As `expectedTwist`.
  const AxisRow& twist = batch.rows[kFirstTurn];
  batch.countsTurns |= twist.max - twist.min >= 2.0f * kPi;
  batch.angle = select(batch.countsTurns, batch.angle, 0.5f * (twist.min + twist.max));
  for (JointFrame& frame : batch.frames)
    frame.rotation = frame.startRotation = compose(frame.rotation, cycles);
}

}  // namespace scree
