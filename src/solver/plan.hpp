#pragma once

#include "solver/batch.hpp"

namespace scree {

/// One block's share of a step: its constraints, packed into rows by colour, and what its bodies' moves left
/// to do. The thread that has the block fills it, in room that the caller's thread made.
struct alignas(16) BlockPlan {
  struct Item {
    void* constraint;
    const void* first;
    SolverBody* second;
    uint32_t next;
  };

  Array<Float4> rows;
  Array<Item> items;
  /// Where each colour's rows start, then the supports', then where they end.
  uint32_t starts[kColourCount + 2] = {};
  /// If either is over its array's capacity the plan is void: make room, and plan again.
  uint32_t rowsWanted = 0, itemsWanted = 0;
  bool hasJoints = false;
  /// Whether a contact of the colours, or of the supports, can bounce.
  bool coloursBounce = false, supportsBounce = false;

  /// For each body with shapes that left their fat bounds, the first of those.
  uint32_t escapeCount = 0;
  uint32_t escapes[kPartitionSize] = {};
  bool hasResting = false;

  [[nodiscard]] bool fits() const { return rowsWanted <= rows.capacity() && itemsWanted <= items.capacity(); }
  /// The supports are colour `kColourCount`.
  Batches rowsOf(uint32_t colour) { return {rows.data() + starts[colour], rows.data() + starts[colour + 1]}; }
};

/// Packs the linked pairs of a block into rows. `bodies` is by awake slot, and `still` stands for any other
/// body.
void planBlock(World& world, uint32_t block, SolverBody* bodies, SolverBody* still, BlockPlan& plan);

}  // namespace scree
