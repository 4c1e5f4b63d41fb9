#pragma once

#include <cassert>

#include "voxels/cells.hpp"

// A chunk is 16³ cells, and 4³ bricks. A brick is 4³ cells, held in 64 bits with cell (x, y, z) at bit
// x + 4y + 16z; a chunk numbers its bricks in the same way.
namespace scree {

inline constexpr int kChunkSide = 16;
inline constexpr int kChunkCells = kChunkSide * kChunkSide * kChunkSide;
inline constexpr uint64_t kAllBits = ~uint64_t{0};

struct ChunkBlocks {
  /// At x + 16y + 256z.
  alignas(16) uint8_t cells[kChunkCells];
  /// Holds every type in `cells` but 0, and perhaps some that have gone.
  BlockSet types;
};

struct ChunkBits {
  /// The cells that are not empty, whatever their type, so that a change of block type touches no chunk.
  uint64_t bricks[64];
  /// The bricks that are not empty.
  uint64_t occupied;
  /// Null if the cells that are not empty all have one type.
  ChunkBlocks* blocks;
  /// The chunks that share these bits and their `blocks`.
  uint32_t references = 1;
};

/// Between edits a chunk is never empty, and has the smallest form that holds its cells.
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

/// The chunk's lowest cell.
SCREE_SHARED Cell chunkCorner(uint64_t key) {
  const auto corner = [key](int shift) {
    return static_cast<int>((key >> shift) & 0x3FFFF) * 16 - (1 << 21);
  };
  return {corner(0), corner(18), corner(36)};
}

inline CellRange chunkRange(const Cell& corner) { return {corner, corner + kChunkSide}; }

/// Where a bit's cell lies in its brick; and, times four, where a brick lies in its chunk.
SCREE_INLINE Cell offsetOfBit(int bit) { return {bit & 3, (bit >> 2) & 3, bit >> 4}; }

/// By axis, the cells of a brick whose coordinate on it is 0.
inline constexpr uint64_t kLowFace[3] = {0x1111111111111111u, 0x000F000F000F000Fu, 0xFFFF};

/// The tight range of some cells of the brick at `corner`.
[[nodiscard]] CellRange rangeOfBits(const Cell& corner, uint64_t cells);

// These take a cell of the grid or of the chunk alike.

SCREE_INLINE int brickIndex(int x, int y, int z) { return ((x >> 2) & 3) | (y & 12) | (z & 12) << 2; }
SCREE_INLINE int bitIndex(int x, int y, int z) { return (x & 3) | (y & 3) << 2 | (z & 3) << 4; }
SCREE_INLINE int byteIndex(int x, int y, int z) { return (x & 15) | (y & 15) << 4 | (z & 15) << 8; }

SCREE_INLINE const ChunkBlocks* blocksOf(const Chunk& chunk) {
  return chunk.bits != nullptr ? chunk.bits->blocks : nullptr;
}

SCREE_INLINE bool isEmpty(const Chunk& chunk) { return chunk.bits == nullptr && chunk.block == 0; }

/// Every type that it holds but 0, and perhaps some that have gone.
[[nodiscard]] BlockSet typesOf(const Chunk& chunk);

/// The type of a cell that is known not to be empty.
SCREE_INLINE uint8_t filledBlock(const Chunk& chunk, int x, int y, int z) {
  assert(chunk.block != 0 || chunk.bits != nullptr);
  return chunk.block != 0 ? chunk.block : chunk.bits->blocks->cells[byteIndex(x, y, z)];
}

/// The sixteen cells of a chunk that share a y and a z.
using Row = uint8_t __attribute__((vector_size(16), may_alias));

[[nodiscard]] Row loadRow(const Chunk& chunk, int y, int z);
/// Into a chunk that has bits. Without `ChunkBlocks` only the cells' emptiness is kept.
void storeRow(Chunk& chunk, int y, int z, Row row);

/// Sets the bits of a row's `lanes`, which have bit x for cell x, in the 64 bricks of a chunk.
void addLanes(uint64_t* bricks, int y, int z, uint32_t lanes);
/// The lanes of the cells whose types are in `blocks`, which does not hold 0.
[[nodiscard]] uint32_t lanesIn(Row row, const BlockSet& blocks);

/// A copy that shares the bits.
[[nodiscard]] Chunk shareChunk(const Chunk& chunk);
/// Gives a chunk bits that it shares with no other, and with `mixed` a byte for each cell too. Its cells stay
/// as they are.
[[nodiscard]] bool expand(Chunk& chunk, bool mixed);
/// Brings a chunk back to its smallest form. An empty one is left with no bits and block 0.
void compact(Chunk& chunk);
void releaseBits(Chunk& chunk);

}  // namespace scree
