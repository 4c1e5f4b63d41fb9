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
/// Writes the velocities and poses back. Returns whether any body has been slow for long enough to sleep.
bool storeBodies(World& world, BodyRange range, const Step& step);

/// Sets a substep's velocities before its constraints:  v ← damping · v + external.
SCREE_INLINE void applyExternal(SolverBody& body, Float4 linearVelocity, Float4 angularVelocity) {
  body.unconstrainedLinear =
      keepXyz(linearVelocity * splatLane<3>(body.externalLinear) + body.externalLinear);
  body.unconstrainedAngular =
      keepXyz(angularVelocity * splatLane<3>(body.externalAngular) + body.externalAngular);
}

}  // namespace scree
