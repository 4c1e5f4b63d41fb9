#include "voxels/emptied.hpp"

namespace scree {
namespace {

/// For 0 to 5 the corner of the chunk across that face, and for 6 its own.
Cell placeBeside(Cell corner, int side) {
  if (side < 6) at(corner, side / 2) += side % 2 == 0 ? -kChunkSide : kChunkSide;
  return corner;
}

bool hasCellsNear(const Grid& grid, const Cell& corner) {
  for (int side = 0; side < 7; ++side) {
    if (grid.chunks.chunkAt(placeBeside(corner, side)) != nullptr) return true;
  }
  return false;
}

}  // namespace

bool prepareMarks(Grid& grid, const Cell& corner, bool whole) {
  Chunk* marks = grid.emptied.prepare(corner);
  return marks != nullptr && ((whole && marks->bits == nullptr) || expand(*marks, false));
}

void markLanes(Chunk& marks, int y, int z, uint32_t lanes) {
  marks.block = 1;
  addLanes(marks.bits->bricks, y, z, lanes);
}

void markWhole(Chunk& marks) {
  marks.block = 1;
  releaseBits(marks);
}

void compactMarks(Grid& grid, const Cell& corner) {
  Chunk* marks = grid.emptied.owned(corner);
  if (marks == nullptr) return;
  compact(*marks);
  if (isEmpty(*marks)) grid.emptied.remove(*marks);
}

void dropLoneMarks(Grid& grid, const Cell& corner) {
  for (int side = 0; side < 7; ++side) {
    const Cell place = placeBeside(corner, side);
    if (grid.emptied.chunkAt(place) == nullptr || hasCellsNear(grid, place)) continue;
    // If there is no memory to remove them, they do no harm.
    if (Chunk* marks = grid.emptied.prepare(place)) grid.emptied.remove(*marks);
  }
}

}  // namespace scree
