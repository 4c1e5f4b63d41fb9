#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

[[gnu::noinline]] Vec3x4 gatherField(SolverBody* const (&bodies)[4], SolverBodyField field) {
  return gatherFrom(bodies, [&](const SolverBody& body) { return &(body.*field); }).xyz();
}

}  // namespace

ContactMotion motionOf(ContactBatch& batch, SolverBodyField linear, SolverBodyField angular,
                       float kinematicScale) {
  Vec3x4 relative = gatherField(batch.bodiesB, linear), angularA{};
  const Vec3x4 angularB = gatherField(batch.bodiesB, angular);
  if (batch.bothDynamic) {
    relative -= gatherField(batch.bodiesA, linear);
    angularA = gatherField(batch.bodiesA, angular);
  }
  ContactMotion motion;
  if (batch.kernel == kCentralKernel) {
    const auto& central = static_cast<CentralBatch&>(batch);
    if (!batch.bothDynamic) relative -= central.surfaceVelocity * splat(kinematicScale);
    motion.normal[0] = dot(batch.normal, relative);
    motion.slip = relative - batch.normal * motion.normal[0] +
                  cross(batch.normal, angularB * central.b.scaledRadius + angularA * central.a.scaledRadius);
    return motion;
  }
  using enum GeneralBatch::Row;
  const GeneralBatch::Parts parts(batch);
  Float4 rows[kRowCount] = {};
  SCREE_KEEP_LOOP
  for (int row = 0; row < GeneralBatch::rowsFor(parts.count); ++row) {
    rows[row] = dot(parts.b.jacobians[row], angularB) - (batch.bothDynamic
                                                             ? dot(parts.a.jacobians[row], angularA)
                                                             : parts.surfaceSpeeds[row] * kinematicScale);
  }
  const Float4 alongNormal = dot(batch.normal, relative);
  motion.slip = relative - batch.normal * alongNormal + parts.friction.tangents[0] * rows[kTangent0] +
                parts.friction.tangents[1] * rows[kTangent1];
  motion.normal[0] = rows[kNormal] += alongNormal;
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count && parts.count > 1; ++i)
    motion.normal[i] = parts.atPoint(i, {rows[kNormal], rows[kTilt0], rows[kTilt1]});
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

}  // namespace scree
