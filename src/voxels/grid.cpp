#include "voxels/grid.hpp"

#include "voxels/grid_body.hpp"
#include "voxels/row.hpp"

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
    grid->hasMaterials = model->hasMaterials;
    grid->solid = model->solid;
    grid->parts = model->parts;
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

const uint64_t* bricksOf(const Chunk& chunk, const BlockSet& blocks, uint64_t (&room)[64]) {
  const BlockSet held = typesOf(chunk);
  const bool all = blocks.holdsAll(held);
  if (all && chunk.bits != nullptr) return chunk.bits->bricks;
  std::memset(room, all ? 255 : 0, sizeof room);
  if (all || !blocks.meets(held)) return room;
  for (int z = 0; z < kChunkSide; ++z) {
    for (int y = 0; y < kChunkSide; ++y) addLanes(room, y, z, lanesIn(loadRow(chunk, y, z), blocks));
  }
  return room;
}

uint64_t countSolidCells(const Grid& grid) {
  uint64_t count = 0;
  grid.chunks.forEach([&](const Chunk& chunk) {
    uint64_t room[64];
    const uint64_t* bricks = bricksOf(chunk, grid.solid, room);
    for (int brick = 0; brick < 64; ++brick) count += __builtin_popcountll(bricks[brick]);
    return true;
  });
  return count;
}

CellRange tightBounds(const Grid& grid) {
  CellRange bounds;
  grid.chunks.forEach([&](const Chunk& chunk) {
    const Cell corner = chunkCorner(chunk.key);
    if (chunk.bits == nullptr) include(bounds, chunkRange(corner));
    if (contains(bounds, chunkRange(corner))) return true;
    for (uint64_t left = chunk.bits->occupied; left != 0; left &= left - 1) {
      const int brick = __builtin_ctzll(left);
      include(bounds, rangeOfBits(corner + 4 * offsetOfBit(brick), chunk.bits->bricks[brick]));
    }
    return true;
  });
  return bounds;
}

}  // namespace scree
