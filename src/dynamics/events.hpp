#pragma once

#include "world/world.hpp"

// Events are recorded during a step and delivered after it. What returns false ran out of memory; an enter
// that could not be recorded is found again by the next step.
namespace scree {

/// Marks a pair as touching, and records its enter if anyone listens.
[[nodiscard]] bool beginTouch(World& world, uint32_t pair);
/// The reverse. The room for its exit was made by `beginTouch`.
void endTouch(World& world, Pair& pair);

/// Exits from between the steps stay, and come first in the next.
void dropDeliveredEvents(World& world);
[[nodiscard]] bool recordTriggerStays(World& world);
/// Enters, stays and exits of the contacts that this step tested or solved.
[[nodiscard]] bool recordContacts(World& world);
[[nodiscard]] bool recordJointBreak(World& world, uint32_t joint);
/// Stops following the contacts that nobody listens to any more.
void forgetUnheardContacts(World& world);

}  // namespace scree
