#include "voxels/grid_bytes.hpp"

#include "voxels/edits.hpp"
#include "voxels/row.hpp"

// A grid is saved as words of four bytes:
//   its bounds, and `emptiedChunks`;
//   the count of block types that are not the default, and for each a `SavedType` and its boxes;
//   its chunks, and then those that mark emptied cells: their count, and for each a `SavedChunk` and its
//   cells.
namespace scree {
namespace {

struct SavedType {
  uint32_t block, solid, anchor, boxCount;
  BlockProperties properties;
};
static_assert(sizeof(SavedType) == 48);

/// What follows a `SavedChunk`: nothing, `ChunkBits::bricks` or `ChunkBlocks::cells`.
enum class ChunkForm : uint16_t { Uniform, Bits, Bytes };

struct SavedChunk {
  Cell corner;
  uint16_t block;
  ChunkForm form;
};
static_assert(sizeof(SavedChunk) == 16);

constexpr const char* kBadType = "a block type is not valid";
constexpr const char* kBadChunk = "a chunk of voxels is not valid";

void writeChunks(const ChunkTable& chunks, ByteWriter& writer) {
  writer.writeWord(chunks.size());
  chunks.forEach([&](const Chunk& chunk) {
    const ChunkBlocks* blocks = blocksOf(chunk);
    const ChunkForm form =
        blocks != nullptr ? ChunkForm::Bytes : (chunk.bits != nullptr ? ChunkForm::Bits : ChunkForm::Uniform);
    const SavedChunk saved{chunkCorner(chunk.key), chunk.block, form};
    writer.write(&saved, sizeof saved);
    if (form == ChunkForm::Bytes) writer.write(blocks->cells, sizeof blocks->cells);
    if (form == ChunkForm::Bits) writer.write(chunk.bits->bricks, sizeof chunk.bits->bricks);
    return true;
  });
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
    if (!contains(kAllCells, corner) || ((corner.x | corner.y | corner.z) & 15) != 0 || saved.block > 255 ||
        saved.form > ChunkForm::Bytes || (saved.block == 0) != (saved.form == ChunkForm::Bytes) ||
        chunks.chunkAt(corner) != nullptr) {
      return reader.refuse(kBadChunk);
    }
    // The table has room, and shares no page.
    if (!readCells(reader, saved, *chunks.prepare(corner))) return false;
  }
  return true;
}

/// False for NaN.
bool isWithin(float value, float low, float high) { return value >= low && value <= high; }

bool readType(ByteReader& reader, Grid& grid) {
  SavedType saved{};
  Aabb boxes[kMaxBlockBoxes];
  if (!reader.read(&saved, sizeof saved)) return false;
  if (saved.block - 1 >= 255 || saved.boxCount > kMaxBlockBoxes) return reader.refuse(kBadType);
  if (!reader.read(boxes, saved.boxCount * sizeof(Aabb))) return false;
  const auto& [material, density, fluid] = saved.properties;
  bool valid = isWithin(material.friction, -1.0f, 1e6f) && isWithin(material.restitution, -1.0f, 100.0f) &&
               isWithin(density, -1.0f, kMaxMagnitude) && isWithin(fluid.density, 0.0f, kMaxMagnitude) &&
               isWithin(fluid.drag, 0.0f, kMaxMagnitude);
  for (int axis = 0; axis < 3; ++axis) {
    valid = valid && isWithin(at(fluid.flow, axis), -kMaxSpeed, kMaxSpeed);
    for (uint32_t i = 0; i < saved.boxCount; ++i) {
      const float low = at(boxes[i].min, axis), high = at(boxes[i].max, axis);
      valid = valid && low >= 0.0f && low < high && high <= 1.0f;
    }
  }
  if (!valid) return reader.refuse(kBadType);
  const BlockSettings settings{material, saved.solid != 0,  boxes, saved.boxCount,
                               density,  saved.anchor != 0, fluid};
  return setBlockType(grid, saved.block, settings) || reader.runOutOfMemory();
}

bool readInto(ByteReader& reader, Grid& grid) {
  reader.read(&grid.bounds, sizeof grid.bounds);
  grid.emptiedChunks = reader.readWord();
  const uint32_t typeCount = reader.readWord();
  if (typeCount > 255) return reader.refuse(kBadType);
  for (uint32_t i = 0; i < typeCount; ++i) {
    if (!readType(reader, grid)) return false;
  }
  if (!readChunks(reader, grid.chunks) || !readChunks(reader, grid.emptied)) return false;
  // Lookups trust that a grid with bounds has a chunk.
  const bool valid = grid.chunks.size() == 0
                         ? grid.bounds.min == Cell(0) && grid.bounds.max == Cell(0)
                         : contains(kAllCells, grid.bounds) && contains(grid.bounds, tightBounds(grid));
  return reader.fault == nullptr && (valid || reader.refuse("the bounds of a grid do not fit its cells"));
}

}  // namespace

void writeGrid(const Grid& grid, ByteWriter& writer) {
  writer.write(&grid.bounds, sizeof grid.bounds);
  writer.writeWord(grid.emptiedChunks);
  uint32_t typeCount = 0;
  for (uint32_t block = 1; block < 256; ++block) typeCount += isDefaultType(grid, block) ? 0 : 1;
  writer.writeWord(typeCount);
  for (uint32_t block = 1; block < 256; ++block) {
    if (isDefaultType(grid, block)) continue;
    const BlockType& type = grid.types->byBlock[block];
    const SavedType saved{block, grid.solid.has(block), grid.types->anchors.has(block), type.boxes.size(),
                          type.properties};
    writer.write(&saved, sizeof saved);
    if (!type.boxes.empty()) writer.write(type.boxes.data(), type.boxes.size() * sizeof(Aabb));
  }
  writeChunks(grid.chunks, writer);
  writeChunks(grid.emptied, writer);
}

uint32_t readGrid(ByteReader& reader) {
  const uint32_t resource = createGrid(nullptr);
  if (resource != kNoResource ? readInto(reader, editableGrid(resource)) : reader.runOutOfMemory())
    return resource;
  releaseResource(resource);
  return kNoResource;
}

}  // namespace scree
