#include "voxels/grid.hpp"

namespace scree {

void hashGrid(const Grid& grid, Hasher& hasher) {
  // A chunk's form follows from its cells, and a sum forgets the table's order.
  uint64_t sum = 0;
  for (const Chunk& chunk : grid.chunks) {
    if (chunk.key == 0) continue;
    Hasher own;
    const uint64_t name = chunk.key << 8 | chunk.block;
    own.add(&name, sizeof name);
    if (const ChunkBlocks* blocks = blocksOf(chunk)) {
      own.add(blocks->cells, sizeof blocks->cells);
    } else if (chunk.bits != nullptr) {
      own.add(chunk.bits->bricks, sizeof chunk.bits->bricks);
    }
    sum += own.state;
  }
  hasher.add(&sum, sizeof sum);
  hasher.add(&grid.solid, sizeof grid.solid);
  if (grid.types == nullptr) return;
  for (uint32_t block = 1; block < 256; ++block) {
    const BlockType& type = grid.types->byBlock[block];
    if (type.boxes.empty() && maxOf(type.material.friction, type.material.restitution) < 0.0f) continue;
    hasher.add(block | type.boxes.size() << 8);
    hasher.add(&type.material, sizeof type.material);
    hasher.add(type.boxes.data(), type.boxes.size() * sizeof(Aabb));
  }
}

}  // namespace scree
