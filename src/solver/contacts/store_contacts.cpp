#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

/// Impulses below this are forgotten between steps, in N s.
constexpr float kLeastImpulse = 1e-15f;

}  // namespace

void storeContacts(ContactBatch& batch) {
  Vec3x4 sliding;
  Float4 twist{};
  if (batch.kernel == kCentralKernel) {
    sliding = static_cast<CentralBatch&>(batch).frictionImpulse;
  } else {
    const GeneralBatch::Friction& friction = GeneralBatch::Parts(static_cast<GeneralBatch&>(batch)).friction;
    sliding = friction.tangents[0] * friction.impulses[0] + friction.tangents[1] * friction.impulses[1];
    twist = friction.impulses[GeneralBatch::kTwistRow];
  }
  // A comparison with NaN fails, so that is dropped too.
  const Float4 size = absOf(sliding.x) + absOf(sliding.y) + absOf(sliding.z);
  scatter<&Manifold::frictionImpulse, &Manifold::twistImpulse>(
      batch.manifolds, keep((size > kLeastImpulse) & (size < kHuge), sliding),
      finiteOrZero(snapped(twist, kLeastImpulse)));
  SCREE_KEEP_LOOP
  for (int i = 0; i < batch.pointCount(); ++i) {
    const NormalRow& point = batch.points()[i];
    const Float4 separation = finiteOrZero(point.separation), stepImpulse = finiteOrZero(point.stepImpulse);
    const Float4 impulse = finiteOrZero(snapped(point.impulse, kLeastImpulse));
    SCREE_UNROLL
    for (int lane = 0; lane < 4; ++lane) {
      Manifold& manifold = *batch.manifolds[lane];
      manifold.patch.points[i].separation = separation[lane];
      manifold.impulses[i] = impulse[lane];
      manifold.stepImpulses[i] = stepImpulse[lane];
    }
  }
}

}  // namespace scree
