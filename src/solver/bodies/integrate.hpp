#pragma once

#include "solver/plan.hpp"

// The solver's work on the bodies of one block.
namespace scree {

struct BodyBlock {
  const uint32_t* ids;
  SolverBody* bodies;
  uint32_t count;
};

/// Fills the solver's bodies, and gives them the first substep's velocity.
void beginBodies(const World& world, BodyBlock block, const Step& step);
void advancePositions(BodyBlock block, const Step& step);
/// Begins the next substep, with the warm start.
void advanceVelocities(BodyBlock block);
/// Writes poses and velocities back, sweeps fast bodies, places their shapes, and notes in `plan` what is
/// left to do.
void finishBodies(World& world, BodyBlock block, const Step& step, BlockPlan& plan);

}  // namespace scree
