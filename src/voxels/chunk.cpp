#include "voxels/chunk.hpp"

#include "core/array.hpp"
#include "voxels/row.hpp"

namespace scree {
namespace {

Row* rowsOf(ChunkBlocks& blocks) { return reinterpret_cast<Row*>(blocks.cells); }

bool ownBits(Chunk& chunk) {
  ChunkBits& shared = *chunk.bits;
  if (shared.references == 1) return true;
  auto* bits = create<ChunkBits>();
  auto* blocks = shared.blocks != nullptr ? create<ChunkBlocks>() : nullptr;
  if (bits == nullptr || (blocks == nullptr && shared.blocks != nullptr)) {
    destroy(bits);
    destroy(blocks);
    return false;
  }
  *bits = shared;
  if (blocks != nullptr) *blocks = *shared.blocks;
  bits->blocks = blocks;
  bits->references = 1;
  --shared.references;
  chunk.bits = bits;
  return true;
}

}  // namespace

CellRange rangeOfBits(const Cell& corner, uint64_t cells) {
  CellRange range{corner, corner + 4};
  for (int axis = 0; axis < 3; ++axis) {
    const int stride = 1 << (2 * axis);
    for (uint64_t layer = kLowFace[axis]; (cells & layer) == 0; layer <<= stride) ++at(range.min, axis);
    for (uint64_t layer = kLowFace[axis] << 3 * stride; (cells & layer) == 0; layer >>= stride)
      --at(range.max, axis);
  }
  return range;
}

BlockSet typesOf(const Chunk& chunk) {
  if (const ChunkBlocks* blocks = blocksOf(chunk)) return blocks->types;
  BlockSet types;
  types.add(chunk.block);
  return types;
}

Row loadRow(const Chunk& chunk, int y, int z) {
  const Row same = splatRow(chunk.block);
  if (chunk.bits == nullptr) return same;
  if (chunk.bits->blocks != nullptr) return rowsOf(*chunk.bits->blocks)[y + kChunkSide * z];
  const uint64_t* bricks = chunk.bits->bricks + brickIndex(0, y, z);
  const int shift = bitIndex(0, y, z);
  uint32_t lanes = 0;
  for (int i = 0; i < 4; ++i) lanes |= static_cast<uint32_t>((bricks[i] >> shift) & 15) << (4 * i);
  return same & laneMask(lanes);
}

void storeRow(Chunk& chunk, int y, int z, Row row) {
  const uint32_t lanes = filledLanes(row);
  uint64_t* bricks = chunk.bits->bricks + brickIndex(0, y, z);
  const int shift = bitIndex(0, y, z);
  for (int i = 0; i < 4; ++i) bricks[i] ^= (((bricks[i] >> shift) ^ (lanes >> (4 * i))) & 15) << shift;

  ChunkBlocks* blocks = chunk.bits->blocks;
  if (blocks == nullptr) return;
  rowsOf(*blocks)[y + kChunkSide * z] = row;
  for (uint32_t left = lanes; left != 0;) {
    const uint8_t type = blocks->cells[byteIndex(__builtin_ctz(left), y, z)];
    blocks->types.add(type);
    left &= filledLanes(row ^ splatRow(type));
  }
}

void addLanes(uint64_t* bricks, int y, int z, uint32_t lanes) {
  for (uint64_t* brick = bricks + brickIndex(0, y, z); lanes != 0; lanes >>= 4, ++brick)
    *brick |= uint64_t{lanes & 15} << bitIndex(0, y, z);
}

uint32_t lanesIn(Row row, const BlockSet& blocks) {
  uint32_t lanes = 0;
  for (uint32_t left = filledLanes(row); left != 0;) {
    const uint8_t type = row[__builtin_ctz(left)];
    const uint32_t others = filledLanes(row ^ splatRow(type));
    if (blocks.has(type)) lanes |= left & ~others;
    left &= others;
  }
  return lanes;
}

Chunk shareChunk(const Chunk& chunk) {
  if (chunk.bits != nullptr) ++chunk.bits->references;
  return chunk;
}

bool expand(Chunk& chunk, bool mixed) {
  if (chunk.bits == nullptr) {
    chunk.bits = create<ChunkBits>();
    if (chunk.bits == nullptr) return false;
    if (chunk.block != 0) std::memset(chunk.bits->bricks, 255, sizeof chunk.bits->bricks);
  }
  if (!ownBits(chunk)) return false;
  if (!mixed || chunk.bits->blocks != nullptr) return true;
  auto* blocks = create<ChunkBlocks>();
  if (blocks == nullptr) return false;
  if (chunk.block != 0) {
    for (int row = 0; row < kChunkSide * kChunkSide; ++row)
      rowsOf(*blocks)[row] = loadRow(chunk, row & 15, row >> 4);
    blocks->types.add(chunk.block);
  }
  chunk.bits->blocks = blocks;
  chunk.block = 0;
  return true;
}

void compact(Chunk& chunk) {
  ChunkBits* bits = chunk.bits;
  if (bits == nullptr) return;
  uint64_t occupied = 0, inAll = kAllBits;
  for (int i = 63; i >= 0; --i) {
    occupied = occupied << 1 | static_cast<uint64_t>(bits->bricks[i] != 0);
    inAll &= bits->bricks[i];
  }
  bits->occupied = occupied;

  if (bits->blocks != nullptr) {
    uint8_t type = 0;
    for (int row = 0; row < kChunkSide * kChunkSide; ++row) {
      if (!isAllOf(rowsOf(*bits->blocks)[row], type)) return;
    }
    destroy(bits->blocks);
    bits->blocks = nullptr;
    chunk.block = type;
  }
  if (occupied == 0) chunk.block = 0;
  if (occupied == 0 || inAll == kAllBits) releaseBits(chunk);
}

void releaseBits(Chunk& chunk) {
  if (chunk.bits != nullptr && --chunk.bits->references == 0) {
    destroy(chunk.bits->blocks);
    destroy(chunk.bits);
  }
  chunk.bits = nullptr;
}

}  // namespace scree
