#pragma once

#include "solver/bodies/body_range.hpp"

namespace scree {

/// A joint that pulls with a force F at an arm r is a torsion spring of stiffness F r, which the substeps
/// treat explicitly: it swings ever wider once h² F r exceeds the inertia. So a body whose joints pulled that
/// hard in the last step, such as a small bead on a long taut string, gets as much inertia as keeps it
/// stable. Returns `invInertiaRoot` with that, for the four bodies of the range from `first` on.
[[nodiscard]] Mat3x4 withJointInertia(const World& world, BodyRange range, uint32_t first, float h,
                                      const Mat3x4& invInertiaRoot);

}  // namespace scree
