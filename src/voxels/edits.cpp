#include "voxels/edits.hpp"

#include <utility>

#include "voxels/grid_body.hpp"
#include "voxels/row.hpp"

// An edit first paints copies of the chunks that it changes, and makes room for them in the grid. Only when
// all of that has found memory do the copies take the chunks' places, which cannot fail.
namespace scree {
namespace {

/// What is to be at one place in `Grid::chunks` and in `Grid::emptied`.
struct Draft {
  Chunk cells, marks;
};

/// Where a cell is in the bytes of a region.
SCREE_SHARED size_t regionIndex(const CellRange& range, Cell4 cell) {
  const Cell4 size = range.max - range.min, local = cell - range.min;
  const int index = local[0] + size[0] * (local[1] + size[1] * local[2]);
  return index;
}

SCREE_INLINE void copyCells(uint8_t* to, const uint8_t* from, int count) {
  // A copy of fixed size is one instruction; one of any size is a slow call out of wasm.
  if (count == kChunkSide) {
    std::memcpy(to, from, kChunkSide);
  } else {
    std::memcpy(to, from, static_cast<size_t>(count));
  }
}

/// A copy of the chunk at `corner` that shares its bits, or an empty one.
Chunk copyOf(const ChunkTable& table, Cell4 corner) {
  const Chunk* chunk = table.chunkAt(corner);
  return chunk != nullptr ? shareChunk(*chunk) : Chunk{chunkKey(corner), 0, nullptr};
}

/// Puts a copy in its chunk's place if it is `wanted`, and gives up the other of the two.
void settle(ChunkTable& table, Chunk& copy, bool wanted) {
  if (auto* slot = const_cast<Chunk*>(table.chunkAt(chunkCorner(copy.key)))) {
    if (wanted) std::swap(*slot, copy);
    table.removeIfEmpty(*slot);
  }
  releaseBits(copy);
}

/// Call once the chunk of cells at `corner` is gone. A mark matters only beside a solid cell, so a chunk of
/// marks with no cells at or beside its place is dropped: a game that never splits does not fill up.
void dropLoneMarks(Grid& grid, Cell4 corner) {
  for (int side = 0; side < 7; ++side) {
    const Cell4 place = placeBeside(corner, side);
    bool lone = grid.emptied.chunkAt(place) != nullptr;
    for (int face = 0; face < 7 && lone; ++face)
      lone = grid.chunks.chunkAt(placeBeside(place, face)) == nullptr;
    Chunk none{chunkKey(place), 0, nullptr};
    // If there is no memory to remove them, they do no harm.
    if (lone && grid.emptied.prepare(place) != nullptr) settle(grid.emptied, none, true);
  }
}

/// Those of some lanes, of the row that starts at `first`, that a brush with a ball sets.
uint32_t lanesInBall(const Brush& brush, Row old, Cell4 first, uint32_t lanes) {
  const CellBall& ball = *brush.ball;
  const double up = first[1] + 0.5 - ball.y, deep = first[2] + 0.5 - ball.z;
  for (uint32_t left = lanes; left != 0; left &= left - 1) {
    const double across = first[0] + __builtin_ctz(left) + 0.5 - ball.x;
    if (across * across + up * up + deep * deep > ball.radius * ball.radius) lanes ^= left & (0 - left);
  }
  if (brush.only == nullptr) return lanes;
  return lanes & (lanesIn(old, *brush.only) | (brush.only->has(0) ? ~filledLanes(old) : 0));
}

bool paintDraft(const Grid& grid, const Brush& brush, Cell4 corner, Draft& draft, Change& change) {
  const CellRange whole = chunkRange(corner), part = clipped(brush.range, whole);
  const BlockSet& solid = grid.solid;
  if (draft.cells.bits == nullptr && brush.isPlain() && part == whole) {
    if (draft.cells.block == brush.block) return true;
    if (brush.marks && solid.has(draft.cells.block) && !solid.has(brush.block)) {
      releaseBits(draft.marks);
      draft.marks.block = 1;
    }
    draft.cells.block = brush.block;
    include(change.range, whole);
    change.count += kChunkCells;
    return true;
  }
  const CellBits* stencil = brush.stencil != nullptr ? &filledCells(brush.stencil->chunkAt(corner)) : nullptr;
  const Chunk* model = brush.model != nullptr ? brush.model->chunks.chunkAt(corner) : nullptr;
  const int start = part.min[0] - corner[0], end = part.max[0] - corner[0];
  for (int z = part.min[2]; z < part.max[2]; ++z) {
    for (int y = part.min[1]; y < part.max[1]; ++y) {
      const int index = rowIndex(y, z);
      uint32_t lanes = stencil != nullptr ? stencil->rows[index] : (1u << end) - (1u << start);
      if (lanes == 0) continue;
      const Cell4 first(corner[0], y, z);
      const Row old = loadRow(draft.cells, index);
      Row row = model != nullptr ? loadRow(*model, index) : splatRow(brush.block);
      if (brush.source != nullptr) {
        copyCells(reinterpret_cast<uint8_t*>(&row) + start,
                  brush.source + regionIndex(brush.region, {part.min[0], y, z}), end - start);
        if (brush.skipEmpty) lanes &= filledLanes(row);
      }
      lanes &= filledLanes(row ^ old);
      if (brush.ball != nullptr) lanes = lanesInBall(brush, old, first, lanes);
      if (lanes == 0) continue;
      if (!storeRow(draft.cells, index, old ^ ((old ^ row) & laneMask(lanes)))) return false;
      includeLanes(change.range, first, lanes);
      change.count += __builtin_popcount(lanes);

      uint32_t emptied = brush.marks ? lanes & lanesIn(old, solid) : 0;
      if (emptied != 0) emptied &= ~lanesIn(row, solid);
      if (emptied == 0) continue;
      CellBits* marks = editCells(&draft.marks);
      if (marks == nullptr) return false;
      marks->rows[index] |= emptied;
    }
  }
  compact(draft.cells);
  compact(draft.marks);
  return true;
}

void updateBounds(Grid& grid, const CellRange& changed, bool mayShrink) {
  include(grid.bounds, changed);
  // Drawing the bounds in keeps rays short in a world that streams. It reads every chunk, so it waits for
  // many to go; but a dynamic grid's are always tight.
  mayShrink = mayShrink && !contains({grid.bounds.min + 1, grid.bounds.max - 1}, changed);
  if (grid.body != nullptr ? mayShrink : grid.emptiedChunks > grid.chunks.size() / 4) {
    grid.emptiedChunks = 0;
    grid.bounds = tightBounds(grid);
  }
  if (grid.body != nullptr) include(grid.body->stale, changed);
}

int cellNear(double coordinate) {
  constexpr double kFar = 2.0 * kMaxCell;
  return static_cast<int>(__builtin_floor(coordinate < -kFar  ? -kFar
                                          : coordinate > kFar ? kFar
                                                              : coordinate));
}

}  // namespace

bool paint(Grid& grid, Brush& brush, Change& change) {
  change = {};
  const bool adds = brush.canFill();
  brush.range = clipped(brush.range, adds ? kAllCells : grid.bounds);
  Array<Draft> drafts;
  const ChunkTable& places = brush.stencil != nullptr ? *brush.stencil : grid.chunks;
  const bool presentOnly = brush.stencil != nullptr || !adds;
  const bool done = places.forEachPlace(brush.range, presentOnly, [&](Cell4 corner) {
    if (presentOnly && places.chunkAt(corner) == nullptr) return true;
    if (!drafts.reserveMore()) return false;
    Draft& draft = drafts.push({copyOf(grid.chunks, corner), copyOf(grid.emptied, corner)});
    const uint64_t before = change.count;
    if (!paintDraft(grid, brush, corner, draft, change)) return false;
    if (change.count != before) {
      return reserveSums(grid, draft.cells) && grid.chunks.prepare(corner) != nullptr &&
             (isEmpty(draft.marks) || grid.emptied.prepare(corner) != nullptr);
    }
    releaseBits(draft.cells);
    releaseBits(draft.marks);
    drafts.pop();
    return true;
  });

  for (Draft& draft : drafts) {
    if (done && grid.body != nullptr) {
      tally(*grid.body, *grid.chunks.chunkAt(chunkCorner(draft.cells.key)), change.range, -1);
      tally(*grid.body, draft.cells, change.range, 1);
    }
    settle(grid.chunks, draft.cells, done);
    settle(grid.emptied, draft.marks, done);
  }
  if (!done) change = {};
  if (change.count > 0) {
    for (const Draft& draft : drafts) {
      const Cell4 corner = chunkCorner(draft.cells.key);
      if (grid.chunks.chunkAt(corner) != nullptr) continue;
      ++grid.emptiedChunks;
      dropLoneMarks(grid, corner);
    }
    updateBounds(grid, change.range, brush.block == 0);
  }
  // One cell that comes and goes must not resize a table each time. Larger edits leave it at its smallest.
  const uint32_t slack = change.count == 1 ? 2 : 1;
  grid.chunks.shrink(grid.chunks.size() * slack);
  grid.emptied.shrink(grid.emptied.size() * slack);
  return done;
}

CellRange rangeOf(const CellBall& ball) {
  const auto corner = [&ball](double reach) {
    return Cell4(cellNear(ball.x + reach), cellNear(ball.y + reach), cellNear(ball.z + reach));
  };
  return {corner(-ball.radius), corner(ball.radius + 1.0)};
}

void getRegion(const Grid& grid, const CellRange& range, uint8_t* blocks) {
  if (range.empty()) return;
  std::memset(blocks, 0, regionIndex(range, range.max - 1) + 1);
  grid.chunks.forEachPlace(clipped(range, grid.bounds), true, [&](Cell4 corner) {
    const Chunk* chunk = grid.chunks.chunkAt(corner);
    if (chunk == nullptr) return true;
    const CellRange part = clipped(range, chunkRange(corner));
    for (int z = part.min[2]; z < part.max[2]; ++z) {
      for (int y = part.min[1]; y < part.max[1]; ++y) {
        const Row row = loadRow(*chunk, rowIndex(y, z));
        copyCells(blocks + regionIndex(range, {part.min[0], y, z}),
                  reinterpret_cast<const uint8_t*>(&row) + (part.min[0] & 15), part.max[0] - part.min[0]);
      }
    }
    return true;
  });
}

}  // namespace scree
