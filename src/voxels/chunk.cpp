#include "voxels/chunk.hpp"

#include "core/array.hpp"
#include "voxels/row.hpp"

namespace scree {
namespace {

constexpr CellBits kEveryCell = [] {
  CellBits cells{};
  for (uint64_t& word : cells.words) word = kAllBits;
  return cells;
}();

/// Gives a chunk bits that it shares with no other, and with `mixed` a byte for each cell too.
bool expand(Chunk& chunk, bool mixed) {
  const ChunkBlocks* held = blocksOf(chunk);
  mixed = mixed || held != nullptr;
  if (chunk.bits != nullptr && chunk.bits->references == 1 && mixed == (held != nullptr)) return true;
  auto* bits = static_cast<ChunkBits*>(allocate(sizeof(ChunkBits)));
  if (bits == nullptr) return false;
  bits->filled = filledCells(&chunk);
  bits->references = 1;
  bits->joined = 0;
  bits->blocks = nullptr;
  if (mixed) {
    bits->blocks = static_cast<ChunkBlocks*>(allocate(sizeof(ChunkBlocks)));
    if (bits->blocks == nullptr) {
      destroy(bits);
      return false;
    }
    if (held != nullptr) {
      *bits->blocks = *held;
    } else {
      for (int index = 0; index < kChunkRows; ++index) bits->blocks->rows[index] = loadRow(chunk, index);
      bits->blocks->types = typesOf(chunk);
    }
    chunk.block = 0;
  }
  releaseBits(chunk);
  chunk.bits = bits;
  return true;
}

}  // namespace

BlockSet typesOf(const Chunk& chunk) {
  if (const ChunkBlocks* blocks = blocksOf(chunk)) return blocks->types;
  BlockSet types;
  types.addIf(chunk.block, chunk.block != 0);
  return types;
}

const CellBits& filledCells(const Chunk* chunk) {
  if (chunk == nullptr || isEmpty(*chunk)) return kNoCells;
  return chunk->bits != nullptr ? chunk->bits->filled : kEveryCell;
}

const CellBits& cellsOf(const Chunk& chunk, const BlockSet& blocks, CellBits& room) {
  const BlockSet held = typesOf(chunk);
  if (!blocks.meets(held)) return kNoCells;
  if (blocks.holdsAll(held)) return filledCells(&chunk);
  for (int index = 0; index < kChunkRows; ++index) room.rows[index] = lanesIn(loadRow(chunk, index), blocks);
  return room;
}

Row loadRow(const Chunk& chunk, int index) {
  const Row same = splatRow(chunk.block);
  if (chunk.bits == nullptr) return same;
  if (chunk.bits->blocks != nullptr) return chunk.bits->blocks->rows[index];
  return same & laneMask(chunk.bits->filled.rows[index]);
}

uint32_t lanesIn(Row row, const BlockSet& blocks) {
  uint32_t lanes = 0;
  for (uint32_t left = filledLanes(row); left != 0;) {
    const uint8_t type = firstOf(row, left);
    if (blocks.has(type)) lanes |= lanesOf(row, type);
    left &= ~lanesOf(row, type);
  }
  return lanes;
}

void includeLanes(CellRange& range, Cell4 first, uint32_t lanes) {
  include(range, {first + Cell4(__builtin_ctz(lanes), 0, 0), first + Cell4(32 - __builtin_clz(lanes), 1, 1)});
}

bool storeRow(Chunk& chunk, int index, Row row) {
  uint8_t type = chunk.block;
  if (!expand(chunk, !isAllOf(row, type))) return false;
  chunk.bits->filled.rows[index] = filledLanes(row);
  ChunkBlocks* blocks = chunk.bits->blocks;
  if (blocks == nullptr) {
    chunk.block = type;
    return true;
  }
  blocks->rows[index] = row;
  for (uint32_t left = filledLanes(row); left != 0; left &= ~lanesOf(row, type)) {
    type = firstOf(row, left);
    blocks->types.add(type);
  }
  return true;
}

CellBits* editCells(Chunk* chunk) {
  if (chunk == nullptr || !expand(*chunk, false)) return nullptr;
  chunk->block = 1;
  return &chunk->bits->filled;
}

void compact(Chunk& chunk) {
  ChunkBits* bits = chunk.bits;
  // What is shared has not been written.
  if (bits == nullptr || bits->references > 1) return;
  uint64_t occupied = 0, inAll = kAllBits;
  for (int brick = 0; brick < 64; brick += 4) {
    // The words of four bricks along x.
    const uint64_t* layers = bits->filled.words + (brick & 48) + (brick >> 2 & 3);
    uint64_t word = layers[0] | layers[4] | layers[8] | layers[12];
    inAll &= layers[0] & layers[4] & layers[8] & layers[12];
    // Folds the four rows into one, and each four of its lanes into a bit. The product gathers those.
    word |= word >> 32;
    word |= word >> 16;
    word |= word >> 2;
    word |= word >> 1;
    occupied |= ((word & 0x1111) * 0x249 >> 9 & 15) << brick;
  }
  bits->occupied = occupied;

  if (bits->blocks != nullptr) {
    uint8_t type = 0;
    for (const Row row : bits->blocks->rows) {
      if (!isAllOf(row, type)) return;
    }
    destroy(bits->blocks);
    bits->blocks = nullptr;
    chunk.block = type;
  }
  if (occupied == 0) chunk.block = 0;
  if (occupied == 0 || inAll == kAllBits) releaseBits(chunk);
}

Chunk shareChunk(const Chunk& chunk) {
  if (chunk.bits != nullptr) ++chunk.bits->references;
  return chunk;
}

void releaseBits(Chunk& chunk) {
  if (chunk.bits != nullptr && --chunk.bits->references == 0) {
    destroy(chunk.bits->blocks);
    destroy(chunk.bits);
  }
  chunk.bits = nullptr;
}

}  // namespace scree
