#pragma once

#include "solver/constraints.hpp"

namespace scree {

/// Sums over a body's joints, each of which pulled with the force F at the arm r in the last step.
struct JointLoad {
  /// Σ F,  Σ F r,  Σ m r²
  float force, moment, inertia;
};

/// Adds the joints among `constraints` to the loads of their dynamic bodies, which are by awake index.
void addJointLoads(const World& world, const Array<Constraint>& constraints, JointLoad* loads);

/// A joint that pulls with a force F at an arm r is a torsion spring of stiffness F r, which the substeps
/// treat explicitly: it swings ever wider once h² F r exceeds the inertia. So a body whose joints pulled that
/// hard in the last step, such as a small bead on a long taut string, gets as much inertia as keeps it
/// stable.
SCREE_INLINE float leastInertiaOf(const JointLoad& load, float h) {
  // With less than the second term, its turning about the anchor would be lost in the rounding of its own
  // spin.
  return 2.0f * h * h * load.moment + 1e-5f * load.inertia;
}

}  // namespace scree
