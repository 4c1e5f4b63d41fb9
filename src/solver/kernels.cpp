#include "solver/kernels.hpp"

#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/joints/joint_kernel.hpp"
#include "solver/wheels/wheel_kernel.hpp"

namespace scree {

static_assert(kContactExtrasSize * sizeof(Float4) == sizeof(ContactExtras));

uint32_t batchSize(uint32_t kernel, bool bothDynamic) {
  if (kernel == kWheelKernel) return wheelBatchBytes() / 16;
  if (!isContactKernel(kernel)) return jointBatchBytes(kernel) / 16;
  return (kernel == kCentralKernel ? sizeof(CentralBatch) : GeneralBatch::bytesFor(kernel, bothDynamic)) / 16;
}

bool prepareBatches(Batches batches, const World& world, const Step& step) {
  bool mayBounce = false;
  for (BatchHeader& batch : batches) {
    if (isContactKernel(batch.kernel)) {
      mayBounce = prepareContacts(static_cast<ContactBatch&>(batch), world, step) || mayBounce;
    } else if (batch.kernel == kWheelKernel) {
      prepareWheels(batch, world, step);
    } else {
      prepareJoints(batch, world, step);
    }
  }
  return mayBounce;
}

template <bool BothDynamic>
void solveBatches(Batches batches, const Step& step) {
  const Float4 inverseH = splat(step.inverseH);
  const ContactPass general{
      inverseH, splat((BothDynamic ? step.general : step.staticContact).biasRate), {}, {}};
  const ContactPass central{
      inverseH, splat((BothDynamic ? step.central : step.staticContact).biasRate), {}, {}};
  for (BatchHeader& batch : batches) {
    if (batch.kernel == kCentralKernel) {
      static_cast<CentralBatch&>(batch).solve<BothDynamic>(central);
    } else if (!BothDynamic || isContactKernel(batch.kernel)) {
      static_cast<GeneralBatch&>(batch).solve<BothDynamic>(general);
    } else if (batch.kernel == kWheelKernel) {
      solveWheels(batch, step);
    } else {
      solveJoints(batch, step);
    }
  }
}

template <bool BothDynamic>
void relaxBatches(Batches batches, const Step& step) {
  const ContactPass pass{splat(step.inverseH), Float4{}, splat(step.h * static_cast<float>(step.substep + 1)),
                         splat(-step.bounceThreshold)};
  const bool last = step.isLastSubstep();
  for (BatchHeader& batch : batches) {
    if (batch.kernel == kCentralKernel) {
      static_cast<CentralBatch&>(batch).relax<BothDynamic>(pass);
    } else if (!BothDynamic || isContactKernel(batch.kernel)) {
      static_cast<GeneralBatch&>(batch).relax<BothDynamic>(pass);
    } else if (batch.kernel == kWheelKernel) {
      relaxWheels(batch, step);
      continue;
    } else {
      relaxJoints(batch, step);
      continue;
    }
    if (batch.hasExtras) resistRolling(static_cast<ContactBatch&>(batch));
    if (last) storeContacts(static_cast<ContactBatch&>(batch), step);
  }
}

template void solveBatches<true>(Batches, const Step&);
template void solveBatches<false>(Batches, const Step&);
template void relaxBatches<true>(Batches, const Step&);
template void relaxBatches<false>(Batches, const Step&);

}  // namespace scree
