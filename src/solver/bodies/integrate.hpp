#pragma once

#include "dynamics/body_motion.hpp"
#include "solver/bodies/body_range.hpp"
#include "solver/step.hpp"

// The solver's work on bodies, in the order of a step. It is semi-implicit Euler: each substep takes a new
// velocity, and then moves with it.
namespace scree {

/// Fills the solver's bodies, and gives them the first substep's velocities.
void loadBodies(World& world, BodyRange range, const Step& step);
void integratePositions(BodyRange range, const Step& step);
/// Begins the next substep, with the warm start.
void integrateVelocities(BodyRange range);
/// Writes the velocities back and moves the bodies. Returns whether any has been slow for long enough to
/// sleep.
bool storeBodies(World& world, BodyRange range, const Step& step, EscapedShapes& escapes);

/// What Euler's equations, u̇x = cx uy uz and so on, add to a scaled angular velocity. `rates` is the
/// coefficients times the time.
SCREE_INLINE Vec3x4 gyroscopicChange(const Vec3x4& u, const Vec3x4& rates) {
  return {rates.x * u.y * u.z, rates.y * u.z * u.x, rates.z * u.x * u.y};
}

/// Sets a substep's velocities before its constraints:  v ← damping · v + external.
SCREE_INLINE void applyExternal(SolverBody& body, Float4 linearVelocity, Float4 angularVelocity) {
  body.unconstrainedLinear =
      keepXyz(linearVelocity * splatLane<3>(body.externalLinear) + body.externalLinear);
  body.unconstrainedAngular =
      keepXyz(angularVelocity * splatLane<3>(body.externalAngular) + body.externalAngular);
}

}  // namespace scree
