#pragma once

#include <cassert>

#include "math/bytes16.hpp"
#include "voxels/cells.hpp"

// A chunk is 16³ cells, numbered x + 16y + 256z. A row is the sixteen that share a y and a z, and its lanes
// are 16 bits, with bit x for cell x.
namespace scree {

inline constexpr int kChunkSide = 16;
inline constexpr int kChunkRows = kChunkSide * kChunkSide;
inline constexpr int kChunkCells = kChunkSide * kChunkRows;
inline constexpr uint64_t kAllBits = ~uint64_t{0};

using Row = Bytes16;

/// A bit for each cell of a chunk.
union CellBits {
  /// Four rows each.
  uint64_t words[64];
  uint16_t rows[kChunkRows];
};

inline constexpr CellBits kNoCells{};

struct ChunkBlocks {
  Row rows[kChunkRows];
  /// Holds every type in `rows` but 0, and perhaps some that have gone.
  BlockSet types;
};

struct ChunkBits {
  /// The cells that are not empty, whatever their type, so that a change of block type touches no chunk.
  CellBits filled;
  /// For rays: the bricks of 4³ cells that are not empty, by `brickIndex`.
  uint64_t occupied;
  /// Null if the cells that are not empty all have one type.
  ChunkBlocks* blocks;
  /// The chunks that share these bits and their `blocks`.
  uint32_t references;
  /// How many cells are filled, once a split has found that they are all joined by their faces; else 0.
  uint32_t joined;
};

/// Between edits a grid's chunk is never empty, and has the smallest form that holds its cells.
struct Chunk {
  /// From `chunkKey`. Zero marks a free slot.
  uint64_t key;
  /// The one type of its cells; 0 if it has `ChunkBlocks`.
  uint8_t block;
  /// Null if all its cells are the same.
  ChunkBits* bits;
};

/// Names the chunk that holds a cell whose coordinates are under 2^21 in size.
SCREE_INLINE uint64_t chunkKey(int x, int y, int z) {
  const auto field = [](int cell) { return uint64_t{static_cast<uint32_t>((cell >> 4) + (1 << 17))}; };
  return field(x) | field(y) << 18 | field(z) << 36;
}
SCREE_SHARED uint64_t chunkKey(Cell4 cell) { return chunkKey(cell[0], cell[1], cell[2]); }

/// The chunk's lowest cell.
SCREE_SHARED Cell4 chunkCorner(uint64_t key) {
  const Cell4 fields(static_cast<int>(key), static_cast<int>(key >> 18), static_cast<int>(key >> 36));
  return Cell4((fields.lanes & 0x3FFFF) << 4) - (1 << 21);
}

SCREE_INLINE CellRange chunkRange(Cell4 corner) { return {corner, corner + kChunkSide}; }

/// For the faces -x, +x, -y, +y, -z and +z, the corner of the chunk beyond. For 6, `corner` itself.
SCREE_SHARED Cell4 placeBeside(Cell4 corner, int face) {
  return corner + Cell4(axisMask(1u << face / 2) & (face % 2 != 0 ? kChunkSide : -kChunkSide));
}

// These take a cell of the grid or of the chunk alike.

SCREE_INLINE int brickIndex(int x, int y, int z) { return ((x >> 2) & 3) | (y & 12) | (z & 12) << 2; }
SCREE_INLINE int rowIndex(int y, int z) { return (y & 15) | (z & 15) << 4; }
SCREE_INLINE int cellIndex(int x, int y, int z) { return (x & 15) | rowIndex(y, z) << 4; }

SCREE_INLINE const ChunkBlocks* blocksOf(const Chunk& chunk) {
  return chunk.bits != nullptr ? chunk.bits->blocks : nullptr;
}

SCREE_INLINE bool isEmpty(const Chunk& chunk) { return chunk.bits == nullptr && chunk.block == 0; }

/// Every type that it holds but 0, and perhaps some that have gone.
[[nodiscard]] BlockSet typesOf(const Chunk& chunk);

/// The type of a cell that is known not to be empty.
SCREE_INLINE uint8_t filledBlock(const Chunk& chunk, int cell) {
  assert(!isEmpty(chunk));
  return chunk.block != 0 ? chunk.block : reinterpret_cast<const uint8_t*>(chunk.bits->blocks->rows)[cell];
}

/// The cells that are not empty. Null stands for an empty chunk.
[[nodiscard]] const CellBits& filledCells(const Chunk* chunk);
/// The cells whose types are in `blocks`: its own bits if those serve, else `room`.
[[nodiscard]] const CellBits& cellsOf(const Chunk& chunk, const BlockSet& blocks, CellBits& room);

[[nodiscard]] Row loadRow(const Chunk& chunk, int index);
/// The lanes of the cells whose types are in `blocks`. Empty cells never are.
[[nodiscard]] uint32_t lanesIn(Row row, const BlockSet& blocks);
/// Widens `range` to hold some lanes, at least one, of the row that starts at `first`.
void includeLanes(CellRange& range, Cell4 first, uint32_t lanes);

// What writes gives the chunk storage of its own first. It returns false or null if there is no memory for
// that.

[[nodiscard]] bool storeRow(Chunk& chunk, int index, Row row);
/// For a chunk that stands for a set of cells, whose types mean nothing. Null gives null.
[[nodiscard]] CellBits* editCells(Chunk* chunk);
/// Brings a chunk back to its smallest form. An empty one is left with no bits and block 0.
void compact(Chunk& chunk);

/// A copy that shares the bits.
[[nodiscard]] Chunk shareChunk(const Chunk& chunk);
void releaseBits(Chunk& chunk);

}  // namespace scree
