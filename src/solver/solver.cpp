#include "solver/solver.hpp"

#include "solver/kernels.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// A colour with fewer rows than this, in units of 16 bytes, takes less time than handing it out.
constexpr uint32_t kLeastSharedRows = 1200;

/// After a very short step the impulses are mostly noise, and are not blown up further than this.
constexpr float kMostWarmth = 8.0f;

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

BodyBlock Solver::bodiesOf(const World& world, uint32_t block) {
  const uint32_t first = block * kPartitionSize, left = world.awake.size() - first;
  return {world.awake.data() + first, bodies.data() + first, left < kPartitionSize ? left : kPartitionSize};
}

bool Solver::begin(World& world) {
  blockCount = world.awakePartitionCount();
  bodies.clear();
  if (!bodies.resize(world.awake.size() + 1) || !plans.extend(blockCount)) return false;
  SolverBody* still = &(bodies.back() = SolverBody());
  const auto beginBlock = [&](uint32_t block) {
    BlockPlan& plan = plans[block];
    planBlock(world, block, bodies.data(), still, plan);
    if (!plan.fits()) return;
    beginBodies(world, bodiesOf(world, block), step);
    plan.coloursBounce = false;
    plan.supportsBounce = prepareRows(plan.rowsOf(kColourCount), world, step);
  };
  parallelFor(blockCount, world.isBusy(), beginBlock);

  uint32_t sizes[kColourCount] = {};
  for (uint32_t block = 0; block < blockCount; ++block) {
    BlockPlan& plan = plans[block];
    while (!plan.fits()) {
      if (!plan.items.reserve(plan.itemsWanted) || !plan.rows.reserve(plan.rowsWanted)) return false;
      beginBlock(block);
    }
    for (uint32_t colour = 0; colour < kColourCount; ++colour)
      sizes[colour] += plan.starts[colour + 1] - plan.starts[colour];
  }
  colourCount = 0;
  for (uint32_t turn = 0; turn < kColourCount; ++turn) {
    // The overflow colour goes first, so that the well-ordered ones have the later word.
    const uint32_t colour = (turn + kColourCount - 1) % kColourCount;
    if (sizes[colour] == 0) continue;
    shared[colourCount] = turn > 0 && world.isBusy() && sizes[colour] >= kLeastSharedRows;
    colours[colourCount++] = static_cast<uint8_t>(colour);
  }
  return true;
}

void Solver::forEachColour(const Callback<void(BlockPlan&, Batches)>& work) {
  for (uint32_t turn = 0; turn < colourCount; ++turn) {
    parallelFor(blockCount, shared[turn], [&, colour = colours[turn], plans = plans.data()](uint32_t block) {
      const Batches rows = plans[block].rowsOf(colour);
      if (rows.first != rows.last) work(plans[block], rows);
    });
  }
}

bool Solver::solve(World& world, float dt) {
  step = stepOf(dt, world.settings.substeps);
  step.warmStartScale = world.lastSubstep > 0.0f ? minOf(step.h / world.lastSubstep, kMostWarmth) : 1.0f;
  if (!begin(world)) return false;
  world.lastSubstep = step.h;
  const auto forEachBlock = [&](const auto& work) {
    parallelFor(blockCount, world.isBusy(),
                [&](uint32_t block) { work(plans[block], bodiesOf(world, block)); });
  };
  forEachColour([&](BlockPlan& plan, Batches rows) {
    if (prepareRows(rows, world, step)) plan.coloursBounce = true;
  });
  bool coloursBounce = false;
  for (uint32_t block = 0; block < blockCount; ++block)
    coloursBounce = coloursBounce || plans[block].coloursBounce;

  // Supports follow the colours in each pass, so that the ground has the last word.
  const auto solveBlock = [&](BlockPlan& plan, BodyBlock block, const Step& now) {
    solveRows<false>(plan.rowsOf(kColourCount), now);
    advancePositions(block, now);
  };
  const auto finishBlock = [&](BlockPlan& plan, BodyBlock block) {
    if (plan.supportsBounce) bounceRows(plan.rowsOf(kColourCount), step);
    finishBodies(world, block, step, plan);
  };
  const auto relaxBlock = [&](BlockPlan& plan, BodyBlock block, const Step& now) {
    relaxRows<false>(plan.rowsOf(kColourCount), now);
    if (!now.isLastSubstep()) {
      advanceVelocities(block);
    } else if (!coloursBounce) {
      finishBlock(plan, block);
    }
  };
  if (colourCount == 0) {
    // Nothing links one block to another, so each runs the whole step while it is in the cache.
    forEachBlock([&](BlockPlan& plan, BodyBlock block) {
      for (Step now = step; now.substep < now.substeps; ++now.substep) {
        solveBlock(plan, block, now);
        relaxBlock(plan, block, now);
      }
    });
    return true;
  }
  for (; step.substep < step.substeps; ++step.substep) {
    forEachColour([&](BlockPlan& /*plan*/, Batches rows) { solveRows<true>(rows, step); });
    forEachBlock([&](BlockPlan& plan, BodyBlock block) { solveBlock(plan, block, step); });
    forEachColour([&](BlockPlan& /*plan*/, Batches rows) { relaxRows<true>(rows, step); });
    forEachBlock([&](BlockPlan& plan, BodyBlock block) { relaxBlock(plan, block, step); });
  }
  if (coloursBounce) {
    forEachColour([&](BlockPlan& /*plan*/, Batches rows) { bounceRows(rows, step); });
    forEachBlock(finishBlock);
  }
  return true;
}

}  // namespace scree
