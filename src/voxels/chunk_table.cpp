#include "voxels/chunk_table.hpp"

#include <cstring>

#include "core/memory.hpp"

namespace scree {
namespace {

/// The most slots that a table has: 1 GB of them.
constexpr uint32_t kMaxCapacity = 1u << 26;

/// The load stays under 4/7. That is no round number, so a game's window of chunks will not sit on a
/// threshold.
uint32_t capacityFor(uint32_t count) {
  if (count == 0) return 0;
  uint32_t capacity = 2;
  while (capacity * 4 < count * 7) capacity *= 2;
  return capacity;
}

}  // namespace

ChunkTable::~ChunkTable() {
  for (Chunk& chunk : *this) releaseBits(chunk);
  release(slots, capacity * sizeof(Chunk));
}

Chunk* ChunkTable::place(const Chunk& chunk) {
  uint32_t slot = home(chunk.key);
  while (slots[slot].key != 0) slot = (slot + 1) & (capacity - 1);
  slots[slot] = chunk;
  return slots + slot;
}

bool ChunkTable::resize(uint32_t newCapacity) {
  Chunk* fresh = nullptr;
  if (newCapacity > 0) {
    if (newCapacity <= kMaxCapacity) fresh = static_cast<Chunk*>(allocate(newCapacity * sizeof(Chunk)));
    if (fresh == nullptr) return false;
    std::memset(fresh, 0, newCapacity * sizeof(Chunk));
    homeShift = 64 - __builtin_ctz(newCapacity);
  }
  Chunk* old = slots;
  const uint32_t oldCapacity = capacity;
  slots = fresh;
  capacity = newCapacity;
  for (uint32_t slot = 0; slot < oldCapacity && fresh != nullptr; ++slot) {
    if (old[slot].key != 0) place(old[slot]);
  }
  release(old, oldCapacity * sizeof(Chunk));
  return true;
}

Chunk* ChunkTable::add(uint64_t key) {
  const uint32_t wanted = capacityFor(count + 1);
  if (wanted > capacity && !resize(wanted)) return nullptr;
  ++count;
  return place({key, 0, nullptr});
}

void ChunkTable::remove(Chunk& chunk) {
  const uint32_t mask = capacity - 1;
  auto hole = static_cast<uint32_t>(&chunk - slots);
  // Later chunks of the run move back into the hole, unless that is before their home.
  for (uint32_t slot = (hole + 1) & mask; slots[slot].key != 0; slot = (slot + 1) & mask) {
    if (((slot - home(slots[slot].key)) & mask) < ((slot - hole) & mask)) continue;
    slots[hole] = slots[slot];
    hole = slot;
  }
  slots[hole] = {};
  --count;
}

void ChunkTable::shrink(uint32_t room) {
  const uint32_t wanted = capacityFor(room);
  if (wanted < capacity) static_cast<void>(resize(wanted));
}

bool ChunkTable::forEachPlace(const CellRange& range, bool presentOnly,
                              const Callback<bool(const Cell&)>& visit) const {
  if (range.empty()) return true;
  const Cell first(range.min.x & ~15, range.min.y & ~15, range.min.z & ~15);
  uint64_t places = 1;
  for (int axis = 0; axis < 3; ++axis)
    places *= static_cast<uint32_t>(at(range.max, axis) - at(first, axis) + 15) / 16;

  if (presentOnly && places > count) {
    for (uint32_t slot = 0; slot < capacity;) {
      const uint64_t key = slots[slot].key;
      const Cell corner = chunkCorner(key);
      if (key != 0 && !clipped(range, {corner, corner + kChunkSide}).empty() && !visit(corner)) return false;
      // A removal brings another chunk into this slot.
      if (slots[slot].key == key) ++slot;
    }
    return true;
  }
  for (int z = first.z; z < range.max.z; z += kChunkSide) {
    for (int y = first.y; y < range.max.y; y += kChunkSide) {
      for (int x = first.x; x < range.max.x; x += kChunkSide) {
        if (!visit({x, y, z})) return false;
      }
    }
  }
  return true;
}

}  // namespace scree
