#include "solver/kernels.hpp"

#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/joints/joint_kernel.hpp"
#include "solver/wheels/wheel_kernel.hpp"

namespace scree {
namespace {

/// Iterates a batch of contacts, and those of its kind that follow. Returns the first that is left. As a
/// function of its own, each kernel has all the registers.
template <class Kind>
[[gnu::noinline]] Float4* iterateContacts(Float4* at, const Float4* end, const ContactPass& pass,
                                          bool relax) {
  constexpr bool kCentral = std::is_same_v<Kind, CentralBatch>;
  for (; at != end; at += reinterpret_cast<BatchHeader*>(at)->size) {
    auto& batch = *reinterpret_cast<Kind*>(at);
    if (kCentral ? batch.kernel != kCentralKernel : !isGeneralKernel(batch.kernel)) break;
    if (relax) batch.updateSeparations(dot(batch.normal, relativeOf(batch, &SolverBody::deltaPosition)));
    const Vec3x4 velocity = relativeOf(batch, &SolverBody::linearVelocity);
    applyLinear(batch, batch.iterate(velocity, dot(batch.normal, velocity), pass, relax));
    if (relax && batch.hasExtras) [[unlikely]]
      resistRolling(batch);
    if (relax && pass.stores != nullptr) storeContacts(batch, *pass.stores);
  }
  return at;
}

/// Manifolds lie scattered in memory.
[[gnu::noinline]] void prefetchManifolds(Batches batches) {
  for (const BatchHeader& batch : batches) {
    if (!isContactKernel(batch.kernel)) continue;
    for (const Manifold* manifold : batch.manifolds) {
      prefetch(&manifold->offset);
      prefetch(&manifold->impulses);
      prefetch(&manifold->patch.points);
    }
  }
}

}  // namespace

static_assert(kContactExtrasSize * sizeof(Float4) == sizeof(ContactExtras));

uint32_t batchSize(uint32_t kernel) {
  if (kernel == kWheelKernel) return wheelBatchBytes() / 16;
  if (!isContactKernel(kernel)) return jointBatchBytes(kernel) / 16;
  return (kernel == kCentralKernel ? sizeof(CentralBatch) : GeneralBatch::bytesFor(kernel)) / 16;
}

bool prepareBatches(Batches batches, const World& world, const Step& step) {
  bool mayBounce = false;
  prefetchManifolds(batches);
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

void iterateBatches(Batches batches, const Step& step, Pass pass) {
  const bool relax = pass == Pass::Relax;
  const ContactPass contactPass{splat(step.inverseH), splat(-step.bounceThreshold),
                                relax && step.isLastSubstep() ? &step : nullptr};
  if (contactPass.stores != nullptr) prefetchManifolds(batches);
  for (Float4* at = batches.first; at != batches.last;) {
    auto& batch = *reinterpret_cast<BatchHeader*>(at);
    if (batch.kernel == kCentralKernel) {
      at = iterateContacts<CentralBatch>(at, batches.last, contactPass, relax);
    } else if (isContactKernel(batch.kernel)) {
      at = iterateContacts<GeneralBatch>(at, batches.last, contactPass, relax);
    } else if (batch.kernel == kWheelKernel) {
      relax ? relaxWheels(batch, step) : solveWheels(batch, step);
      at += batch.size;
    } else {
      relax ? relaxJoints(batch, step) : solveJoints(batch, step);
      at += batch.size;
    }
  }
}

}  // namespace scree
