#pragma once

#include "world/world.hpp"

// Events are recorded during a step and delivered after it. What returns false ran out of memory; an enter
// that could not be recorded is found again by the next step.
namespace scree {

/// Drops the events that were delivered. Exits from between the steps stay, and come first.
void dropDeliveredEvents(World& world);

/// Marks a pair as touching, and records its enter if anyone listens.
[[nodiscard]] bool beginTouch(World& world, uint32_t pair);
/// The reverse. The room for its exit was made by `beginTouch`.
void endTouch(World& world, Pair& pair);

[[nodiscard]] bool recordTriggerStays(World& world);
/// Enters, stays and exits of the contacts that this step tested or solved.
[[nodiscard]] bool recordContacts(World& world);
[[nodiscard]] bool recordJointBreak(World& world, uint32_t joint);
/// Stops following the contacts that nobody listens to any more.
void forgetUnheardContacts(World& world);
/// Sets `Body::listeners`, and does the same for that body.
void setBodyListeners(World& world, uint32_t body, uint32_t listeners);

/// Just before a step, brings new listeners up to date on the pairs of `count` bodies, or with null of all.
/// A sleeping contact that nobody followed gets its enter. With `repeat`, a pair that has had its enter gets
/// a
/// `...Present` event. On failure it has recorded nothing.
[[nodiscard]] bool announceTouches(World& world, const uint32_t* bodies, uint32_t count, bool repeat);

/// Whether a pair is of two solid shapes that touched, or exchanged an impulse, when it was last tested.
[[nodiscard]] bool isInContact(const World& world, const Pair& pair);

}  // namespace scree
