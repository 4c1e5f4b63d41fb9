#pragma once

#include "fuzz/driver.hpp"

namespace scree::fuzz {

/// Steps, and requires the step to agree with queries, which keep no state: shapes that overlap have a
/// contact or set off their trigger, and those that are well apart do not. For a scene of a game's sizes and
/// speeds.
void stepAndCompare(Driver& driver, float dt);

}  // namespace scree::fuzz
