#include "persist/snapshot.hpp"

#include <cstring>

#include "core/resource.hpp"
#include "world/fields/field.hpp"

namespace scree {
namespace {

/// One walk over a world's storage, in step with a snapshot's bytes. An array is there as its count, its
/// capacity and its items: its room is restored too, since calls that must not allocate count on it.
struct Transfer {
  enum class Pass : uint8_t { Measure, Write, Reserve, Read };

  Pass pass;
  uint8_t* bytes;
  /// Of the bytes that it has passed.
  uint32_t size = 0;
  bool roomy = true;

  void copy(void* data, uint32_t count) {
    if (count == 0) return;
    // Chromium copies shared memory a byte at a time unless both sides are aligned.
    size = saturatingSum(size, -size % 16);
    if (pass == Pass::Write) std::memcpy(bytes + size, data, count);
    if (pass == Pass::Read) std::memcpy(data, bytes + size, count);
    size = saturatingSum(size, count);
  }

  void copy(ArrayStorage& array, uint32_t itemBytes) {
    uint32_t sizes[2] = {array.count, array.capacity};
    if (pass == Pass::Write) std::memcpy(bytes + size, sizes, sizeof sizes);
    if (pass >= Pass::Reserve) std::memcpy(sizes, bytes + size, sizeof sizes);
    size = saturatingSum(size, sizeof sizes);
    const auto [count, capacity] = sizes;
    roomy = roomy && (capacity <= array.capacity || array.reallocate(capacity, itemBytes));
    if (pass == Pass::Read) array.count = count;
    copy(array.items, count * itemBytes);
  }
};

/// Returns the size of the snapshot's bytes, or kNone when memory ran out.
uint32_t transfer(World& world, uint32_t partitionCount, const Snapshot& snapshot, Transfer::Pass pass) {
  Transfer walk{pass, const_cast<uint8_t*>(snapshot.bytes.data())};
  const auto onArray = [&](ArrayStorage& array, uint32_t itemBytes) { walk.copy(array, itemBytes); };
  const auto onValue = [&](void* value, uint32_t bytes) { walk.copy(value, bytes); };
  const StorageVisitor visit{onArray, onValue};
  visitStorage(world, visit);
  for (uint32_t index = 0; index < 2 * partitionCount; ++index) {
    PairList& list = world.listOf(index);
    visit.array(list.pairs);
    visit.value(list.activeCount);
    visit.array(list.picked);
  }
  return walk.roomy ? walk.size : kNone;
}

void releaseAll(const Array<uint32_t>& resources) {
  for (const uint32_t resource : resources) releaseResource(resource);
}

}  // namespace

Snapshot::~Snapshot() { releaseAll(resources); }

bool takeSnapshot(World& world, Snapshot& snapshot) {
  const uint32_t partitionCount = world.partitions.size();
  uint32_t resourceCount = 0;
  for (const Placement& placement : world.placements)
    resourceCount += placement.geometry.resource != kNoResource ? 1 : 0;
  if (!snapshot.resources.reserve(resourceCount) ||
      !snapshot.bytes.resize(transfer(world, partitionCount, snapshot, Transfer::Pass::Measure)))
    return false;

  releaseAll(snapshot.resources);
  snapshot.resources.clear();
  for (const Placement* placement = world.placements.begin(); snapshot.resources.size() < resourceCount;
       ++placement) {
    if (placement->geometry.resource != kNoResource)
      retainResource(snapshot.resources.push(placement->geometry.resource));
  }
  snapshot.partitionCount = partitionCount;
  transfer(world, partitionCount, snapshot, Transfer::Pass::Write);
  return true;
}

bool restoreSnapshot(World& world, const Snapshot& snapshot) {
  const uint32_t partitionCount = snapshot.partitionCount;
  if (!world.partitions.extend(partitionCount) ||
      transfer(world, partitionCount, snapshot, Transfer::Pass::Reserve) == kNone)
    return false;
  for (const uint32_t resource : snapshot.resources) retainResource(resource);
  for (const Placement& placement : world.placements) {
    if (placement.geometry.resource != kNoResource) releaseResource(placement.geometry.resource);
  }
  // The owner lists that the snapshot lacks stay empty.
  for (uint32_t index = 0; index < 2 * world.partitions.size(); ++index) {
    PairList& list = world.listOf(index);
    list.pairs.clear();
    list.activeCount = 0;
    list.picked.clear();
  }
  transfer(world, partitionCount, snapshot, Transfer::Pass::Read);
  world.eventPoints.clear();
  return true;
}

}  // namespace scree
