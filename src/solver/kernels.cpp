#include "solver/kernels.hpp"

#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contact_setup.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/joints/joint_kernel.hpp"

namespace scree {

uint32_t rowSize(uint32_t kernel, bool twoSided) {
  if (kernel == kJointKernel) return jointRowBytes() / 16;
  return (kernel == kCentralKernel ? sizeof(CentralRow) : GeneralRow::bytesFor(kernel, twoSided)) / 16;
}

bool prepareRows(Batches rows, const World& world, const Step& step) {
  bool bouncy = false;
  for (BatchHeader& row : rows) {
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
void solveRows(Batches rows, const Step& step) {
  const Pass general(step, Two ? step.general : step.staticContact),
      central(step, Two ? step.central : step.staticContact);
  for (BatchHeader& row : rows) {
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
void relaxRows(Batches rows, const Step& step) {
  const Float4 inverseH = splat(step.inverseH),
               elapsed = splat(step.h * static_cast<float>(step.substep + 1));
  const bool last = step.isLastSubstep();
  for (BatchHeader& row : rows) {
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

void bounceRows(Batches rows, const Step& step) {
  for (BatchHeader& row : rows) {
    if (row.kernel != kJointKernel && row.bouncy) bounceContacts(static_cast<ContactRow&>(row), step);
  }
}

template void solveRows<true>(Batches, const Step&);
template void solveRows<false>(Batches, const Step&);
template void relaxRows<true>(Batches, const Step&);
template void relaxRows<false>(Batches, const Step&);

}  // namespace scree
