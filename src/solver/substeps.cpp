#include "solver/substeps.hpp"

#include "dynamics/body_motion.hpp"
#include "solver/bodies/integrate.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/kernels.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// A colour whose batches are smaller than this, in units of 16 bytes, takes less time than handing it out.
constexpr uint32_t kLeastParallelSize = 1200;
/// Batches that are together larger than this, in the same units, come from main memory in each pass.
constexpr uint32_t kMostCachedSize = (8u << 20) / 16;
/// How often a substep looks for bounces, while it finds any. Each round passes one on through at least one
/// more body. Shared groups pay a job for each colour and round.
constexpr uint32_t kClosedBounceRounds = 64, kSharedBounceRounds = 3;
/// A step has this many rounds in all, beyond the first of each substep. Bodies that gain speed from every
/// bounce would use any number.
constexpr uint32_t kClosedSpareRounds = 128, kSharedSpareRounds = 12;

/// Runs a pass over some plans: on many threads if there are many, and then colour by colour.
class Passes {
 public:
  Passes(Plan* plans, uint32_t count) : plans(plans), count(count) {
    uint32_t total = 0;
    for (uint32_t turn = 0; turn < kColourCount && areShared(); ++turn) {
      uint32_t size = 0;
      for (uint32_t i = 0; i < count; ++i) size += plans[i].starts[turn + 1] - plans[i].starts[turn];
      total += size;
      if (size > 0) usedTurns |= 1u << turn;
      if (size >= kLeastParallelSize && Plan::colourOfTurn(turn) != kOverflowColour)
        parallelTurns |= 1u << turn;
    }
    isUncached = total > kMostCachedSize;
  }

  /// Whether the plans are parts of shared islands, and not one closed group.
  [[nodiscard]] bool areShared() const { return count > 1; }

  /// `field` is the last that the work reads of a body.
  [[gnu::noinline]] void overColours(SolverBodyField field,
                                     const Callback<void(Plan&, Batches)>& work) const {
    if (count == 1 && plans->starts[kColourCount] > 0) work(*plans, plans->coloured());
    for (uint32_t turns = usedTurns; turns != 0; turns &= turns - 1) {
      const uint32_t turn = __builtin_ctz(turns);
      parallelFor(count, ((parallelTurns >> turn) & 1) != 0, [&, turn](uint32_t index) {
        const Batches batches = plans[index].batchesOfTurn(turn);
        if (isUncached) prefetchBatches(batches, field);
        if (batches.first != batches.last) work(plans[index], batches);
      });
    }
  }
  [[gnu::noinline]] void overPlans(const Callback<void(Plan&)>& work) const {
    parallelFor(count, areShared(), [&](uint32_t index) { work(plans[index]); });
  }
  /// Whether any plan has the flag, which is then cleared.
  [[nodiscard]] bool take(bool Plan::* flag) const {
    bool found = false;
    for (uint32_t i = 0; i < count; ++i) {
      found = found || plans[i].*flag;
      plans[i].*flag = false;
    }
    return found;
  }

 private:
  Plan* plans;
  uint32_t count;
  /// A bit for each turn.
  uint32_t usedTurns = 0, parallelTurns = 0;
  bool isUncached;
};

/// Only contacts that are closing bounce, and then those that this makes close, and so on (Smith and others,
/// "Reflections on Simultaneous Impact"). That is what carries a blow through a row of touching balls.
void bounce(const Passes& passes, const Step& step, uint32_t& spare) {
  const bool shared = passes.areShared();
  const uint32_t rounds = shared ? kSharedBounceRounds : kClosedBounceRounds;
  for (uint32_t round = 0; round < rounds; ++round) {
    if (round > 0 && (spare == 0 || !passes.take(&Plan::bounced))) return;
    spare -= round > 0 ? 1 : 0;
    const auto visit = [&](Plan& plan, Batches batches) {
      if (bounceBatches(batches, step, round > 0, shared)) plan.bounced = true;
    };
    if (shared) passes.overColours(&SolverBody::unconstrainedLinear, visit);
    passes.overPlans([&](Plan& plan) { visit(plan, shared ? plan.staticContacts() : plan.all()); });
  }
}

void finishPlan(World& world, Plan& plan, const Step& step) {
  Group& group = *plan.group;
  // A crowd is a closed group, whose kinematic copies follow its bodies.
  const BodyRange all{nullptr, plan.bodies.bodies, group.count + plan.kinematicCopies.count};
  if (group.options.crowded && !separateCrowd(all, plan.all(), step)) {
    for (uint32_t i = 0; i < group.count; ++i) world.strains[plan.bodies.indices[i]].crowdTime = 0.0f;
  }
  EscapedShapes escapes{plan.escapes, 0};
  group.hasResting = storeBodies(world, plan.bodies, step, plan.ballistic);
  moveShapes(world, plan.bodies.indices, group.count, step.dt, escapes);
  group.escapeCount = escapes.count;
  if (group.options.measuresStrain) recordStrain(world, plan.bodies, step.inverseH);
}

}  // namespace

void beginPlan(World& world, Plan& plan, const Step& step) {
  loadBodies(world, plan.bodies, plan.jointLoads, step);
  plan.mayBounce = prepareBatches(plan.staticContacts(), world, step);
}

void runFreely(World& world, Plan& plan, const Step& step) {
  plan.ballistic = areBallistic(world, plan.bodies);
  if (!plan.ballistic) {
    loadBodies(world, plan.bodies, plan.jointLoads, step);
    integrateFreely(plan.bodies, step);
  }
  finishPlan(world, plan, step);
}

void runSubsteps(World& world, Plan* plans, uint32_t count, Step step) {
  const Passes passes(plans, count);
  passes.overColours(&SolverBody::externalAngular, [&](Plan& plan, Batches batches) {
    if (prepareBatches(batches, world, step)) plan.mayBounce = true;
  });
  const bool mayBounce = passes.take(&Plan::mayBounce);
  uint32_t spareRounds = passes.areShared() ? kSharedSpareRounds : kClosedSpareRounds;
  // Each pass solves static contacts last, so that leftover error ends up between bodies and not in the
  // ground.
  for (; step.substep < step.substeps; ++step.substep) {
    if (mayBounce) bounce(passes, step, spareRounds);
    passes.overColours(&SolverBody::inverseMass,
                       [&](Plan& /*plan*/, Batches batches) { iterateBatches(batches, step, Pass::Solve); });
    passes.overPlans([&](Plan& plan) {
      iterateBatches(plan.staticContacts(), step, Pass::Solve);
      integratePositions(plan.bodies, step);
      integratePositions(plan.kinematicCopies, step);
    });
    passes.overColours(&SolverBody::deltaRotation,
                       [&](Plan& /*plan*/, Batches batches) { iterateBatches(batches, step, Pass::Relax); });
    passes.overPlans([&](Plan& plan) {
      iterateBatches(plan.staticContacts(), step, Pass::Relax);
      if (step.isLastSubstep()) {
        finishPlan(world, plan, step);
      } else {
        integrateVelocities(plan.bodies);
      }
    });
  }
}

}  // namespace scree
