#pragma once

#include "solver/batch.hpp"
#include "solver/bodies/body_range.hpp"
#include "solver/groups.hpp"

namespace scree {

/// A group in the form that the substeps work on.
struct Plan {
  Group* group;
  BodyRange bodies;
  /// Of the kinematic bodies that its joints hold or its contacts touch. They are moved along, and never
  /// stored.
  BodyRange kinematicCopies;
  Float4* batches;
  /// By awake index, or null if no joint is awake.
  const JointLoad* jointLoads;
  /// Room for one for each body.
  uint32_t* escapes;
  /// In `batches`: where each colour starts, in the order of solving, then the static contacts, then the end.
  uint32_t starts[kColourCount + 2];
  /// Some contact may bounce in this step, and some did in the last round of looking.
  bool mayBounce, bounced;
  /// It has no constraints, and its bodies are such that they were not loaded. See `areBallistic`.
  bool ballistic;

  /// The overflow colour has the first turn, so that the others take up the error that it leaves.
  static uint32_t colourOfTurn(uint32_t turn) { return turn == 0 ? kOverflowColour : turn - 1; }

  [[nodiscard]] Batches batchesOfTurn(uint32_t turn) const { return between(turn, turn + 1); }
  [[nodiscard]] Batches coloured() const { return between(0, kColourCount); }
  [[nodiscard]] Batches staticContacts() const { return between(kColourCount, kColourCount + 1); }
  [[nodiscard]] Batches all() const { return between(0, kColourCount + 1); }
  /// Of all its batches, in units of 16 bytes.
  [[nodiscard]] uint32_t size() const { return starts[kColourCount + 1]; }

 private:
  [[nodiscard]] Batches between(uint32_t from, uint32_t to) const {
    return {batches + starts[from], batches + starts[to]};
  }
};

/// Packs the constraints of `plan.group` into batches, of which it fills only the headers, and loads the
/// kinematic copies. If `plan.size()` comes out over `capacity`, the batches are void. `positions` are those
/// of `Groups`.
void packBatches(World& world, const uint32_t* positions, const Step& step, uint32_t capacity, Plan& plan);

}  // namespace scree
