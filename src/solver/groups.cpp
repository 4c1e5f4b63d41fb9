#include "solver/groups.hpp"

#include "solver/kernels.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// A larger island outgrows a core's cache, and is enough work for many threads. It is shared, unless it
/// needs a step of its own.
constexpr uint32_t kMaxClosedIsland = 384;
constexpr uint32_t kShared = kNone;
/// Larger groups fill their batches better. They grow while there are this many to share among threads.
constexpr uint32_t kEnoughGroups = 12, kMaxPartitionsPerGroup = 4;

/// With path halving. A root is the least index of its set.
SCREE_INLINE uint32_t findRoot(uint32_t* parents, uint32_t index) {
  while (parents[index] != index) index = parents[index] = parents[parents[index]];
  return index;
}

}  // namespace

SCREE_INLINE void Groups::add(Group& group, Constraint& constraint) const {
  constraint.next = group.constraints;
  if (group.constraints == nullptr) group.lastConstraint = &constraint;
  group.constraints = &constraint;
  // At worst one that shares bodies gets a batch of its own, and one with extras cuts another short too.
  const uint32_t size = batchSizes[constraint.kernel];
  group.shares += (constraint.flags & Constraint::kHasExtras) != 0      ? 4 * (2 * size + kContactExtrasSize)
                  : (constraint.flags & Constraint::kSharesBodies) != 0 ? 4 * size
                                                                        : size;
  group.colours |= 1u << constraint.colour;
  group.kernels |= 1u << constraint.kernel;
  group.kinematicCopies += constraint.needsKinematicCopy() ? 1 : 0;
}

/// Adds each of a partition's constraints to the group of its bodies.
void Groups::deal(uint32_t partition) {
  for (Constraint& constraint : partitions[partition].list) {
    const uint32_t index = groupOf[constraint.dynamicSide()];
    add(list[index < partitionCount ? partition : index], constraint);
  }
}

uint64_t Groups::batchRoom(const Group& group) const {
  // Each colour may leave one batch of each kernel unfilled.
  uint64_t unfilled = 0;
  for (uint32_t kernels = group.kernels; kernels != 0; kernels &= kernels - 1)
    unfilled += batchSizes[__builtin_ctz(kernels)];
  return group.shares / 4 + 1 + unfilled * __builtin_popcount(group.colours);
}

/// Takes each dynamic body to be solitary.
void Groups::beginPartition(World& world, uint32_t partition) {
  collectConstraints(world, partition, partitions[partition]);
  Group &solitary = list[firstSolitary() + partition], &kinematic = list[firstKinematic() + partition];
  Group all{};
  list[partition] = kinematic = all;
  for (Constraint& constraint : partitions[partition].list) add(all, constraint);
  solitary = all;
  const uint32_t first = partition * kPartitionSize;
  for (uint32_t index = first; index < first + kPartitionSize && index < world.awake.size(); ++index) {
    const bool dynamic = isDynamic(world, world.awake[index]);
    groupOf[index] = (dynamic ? firstSolitary() : firstKinematic()) + partition;
    islandOf[index] = index;
    solitary.count += dynamic ? 1 : 0;
    kinematic.count += dynamic ? 0 : 1;
  }
}

/// Lists the islands of two or more bodies, in the order of their first bodies.
bool Groups::findIslands(const World& world) {
  uint32_t *const parents = islandOf.data(), *const sizes = positions.data();
  const uint32_t count = world.awake.size();
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    for (const Constraint& constraint : partitions[partition].list) {
      if (!constraint.linksBodies() || parents[constraint.first] == parents[constraint.second]) continue;
      const uint32_t a = findRoot(parents, constraint.first), b = findRoot(parents, constraint.second);
      parents[a < b ? b : a] = a < b ? a : b;
    }
  }
  // A parent comes before its children, so it has its root, and then its island, by their turn.
  for (uint32_t index = 0; index < count; ++index) {
    sizes[index] = 0;
    ++sizes[parents[index] = parents[parents[index]]];
  }
  islands.clear();
  for (uint32_t index = 0; index < count; ++index) {
    if (parents[index] != index) {
      islandOf[index] = islandOf[parents[index]];
    } else if (sizes[index] > 1) {
      if (!islands.reserveMore()) return false;
      islandOf[index] = islands.size();
      islands.push({sizes[index], kShared, {}});
    } else {
      islandOf[index] = kNone;
      continue;
    }
    Island& island = islands[islandOf[index]];
    if (island.size <= kMaxStrainedIsland)
      island.strain.add(world, world.awake[index], jointLoads.empty() ? nullptr : &jointLoads[index]);
  }
  return true;
}

bool Groups::groupIslands(World& world, float dt) {
  // For each refinement, the bundle that still takes islands. Zero is none, since that group is a shared one.
  uint32_t bundles[kMaxRefinement + 1] = {};
  bool sharedMeasure = false;
  const uint32_t bundleSize = partitionsPerGroup() > 1 ? 2 * kPartitionSize : kPartitionSize;
  const uint32_t substeps = stepOf(world, dt, {}).substeps;
  for (Island& island : islands) {
    if (island.size > kMaxStrainedIsland) continue;
    island.strain.settle(island.size, world.settings, dt);
    const StepOptions options = island.strain.options(island.size, substeps);
    const uint32_t refinement = options.refinement;
    if (island.size > kMaxClosedIsland && refinement == 1 && !options.crowded) {
      sharedMeasure = true;
      continue;
    }
    const bool alone = options.crowded || options.jointStiffening > 1.0f;
    island.group = alone ? 0 : bundles[refinement];
    if (island.group == 0 || (list[island.group].count + island.size) * refinement > bundleSize) {
      island.group = list.size();
      if (!list.extend(island.group + 1)) return false;
      list.back().options = options;
    }
    if (!alone) bundles[refinement] = island.group;
    list[island.group].count += island.size;
  }
  for (uint32_t index = 0; index < world.awake.size(); ++index) {
    if (islandOf[index] == kNone) continue;
    const Island& island = islands[islandOf[index]];
    const uint32_t partition = index / kPartitionSize;
    --list[firstSolitary() + partition].count;
    groupOf[index] = island.group == kShared ? partition : island.group;
    list[partition].count += island.group == kShared ? 1 : 0;
    if (island.strain.hasHistory()) island.strain.remember(world.strains[world.awake[index]]);
  }
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    moveConstraints(partition);
    list[partition].options.measuresStrain = sharedMeasure;
  }
  return true;
}

/// Hands the constraints of bodies that are not solitary after all to their groups.
void Groups::moveConstraints(uint32_t partition) {
  Group &shared = list[partition], &solitary = list[firstSolitary() + partition];
  const uint32_t left = groupOf.size() - partition * kPartitionSize;
  const uint32_t dynamic =
      (left < kPartitionSize ? left : kPartitionSize) - list[firstKinematic() + partition].count;
  if (solitary.count == dynamic) return;
  if (shared.count == dynamic) {
    shared.constraints = solitary.constraints;
    shared.lastConstraint = solitary.lastConstraint;
    shared.kinematicCopies = solitary.kinematicCopies;
    return;
  }
  solitary = {.count = solitary.count};
  deal(partition);
}

uint32_t Groups::partitionsPerGroup() const {
  const uint32_t most = partitionCount / kEnoughGroups;
  return most < 1 ? 1 : (most < kMaxPartitionsPerGroup ? most : kMaxPartitionsPerGroup);
}

/// Their members follow each other already.
void Groups::mergeShared() {
  const uint32_t run = partitionsPerGroup();
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    Group &from = list[partition], &into = list[partition - partition % run];
    if (&from == &into || from.count == 0) continue;
    into.count += from.count;
    into.kinematicCopies += from.kinematicCopies;
    from.count = from.kinematicCopies = 0;
    if (from.constraints == nullptr) continue;
    from.lastConstraint->next = into.constraints;
    into.constraints = from.constraints;
  }
}

bool Groups::build(World& world, float dt) {
  const uint32_t count = world.awake.size();
  partitionCount = world.awakePartitionCount();
  if (!partitions.extend(partitionCount) || !list.resize(3 * partitionCount) || !members.resize(count) ||
      !positions.resize(count) || !groupOf.resize(count) || !islandOf.resize(count)) {
    return false;
  }
  for (uint32_t kernel = 0; kernel < kKernelCount; ++kernel) batchSizes[kernel] = batchSize(kernel);
  // One thread starts from the last, whose pairs the narrow phase has left in the cache. Of many, each keeps
  // its own.
  const bool backward = threadCount() == 1;
  parallelFor(partitionCount, world.isBusy(),
              [&](uint32_t task) { beginPartition(world, backward ? partitionCount - 1 - task : task); });
  bool hasLinks = false;
  jointLoads.clear();
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    PartitionConstraints& own = partitions[partition];
    if (own.wanted > own.list.capacity()) {
      if (!own.list.reserve(own.wanted)) return false;
      beginPartition(world, partition);
    }
    hasLinks = hasLinks || own.hasLinks;
    if (!own.hasJoints) continue;
    if (!jointLoads.extend(count)) return false;
    addJointLoads(world, own.list, jointLoads.data());
  }
  if (hasLinks && !(findIslands(world) && groupIslands(world, dt))) return false;

  // A counting sort, from the back.
  uint32_t end = 0;
  for (Group& group : list) group.first = end += group.count;
  for (uint32_t index = count; index-- > 0;)
    members[positions[index] = --list[groupOf[index]].first] = world.awake[index];
  mergeShared();
  return true;
}

}  // namespace scree
