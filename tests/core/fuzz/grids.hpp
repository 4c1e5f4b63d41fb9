#pragma once

#include "fuzz/driver.hpp"
#include "fuzz/values.hpp"

namespace scree::fuzz {

/// Changes the cells or a block type of some grid.
void editGrid(Driver& driver, Values& values);
/// Breaks what has come loose off some grid.
void splitGrid(Driver& driver, Values& values);
void explode(Driver& driver, Values& values);

}  // namespace scree::fuzz
