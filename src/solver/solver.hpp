#pragma once

#include "dynamics/world.hpp"

namespace scree {

struct Solver {};

}  // namespace scree
