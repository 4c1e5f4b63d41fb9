#include "solver/joints/joint_kernel.hpp"

#include "solver/joints/axes_batch.hpp"
#include "solver/joints/point_batch.hpp"

namespace scree {
namespace {

bool isPointKernel(uint32_t kernel) { return kernel == kHingeKernel || kernel == kConeKernel; }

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
    warmStart(static_cast<PointBatch&>(batch));
  } else {
    load(static_cast<AxesBatch&>(batch), world, step);
    warmStart(static_cast<AxesBatch&>(batch));
  }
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
  auto& batch = static_cast<JointBatch&>(header);
  const Float4 turns = followBodies(batch);
  if (isPointKernel(batch.kernel)) {
    relax(static_cast<PointBatch&>(batch), turns, step);
  } else {
    relax(static_cast<AxesBatch&>(batch), step);
  }
  if (step.isLastSubstep()) storeJoints(batch, angleOf(batch), step);
}

}  // namespace scree
