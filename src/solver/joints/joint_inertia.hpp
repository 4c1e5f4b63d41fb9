#pragma once

#include "world/world.hpp"

namespace scree {

/// A joint that pulls with a force F at an arm r is a torsion spring of stiffness F r, which the substeps
/// treat explicitly: it swings ever wider once h² F r exceeds the inertia. So a body whose joints pulled that
/// hard in the last step, such as a small bead on a long taut string, gets as much inertia as keeps it
/// stable. This shortens the columns of its L to that.
void addJointInertia(const World& world, uint32_t body, float h, Float4 (&invInertiaRoot)[3]);

}  // namespace scree
