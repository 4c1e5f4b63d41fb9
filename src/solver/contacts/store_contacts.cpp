#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

/// Forces below this are forgotten between steps, in N.
constexpr float kLeastForce = 1e-13f;

/// Zero for one that is tiny or has overflowed. A comparison with NaN fails, so that is dropped too.
SCREE_INLINE Vec3x4 storable(const Vec3x4& force) {
  const Float4 size = absOf(force.x) + absOf(force.y) + absOf(force.z);
  return keep((size > kLeastForce) & (size < kHuge), force);
}

/// Adds to `SolverBody::strain`. Only a manifold of three or four points is flat enough to resist a tilt.
[[gnu::noinline]] void addStrain(ContactBatch& batch, const Step& step) {
  Float4 load{}, work{}, tilt{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < batch.pointCount(); ++i) {
    const NormalRow& point = batch.points()[i];
    load += point.impulse;
    work += point.impulse * (point.impulse * reciprocalOrZero(point.mass));
  }
  work *= step.compliance;
  if (batch.kernel > 2) {
    const Float4 radius = GeneralBatch::rowsOf(batch).radius;
    tilt = keep(batch.points()[2].mass > 0.0f, work * reciprocalOrZero(radius * radius));
  }
  SCREE_KEEP_LOOP
  for (int side = batch.bothDynamic ? 0 : 1; side < 2; ++side)
    addToBodies(batch.bodies(side), &SolverBody::strain, Vec3x4{load, work, tilt} * splat(step.inverseH));
}

[[gnu::cold, gnu::noinline]] void storeRolling(ContactBatch& batch, const Step& step) {
  const Vec3x4 torque = storable(batch.extras().rollingImpulse * splat(step.inverseH));
  for (int lane = 0; lane < 4; ++lane) {
    // The others may be short manifolds.
    if (batch.extras().rollingArm[lane] > 0.0f)
      batch.manifolds[lane]->rollingTorque = {torque.x[lane], torque.y[lane], torque.z[lane]};
  }
}

}  // namespace

void storeContacts(ContactBatch& batch, const Step& step) {
  const Float4 inverseH = splat(step.inverseH);
  Vec3x4 sliding;
  Float4 twist{};
  if (batch.kernel == kCentralKernel) {
    sliding = static_cast<CentralBatch&>(batch).frictionImpulse;
  } else {
    const GeneralBatch::Rows& rows = GeneralBatch::rowsOf(batch);
    sliding = rows.tangents[0] * rows.tangentImpulses[0] + rows.tangents[1] * rows.tangentImpulses[1];
    if (batch.kernel > 1) twist = finiteOrZero(snapped(rows.twistImpulse * inverseH, kLeastForce));
  }
  scatter<&Manifold::frictionImpulse, &Manifold::twistImpulse>(batch.manifolds, storable(sliding * inverseH),
                                                               twist);
  // A lane writes a point that it lacks to its first, which comes last. A contact of one point reads nothing
  // of its manifold here, and so does not wait for the memory.
  SCREE_KEEP_LOOP
  for (uint32_t i = batch.pointCount(); i-- > 0;) {
    const NormalRow& point = batch.points()[i];
    const Float4 separation = clampOf(finiteOrZero(point.separation), splat(-kMaxSize), splat(kMaxSize));
    const Float4 stepImpulse = finiteOrZero(point.stepImpulse);
    const Float4 force = finiteOrZero(snapped(point.impulse * inverseH, kLeastForce));
    SCREE_UNROLL
    for (int lane = 0; lane < 4; ++lane) {
      Manifold& manifold = *batch.manifolds[lane];
      ManifoldPoint& stored = manifold.points[i > 0 && i < manifold.count ? i : 0];
      stored.separation = separation[lane];
      stored.impulse = force[lane];
      stored.stepImpulse = stepImpulse[lane];
    }
  }
  if (batch.hasExtras) storeRolling(batch, step);
  if (step.compliance > 0.0f) addStrain(batch, step);
}

}  // namespace scree
