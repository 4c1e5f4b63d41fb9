#include "voxels/grid_bytes.hpp"

#include <cstddef>

#include "voxels/edits.hpp"

// A grid is saved as words of four bytes:
//   for each block type that is not the default, its number, a `BlockType` and its boxes, and then a zero;
//   its chunks: their count, and for each a `SavedChunk` and its cells;
//   its bounds, `emptiedChunks`, and the chunks that mark emptied cells.
namespace scree {
namespace {

constexpr uint32_t kSavedTypeBytes = offsetof(BlockType, boxCount) + sizeof(uint32_t);
static_assert(kSavedTypeBytes == 44);

/// What follows a `SavedChunk`: nothing, `ChunkBits::filled` or `ChunkBlocks::rows`.
enum class ChunkForm : uint16_t { Uniform, Bits, Bytes };

struct SavedChunk {
  PackedCell corner;
  uint16_t block;
  ChunkForm form;
};
static_assert(sizeof(SavedChunk) == 16);

constexpr const char* kBadType = "a block type is not valid";
constexpr const char* kBadChunk = "a chunk of voxels is not valid";

/// Is given the words of a grid, piece by piece.
using Sink = Callback<void(const void* words, uint32_t bytes)>;

bool isDefaultType(const Grid& grid, uint32_t block) {
  const BlockType& type = typeOf(grid, block);
  return grid.solid.has(block) && (type.boxCount | type.anchor) == 0 &&
         xyz::largest(load4(&type.properties)) < 0.0f;
}

/// A chunk's form follows from its cells.
void writeChunks(const ChunkTable& chunks, const Sink& write) {
  const uint32_t count = chunks.size();
  write(&count, sizeof count);
  chunks.forEach([&](const Chunk& chunk) {
    const ChunkBlocks* blocks = blocksOf(chunk);
    const ChunkForm form =
        blocks != nullptr ? ChunkForm::Bytes : (chunk.bits != nullptr ? ChunkForm::Bits : ChunkForm::Uniform);
    const SavedChunk saved{Cell(chunkCorner(chunk.key)), chunk.block, form};
    write(&saved, sizeof saved);
    if (form == ChunkForm::Bytes) write(blocks->rows, sizeof blocks->rows);
    if (form == ChunkForm::Bits) write(&chunk.bits->filled, sizeof(CellBits));
    return true;
  });
}

void describe(const Grid& grid, bool withHistory, const Sink& write) {
  for (uint32_t block = 1; block < 256 && grid.types != nullptr; ++block) {
    if (isDefaultType(grid, block)) continue;
    const BlockType& type = typeOf(grid, block);
    write(&block, sizeof block);
    write(&type, kSavedTypeBytes);
    write(type.boxes, type.boxCount * sizeof(PackedAabb));
  }
  const uint32_t end = 0;
  write(&end, sizeof end);
  writeChunks(grid.chunks, write);
  if (!withHistory) return;
  const PackedRange bounds = packed(grid.bounds);
  write(&bounds, sizeof bounds);
  write(&grid.emptiedChunks, sizeof grid.emptiedChunks);
  writeChunks(grid.emptied, write);
}

bool readCells(ByteReader& reader, const SavedChunk& saved, Chunk& chunk) {
  if (saved.form == ChunkForm::Bits) {
    CellBits* filled = editCells(&chunk);
    if (filled == nullptr) return reader.runOutOfMemory();
    reader.read(filled, sizeof *filled);
  }
  chunk.block = static_cast<uint8_t>(saved.block);
  for (int index = 0; saved.form == ChunkForm::Bytes && index < kChunkRows; ++index) {
    Row row;
    reader.read(&row, sizeof row);
    if (!storeRow(chunk, index, row)) return reader.runOutOfMemory();
  }
  compact(chunk);
  return reader.fault == nullptr && (!isEmpty(chunk) || reader.refuse(kBadChunk));
}

bool readChunks(ByteReader& reader, ChunkTable& chunks) {
  const uint32_t count = reader.readWord();
  if (!reader.holds(count, sizeof(SavedChunk))) return false;
  if (!chunks.fit(count)) return reader.runOutOfMemory();
  for (uint32_t i = 0; i < count; ++i) {
    SavedChunk saved{};
    if (!reader.read(&saved, sizeof saved)) return false;
    const Cell4 corner = saved.corner;
    if (!contains(kAllCells, corner) || onAnyAxis((corner & 15).lanes != 0) || saved.block > 255 ||
        saved.form > ChunkForm::Bytes || (saved.block == 0) != (saved.form == ChunkForm::Bytes) ||
        chunks.chunkAt(corner) != nullptr) {
      return reader.refuse(kBadChunk);
    }
    // The table has room, and shares no page.
    if (!readCells(reader, saved, *chunks.prepare(corner))) return false;
  }
  return true;
}

/// Of the first three lanes. False for NaN.
bool isWithin(Float4 values, Float4 low, Float4 high) {
  return (laneBits((values >= low) & (values <= high)) & 7) == 7;
}

bool readType(ByteReader& reader, Grid& grid, uint32_t block) {
  PackedAabb boxes[kMaxBlockBoxes];
  BlockType type{.boxes = boxes};
  if (!reader.read(&type, kSavedTypeBytes)) return false;
  if (block > 255 || type.boxCount > kMaxBlockBoxes) return reader.refuse(kBadType);
  if (!reader.read(boxes, type.boxCount * sizeof(PackedAabb))) return false;
  const Fluid& fluid = type.properties.fluid;
  bool valid = isWithin(load4(&type.properties), splat(-1.0f), Float4{1e6f, 100.0f, kMaxMagnitude}) &&
               isWithin(Float4{fluid.density, fluid.drag}, Float4{}, splat(kMaxMagnitude)) &&
               isWithin(fluid.flow.lanes(), splat(-kMaxSpeed), splat(kMaxSpeed));
  for (const PackedAabb* box = boxes; box != boxes + type.boxCount; ++box) {
    valid = valid && isWithin(box->min.lanes(), Float4{}, box->max.lanes()) &&
            isWithin(box->max.lanes(), Float4{}, splat(1.0f));
  }
  if (!valid) return reader.refuse(kBadType);
  return setBlockType(grid, block, type) || reader.runOutOfMemory();
}

bool readInto(ByteReader& reader, Grid& grid) {
  while (const uint32_t block = reader.readWord()) {
    if (!readType(reader, grid, block)) return false;
  }
  PackedRange bounds;
  if (!readChunks(reader, grid.chunks) || !reader.read(&bounds, sizeof bounds)) return false;
  grid.bounds = {bounds.min, bounds.max};
  grid.emptiedChunks = reader.readWord();
  if (!readChunks(reader, grid.emptied)) return false;
  // Lookups trust that a grid with bounds has a chunk.
  const bool valid = grid.chunks.size() == 0
                         ? grid.bounds == CellRange{}
                         : contains(kAllCells, grid.bounds) && contains(grid.bounds, tightBounds(grid));
  return reader.fault == nullptr && (valid || reader.refuse("the bounds of a grid do not fit its cells"));
}

}  // namespace

void hashGrid(const Grid& grid, Hasher& hasher, bool withHistory) {
  describe(grid, withHistory, [&](const void* words, uint32_t bytes) { hasher.add(words, bytes); });
}

void writeGrid(const Grid& grid, ByteWriter& writer) {
  describe(grid, true, [&](const void* words, uint32_t bytes) { writer.write(words, bytes); });
}

uint32_t readGrid(ByteReader& reader) {
  const uint32_t resource = createGrid(nullptr);
  if (resource != kNoResource ? readInto(reader, editableGrid(resource)) : reader.runOutOfMemory())
    return resource;
  releaseResource(resource);
  return kNoResource;
}

}  // namespace scree
