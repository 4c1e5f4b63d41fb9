#include "voxels/points.hpp"

namespace scree {
namespace {

SCREE_INLINE uint8_t blockAt(const Grid& grid, int x, int y, int z) {
  const CellRange& bounds = grid.bounds;
  if (y >= bounds.max.y || y < bounds.min.y || x >= bounds.max.x || x < bounds.min.x || z >= bounds.max.z ||
      z < bounds.min.z) {
    return 0;
  }
  const Chunk* chunk = grid.chunks.find(chunkKey(x, y, z));
  if (chunk == nullptr) return 0;
  // The bits are an eighth of the bytes, so more likely in the cache.
  if (chunk->bits != nullptr && ((chunk->bits->bricks[brickIndex(x, y, z)] >> bitIndex(x, y, z)) & 1) == 0)
    return 0;
  return filledBlock(*chunk, x, y, z);
}

}  // namespace

uint8_t getBlock(const Grid& grid, const Cell& cell) { return blockAt(grid, cell.x, cell.y, cell.z); }

bool isInBlock(const Grid& grid, const Cell& origin, const Vec3& offset, const BlockSet& blocks) {
  // Also keeps a point that is not finite from the conversion.
  if (!(absOf(offset.x) + absOf(offset.y) + absOf(offset.z) < 1e9f)) return false;
  const Vec3 corner(floorOf(offset.x), floorOf(offset.y), floorOf(offset.z));
  const uint8_t block = blockAt(grid, origin.x + static_cast<int>(corner.x),
                                origin.y + static_cast<int>(corner.y), origin.z + static_cast<int>(corner.z));
  if (block == 0 || !blocks.has(block)) return false;
  if (!grid.parts.has(block)) return true;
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
