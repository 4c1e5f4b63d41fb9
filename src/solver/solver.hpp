#pragma once

#include "solver/bodies/integrate.hpp"

namespace scree {

/// Moves the awake bodies through one step, in soft substeps. It keeps nothing between steps but its room.
class Solver {
 public:
  /// False, with no body moved, when memory ran out.
  [[nodiscard]] bool solve(World& world, float dt);
  /// What the last `solve` left to do for each awake block.
  [[nodiscard]] const BlockPlan& planOf(uint32_t block) const { return plans[block]; }

 private:
  [[nodiscard]] bool begin(World& world);
  [[nodiscard]] BodyBlock bodiesOf(const World& world, uint32_t block);
  /// Calls `work` with each block's rows of each colour, one colour after another.
  void forEachColour(const Callback<void(BlockPlan&, Batches)>& work);

  Step step{};
  uint32_t blockCount = 0;
  /// By awake slot, and then one that stands still.
  Array<SolverBody> bodies;
  Array<BlockPlan> plans;
  /// The colours in use, in the order of solving, and for each whether it is large enough to share.
  uint32_t colourCount = 0;
  uint8_t colours[kColourCount] = {};
  bool shared[kColourCount] = {};
};

}  // namespace scree
