#pragma once

#include "solver/bodies/solver_body.hpp"
#include "world/world.hpp"

namespace scree {

/// Neighbours among the solver's bodies, with their indices in the world.
struct BodyRange {
  const uint32_t* indices;
  SolverBody* bodies;
  uint32_t count;
};

}  // namespace scree
