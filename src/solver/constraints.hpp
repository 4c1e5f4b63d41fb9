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
    /// Its fixed side is a moving kinematic body, of which it needs a copy to follow through the substeps.
    kNeedsCopy = 1 << 4,
  };

  void* record;
  /// Its bodies' awake indices, or kNone.
  uint32_t first, second;
  /// The next in its group, and while it is being packed the next of its colour, kernel and rank.
  Constraint *next, *nextToPack;
  uint8_t colour, kernel, rank, flags;

  /// All but its links.
  SCREE_INLINE void set(void* newRecord, uint32_t newFirst, uint32_t newSecond, uint32_t newColour,
                        uint32_t newKernel, uint32_t newRank, uint32_t newFlags) {
    record = newRecord;
    first = newFirst;
    second = newSecond;
    colour = static_cast<uint8_t>(newColour);
    kernel = static_cast<uint8_t>(newKernel);
    rank = static_cast<uint8_t>(newRank);
    flags = static_cast<uint8_t>(newFlags);
  }
  [[nodiscard]] bool linksBodies() const { return (flags & (kFirstFixed | kSecondFixed)) == 0; }
  /// The awake index of a dynamic side.
  [[nodiscard]] uint32_t dynamicSide() const { return (flags & kSecondFixed) != 0 ? first : second; }
  /// `kSharesBodies` and `kHasExtras`, as the numbers 1 and 2.
  [[nodiscard]] uint32_t packing() const { return (flags & (kSharesBodies | kHasExtras)) / kSharesBodies; }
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
