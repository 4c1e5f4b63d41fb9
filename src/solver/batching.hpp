#pragma once

#include "dynamics/body_motion.hpp"
#include "solver/batch.hpp"

namespace scree {

/// Where `PartitionPlan` keeps the static contacts: after the colours.
inline constexpr uint32_t kStaticContacts = kColourCount;

/// One partition's share of a step: its constraints in batches, by colour, and what moving its bodies left to
/// do. The thread that has the partition fills it, in room that the caller's thread made.
struct alignas(16) PartitionPlan {
  /// A constraint that waits for its batch.
  struct Item {
    /// A `Manifold` or a `Joint`.
    void* constraint;
    /// A `SolverBody`, or of a static contact what `BatchHeader::kinematics` holds.
    const void* first;
    SolverBody* second;
    /// The next item of the same list.
    uint32_t next : 31;
    bool limitedPush : 1;
  };

  Array<Float4> batches;
  Array<Item> items;
  /// In `batches`: where each colour starts, then the static contacts, then where they end.
  uint32_t starts[kColourCount + 2] = {};
  /// If either is over its array's capacity the plan is void: make room, and plan again.
  uint32_t batchesWanted = 0, itemsWanted = 0;
  bool hasJoints = false;
  /// Whether a contact of the colours, or a static contact, has restitution.
  bool coloursBounce = false, staticsBounce = false;
  /// Some body has been slow for long enough to sleep.
  bool hasResting = false;
  EscapedShapes escapes;

  [[nodiscard]] bool fits() const {
    return batchesWanted <= batches.capacity() && itemsWanted <= items.capacity();
  }
  /// Of a colour, or of `kStaticContacts`.
  Batches batchesOf(uint32_t colour) {
    return {batches.data() + starts[colour], batches.data() + starts[colour + 1]};
  }
};

/// Packs the active pairs of a partition into batches, of which it fills only the headers. `bodies` is by
/// awake index, and `still` stands for any body that is not awake.
void planPartition(World& world, uint32_t partition, SolverBody* bodies, SolverBody* still,
                   PartitionPlan& plan);

}  // namespace scree
