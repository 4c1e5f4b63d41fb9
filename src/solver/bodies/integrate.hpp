#pragma once

#include "solver/bodies/body_range.hpp"
#include "solver/joints/joint_inertia.hpp"
#include "solver/step.hpp"

// The solver's work on bodies, in the order of a step. It is semi-implicit Euler: each substep takes a new
// velocity, and then moves with it.
namespace scree {

/// Fills the solver's bodies, and gives them the first substep's velocities. `jointLoads` is by awake index,
/// or null.
void loadBodies(const World& world, BodyRange range, const JointLoad* jointLoads, const Step& step);
void integratePositions(BodyRange range, const Step& step);
/// Begins the next substep, with the warm start.
void integrateVelocities(BodyRange range);
/// All the substeps, for bodies that nothing constrains.
void integrateFreely(BodyRange range, const Step& step);
/// Whether all are balls that feel nothing but gravity. With no constraint, those need no `SolverBody`.
[[nodiscard]] bool areBallistic(const World& world, BodyRange range);
/// Writes the velocities and poses back. `ballistic` bodies were never loaded, and take their whole step
/// here. Returns whether any body has been slow for long enough to sleep.
bool storeBodies(World& world, BodyRange range, const Step& step, bool ballistic);

/// v ← damping · v + external
SCREE_INLINE Float4 afterExternal(Float4 velocity, Float4 external) {
  return keepXyz(velocity * splatLane<3>(external) + external);
}

/// Sets a substep's velocities before its constraints.
SCREE_INLINE void applyExternal(SolverBody& body, Float4 linearVelocity, Float4 angularVelocity) {
  body.unconstrainedLinear = afterExternal(linearVelocity, body.externalLinear);
  body.unconstrainedAngular = afterExternal(angularVelocity, body.externalAngular);
}

}  // namespace scree
