#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

/// The vector that is `after` places behind `field`.
[[gnu::noinline]] Vec3x4 gatherField(SolverBody* const (&bodies)[4], SolverBodyField field, int after = 0) {
  return gatherFrom(bodies, [&](const SolverBody& body) { return &(body.*field) + after; }).xyz();
}

}  // namespace

ContactMotion motionOf(ContactBatch& batch, SolverBodyField linear) {
  using enum GeneralBatch::Row;
  const bool central = batch.kernel == kCentralKernel;
  const GeneralBatch::Rows& rows = GeneralBatch::rowsOf(batch);
  Vec3x4 relative{};
  Float4 speeds[kRowCount] = {};
  for (int side = batch.bothMove ? 0 : 1; side < 2; ++side) {
    const Float4 sign = splat(side == 0 ? -1.0f : 1.0f);
    const Vec3x4 angular = gatherField(batch.bodies(side), linear, 1);
    relative += gatherField(batch.bodies(side), linear) * sign;
    if (central) {
      relative += cross(batch.normal, angular) * load4(static_cast<CentralBatch&>(batch).scaledRadii[side]);
      continue;
    }
    for (int row = 0; row < (batch.kernel > 1 ? kTwist : kTilt0); ++row)
      speeds[row] += dot(rows.jacobians[row][side], angular) * sign;
  }
  const Float4 alongNormal = dot(batch.normal, relative);
  ContactMotion motion;
  motion.slip = relative - batch.normal * alongNormal;
  for (int i = 0; i < 2 && !central; ++i) motion.slip += rows.tangents[i] * speeds[kTangent0 + i];
  motion.normal[0] = speeds[kNormal] += alongNormal;
  for (int i = 0; i < batch.kernel && batch.kernel > 1; ++i)
    motion.normal[i] = rows.levers[i].speedOf({speeds[kNormal], speeds[kTilt0], speeds[kTilt1]});
  return motion;
}

Float4 approachSpeedOf(ContactBatch& batch) {
  const ContactMotion motion = unconstrainedMotionOf(batch);
  Float4 fastest{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < batch.pointCount(); ++i)
    fastest = maxOf(fastest, keep(batch.points()[i].mass > 0.0f, -motion.normal[i]));
  return fastest;
}

void chooseFriction(ContactBatch& batch) {
  Vec3x4 slip = unconstrainedMotionOf(batch).slip - externalMotionOf(batch).slip;
  if (batch.hasExtras) slip += batch.extras().beltVelocity;
  batch.friction = select(dot(slip, slip) > kSlipSpeed * kSlipSpeed, batch.friction,
                          gather<&Manifold::staticFriction>(batch.manifolds));
}

void dampImpacts(ContactBatch& batch) {
  const Mask4 struck = approachSpeedOf(batch) > 0.5f * kImpactSpeed;
  Float4 inverseMasses[2];
  for (int side = 0; side < 2; ++side) {
    // That of a locked axis is zero.
    const Vec3x4 axes = gatherField(batch.bodies(side), &SolverBody::inverseMass);
    inverseMasses[side] = maxOf(axes.x, maxOf(axes.y, axes.z));
  }
  const auto [a, b] = inverseMasses;
  const Float4 share = minOf(splat(0.7f), 4.0f * sqrtOf(minOf(a, b) * reciprocalOrZero(maxOf(a, b))));
  batch.massScale = minOf(batch.massScale, 1.0f - keep(struck, share));
}

}  // namespace scree
