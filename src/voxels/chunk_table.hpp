#pragma once

#include "core/callback.hpp"
#include "voxels/chunk.hpp"

namespace scree {

/// The chunks of a grid by key: open addressing with linear probing. Adding and removing move chunks.
///
/// The slots lie in counted pages, which copies of a table share until one of them writes. Whatever returns
/// false or null ran out of memory, and left the table with the chunks that it had.
class ChunkTable {
 public:
  ChunkTable() = default;
  ChunkTable(const ChunkTable&) = delete;
  ChunkTable& operator=(const ChunkTable&) = delete;
  ~ChunkTable() { clear(); }

  /// Null if there is none. The table is not empty.
  [[nodiscard]] SCREE_INLINE const Chunk* find(uint64_t key) const {
    for (uint32_t index = home(key);; index = (index + 1) & mask()) {
      const Chunk& chunk = slot(index);
      if (chunk.key == key) return &chunk;
      if (chunk.key == 0) return nullptr;
    }
  }
  /// The chunk that holds a cell, or null. The table may be empty.
  [[nodiscard]] const Chunk* chunkAt(Cell4 cell) const;

  /// The chunk that holds a cell, added as an empty one if there is none. Its slot may be written, and it can
  /// be removed without fail. Its bits may still be shared: see `expand`.
  [[nodiscard]] Chunk* prepare(Cell4 cell);
  /// A chunk is empty only if it was prepared, so this cannot fail.
  void removeIfEmpty(Chunk& chunk);
  void swap(ChunkTable& other) noexcept;
  void clear();
  /// Makes room for `room` chunks, and gives back what is more than they need.
  bool fit(uint32_t room);
  /// Only the latter, if memory allows.
  void shrink(uint32_t room);
  /// Makes this empty table a copy of `other`, at a pointer for each page.
  [[nodiscard]] bool share(const ChunkTable& other);

  /// Visits the chunks until `visit` returns false, in an order that depends on their keys alone.
  bool forEach(const Callback<bool(const Chunk&)>& visit) const;
  /// Gives the corner of each chunk's place that `range` reaches into, until `visit` returns false. With
  /// `presentOnly` it may leave out places that have no chunk, and then costs no more than `forEach`.
  bool forEachPlace(const CellRange& range, bool presentOnly, const Callback<bool(Cell4)>& visit) const;

  [[nodiscard]] SCREE_INLINE uint32_t size() const { return count; }

 private:
  static constexpr uint32_t kPageSlots = 32;

  /// Fibonacci hashing, which spreads a box of neighbouring chunks evenly. No two keys give the same.
  SCREE_INLINE static uint64_t hashOf(uint64_t key) { return key * 0x9E3779B97F4A7C15u; }
  [[nodiscard]] SCREE_INLINE uint32_t home(uint64_t key) const {
    return static_cast<uint32_t>(hashOf(key) >> homeShift);
  }
  [[nodiscard]] SCREE_INLINE uint32_t mask() const { return static_cast<uint32_t>(kAllBits >> homeShift); }
  [[nodiscard]] SCREE_INLINE Chunk& slot(uint32_t index) const {
    return pages[index / kPageSlots][index % kPageSlots];
  }
  [[nodiscard]] uint32_t capacity() const { return pages != nullptr ? mask() + 1 : 0; }
  [[nodiscard]] uint32_t pageCount() const { return (capacity() + kPageSlots - 1) / kPageSlots; }
  [[nodiscard]] uint32_t slotsPerPage() const { return mask() < kPageSlots ? mask() + 1 : kPageSlots; }
  /// The slot that holds a key, or else the free one where it belongs.
  [[nodiscard]] uint32_t indexOf(uint64_t key) const;
  /// The chunk with the least hash above `hash`, or null.
  [[nodiscard]] const Chunk* after(uint64_t hash) const;
  [[nodiscard]] bool ownPage(uint32_t index);

  /// Each page is its slots, and then the count of the tables that hold it.
  Chunk** pages = nullptr;
  uint32_t count = 0;
  uint32_t homeShift = 63;
};

}  // namespace scree
