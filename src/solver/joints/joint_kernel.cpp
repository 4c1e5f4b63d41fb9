#include "solver/joints/joint_kernel.hpp"

#include "solver/joints/axes_batch.hpp"
#include "solver/joints/point_batch.hpp"

namespace scree {
namespace {

bool isPointKernel(uint32_t kernel) { return kernel == kHingeKernel || kernel == kConeKernel; }

/// What follows the bodies' move in every kernel: the rows are linearised, the warm start corrected, and the
/// bias taken back.
template <class Batch>
void relax(Batch& batch, const Step& step) {
  followBodies(batch);
  JointImpulse correction;
  linearise(batch, correction);
  // The linear Jacobians of point rows are the world's axes, and need no correction.
  if (!step.isLastSubstep()) correctWarmStart(batch, correction, !isPointKernel(batch.kernel));
  iterate(batch, kRigid, step);
}

}  // namespace

uint32_t jointBatchBytes(uint32_t kernel) {
  if (kernel == kSpringKernel) return sizeof(AxesBatch) - (kJointAxes - 1) * sizeof(AxesBatch::Row);
  if (kernel == kHingeKernel) return sizeof(PointBatch) - (sizeof(ConeRows) - sizeof(HingeRows));
  return kernel == kConeKernel ? sizeof(PointBatch) : sizeof(AxesBatch);
}

void prepareJoints(BatchHeader& header, const World& world, const Step& step) {
  JointImpulse warmStart;
  if (isPointKernel(header.kernel)) {
    auto& batch = static_cast<PointBatch&>(header);
    load(batch, world, step);
    linearise(batch, warmStart);
    warmStart.linear = batch.impulses[0];
  } else {
    auto& batch = static_cast<AxesBatch&>(header);
    load(batch, world, step);
    linearise(batch, warmStart);
  }
  applyToBodies(static_cast<JointBatch&>(header), warmStart);
}

void solveJoints(BatchHeader& header, const Step& step) {
  if (isPointKernel(header.kernel)) {
    auto& batch = static_cast<PointBatch&>(header);
    if (batch.hasTwist) batch.hinge.twist.substepPosition = batch.hinge.twist.position;
    if (batch.hasMotor[ConeRows::kDrive]) aimDrive(batch);
    iterate(batch, step.joint, step);
  } else {
    auto& batch = static_cast<AxesBatch&>(header);
    for (int i = 0; i < batch.rowCount; ++i) batch.rows[i].substepPosition = batch.rows[i].position;
    iterate(batch, step.joint, step);
  }
}

void relaxJoints(BatchHeader& header, const Step& step) {
  Float4 angle{};
  if (isPointKernel(header.kernel)) {
    auto& batch = static_cast<PointBatch&>(header);
    relax(batch, step);
    batch.stepImpulses[0] += batch.impulses[0];
    batch.stepImpulses[1] += batch.angularImpulse;
    if (step.isLastSubstep() && !batch.hasCones())
      angle = twistOf(batch.rotation, batch.hinge.twist.position);
  } else {
    auto& batch = static_cast<AxesBatch&>(header);
    relax(batch, step);
    for (int i = 0; i < batch.rowCount; ++i)
      addScaled(batch.stepImpulses[i / 3], batch.rows[i].axis, batch.impulseOfRow(i));
    angle = batch.angle;
  }
  if (step.isLastSubstep()) storeJoints(static_cast<JointBatch&>(header), angle, step);
}

}  // namespace scree
