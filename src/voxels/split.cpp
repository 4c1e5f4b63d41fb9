#include "voxels/split.hpp"

#include "voxels/grid_body.hpp"

namespace scree {
namespace {

using BrickVisitor = Callback<bool(const BrickCells&)>;

bool forEachBrick(const LooseCells& loose, const Component& component, const BrickVisitor& visit) {
  for (uint32_t i = 0; i < component.brickCount; ++i) {
    if (!visit(loose.bricks[component.firstBrick + i])) return false;
  }
  return true;
}

bool forEachBrick(const LooseCells& loose, const BrickVisitor& visit) {
  for (const Component& component : loose.components) {
    if (!forEachBrick(loose, component, visit)) return false;
  }
  return true;
}

/// Calls `visit(cell, block)` for the cells of a brick of this chunk.
template <class Visit>
SCREE_INLINE void forEachCell(const Chunk& chunk, const BrickCells& brick, const Visit& visit) {
  for (uint64_t left = brick.cells; left != 0; left &= left - 1) {
    const Cell cell = brick.corner + offsetOfBit(__builtin_ctzll(left));
    visit(cell, filledBlock(chunk, cell.x, cell.y, cell.z));
  }
}

uint64_t& bitsOf(Chunk& chunk, const Cell& cell) {
  return chunk.bits->bricks[brickIndex(cell.x, cell.y, cell.z)];
}

bool copyBrick(const Grid& from, const BrickCells& brick, Grid& to) {
  const Chunk& source = *from.chunks.chunkAt(brick.corner);
  Chunk* chunk = to.chunks.prepare(brick.corner);
  if (chunk == nullptr || !expand(*chunk, source.block == 0)) return false;
  chunk->block = source.block;
  bitsOf(*chunk, brick.corner) = brick.cells;
  if (source.block != 0) return true;
  ChunkBlocks& blocks = *chunk->bits->blocks;
  forEachCell(source, brick, [&](const Cell& cell, uint8_t block) {
    blocks.cells[byteIndex(cell.x, cell.y, cell.z)] = block;
    blocks.types.add(block);
  });
  return true;
}

bool addPiece(const Grid& grid, const Component& component, GridSplit& split) {
  const uint32_t resource = split.pieces.reserveMore() ? createGrid(&grid) : kNoResource;
  if (resource == kNoResource) return false;
  Grid& piece = editableGrid(split.pieces.push(resource));
  if (!forEachBrick(split.loose, component,
                    [&](const BrickCells& brick) { return copyBrick(grid, brick, piece); }))
    return false;
  piece.chunks.forEach([&](const Chunk& chunk) {
    compact(*piece.chunks.owned(chunkCorner(chunk.key)));
    return true;
  });
  piece.bounds = component.bounds;
  return addGridBody(piece);
}

bool addCrumbs(const Grid& grid, const Component& component, GridSplit& split) {
  return forEachBrick(split.loose, component, [&](const BrickCells& brick) {
    if (!split.crumbs.reserveMore(64)) return false;
    forEachCell(*grid.chunks.chunkAt(brick.corner), brick,
                [&](const Cell& cell, uint8_t block) { split.crumbs.push({cell, block}); });
    return true;
  });
}

void eraseBrick(Grid& grid, const BrickCells& brick) {
  Chunk& chunk = *grid.chunks.owned(brick.corner);
  bitsOf(chunk, brick.corner) &= ~brick.cells;
  if (grid.body == nullptr && chunk.block != 0) return;
  forEachCell(chunk, brick, [&](const Cell& cell, uint8_t block) {
    if (grid.body != nullptr) tallyRun(*grid.body, block, cell, 1, -1);
    if (chunk.block == 0) chunk.bits->blocks->cells[byteIndex(cell.x, cell.y, cell.z)] = 0;
  });
}

}  // namespace

bool planSplit(const Grid& grid, uint32_t minCells, uint32_t maxCells, GridSplit& split) {
  if (!findLooseCells(grid, maxCells, split.loose)) return false;
  for (const Component& component : split.loose.components) {
    if (!(component.cellCount < minCells ? addCrumbs : addPiece)(grid, component, split)) return false;
  }
  return true;
}

bool applySplit(Grid& grid, const GridSplit& split, Change& change) {
  change = {};
  const bool prepared = forEachBrick(split.loose, [&](const BrickCells& brick) {
    Chunk* chunk = grid.chunks.prepare(brick.corner);
    return chunk != nullptr && expand(*chunk, false);
  });
  if (prepared) {
    grid.emptied.clear();
    forEachBrick(split.loose, [&](const BrickCells& brick) {
      eraseBrick(grid, brick);
      return true;
    });
    for (const Component& component : split.loose.components) {
      include(change.range, component.bounds);
      change.count += component.cellCount;
    }
  }
  const Chunk* last = nullptr;
  forEachBrick(split.loose, [&](const BrickCells& brick) {
    Chunk* chunk = grid.chunks.owned(brick.corner);
    if (chunk == nullptr || chunk == last) return true;
    // A chunk that goes leaves its slot to another.
    const uint32_t count = grid.chunks.size();
    finishChunk(grid, *chunk, prepared);
    last = grid.chunks.size() == count ? chunk : nullptr;
    return true;
  });
  finishEdit(grid, change);
  return prepared;
}

}  // namespace scree
