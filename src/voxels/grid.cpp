#include "voxels/grid.hpp"

#include "voxels/grid_body.hpp"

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

}  // namespace scree
