#pragma once

#include "solver/batching.hpp"

// Catto's "soft step": a few substeps, each with one iteration of soft constraints and one of relaxation.
//
//   load the bodies; prepare and warm start the batches
//   for each substep:  bounce, solve, integrate positions, relax, integrate velocities for the next
//   store the bodies
namespace scree {

/// What needs no other group: loads the bodies, and prepares the static contacts.
void beginPlan(World& world, Plan& plan, const Step& step);

/// All the rest, for one closed group on the calling thread, or for all the shared groups on every thread.
void runSubsteps(World& world, Plan* plans, uint32_t count, Step step);

/// Both of those, for a plan with no constraint.
void runFreely(World& world, Plan& plan, const Step& step);

}  // namespace scree
