#include "voxels/grid_bytes.hpp"

#include "voxels/edits.hpp"
#include "voxels/row.hpp"

// A grid is saved as words of four bytes:
//   for each block type that is not the default, its number, a `SavedType` and its boxes, and then a zero;
//   its chunks: their count, and for each a `SavedChunk` and its cells;
//   its bounds, `emptiedChunks`, and the chunks that mark emptied cells.
namespace scree {
namespace {

struct SavedType {
  uint32_t solid, anchor, boxCount;
  BlockProperties properties;
};
static_assert(sizeof(SavedType) == 44);

/// What follows a `SavedChunk`: nothing, `ChunkBits::bricks` or `ChunkBlocks::cells`.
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
  const BlockProperties& own = grid.types->byBlock[block].properties;
  return grid.solid.has(block) && !grid.parts.has(block) && !grid.types->anchors.has(block) &&
         maxOf(maxOf(own.material.friction, own.material.restitution), own.density) < 0.0f;
}

/// A chunk's form follows from its cells.
void writeChunks(const ChunkTable& chunks, const Sink& write) {
  const uint32_t count = chunks.size();
  write(&count, sizeof count);
  chunks.forEach([&](const Chunk& chunk) {
    const ChunkBlocks* blocks = blocksOf(chunk);
    const ChunkForm form =
        blocks != nullptr ? ChunkForm::Bytes : (chunk.bits != nullptr ? ChunkForm::Bits : ChunkForm::Uniform);
    const SavedChunk saved{chunkCorner(chunk.key), chunk.block, form};
    write(&saved, sizeof saved);
    if (form == ChunkForm::Bytes) write(blocks->cells, sizeof blocks->cells);
    if (form == ChunkForm::Bits) write(chunk.bits->bricks, sizeof chunk.bits->bricks);
    return true;
  });
}

void describe(const Grid& grid, bool withHistory, const Sink& write) {
  for (uint32_t block = 1; block < 256 && grid.types != nullptr; ++block) {
    if (isDefaultType(grid, block)) continue;
    const BlockType& type = grid.types->byBlock[block];
    const SavedType saved{grid.solid.has(block), grid.types->anchors.has(block), type.boxes.size(),
                          type.properties};
    write(&block, sizeof block);
    write(&saved, sizeof saved);
    for (const Aabb& box : type.boxes) {
      const PackedAabb packed{box.min, box.max};
      write(&packed, sizeof packed);
    }
  }
  const uint32_t end = 0, emptiedChunks = grid.emptiedChunks;
  write(&end, sizeof end);
  writeChunks(grid.chunks, write);
  if (!withHistory) return;
  const PackedCell bounds[2] = {grid.bounds.min, grid.bounds.max};
  write(bounds, sizeof bounds);
  write(&emptiedChunks, sizeof emptiedChunks);
  writeChunks(grid.emptied, write);
}

bool readCells(ByteReader& reader, const SavedChunk& saved, Chunk& chunk) {
  if (saved.form != ChunkForm::Uniform && !expand(chunk, saved.form == ChunkForm::Bytes))
    return reader.runOutOfMemory();
  if (saved.form != ChunkForm::Bytes) chunk.block = static_cast<uint8_t>(saved.block);
  if (saved.form == ChunkForm::Bits) reader.read(chunk.bits->bricks, sizeof chunk.bits->bricks);
  for (int index = 0; saved.form == ChunkForm::Bytes && index < kChunkSide * kChunkSide; ++index) {
    Row row;
    reader.read(&row, sizeof row);
    storeRow(chunk, index % kChunkSide, index / kChunkSide, row);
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
    const Cell& corner = saved.corner;
    if (!contains(kAllCells, corner) || (corner & 15) != Cell(0) || saved.block > 255 ||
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
  SavedType saved{};
  PackedAabb boxes[kMaxBlockBoxes];
  if (!reader.read(&saved, sizeof saved)) return false;
  if (block > 255 || saved.boxCount > kMaxBlockBoxes) return reader.refuse(kBadType);
  if (!reader.read(boxes, saved.boxCount * sizeof(PackedAabb))) return false;
  const auto& [material, density, fluid] = saved.properties;
  bool valid = isWithin(load4(&saved.properties), splat(-1.0f), Float4{1e6f, 100.0f, kMaxMagnitude}) &&
               isWithin(Float4{fluid.density, fluid.drag}, Float4{}, splat(kMaxMagnitude)) &&
               isWithin(toFloat4(fluid.flow), splat(-kMaxSpeed), splat(kMaxSpeed));
  for (const PackedAabb* box = boxes; box != boxes + saved.boxCount; ++box) {
    valid = valid && isWithin(toFloat4(box->min), Float4{}, toFloat4(box->max)) &&
            isWithin(toFloat4(box->max), Float4{}, splat(1.0f));
  }
  if (!valid) return reader.refuse(kBadType);
  const BlockSettings settings{material, saved.solid != 0,  boxes, saved.boxCount,
                               density,  saved.anchor != 0, fluid};
  return setBlockType(grid, block, settings) || reader.runOutOfMemory();
}

bool readInto(ByteReader& reader, Grid& grid) {
  while (const uint32_t block = reader.readWord()) {
    if (!readType(reader, grid, block)) return false;
  }
  PackedCell bounds[2];
  if (!readChunks(reader, grid.chunks) || !reader.read(bounds, sizeof bounds)) return false;
  grid.bounds = {bounds[0], bounds[1]};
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
