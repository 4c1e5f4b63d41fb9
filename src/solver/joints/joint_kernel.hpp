#pragma once

#include "solver/batch.hpp"

// The passes over a batch of four joints. A side that is not awake has a body that stands still.
namespace scree {

[[nodiscard]] uint32_t jointBatchBytes(uint32_t kernel);
void prepareJoints(BatchHeader& batch, const World& world, const Step& step);
void solveJoints(BatchHeader& batch, const Step& step);
/// The last substep's also stores the impulses, the angle and the load.
void relaxJoints(BatchHeader& batch, const Step& step);

}  // namespace scree
