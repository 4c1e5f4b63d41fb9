#include "persist/snapshot.hpp"

#include <cstring>

#include "core/resource.hpp"
#include "world/fields/field.hpp"

namespace scree {
namespace {

/// Comes before an array's items. Its room is restored too, since calls that must not allocate count on it.
struct ArrayHeader {
  uint32_t count, capacity;
};

void visitAll(World& world, uint32_t partitionCount, const StorageVisitor& visit) {
  visitStorage(world, visit);
  for (uint32_t index = 0; index < 2 * partitionCount; ++index) {
    PairList& list = world.listOf(index);
    visit.array(list.pairs);
    visit.array(list.picked);
  }
}

void copyBytes(void* to, const void* from, size_t size) {
  if (size > 0) std::memcpy(to, from, size);
}

template <class Visit>
void forEachResource(const World& world, const Visit& visit) {
  for (const Placement& placement : world.placements) {
    if (placement.geometry.resource != kNoResource) visit(placement.geometry.resource);
  }
}

/// Makes room in every array for what the snapshot holds of it.
bool reserveFor(World& world, const Snapshot& snapshot) {
  if (!world.partitions.extend(snapshot.partitionCount)) return false;
  const uint8_t* next = snapshot.bytes.data();
  bool roomy = true;
  visitAll(world, snapshot.partitionCount,
           {[&](ArrayStorage& array, uint32_t itemBytes) {
              ArrayHeader header{};
              std::memcpy(&header, next, sizeof header);
              next += sizeof header + size_t{header.count} * itemBytes;
              roomy = roomy &&
                      (header.capacity <= array.capacity || array.reallocate(header.capacity, itemBytes));
            },
            [&](void* /*value*/, uint32_t bytes) { next += bytes; }});
  return roomy;
}

}  // namespace

Snapshot::~Snapshot() {
  for (const uint32_t resource : resources) releaseResource(resource);
}

bool takeSnapshot(World& world, Snapshot& snapshot) {
  const uint32_t partitionCount = world.partitions.size();
  uint32_t size = 0, resourceCount = 0;
  visitAll(world, partitionCount,
           {[&](ArrayStorage& array, uint32_t itemBytes) {
              size = saturatingSum(size, sizeof(ArrayHeader) + array.count * itemBytes);
            },
            [&](void* /*value*/, uint32_t bytes) { size = saturatingSum(size, bytes); }});
  forEachResource(world, [&](uint32_t /*resource*/) { ++resourceCount; });
  if (!snapshot.bytes.reserve(size) || !snapshot.resources.reserve(resourceCount)) return false;

  for (const uint32_t resource : snapshot.resources) releaseResource(resource);
  snapshot.resources.clear();
  if (resourceCount > 0)
    forEachResource(world, [&](uint32_t resource) { retainResource(snapshot.resources.push(resource)); });

  snapshot.partitionCount = partitionCount;
  snapshot.bytes.setSize(size);
  uint8_t* next = snapshot.bytes.data();
  const auto write = [&](const void* data, uint32_t bytes) {
    copyBytes(next, data, bytes);
    next += bytes;
  };
  visitAll(world, partitionCount,
           {[&](ArrayStorage& array, uint32_t itemBytes) {
              const ArrayHeader header{array.count, array.capacity};
              write(&header, sizeof header);
              write(array.items, array.count * itemBytes);
            },
            write});
  return true;
}

bool restoreSnapshot(World& world, const Snapshot& snapshot) {
  if (!reserveFor(world, snapshot)) return false;
  for (const uint32_t resource : snapshot.resources) retainResource(resource);
  forEachResource(world, [](uint32_t resource) { releaseResource(resource); });

  const uint8_t* next = snapshot.bytes.data();
  const auto read = [&](void* data, uint32_t bytes) {
    copyBytes(data, next, bytes);
    next += bytes;
  };
  visitAll(world, snapshot.partitionCount,
           {[&](ArrayStorage& array, uint32_t itemBytes) {
              ArrayHeader header{};
              read(&header, sizeof header);
              array.count = header.count;
              read(array.items, array.count * itemBytes);
            },
            read});
  for (uint32_t index = 2 * snapshot.partitionCount; index < 2 * world.partitions.size(); ++index) {
    world.listOf(index).pairs.clear();
    world.listOf(index).picked.clear();
  }
  world.eventPoints.clear();
  return true;
}

}  // namespace scree
