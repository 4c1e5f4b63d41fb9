#include "voxels/grid.hpp"
#include "voxels/placement.hpp"

namespace scree {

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
