#include "solver/contacts/contacts.hpp"
#include "solver/kernels.hpp"

namespace scree {

// A point that closed at v when the step began, and then a further distance d under the acceleration a,
// struck at √(v² + 2 a d). It must part at e times that.
//
// A rigid solve pass with a bias rate of 1/s drives each point's speed to minus its separation. So the pass
// is run once more, with minus the speed of the rebound in the separation's place.
void bounceContacts(ContactBatch& batch, const Step& step) {
  Float4 closingAcceleration{};
  SCREE_KEEP_LOOP
  for (int side = batch.bothDynamic ? 0 : 1; side < 2; ++side) {
    closingAcceleration += dot(batch.normal, gather<&SolverBody::externalLinear>(batch.bodies(side)).xyz()) *
                           (side == 0 ? step.inverseH : -step.inverseH);
  }
  const Float4 restitution = gather<&Manifold::restitution>(batch.manifolds);
  SCREE_KEEP_LOOP
  for (int i = 0; i < batch.pointCount(); ++i) {
    NormalRow& point = batch.points()[i];
    // A point that carried no impulse was a near miss, unless it ended on the surface and others bore its
    // share.
    const Mask4 met = (point.stepImpulse > 0.0f) | (point.separation < 0.1f * kSlop);
    const Float4 gained = 2.0f * closingAcceleration * (point.startSeparation - point.separation);
    const Float4 impactSpeed = sqrtOf(maxOf(Float4{}, point.approachSpeed * point.approachSpeed + gained));
    point.separation = -restitution * impactSpeed;
    point.mass = keep(met & (point.approachSpeed > kBounceThreshold) & (restitution > 0.0f), point.mass);
    point.stepImpulse -= point.impulse;
    point.maxImpulse = splat(kHuge);
  }
  batch.maxPushSpeed = splat(kHuge);
  if (batch.iterations > 1) batch.iterations *= 2;
  Step rigid = step;
  rigid.general = rigid.central = rigid.staticContact = {1.0f, 1.0f};
  const Batches alone{reinterpret_cast<Float4*>(&batch), reinterpret_cast<Float4*>(&batch) + batch.size};
  (batch.bothDynamic ? solveBatches<true> : solveBatches<false>)(alone, rigid);
  SCREE_KEEP_LOOP
  for (int i = 0; i < batch.pointCount(); ++i) {
    const Float4 total = finiteOrZero(batch.points()[i].stepImpulse + batch.points()[i].impulse);
    for (int lane = 0; lane < 4; ++lane) batch.manifolds[lane]->stepImpulses[i] = total[lane];
  }
}

}  // namespace scree
