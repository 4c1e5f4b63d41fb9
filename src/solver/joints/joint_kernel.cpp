#include "solver/joints/joint_kernel.hpp"

#include "solver/joints/ball_batch.hpp"
#include "solver/joints/basic_batch.hpp"
#include "solver/joints/six_axis_batch.hpp"

namespace scree {
namespace {

/// Calls `visit` with the batch as its kernel's type.
template <class Visit>
SCREE_INLINE void dispatch(BatchHeader& header, const Visit& visit) {
  if (header.kernel == kJointKernel) {
    visit(static_cast<BasicBatch&>(header));
  } else if (header.kernel == kBallKernel) {
    visit(static_cast<BallBatch&>(header));
  } else {
    visit(static_cast<SixAxisBatch&>(header));
  }
}

}  // namespace

uint32_t jointBatchBytes(uint32_t kernel) {
  if (kernel == kJointKernel) return sizeof(BasicBatch);
  return kernel == kBallKernel ? sizeof(BallBatch) : sizeof(SixAxisBatch);
}

void prepareJoints(BatchHeader& header, const World& world, const Step& step) {
  dispatch(header, [&](auto& batch) { prepare(batch, world, step); });
}

void solveJoints(BatchHeader& header, const Step& step) {
  dispatch(header, [&](auto& batch) { solve(batch, step); });
}

void relaxJoints(BatchHeader& header, const Step& step) {
  dispatch(header, [&](auto& batch) { relax(batch, step); });
}

}  // namespace scree
