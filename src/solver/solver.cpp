#include "solver/solver.hpp"

#include "solver/bodies/integrate.hpp"
#include "solver/kernels.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// A colour whose batches are smaller than this, in units of 16 bytes, takes less time than handing it out.
constexpr uint32_t kLeastParallelSize = 1200;

/// After a very short step the impulses are mostly noise, and are not scaled up further than this.
constexpr float kMaxWarmStartScale = 8.0f;

/// With ω = 2π hertz and damping ratio ζ:  biasRate = ω / (2ζ + hω),  massScale = c / (1 + c),  c = hω (2ζ +
/// hω).
Softness softness(float hertz, float dampingRatio, float h) {
  const float omega = 2.0f * kPi * hertz, a = 2.0f * dampingRatio + h * omega, c = h * omega * a;
  return {omega / a, c / (1.0f + c)};
}

Step stepOf(float dt, uint32_t substeps) {
  const float scaled = static_cast<float>(substeps) * clampOf(60.0f * dt, 1.0f, 30.0f);
  Step step{};
  step.substeps = static_cast<uint32_t>(scaled + 0.75f);
  step.dt = dt;
  step.h = dt / static_cast<float>(step.substeps);
  step.inverseH = 1.0f / step.h;
  // A step shorter than 1/60 s is no stiffer, so that what rests does not rise and sink with the frame rate.
  const float rate = minOf(60.0f * static_cast<float>(substeps), step.inverseH);
  // Stiffer than an eighth of the substep rate, the points of a contact fight each other. One point alone can
  // take more.
  const float hertz = 0.125f * rate;
  step.general = softness(hertz, 10.0f, step.h);
  step.central = softness(1.35f * hertz, 10.0f, step.h);
  step.staticContact = softness(2.0f * hertz, 5.0f, step.h);
  step.joint = softness(0.25f * rate, 2.0f, step.h);
  return step;
}

}  // namespace

BodyRange Solver::bodiesOf(const World& world, uint32_t partition) {
  const uint32_t first = partition * kPartitionSize, left = world.awake.size() - first;
  return {world.awake.data() + first, bodies.data() + first, left < kPartitionSize ? left : kPartitionSize};
}

/// Also loads the bodies and prepares the static contacts, which need no other partition.
bool Solver::planPartitions(World& world) {
  partitionCount = world.awakePartitionCount();
  bodies.clear();
  if (!bodies.resize(world.awake.size() + 1) || !plans.extend(partitionCount)) return false;
  SolverBody* still = &(bodies.back() = SolverBody());
  const auto begin = [&](uint32_t partition) {
    PartitionPlan& plan = plans[partition];
    planPartition(world, partition, bodies.data(), still, plan);
    if (!plan.fits()) return;
    loadBodies(world, bodiesOf(world, partition), step);
    plan.coloursBounce = false;
    plan.staticsBounce = prepareBatches(plan.batchesOf(kStaticContacts), world, step);
  };
  parallelFor(partitionCount, world.isBusy(), begin);
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    PartitionPlan& plan = plans[partition];
    while (!plan.fits()) {
      if (!plan.items.reserve(plan.itemsWanted) || !plan.batches.reserve(plan.batchesWanted)) return false;
      begin(partition);
    }
  }
  return true;
}

void Solver::orderColours(const World& world) {
  uint32_t sizes[kColourCount] = {};
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    const uint32_t* starts = plans[partition].starts;
    for (uint32_t colour = 0; colour < kColourCount; ++colour)
      sizes[colour] += starts[colour + 1] - starts[colour];
  }
  colourCount = 0;
  for (uint32_t turn = 0; turn < kColourCount; ++turn) {
    // The overflow colour goes first, so that the error that it leaves is taken up by the others.
    const uint32_t colour = (turn + kOverflowColour) % kColourCount;
    if (sizes[colour] == 0) continue;
    parallel[colourCount] =
        colour != kOverflowColour && world.isBusy() && sizes[colour] >= kLeastParallelSize;
    colours[colourCount++] = static_cast<uint8_t>(colour);
  }
}

void Solver::forEachColour(const Callback<void(PartitionPlan&, Batches)>& work) {
  for (uint32_t turn = 0; turn < colourCount; ++turn) {
    parallelFor(partitionCount, parallel[turn],
                [&, colour = colours[turn], plans = plans.data()](uint32_t partition) {
                  const Batches batches = plans[partition].batchesOf(colour);
                  if (batches.first != batches.last) work(plans[partition], batches);
                });
  }
}

bool Solver::solve(World& world, float dt) {
  step = stepOf(dt, world.settings.substeps);
  step.warmStartScale =
      world.lastSubstep > 0.0f ? minOf(step.h / world.lastSubstep, kMaxWarmStartScale) : 1.0f;
  if (!planPartitions(world)) return false;
  orderColours(world);
  world.lastSubstep = step.h;
  const auto forEachPartition = [&](const auto& work) {
    parallelFor(partitionCount, world.isBusy(),
                [&](uint32_t partition) { work(plans[partition], bodiesOf(world, partition)); });
  };
  forEachColour([&](PartitionPlan& plan, Batches batches) {
    if (prepareBatches(batches, world, step)) plan.coloursBounce = true;
  });
  bool coloursBounce = false;
  for (uint32_t partition = 0; partition < partitionCount; ++partition)
    coloursBounce = coloursBounce || plans[partition].coloursBounce;

  // Each pass solves static contacts last, so that leftover error ends up between bodies and not in the
  // ground.
  const auto solveOwn = [&](PartitionPlan& plan, BodyRange range, const Step& now) {
    solveBatches<false>(plan.batchesOf(kStaticContacts), now);
    integratePositions(range, now);
  };
  const auto finish = [&](PartitionPlan& plan, BodyRange range) {
    if (plan.staticsBounce) applyRestitution(plan.batchesOf(kStaticContacts), step);
    plan.hasResting = storeBodies(world, range, step, plan.escapes);
  };
  const auto relaxOwn = [&](PartitionPlan& plan, BodyRange range, const Step& now) {
    relaxBatches<false>(plan.batchesOf(kStaticContacts), now);
    if (!now.isLastSubstep()) {
      integrateVelocities(range);
    } else if (!coloursBounce) {
      finish(plan, range);
    }
  };
  if (colourCount == 0) {
    // Nothing links one partition to another, so each runs the whole step while it is in the cache.
    forEachPartition([&](PartitionPlan& plan, BodyRange range) {
      for (Step now = step; now.substep < now.substeps; ++now.substep) {
        solveOwn(plan, range, now);
        relaxOwn(plan, range, now);
      }
    });
    return true;
  }
  for (; step.substep < step.substeps; ++step.substep) {
    forEachColour([&](PartitionPlan& /*plan*/, Batches batches) { solveBatches<true>(batches, step); });
    forEachPartition([&](PartitionPlan& plan, BodyRange range) { solveOwn(plan, range, step); });
    forEachColour([&](PartitionPlan& /*plan*/, Batches batches) { relaxBatches<true>(batches, step); });
    forEachPartition([&](PartitionPlan& plan, BodyRange range) { relaxOwn(plan, range, step); });
  }
  if (coloursBounce) {
    forEachColour([&](PartitionPlan& /*plan*/, Batches batches) { applyRestitution(batches, step); });
    forEachPartition(finish);
  }
  return true;
}

}  // namespace scree
