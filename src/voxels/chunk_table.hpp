#pragma once

#include "core/callback.hpp"
#include "voxels/chunk.hpp"

namespace scree {

/// The chunks of a grid by key: open addressing with linear probing. Adding and removing move chunks.
class ChunkTable {
 public:
  ChunkTable() = default;
  ChunkTable(const ChunkTable&) = delete;
  ChunkTable& operator=(const ChunkTable&) = delete;
  ~ChunkTable();

  /// Null if there is none. The table is not empty.
  [[nodiscard]] SCREE_INLINE Chunk* find(uint64_t key) const {
    for (uint32_t slot = home(key);; slot = (slot + 1) & (capacity - 1)) {
      if (slots[slot].key == key) return slots + slot;
      if (slots[slot].key == 0) return nullptr;
    }
  }
  /// Adds an empty chunk under a new key. Null if there is no memory.
  [[nodiscard]] Chunk* add(uint64_t key);
  /// Of a chunk that has no bits.
  void remove(Chunk& chunk);
  /// Shrinks to the size that `room` chunks need, if memory allows.
  void shrink(uint32_t room);

  /// Gives the corner of each chunk's place that `range` reaches into, until `visit` returns false. With
  /// `presentOnly` it may leave out places that have no chunk, and then costs no more than the table's size;
  /// `visit` may then remove its chunk, at the price that another can be given twice.
  bool forEachPlace(const CellRange& range, bool presentOnly, const Callback<bool(const Cell&)>& visit) const;

  [[nodiscard]] SCREE_INLINE uint32_t size() const { return count; }
  /// All slots, the free ones too.
  [[nodiscard]] Chunk* begin() const { return slots; }
  [[nodiscard]] Chunk* end() const { return slots + capacity; }

 private:
  /// Fibonacci hashing, which spreads a box of neighbouring chunks evenly.
  [[nodiscard]] SCREE_INLINE uint32_t home(uint64_t key) const {
    return static_cast<uint32_t>((key * 0x9E3779B97F4A7C15u) >> homeShift);
  }
  Chunk* place(const Chunk& chunk);
  [[nodiscard]] bool resize(uint32_t newCapacity);

  Chunk* slots = nullptr;
  uint32_t capacity = 0;
  uint32_t count = 0;
  uint32_t homeShift = 0;
};

}  // namespace scree
