#pragma once

#include "fuzz/driver.hpp"
#include "fuzz/values.hpp"

namespace scree::fuzz {

/// Adds a mesh or a height field to a body that is not dynamic.
void addSurface(Driver& driver, Values& values, uint32_t body);
void editHeights(Driver& driver, Values& values);

}  // namespace scree::fuzz
