#include "solver/kernels.hpp"

#include "solver/central_kernel.hpp"
#include "solver/general_kernel.hpp"
#include "solver/joint_kernel.hpp"

namespace scree {
namespace {

template <bool Two, class Contact, class Joints>
SCREE_INLINE void dispatch(Rows rows, const Contact& contact, const Joints& joints) {
  rows.forEach([&](RowHeader& row) __attribute__((always_inline)) {
    if (row.kernel == kCentralKernel) {
      contact(static_cast<CentralRow<Two>&>(row));
    } else if (!Two || row.kernel < kJointKernel) {
      contact(static_cast<GeneralRow<Two>&>(row));
    } else {
      joints(row);
    }
  });
}

}  // namespace

void gatherCarriers(const RowHeader& row, const Step& step, Carriers& carriers) {
  Float4 velocities[4] = {}, spins[4] = {};
#pragma GCC unroll 1
  for (int lane = 0; lane < 4; ++lane) {
    const BodyMotion* motion = row.carriers[lane];
    if (motion == nullptr) continue;
    // The velocity half a step on, or cargo would leave a turntable along the tangent.
    const Vec3 swing = cross(motion->angularVelocity, row.manifolds[lane]->offset);
    velocities[lane] = toFloat4(motion->linearVelocity + swing + cross(motion->angularVelocity, swing) * (0.5f * step.dt));
    spins[lane] = toFloat4(motion->angularVelocity);
  }
  carriers = {transpose(velocities[0], velocities[1], velocities[2], velocities[3]).xyz(),
              transpose(spins[0], spins[1], spins[2], spins[3]).xyz()};
}

uint32_t rowSize(uint32_t kernel, bool twoSided) {
  if (kernel >= kJointKernel) return jointRowBytes() / 16;
  if (kernel == kCentralKernel) return (twoSided ? sizeof(CentralRow<true>) : sizeof(CentralRow<false>)) / 16;
  return (twoSided ? GeneralRow<true>::bytesFor(kernel) : GeneralRow<false>::bytesFor(kernel)) / 16;
}

template <bool Two>
bool prepareRows(Rows rows, const World& world, const Step& step) {
  bool bouncy = false;
  dispatch<Two>(
      rows,
      [&](auto& row) __attribute__((always_inline)) {
        row.prepare(step);
        bouncy = bouncy || row.bouncy;
      },
      [&](RowHeader& row) { prepareJoints(row, world, step); });
  return bouncy;
}

template <bool Two>
void solveRows(Rows rows, const Step& step) {
  const Pass general(step, Two ? step.general : step.support), central(step, Two ? step.central : step.support);
  dispatch<Two>(
      rows, [&](auto& row) __attribute__((always_inline)) { row.solve(row.kernel == kCentralKernel ? central : general); }, [&](RowHeader& row) { solveJoints(row, step); });
}

template <bool Two>
void relaxRows(Rows rows, const Step& step) {
  const Pass pass(step, {0.0f, 1.0f});
  const bool last = step.isLastSubstep();
  dispatch<Two>(
      rows,
      [&](auto& row) __attribute__((always_inline)) {
        row.relax(pass);
        if (last) row.store();
      },
      [&](RowHeader& row) { relaxJoints(row, step); });
}

template <bool Two>
void bounceRows(Rows rows, const Step& step) {
  dispatch<Two>(
      rows,
      [&](auto& row) __attribute__((always_inline)) {
        if (row.bouncy) row.bounce(step);
      },
      [](RowHeader& /*row*/) {});
}

template bool prepareRows<true>(Rows, const World&, const Step&);
template bool prepareRows<false>(Rows, const World&, const Step&);
template void solveRows<true>(Rows, const Step&);
template void solveRows<false>(Rows, const Step&);
template void relaxRows<true>(Rows, const Step&);
template void relaxRows<false>(Rows, const Step&);
template void bounceRows<true>(Rows, const Step&);
template void bounceRows<false>(Rows, const Step&);

}  // namespace scree
