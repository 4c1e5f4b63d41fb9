#pragma once

#include "solver/batching.hpp"

namespace scree {

/// Moves the awake bodies through one step. It keeps nothing between steps but its room.
///
///   groups.hpp    find the islands, decide their substeps, and deal them into groups
///   batching.hpp  pack each group's constraints into batches of four
///   substeps.hpp  load the bodies, run the substeps, store the bodies
class Solver {
 public:
  /// False, with no body moved, when memory ran out.
  [[nodiscard]] bool solve(World& world, float dt);

  // What the last `solve` left to do.

  /// Calls `visit` with the first shape that left its fat bounds, of each body that has such.
  void forEachEscape(const Callback<void(uint32_t)>& visit) const;
  [[nodiscard]] const PartitionConstraints& constraintsOf(uint32_t partition) const {
    return groups.partitions[partition];
  }
  /// Whether some body has been slow for long enough to sleep.
  [[nodiscard]] bool hasResting() const;

 private:
  [[nodiscard]] bool beginShared(World& world, const Step& step);
  [[nodiscard]] bool listClosed(World& world, float dt);
  [[nodiscard]] Plan packClosed(World& world, Group& group, const Step& step, Float4* room, uint32_t size);
  void solveClosed(World& world, Group& group, float dt);
  [[nodiscard]] Plan planOf(Group& group, SolverBody* bodies, SolverBody* kinematicCopies, Float4* batches);

  Groups groups;
  /// In the order of `Groups::members`: each group's escapes.
  Array<uint32_t> escapes;

  /// Of the shared groups.
  Array<SolverBody> sharedBodies;
  Array<Plan> sharedPlans;
  Array<Array<Float4>> sharedBatches;

  /// The closed groups that have bodies: `kinematicCount` kinematic ones, and then the rest.
  Array<Group*> closed;
  uint32_t kinematicCount = 0;
  /// A closed group is solved in one of `roomCount` rooms, which stays in its thread's cache from group
  /// to group.
  Array<Float4> rooms;
  uint32_t roomCount = 0, roomSize = 0;
  /// A bit for each room.
  uint32_t takenRooms = 0;
};

}  // namespace scree
