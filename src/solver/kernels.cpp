#include "solver/kernels.hpp"

#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/joints/joint_kernel.hpp"
#include "solver/wheels/wheel_kernel.hpp"

namespace scree {
namespace {

SCREE_INLINE void iterateContacts(ContactBatch& batch, const ContactPass& pass, bool relax) {
  auto& central = static_cast<CentralBatch&>(batch);
  auto& general = static_cast<GeneralBatch&>(batch);
  const bool isCentral = batch.kernel == kCentralKernel;
  if (relax) {
    const Float4 parted = dot(batch.normal, relativeOf(batch, &SolverBody::deltaPosition));
    isCentral ? central.updateSeparations(parted) : general.updateSeparations(parted);
  }
  Vec3x4 velocity = relativeOf(batch, &SolverBody::linearVelocity);
  const Float4 speed = dot(batch.normal, velocity);
  if (batch.hasExtras) [[unlikely]]
    velocity += batch.extras().beltVelocity;
  applyLinear(batch, isCentral ? central.iterate(velocity, speed, pass, relax)
                               : general.iterate(velocity, speed, pass, relax));
}

/// Manifolds lie scattered in memory. In a large pile they leave the cache between the first pass and the
/// last.
[[gnu::noinline]] void prefetchManifolds(Batches batches) {
  for (const BatchHeader& batch : batches) {
    if (!isContactKernel(batch.kernel)) continue;
    for (const Manifold* manifold : batch.manifolds) prefetchFirstPoint(*manifold);
  }
}

}  // namespace

static_assert(kContactExtrasSize * sizeof(Float4) == sizeof(ContactExtras));

uint32_t batchSize(uint32_t kernel) {
  if (kernel == kWheelKernel) return wheelBatchBytes() / 16;
  if (!isContactKernel(kernel)) return jointBatchBytes(kernel) / 16;
  return (kernel == kCentralKernel ? sizeof(CentralBatch) : GeneralBatch::bytesFor(kernel)) / 16;
}

void prefetchBatches(Batches batches, SolverBodyField field) {
  for (const Float4* line = batches.first; line < batches.last; line += 4) prefetch(line);
  for (const BatchHeader& batch : batches) {
    for (int lane = 0; lane < 4; ++lane) {
      const SolverBody *a = batch.bodiesA[lane], *b = batch.bodiesB[lane];
      prefetch(a);
      prefetch(b);
      prefetch(&(a->*field));
      prefetch(&(b->*field));
    }
  }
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
  const bool relax = pass == Pass::Relax, stores = relax && step.isLastSubstep();
  const ContactPass contactPass{splat(step.inverseH), splat(-step.bounceThreshold)};
  if (stores) prefetchManifolds(batches);
  for (BatchHeader& batch : batches) {
    if (isContactKernel(batch.kernel)) {
      auto& contacts = static_cast<ContactBatch&>(batch);
      iterateContacts(contacts, contactPass, relax);
      if (relax && batch.hasExtras) resistRolling(contacts);
      if (stores) storeContacts(contacts, step);
    } else if (batch.kernel == kWheelKernel) {
      relax ? relaxWheels(batch, step) : solveWheels(batch, step);
    } else {
      relax ? relaxJoints(batch, step) : solveJoints(batch, step);
    }
  }
}

}  // namespace scree
