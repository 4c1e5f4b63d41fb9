#include "voxels/grid.hpp"

#include "voxels/grid_body.hpp"
#include "voxels/placement.hpp"

namespace scree {

Grid::~Grid() {
  releaseTypes(types);
  destroy(body);
}

uint32_t createGrid(const Grid* model) {
  auto* grid = create<Grid>();
  if (grid == nullptr) return kNoResource;
  grid->dispose = [](Resource* resource) { destroy(static_cast<Grid*>(resource)); };
  if (model != nullptr && model->types != nullptr) {
    grid->solid = model->solid;
    grid->types = model->types;
    ++grid->types->references;
  }
  return addResource(grid);
}

uint32_t cloneGrid(const Grid& grid) {
  const uint32_t resource = createGrid(&grid);
  if (resource == kNoResource) return kNoResource;
  Grid& copy = editableGrid(resource);
  copy.bounds = grid.bounds;
  copy.emptiedChunks = grid.emptiedChunks;
  if (copy.chunks.share(grid.chunks) && copy.emptied.share(grid.emptied) && copyGridBody(grid, copy))
    return resource;
  releaseResource(resource);
  return kNoResource;
}

uint64_t countSolidCells(const Grid& grid) {
  uint64_t count = 0;
  grid.chunks.forEach([&](const Chunk& chunk) {
    CellBits room;
    for (const uint64_t word : cellsOf(chunk, grid.solid, room).words) count += __builtin_popcountll(word);
    return true;
  });
  return count;
}

CellRange tightBounds(const Grid& grid) {
  CellRange bounds;
  grid.chunks.forEach([&](const Chunk& chunk) {
    const Cell4 corner = chunkCorner(chunk.key);
    if (chunk.bits == nullptr) include(bounds, chunkRange(corner));
    if (chunk.bits == nullptr || contains(bounds, chunkRange(corner))) return true;
    for (int index = 0; index < kChunkRows; ++index) {
      const uint32_t lanes = chunk.bits->filled.rows[index];
      if (lanes != 0) includeLanes(bounds, corner + Cell4(0, index & 15, index >> 4), lanes);
    }
    return true;
  });
  return bounds;
}

uint8_t getBlock(const Grid& grid, Cell4 cell) {
  if (!contains(grid.bounds, cell)) return 0;
  const Chunk* chunk = grid.chunks.find(chunkKey(cell[0], cell[1], cell[2]));
  if (chunk == nullptr) return 0;
  const int index = cellIndex(cell[0], cell[1], cell[2]);
  // The bits are an eighth of the bytes, so more likely in the cache.
  if (chunk->bits != nullptr && (chunk->bits->filled.words[index >> 6] >> (index & 63) & 1) == 0) return 0;
  return filledBlock(*chunk, index);
}

uint8_t blockAt(const Grid& grid, Cell4 origin, Float4 offset, const BlockSet& blocks) {
  const Cell4 cell = cellAt(offset);
  const uint8_t block = getBlock(grid, origin + cell);
  if (block == 0 || !blocks.has(block)) return 0;
  if (grid.types == nullptr || !grid.types->parts.has(block)) return block;
  const BlockType& type = typeOf(grid, block);
  for (const PackedAabb* box = type.boxes; box != type.boxes + type.boxCount; ++box) {
    if (!onAnyAxis((offset < cell.floats() + box->min.lanes()) |
                   (offset >= cell.floats() + box->max.lanes())))
      return block;
  }
  return 0;
}

}  // namespace scree
