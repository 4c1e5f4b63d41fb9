#pragma once

#include "math/vector.hpp"

// What a step reports. TypeScript reads these records in place.
namespace scree {

enum class EventType : uint32_t {
  TriggerEnter,
  TriggerStay,
  TriggerExit,
  ContactEnter,
  ContactStay,
  ContactExit,
  JointBreak,
};

struct Event {
  EventType type;
  /// Indices, which a new shape may have taken by now, and ids, which tell. The trigger is first.
  /// A broken joint's index is `shapes[0]`.
  uint32_t shapes[2];
  uint32_t ids[2];
  /// The layers of both sides at the enter, a bit each.
  uint32_t layers;
  /// In `World::eventPoints`.
  uint32_t firstPoint, pointCount;
};

struct EventPoint {
  Vec3 position;
  /// From the first shape to the second.
  Vec3 normal;
  float impulse, separation;
};

}  // namespace scree
