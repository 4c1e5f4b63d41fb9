#pragma once

#include "solver/batching.hpp"
#include "solver/bodies/body_range.hpp"

namespace scree {

/// Moves the awake bodies through one step, by Catto's "soft step": a few substeps, each with one iteration
/// of soft constraints and one of relaxation. It keeps nothing between steps but its room.
///
///   load bodies, pack constraints into batches, prepare and warm start them
///   for each substep:  solve, integrate positions, relax, integrate velocities for the next
///   apply restitution, store bodies
class Solver {
 public:
  /// False, with no body moved, when memory ran out.
  [[nodiscard]] bool solve(World& world, float dt);
  /// What the last `solve` left to do for each awake partition.
  [[nodiscard]] const PartitionPlan& planOf(uint32_t partition) const { return plans[partition]; }

 private:
  [[nodiscard]] bool planPartitions(World& world);
  void orderColours(const World& world);
  [[nodiscard]] BodyRange bodiesOf(const World& world, uint32_t partition);
  /// Calls `work` with each partition's batches of each colour, one colour after another.
  void forEachColour(const Callback<void(PartitionPlan&, Batches)>& work);

  Step step{};
  uint32_t partitionCount = 0;
  /// By awake index, and then one that stands still.
  Array<SolverBody> bodies;
  Array<PartitionPlan> plans;
  /// The colours in use, in the order of solving, and for each whether it is large enough for threads.
  uint32_t colourCount = 0;
  uint8_t colours[kColourCount] = {};
  bool parallel[kColourCount] = {};
};

}  // namespace scree
