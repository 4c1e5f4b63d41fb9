#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/kernels.hpp"

// A bounce is an event within a substep, and no part of the iteration: it must not be warm started, and it
// happens at the moment t at which the surfaces meet. Its impulse is found on copies of the batch and its
// bodies, and then given to the bodies as an external one. Since they move with their new velocity for the
// whole substep, they are also set back by the change of velocity times t. A bounce therefore loses neither
// height nor time.
namespace scree {
namespace {

/// How often the friction and the points of a struck manifold are solved against each other, and in each of
/// those rounds the points among themselves.
constexpr int kImpactRounds = 3;
constexpr uint8_t kImpactIterations = 8;

constexpr uint32_t kMaxBatchSize = GeneralBatch::bytesFor(kMaxPoints) / sizeof(Float4) + kContactExtrasSize;

struct Impact {
  /// The lanes that strike, and when, from the start of the substep.
  Mask4 lanes{};
  Float4 time;
  /// For each point: whether it takes part, and the speed at which it is to part.
  Mask4 touches[kMaxPoints];
  Float4 rebounds[kMaxPoints];
};

void updateSeparations(ContactBatch& batch) {
  const ContactMotion moved = motionOf(batch, &SolverBody::deltaPosition);
  for (int i = 0; i < batch.pointCount(); ++i)
    batch.points()[i].separation = batch.points()[i].startSeparation + moved.normal[i];
}

/// Finds the points that close faster than the threshold, and would meet within this substep.
bool findImpact(ContactBatch& batch, const Step& step, Float4 restitution, Impact& impact) {
  const ContactMotion now = unconstrainedMotionOf(batch);
  Mask4 meets{};
  for (int i = 0; i < batch.pointCount(); ++i) {
    const NormalRow& point = batch.points()[i];
    impact.touches[i] = (point.mass > 0.0f) & (point.separation + now.normal[i] * step.h < 0.0f);
    meets |= impact.touches[i] & (now.normal[i] < -0.5f * step.bounceThreshold);
  }
  if (laneBits(meets) == 0) return false;
  const ContactMotion external = externalMotionOf(batch);
  impact.time = splat(step.h);
  for (int i = 0; i < batch.pointCount(); ++i) {
    const Float4 speed = now.normal[i];
    const Mask4 strikes = impact.touches[i] & (restitution > 0.0f) & (speed < 0.0f) &
                          (external.normal[i] - speed > maxOf(splat(step.bounceThreshold), splat(1e-4f)));
    const Float4 time = keep(strikes, maxOf(Float4{}, batch.points()[i].separation / -speed));
    // A substep's velocity is the true one of its middle, and gravity makes that differ at the time of
    // impact.
    const Float4 lead = external.normal[i] * (time * step.inverseH - 0.5f);
    impact.rebounds[i] = keep(strikes, maxOf(Float4{}, -restitution * (speed + lead) - lead));
    impact.time = select(strikes, minOf(impact.time, time), impact.time);
    impact.lanes |= strikes;
  }
  return laneBits(impact.lanes) != 0;
}

/// Leaves `copy` as an impact that has yet to be solved: rigid, and with no impulse and no separation.
void beginImpact(ContactBatch& copy, const Impact& impact, Float4 restitution) {
  for (int i = 0; i < copy.pointCount(); ++i) {
    NormalRow& point = copy.points()[i];
    point = {keep(impact.lanes & impact.touches[i], point.mass), Float4{}, Float4{}, Float4{}, Float4{}};
  }
  if (copy.kernel == kCentralKernel) {
    static_cast<CentralBatch&>(copy).frictionImpulse = Vec3x4{};
  } else {
    GeneralBatch::Rows& rows = GeneralBatch::rowsOf(copy);
    rows.tangentImpulses[0] = rows.tangentImpulses[1] = Float4{};
    if (copy.kernel > 1) rows.twistImpulse = Float4{};
  }
  if (copy.hasExtras) {
    copy.extras().rollingImpulse = Vec3x4{};
    copy.extras().maxSpeedChange = splat(kMaxMagnitude);
  }
  // Friction is solved with the impulse that stops the approach, and the rebound adds e times that.
  copy.friction *= 1.0f + minOf(restitution, splat(1.0f));
  copy.massScale = splat(1.0f);
  copy.biasRate = 1.0f;
  copy.leastBias = splat(-kHuge);
  copy.iterations = kImpactIterations;
}

void solveImpact(ContactBatch& copy, const Impact& impact) {
  // With a bias rate of 1/s, the solve pass drives each point's speed to minus its separation.
  const Step rigid{};
  const Batches alone{reinterpret_cast<Float4*>(&copy), reinterpret_cast<Float4*>(&copy) + copy.size};
  for (int round = copy.kernel == kCentralKernel ? kImpactRounds - 1 : 0; round < kImpactRounds; ++round)
    iterateBatches(alone, rigid, Pass::Relax);
  for (int i = 0; i < copy.pointCount(); ++i) copy.points()[i].separation = -impact.rebounds[i];
  iterateBatches(alone, rigid, Pass::Solve);
}

bool bounce(ContactBatch& batch, const Step& step) {
  const Float4 restitution = gather<&Manifold::restitution>(batch.manifolds);
  Impact impact;
  if (!findImpact(batch, step, restitution, impact)) return false;
  Float4 room[kMaxBatchSize];
  std::memcpy(room, &batch, batch.size * sizeof(Float4));
  auto& copy = *reinterpret_cast<ContactBatch*>(room);
  SolverBody bodies[2][4];
  const int firstSide = batch.bothDynamic ? 0 : 1;
  for (int side = 0; side < 2; ++side) {
    for (int lane = 0; lane < 4; ++lane) {
      SolverBody& body = bodies[side][lane] = *batch.bodies(side)[lane];
      body.linearVelocity = body.unconstrainedLinear;
      body.angularVelocity = body.unconstrainedAngular;
      body.deltaPosition = body.deltaRotation = Float4{};
      (side == 0 ? copy.bodiesA : copy.bodiesB)[lane] = &body;
    }
  }
  beginImpact(copy, impact, restitution);
  solveImpact(copy, impact);

  for (int i = 0; i < batch.pointCount(); ++i) batch.points()[i].stepImpulse += copy.points()[i].impulse;
  for (int lane = 0; lane < 4 && (lane == 0 || batch.manifolds[lane] != batch.manifolds[0]); ++lane) {
    for (int side = firstSide; side < 2 && impact.lanes[lane] != 0; ++side) {
      const SolverBody& struck = bodies[side][lane];
      SolverBody& body = *batch.bodies(side)[lane];
      const Float4 linear = keepXyz(struck.linearVelocity - struck.unconstrainedLinear);
      const Float4 angular = keepXyz(struck.angularVelocity - struck.unconstrainedAngular);
      body.linearVelocity += linear;
      body.unconstrainedLinear += linear;
      body.deltaPosition -= linear * impact.time[lane];
      body.angularVelocity += angular;
      body.unconstrainedAngular += angular;
      body.deltaRotation -= angular * impact.time[lane];
    }
  }
  return true;
}

}  // namespace

bool bounceBatches(Batches batches, const Step& step, bool moved) {
  bool bounced = false;
  for (BatchHeader& header : batches) {
    if (!isContactKernel(header.kernel)) continue;
    auto& batch = static_cast<ContactBatch&>(header);
    if (moved || batch.hasRestitution) updateSeparations(batch);
    if (batch.hasRestitution && bounce(batch, step)) bounced = true;
  }
  return bounced;
}

}  // namespace scree
