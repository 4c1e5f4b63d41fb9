#pragma once

#include "solver/state.hpp"

// Four joints of one type. A side that is not awake has a body that stands still.
namespace scree {

[[nodiscard]] uint32_t jointRowBytes();
void prepareJoints(RowHeader& row, const World& world, const Step& step);
void solveJoints(RowHeader& row, const Step& step);
/// The last substep's also stores the impulses, the angle and the load.
void relaxJoints(RowHeader& row, const Step& step);

}  // namespace scree
