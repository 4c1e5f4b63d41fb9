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

SCREE_INLINE void link(Group& group, Constraint& constraint) {
  if (group.constraints == nullptr) group.lastConstraint = &constraint;
  constraint.next = group.constraints;
  group.constraints = &constraint;
  group.kinematicCopies += (constraint.flags & Constraint::kNeedsCopy) != 0 ? 1 : 0;
}

}  // namespace

SCREE_INLINE void Groups::addToBound(Group& group, const Constraint& constraint) const {
  group.shares += shares[constraint.kernel][constraint.packing()];
  group.colours |= 1u << constraint.colour;
  group.kernels |= 1u << constraint.kernel;
}

/// Adds each of a partition's constraints to the group of its bodies.
void Groups::deal(uint32_t partition) {
  const uint32_t* const numbers = islandOf.data();
  // Neighbours in the list are mostly of one island, whose group is then looked up once.
  uint32_t number = kNone;
  Group* group = &list[firstSolitary() + partition];
  for (Constraint& constraint : partitions[partition].list) {
    if (const uint32_t own = numbers[constraint.dynamicSide()]; own != number) {
      number = own;
      const uint32_t index = number == kNone ? firstSolitary() + partition : islands[number].group;
      group = &list[index == kShared ? partition : index];
    }
    link(*group, constraint);
    addToBound(*group, constraint);
  }
}

uint64_t Groups::batchRoom(const Group& group) const {
  // Each colour may leave one batch of each kernel unfilled.
  uint64_t unfilled = 0;
  for (uint32_t kernels = group.kernels; kernels != 0; kernels &= kernels - 1)
    unfilled += shares[__builtin_ctz(kernels)][0];
  return group.shares / 4 + 1 + unfilled * __builtin_popcount(group.colours);
}

/// Takes each dynamic body to be solitary.
void Groups::beginPartition(World& world, uint32_t partition) {
  collectConstraints(world, partition, partitions[partition]);
  const uint32_t solitaryIndex = firstSolitary() + partition, kinematicIndex = firstKinematic() + partition;
  Group all{};
  list[partition] = list[kinematicIndex] = all;
  PartitionConstraints& own = partitions[partition];
  // Where there are links, the constraints will be shared or dealt again. Neither needs the bound.
  const bool needsBound = !own.hasLinks;
  for (Constraint& constraint : own.list) {
    link(all, constraint);
    if (needsBound) addToBound(all, constraint);
  }
  const uint32_t first = partition * kPartitionSize, end = endOf(partition);
  const uint32_t* const bodies = world.awake.data();
  const BodyHeader* const headers = world.headers.data();
  uint32_t *const groups = groupOf.data(), *const parents = islandOf.data(), *const sizes = positions.data();
  for (uint32_t index = first; index < end; ++index) {
    const bool dynamic = headers[bodies[index]].type == BodyType::Dynamic;
    groups[index] = dynamic ? solitaryIndex : kinematicIndex;
    parents[index] = index;
    sizes[index] = 1;
    all.count += dynamic ? 1 : 0;
  }
  list[solitaryIndex] = all;
  list[kinematicIndex].count = end - first - all.count;
}

/// Lists the islands of two or more bodies, in the order of their first bodies.
bool Groups::findIslands(const World& world) {
  uint32_t *const parents = islandOf.data(), *const sizes = positions.data();
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    if (!partitions[partition].hasLinks) continue;
    for (const Constraint& constraint : partitions[partition].list) {
      if (!constraint.linksBodies() || parents[constraint.first] == parents[constraint.second]) continue;
      const uint32_t a = findRoot(parents, constraint.first), b = findRoot(parents, constraint.second);
      const uint32_t root = a < b ? a : b, child = a < b ? b : a;
      sizes[root] += a != b ? sizes[child] : 0;
      parents[child] = root;
    }
  }
  // A parent comes before its children, so by their turn it holds its island instead.
  islands.clear();
  const uint32_t count = world.awake.size();
  for (uint32_t index = 0; index < count; ++index) {
    uint32_t number = kNone;
    if (parents[index] != index) {
      number = parents[parents[index]];
    } else if (sizes[index] > 1) {
      if (!islands.reserveMore()) return false;
      number = islands.size();
      islands.push({sizes[index], kShared, {}});
    }
    parents[index] = number;
    if (number != kNone && islands[number].size <= kMaxStrainedIsland)
      islands[number].strain.add(world, world.awake[index],
                                 jointLoads.empty() ? nullptr : &jointLoads[index]);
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
  for (uint32_t partition = 0; partition < partitionCount; ++partition) {
    followIslands(world, partition);
    list[partition].options.measuresStrain = sharedMeasure;
  }
  return true;
}

/// Hands a partition's bodies that are not solitary after all, and their constraints, to their islands'
/// groups.
void Groups::followIslands(World& world, uint32_t partition) {
  const Island* const all = islands.data();
  const uint32_t* const numbers = islandOf.data();
  uint32_t* const groups = groupOf.data();
  uint32_t joined = 0, sharing = 0;
  for (uint32_t index = partition * kPartitionSize, end = endOf(partition); index < end; ++index) {
    if (numbers[index] == kNone) continue;
    const Island& island = all[numbers[index]];
    groups[index] = island.group == kShared ? partition : island.group;
    sharing += island.group == kShared ? 1 : 0;
    ++joined;
    if (island.strain.hasHistory()) island.strain.remember(world.strains[world.awake[index]]);
  }
  if (joined == 0) return;
  Group &shared = list[partition], &solitary = list[firstSolitary() + partition];
  const bool sharesAll = sharing == solitary.count;
  if (sharesAll) shared = solitary;
  shared.count = sharing;
  solitary = {.count = solitary.count - joined};
  if (!sharesAll) deal(partition);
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
  for (uint32_t kernel = 0; kernel < kKernelCount; ++kernel) {
    // At worst one that shares bodies gets a batch of its own, and one with extras cuts another short too.
    const uint32_t size = shares[kernel][0] = batchSize(kernel);
    shares[kernel][1] = 4 * size;
    shares[kernel][2] = shares[kernel][3] = 4 * (2 * size + kContactExtrasSize);
  }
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
  Group* const all = list.data();
  const uint32_t *const groups = groupOf.data(), *const bodies = world.awake.data();
  uint32_t *const sorted = members.data(), *const places = positions.data();
  for (uint32_t index = count; index-- > 0;)
    sorted[places[index] = --all[groups[index]].first] = bodies[index];
  mergeShared();
  return true;
}

}  // namespace scree
