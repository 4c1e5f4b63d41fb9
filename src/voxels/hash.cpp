#include "voxels/grid.hpp"

namespace scree {
namespace {

/// A chunk's form follows from its cells.
void hashChunks(const ChunkTable& chunks, Hasher& hasher) {
  hasher.add(chunks.size());
  chunks.forEach([&](const Chunk& chunk) {
    const uint64_t name = chunk.key << 8 | chunk.block;
    hasher.add(&name, sizeof name);
    if (const ChunkBlocks* blocks = blocksOf(chunk)) {
      hasher.add(blocks->cells, sizeof blocks->cells);
    } else if (chunk.bits != nullptr) {
      hasher.add(chunk.bits->bricks, sizeof chunk.bits->bricks);
    }
    return true;
  });
}

}  // namespace

bool isDefaultType(const Grid& grid, uint8_t block) {
  if (grid.types == nullptr) return true;
  const BlockProperties& own = grid.types->byBlock[block].properties;
  return grid.solid.has(block) && !grid.parts.has(block) && !grid.types->anchors.has(block) &&
         maxOf(maxOf(own.material.friction, own.material.restitution), own.density) < 0.0f;
}

void hashGrid(const Grid& grid, Hasher& hasher) {
  hashChunks(grid.chunks, hasher);
  hasher.add(&grid.solid, sizeof grid.solid);
  for (uint32_t block = 1; block < 256 && grid.types != nullptr; ++block) {
    if (isDefaultType(grid, block)) continue;
    const BlockType& type = grid.types->byBlock[block];
    hasher.add(block | type.boxes.size() << 9 | (grid.types->anchors.has(block) ? 256 : 0));
    hasher.add(&type.properties, sizeof type.properties);
    hasher.add(type.boxes.data(), type.boxes.size() * sizeof(Aabb));
  }
}

void hashGridHistory(const Grid& grid, Hasher& hasher) {
  hasher.add(&grid.bounds, sizeof grid.bounds);
  hasher.add(grid.emptiedChunks);
  hashChunks(grid.emptied, hasher);
}

}  // namespace scree
