#include "voxels/points.hpp"

#include "voxels/placement.hpp"

namespace scree {
uint8_t getBlock(const Grid& grid, const Cell& cell) {
  if (!contains(grid.bounds, cell)) return 0;
  const int x = cell.x, y = cell.y, z = cell.z;
  const Chunk* chunk = grid.chunks.find(chunkKey(x, y, z));
  if (chunk == nullptr) return 0;
  // The bits are an eighth of the bytes, so more likely in the cache.
  if (chunk->bits != nullptr && ((chunk->bits->bricks[brickIndex(x, y, z)] >> bitIndex(x, y, z)) & 1) == 0)
    return 0;
  return filledBlock(*chunk, x, y, z);
}

bool isInBlock(const Grid& grid, const Cell& origin, const Vec3& offset, const BlockSet& blocks) {
  // Also keeps a point that is not finite from the conversion.
  if ((laneBits(absOf(toFloat4(offset)) < 8.0f * kMaxCell) & 7) != 7) return false;
  const Cell cell = cellAt(offset);
  const uint8_t block = getBlock(grid, origin + cell);
  if (block == 0 || !blocks.has(block)) return false;
  if (!grid.parts.has(block)) return true;
  const Vec3 corner(cell);
  for (const Aabb& box : grid.types->byBlock[block].boxes) {
    if (largest(corner + box.min - offset) <= 0.0f && largest(offset - (corner + box.max)) < 0.0f)
      return true;
  }
  return false;
}

bool isSolidAt(const Grid& grid, const Cell& origin, const Vec3& offset) {
  return isInBlock(grid, origin, offset, grid.solid);
}

}  // namespace scree
