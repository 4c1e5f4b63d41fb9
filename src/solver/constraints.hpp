#pragma once

#include "world/world.hpp"

// The constraints of one step, as a compact list from which islands are found and batches are packed.
namespace scree {

/// What a `Constraint` has for a colour if it is a static contact.
inline constexpr uint32_t kStaticContacts = kColourCount;

/// A manifold, a joint or a wheel.
struct Constraint {
  enum Flag : uint8_t {
    /// That side is static, kinematic or asleep.
    kFirstFixed = 1 << 0,
    kSecondFixed = 1 << 1,
    /// Another constraint of its colour may have one of its bodies.
    kSharesBodies = 1 << 2,
    /// A contact that needs `ContactExtras`.
    kHasExtras = 1 << 3,
  };

  void* record;
  /// Its bodies' awake indices, or kNone.
  uint32_t first, second;
  /// The next in its group, and while it is being packed the next of its colour, kernel and rank.
  Constraint *next, *nextToPack;
  uint8_t colour, kernel, rank, flags;

  [[nodiscard]] bool linksBodies() const { return (flags & (kFirstFixed | kSecondFixed)) == 0; }
  /// The awake index of a dynamic side.
  [[nodiscard]] uint32_t dynamicSide() const { return (flags & kSecondFixed) != 0 ? first : second; }
  /// It follows its bodies through the substeps, and so needs a copy of a moving kinematic one.
  [[nodiscard]] bool needsKinematicCopy() const {
    return !linksBodies() && first != kNone && second != kNone;
  }
};

/// The constraints of the pairs that one partition owns.
struct PartitionConstraints {
  Array<Constraint> list;
  /// If this is over the list's capacity the list is void: make room, and collect again.
  uint32_t wanted = 0;
  /// Some constraint links two dynamic bodies.
  bool hasLinks = false;
  bool hasJoints = false;
};

void collectConstraints(World& world, uint32_t partition, PartitionConstraints& constraints);

}  // namespace scree
