#pragma once

#include "fuzz/driver.hpp"
#include "fuzz/values.hpp"

namespace scree::fuzz {

/// Makes, drives, changes or removes a vehicle.
void useVehicle(Driver& driver, Values& values);

}  // namespace scree::fuzz
