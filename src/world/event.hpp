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
  /// The enter, once more, of a pair that touches already: for listeners that were added since.
  TriggerPresent,
  ContactPresent,
};

/// What a listener needs recorded, a bit each. Enters and exits go together, and stays need them too.
enum ListenerBit : uint8_t {
  kHearsTriggers = 1,
  kHearsTriggerStays = 2,
  kHearsContacts = 4,
  kHearsContactStays = 8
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

struct EventCell {
  PackedCell voxel{0, 0, 0};
  /// Zero unless the shape is a grid.
  uint32_t block = 0;
};

struct EventPoint {
  Float3 position;
  /// From the first shape to the second.
  Float3 normal;
  float impulse, separation;
  /// Under the point, on the first shape and on the second.
  EventCell cells[2];
};

}  // namespace scree
