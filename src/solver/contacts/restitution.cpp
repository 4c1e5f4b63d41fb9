#include <span>

#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/kernels.hpp"

// A bounce is an event within a substep, and no part of the iteration: it must not be warm started, and it
// happens at the moment t at which the surfaces meet. Its impulse is found on copies of the batches and their
// bodies, and then given to the bodies as an external one. Since they move with their new velocity for the
// whole substep, they are also set back by the change of velocity times t. A bounce therefore loses neither
// height nor time.
namespace scree {
namespace {

/// How often, at most, a pass goes over the points of a struck manifold.
constexpr uint8_t kStrikeIterations = 8;
/// A body may strike with many manifolds at once: with each foot, or on each tile. Taken in turn they would
/// spin it, so up to this many batches are solved together.
constexpr uint32_t kMaxStruckBatches = 32;
/// They take passes until one changes no body's velocity by this much, in m/s, or this many. The
/// second count is for the strikes that a bounce sets off, of which a step can have hundreds of rounds.
constexpr float kSettledSpeed = 4e-3f;
constexpr int kMaxImpactPasses = 48, kMaxLaterPasses = 4;
/// In a batch by itself, only the friction and the points of each manifold have to settle with each other.
constexpr int kLoneImpactPasses = 3;
/// A point takes part in an impact if the substep would leave it this near, in m. Else the end of a substep
/// could come between the corners of a face.
constexpr float kImpactReach = 0.2f * kSlop;
/// One that is parting faster than this, in m/s, does not. An impulse that held it would add energy.
constexpr float kPartingSpeed = 0.01f;
/// A strike is taken after this share of its time. Else rounding could put it past the end of a substep that
/// still closes its gap, and the relax pass would stop it dead.
constexpr float kEarly = 0.9999f;

constexpr uint32_t kMaxBatchSize = GeneralBatch::bytesFor(kMaxPoints) / sizeof(Float4) + kContactExtrasSize;

void updateSeparations(ContactBatch& batch) {
  const ContactMotion moved = motionOf(batch, &SolverBody::deltaPosition);
  for (int i = 0; i < batch.pointCount(); ++i)
    batch.points()[i].separation = batch.points()[i].startSeparation + moved.normal[i];
}

/// A batch's part in an impact.
struct Strike {
  /// When each lane strikes, and when it comes within `kImpactReach`, from the start of the substep. Vast for
  /// one that does not.
  Float4 time, nearTime;
  /// For each point: whether it takes part, and the speed at which it is to part.
  Mask4 touches[kMaxPoints];
  Float4 rebounds[kMaxPoints];
};

/// Finds the points that close faster than the threshold, and would meet within this substep. In a batch of
/// `supports`, those that rest on the surface take part too.
bool findStrike(ContactBatch& batch, const Step& step, Float4 restitution, bool supports, Strike& strike) {
  const ContactMotion now = unconstrainedMotionOf(batch);
  Mask4 meets{};
  for (int i = 0; i < batch.pointCount(); ++i) {
    const NormalRow& point = batch.points()[i];
    strike.touches[i] = (point.mass > 0.0f) & (now.normal[i] < kPartingSpeed) &
                        (point.separation + now.normal[i] * step.h < kImpactReach);
    meets |= strike.touches[i] & (now.normal[i] < -0.5f * step.bounceThreshold);
  }
  if (laneBits(meets) == 0 && !supports) return false;
  const ContactMotion external = externalMotionOf(batch);
  strike.time = strike.nearTime = splat(kHuge);
  for (int i = 0; i < batch.pointCount(); ++i) {
    const Float4 speed = now.normal[i], separation = batch.points()[i].separation;
    const Mask4 strikes = strike.touches[i] & (restitution > 0.0f) & (speed < 0.0f) &
                          (external.normal[i] - speed > maxOf(splat(step.bounceThreshold), splat(1e-4f)));
    const Float4 time = keep(strikes, clampOf(kEarly * separation / -speed, Float4{}, splat(step.h)));
    // A substep's velocity is the true one of its middle, and gravity makes that differ at the time of
    // impact.
    const Float4 lead = external.normal[i] * (time * step.inverseH - 0.5f);
    strike.rebounds[i] = keep(strikes, maxOf(Float4{}, -restitution * (speed + lead) - lead));
    strike.time = select(strikes, minOf(strike.time, time), strike.time);
    strike.nearTime = select(strikes, minOf(strike.nearTime, time + kImpactReach / speed), strike.nearTime);
    if (supports) strike.nearTime = keep(~strike.touches[i] | (separation >= kImpactReach), strike.nearTime);
  }
  return supports || laneBits(strike.time < kHuge) != 0;
}

/// Leaves `copy` as an impact that has yet to be solved: rigid, and with no impulse. Each point's separation
/// becomes minus its rebound. The relax pass ignores that and stops the point, and the solve pass, with a
/// bias rate of 1/s, makes it rebound.
void beginImpact(ContactBatch& copy, const Strike& strike, Float4 restitution) {
  for (int i = 0; i < copy.pointCount(); ++i) {
    NormalRow& point = copy.points()[i];
    point = {.mass = keep(strike.touches[i], point.mass),
             .separation = Float4{},
             .impulse = Float4{},
             .startSeparation = -strike.rebounds[i],
             .stepImpulse = Float4{}};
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
    // A limited push stays so in a lane that only supports.
    copy.extras().maxSpeedChange += keep(strike.time < kHuge, splat(kMaxMagnitude));
  }
  // Friction is solved with the impulse that stops the approach, and the rebound adds e times that.
  copy.friction *= 1.0f + minOf(restitution, splat(1.0f));
  copy.massScale = splat(1.0f);
  copy.biasRate = 1.0f;
  copy.leastBias = splat(-kHuge);
  copy.iterations = kStrikeIterations;
}

/// The strikes that are solved together.
class Impact {
 public:
  // NOLINTNEXTLINE(*-member-init): the copies are made as strikes come
  Impact(const Step& step, int maxPasses) : step(step), maxPasses(maxPasses) {}

  /// Takes in a batch if it strikes, or if it holds up a body that another strikes.
  void add(ContactBatch& batch) {
    const bool supports = !batch.bothDynamic && holdsPushedBody(batch);
    if (!batch.hasRestitution && !supports) return;
    const Float4 restitution = gather<&Manifold::restitution>(batch.manifolds);
    Strike strike;
    if (!findStrike(batch, step, restitution, supports, strike)) return;
    auto& copy =
        *static_cast<ContactBatch*>(std::memcpy(room + roomUsed, &batch, batch.size * sizeof(Float4)));
    roomUsed += batch.size;
    struck[struckCount++] = {strike.nearTime, &batch, &copy};
    for (int lane = 0; lane < 4; ++lane) {
      copy.bodiesA[lane] = copyOf(batch.bodiesA[lane], batch.bothDynamic ? strike.time[lane] : kHuge);
      copy.bodiesB[lane] = copyOf(batch.bodiesB[lane], strike.time[lane]);
    }
    if (batch.bothDynamic) pushedCount = bodyCount;
    beginImpact(copy, strike, restitution);
    if (struckCount == kMaxStruckBatches) resolve();
  }

  /// Solves the strikes so far, and gives the bodies their rebounds.
  [[gnu::noinline]] void resolve() {
    if (struckCount == 0) return;
    for (const StruckBatch& each : std::span(struck, struckCount)) leaveOutLateLanes(each);
    const int lonePasses = struck[0].copy->kernel == kCentralKernel ? 1 : kLoneImpactPasses;
    iterate(Pass::Relax, struckCount > 1 ? maxPasses : lonePasses);
    iterate(Pass::Solve, struckCount > 1 ? maxPasses : 1);
    for (const auto& [nearTime, original, copy] : std::span(struck, struckCount)) {
      for (int i = 0; i < copy->pointCount(); ++i)
        original->points()[i].stepImpulse += copy->points()[i].impulse;
    }
    for (const BodyCopy& copy : std::span(bodies, bodyCount)) {
      if (copy.time < kHuge) rebound(copy);
    }
    roomUsed = struckCount = bodyCount = pushedCount = 0;
  }

  [[nodiscard]] bool hasBounced() const { return bounced; }

 private:
  struct StruckBatch {
    Float4 nearTime;
    ContactBatch *original, *copy;
  };
  struct BodyCopy : SolverBody {
    /// Its linear velocity after the last pass.
    Float4 lastVelocity;
    /// Of its first strike: the substep's length if it only comes near, and vast if it is not to be moved.
    float time;
    SolverBody* original;
  };

  [[nodiscard]] bool holdsPushedBody(const ContactBatch& batch) const {
    bool found = false;
    for (const BodyCopy& copy : std::span(bodies, pushedCount)) {
      for (const SolverBody* body : batch.bodiesB) found |= copy.original == body && copy.time < step.h;
    }
    return found;
  }

  [[gnu::noinline]] void iterate(Pass pass, int mostPasses) {
    bool settled = false;
    for (int round = 0; round < mostPasses && !settled; ++round) {
      iterateBatches({room, room + roomUsed}, Step{}, pass);
      settled = true;
      for (BodyCopy& copy : std::span(bodies, bodyCount)) {
        settled = settled && xyz::largest(absOf(copy.linearVelocity - copy.lastVelocity)) < kSettledSpeed;
        copy.lastVelocity = copy.linearVelocity;
      }
    }
  }

  /// A body has one copy, whichever batches it is in.
  [[gnu::noinline]] BodyCopy* copyOf(SolverBody* body, float time) {
    BodyCopy* copy = bodies;
    while (copy != bodies + bodyCount && copy->original != body) ++copy;
    if (copy == bodies + bodyCount) {
      bodies[bodyCount++] = {*body, body->unconstrainedLinear, time, body};
      copy->linearVelocity = body->unconstrainedLinear;
      copy->angularVelocity = body->unconstrainedAngular;
      copy->deltaPosition = copy->deltaRotation = Float4{};
    }
    copy->time = minOf(copy->time, time);
    return copy;
  }

  /// A lane that is still far when its body first strikes is left to the next round.
  void leaveOutLateLanes(const StruckBatch& batch) const {
    ContactBatch& copy = *batch.copy;
    Float4 first;
    for (int lane = 0; lane < 4; ++lane)
      laneAt(first, lane) = minOf(static_cast<BodyCopy*>(copy.bodiesA[lane])->time,
                                  static_cast<BodyCopy*>(copy.bodiesB[lane])->time);
    const Mask4 joins = (first < step.h) & (batch.nearTime <= first);
    for (int i = 0; i < copy.pointCount(); ++i) copy.points()[i].mass = keep(joins, copy.points()[i].mass);
  }

  void rebound(const BodyCopy& copy) {
    SolverBody& body = *copy.original;
    const Float4 linear = keepXyz(copy.linearVelocity - copy.unconstrainedLinear);
    const Float4 angular = keepXyz(copy.angularVelocity - copy.unconstrainedAngular);
    body.linearVelocity += linear;
    body.unconstrainedLinear += linear;
    body.deltaPosition -= linear * copy.time;
    body.angularVelocity += angular;
    body.unconstrainedAngular += angular;
    body.deltaRotation -= angular * copy.time;
    bounced = bounced || copy.time < step.h;
  }

  const Step& step;
  int maxPasses;
  bool bounced = false;
  uint32_t struckCount = 0, bodyCount = 0, roomUsed = 0;
  /// So many of the first bodies are of contacts between dynamic ones.
  uint32_t pushedCount = 0;
  StruckBatch struck[kMaxStruckBatches];
  BodyCopy bodies[8 * kMaxStruckBatches];
  Float4 room[kMaxStruckBatches * kMaxBatchSize];
};

}  // namespace

bool bounceBatches(Batches batches, const Step& step, bool isLaterRound, bool inTurn) {
  Impact impact(step, isLaterRound ? kMaxLaterPasses : kMaxImpactPasses);
  for (BatchHeader& header : batches) {
    if (!isContactKernel(header.kernel)) continue;
    auto& batch = static_cast<ContactBatch&>(header);
    if (isLaterRound || batch.hasRestitution) updateSeparations(batch);
    impact.add(batch);
    if (batch.bothDynamic && inTurn) impact.resolve();
  }
  impact.resolve();
  return impact.hasBounced();
}

}  // namespace scree
