#include "solver/joints/joint_kernel.hpp"

#include "solver/joints/axes_batch.hpp"
#include "solver/joints/point_batch.hpp"

namespace scree {
namespace {

bool isPointKernel(uint32_t kernel) { return kernel == kHingeKernel || kernel == kConeKernel; }

/// Brings the rows up to date with the frames, and sets `impulse` to what their impulses come to now.
void linearise(JointBatch& batch, Wrench& impulse) {
  relateFrames(batch);
  if (isPointKernel(batch.kernel)) {
    linearise(static_cast<PointBatch&>(batch), impulse);
  } else {
    linearise(static_cast<AxesBatch&>(batch), impulse);
  }
}

void iterate(JointBatch& batch, const Softness& softness, const Step& step) {
  if (isPointKernel(batch.kernel)) {
    iterate(static_cast<PointBatch&>(batch), softness, step);
  } else {
    iterate(static_cast<AxesBatch&>(batch), softness, step);
  }
}

/// See `Joint::angle`.
Float4 angleOf(const JointBatch& batch) {
  if (!isPointKernel(batch.kernel)) return static_cast<const AxesBatch&>(batch).angle;
  const auto& points = static_cast<const PointBatch&>(batch);
  return points.hasCones() ? Float4{} : twistOf(batch.rotation, points.hinge.twist.position);
}

}  // namespace

uint32_t jointBatchBytes(uint32_t kernel) {
  if (kernel == kSpringKernel) return sizeof(AxesBatch) - (kJointAxes - 1) * sizeof(AxesBatch::Row);
  if (kernel == kHingeKernel) return sizeof(PointBatch) - (sizeof(ConeRows) - sizeof(HingeRows));
  return kernel == kConeKernel ? sizeof(PointBatch) : sizeof(AxesBatch);
}

void prepareJoints(BatchHeader& header, const World& world, const Step& step) {
  auto& batch = static_cast<JointBatch&>(header);
  loadJoints(batch, world, step);
  if (isPointKernel(batch.kernel)) {
    load(static_cast<PointBatch&>(batch), step);
  } else {
    load(static_cast<AxesBatch&>(batch), world, step);
  }
  linearise(batch, batch.impulse);
  batch.apply(batch.impulse);
}

void solveJoints(BatchHeader& header, const Step& step) {
  if (isPointKernel(header.kernel)) {
    auto& batch = static_cast<PointBatch&>(header);
    if (batch.hasTwist) batch.hinge.twist.substepPosition = batch.hinge.twist.position;
    if (batch.hasMotor[ConeRows::kDrive]) aimDrive(batch);
  } else {
    auto& batch = static_cast<AxesBatch&>(header);
    for (int i = 0; i < batch.rowCount; ++i) batch.rows[i].substepPosition = batch.rows[i].position;
  }
  iterate(static_cast<JointBatch&>(header), step.joint, step);
}

void relaxJoints(BatchHeader& header, const Step& step) {
  auto& batch = static_cast<JointBatch&>(header);
  followBodies(batch);
  Wrench current;
  linearise(batch, current);
  correctWarmStart(batch, current, step);
  iterate(batch, kRigid, step);
  addScaled(batch.stepImpulse, batch.impulse, splat(1.0f));
  if (step.isLastSubstep()) storeJoints(batch, angleOf(batch), step);
}

}  // namespace scree
