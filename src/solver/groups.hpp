#pragma once

#include "solver/constraints.hpp"
#include "solver/step.hpp"
#include "solver/strain.hpp"

namespace scree {

/// Bodies that the solver takes together, with their constraints.
struct Group {
  /// Its bodies are `count` of `Groups::members`, from `first`.
  uint32_t first = 0, count = 0;
  /// Their list, and its end, which serves only until the shared groups are merged.
  Constraint *constraints = nullptr, *lastConstraint = nullptr;
  uint32_t kinematicCopies = 0;
  StepOptions options{};

  /// For the bound on a closed group's batches: the sum of its constraints' shares of a batch, in units of 4
  /// bytes, and the colours and kernels that they have, a bit each.
  uint32_t shares = 0, colours = 0, kernels = 0;

  // What solving it left to do.
  bool hasResting = false;
  uint32_t escapeCount = 0;
};

/// Deals the awake bodies and their constraints into groups, anew in each step. Only the state decides how,
/// so the result is the same on any number of threads. In the order of `list`, the groups are:
///
///   shared     the islands that are too large for one thread, cut by a few partitions at a time
///   kinematic  each partition's kinematic bodies
///   solitary   each partition's dynamic bodies that touch no other
///   bundles    whole islands with the same number of substeps, one or two partitions' worth of bodies
///
/// All but the shared groups are closed: no constraint leads out of one, so one thread takes it through the
/// whole step while it is in the cache.
class Groups {
 public:
  /// False when memory ran out.
  [[nodiscard]] bool build(World& world, float dt);
  /// A bound on the size of a closed group's batches, in units of 16 bytes.
  [[nodiscard]] uint64_t batchRoom(const Group& group) const;

  [[nodiscard]] uint32_t firstKinematic() const { return partitionCount; }
  [[nodiscard]] uint32_t firstSolitary() const { return 2 * partitionCount; }

  uint32_t partitionCount = 0;
  Array<PartitionConstraints> partitions;
  Array<Group> list;
  /// The awake bodies, group by group, and by awake index where each is in that order.
  Array<uint32_t> members, positions;
  /// By awake index. Empty if no joint is awake.
  Array<JointLoad> jointLoads;

 private:
  struct Island {
    uint32_t size, group;
    IslandStrain strain;
  };

  void beginPartition(World& world, uint32_t partition);
  void addToBound(Group& group, const Constraint& constraint) const;
  void deal(uint32_t partition);
  [[nodiscard]] bool findIslands(const World& world);
  [[nodiscard]] bool groupIslands(World& world, float dt);
  void followIslands(World& world, uint32_t partition);
  /// The awake index after its last.
  [[nodiscard]] uint32_t endOf(uint32_t partition) const {
    return partition + 1 < partitionCount ? (partition + 1) * kPartitionSize : groupOf.size();
  }
  void mergeShared();
  /// How many partitions make one shared group.
  [[nodiscard]] uint32_t partitionsPerGroup() const;

  /// By awake index: its group, and its parent in the union-find and then its island, or kNone.
  Array<uint32_t> groupOf, islandOf;
  Array<Island> islands;
  /// What a constraint adds to `Group::shares`, by its kernel and its `packing`.
  uint32_t shares[kKernelCount][4] = {};
};

}  // namespace scree
