#include "solver/kernels.hpp"

#include "solver/central_kernel.hpp"
#include "solver/contact_setup.hpp"
#include "solver/general_kernel.hpp"
#include "solver/joint_kernel.hpp"

namespace scree {

uint32_t rowSize(uint32_t kernel, bool twoSided) {
  if (kernel == kJointKernel) return jointRowBytes() / 16;
  return (kernel == kCentralKernel ? sizeof(CentralRow) : GeneralRow::bytesFor(kernel, twoSided)) / 16;
}

bool prepareRows(Rows rows, const World& world, const Step& step) {
  bool bouncy = false;
  for (RowHeader& row : rows) {
    if (row.kernel == kJointKernel) {
      prepareJoints(row, world, step);
    } else {
      prepareContacts(static_cast<ContactRow&>(row), step);
      bouncy = bouncy || row.bouncy;
    }
  }
  return bouncy;
}

template <bool Two>
void solveRows(Rows rows, const Step& step) {
  const Pass general(step, Two ? step.general : step.support),
      central(step, Two ? step.central : step.support);
  for (RowHeader& row : rows) {
    if (row.kernel == kCentralKernel) {
      static_cast<CentralRow&>(row).solve<Two>(central);
    } else if (!Two || row.kernel != kJointKernel) {
      static_cast<GeneralRow&>(row).solve<Two>(general);
    } else {
      solveJoints(row, step);
    }
  }
}

template <bool Two>
void relaxRows(Rows rows, const Step& step) {
  const Float4 inverseH = splat(step.inverseH),
               elapsed = splat(step.h * static_cast<float>(step.substep + 1));
  const bool last = step.isLastSubstep();
  for (RowHeader& row : rows) {
    if (row.kernel == kCentralKernel) {
      static_cast<CentralRow&>(row).relax<Two>(inverseH, elapsed);
    } else if (!Two || row.kernel != kJointKernel) {
      static_cast<GeneralRow&>(row).relax<Two>(inverseH, elapsed);
    } else {
      relaxJoints(row, step);
      continue;
    }
    if (last) storeContacts(static_cast<ContactRow&>(row));
  }
}

void bounceRows(Rows rows, const Step& step) {
  for (RowHeader& row : rows) {
    if (row.kernel != kJointKernel && row.bouncy) bounceContacts(static_cast<ContactRow&>(row), step);
  }
}

template void solveRows<true>(Rows, const Step&);
template void solveRows<false>(Rows, const Step&);
template void relaxRows<true>(Rows, const Step&);
template void relaxRows<false>(Rows, const Step&);

}  // namespace scree
