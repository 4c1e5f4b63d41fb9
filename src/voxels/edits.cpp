#include "voxels/edits.hpp"

#include "voxels/emptied.hpp"
#include "voxels/grid_body.hpp"
#include "voxels/row.hpp"

// An edit goes over its chunks twice. The first pass gives each the storage that its new cells need, and
// changes no cell, so it can be undone by compacting. The second cannot fail.
namespace scree {
namespace {

/// What a brush makes of one chunk.
struct Outcome {
  /// Of the cells that change: their count, and on each axis a bit for each coordinate within the chunk.
  uint32_t count = 0;
  uint32_t changed[3] = {};
  /// Of the rows that it crosses: their first type, and whether they hold another, or an empty cell.
  uint8_t type = 0;
  bool mixed = false;
  bool gaps = false;
};

/// The cells of `range` in the chunk at `corner`, counted from that corner.
CellRange partIn(const CellRange& range, const Cell& corner) {
  return clipped({range.min - corner, range.max - corner}, chunkRange(Cell(0)));
}

/// Where a cell is in the bytes of a region.
SCREE_SHARED size_t regionIndex(const CellRange& range, int x, int y, int z) {
  const auto width = static_cast<size_t>(range.max.x - range.min.x);
  const auto height = static_cast<size_t>(range.max.y - range.min.y);
  return static_cast<size_t>(x - range.min.x) +
         width * (static_cast<size_t>(y - range.min.y) + height * static_cast<size_t>(z - range.min.z));
}

SCREE_INLINE void copyCells(uint8_t* to, const uint8_t* from, int count) {
  // A copy of fixed size is one instruction; one of any size is a slow call out of wasm.
  if (count == kChunkSide) {
    std::memcpy(to, from, kChunkSide);
  } else {
    std::memcpy(to, from, static_cast<size_t>(count));
  }
}

/// The row that starts at cell (x, y, z), after the brush has been over its lanes `first` up to `end`.
Row paintRow(const Brush& brush, Row old, int x, int y, int z, int first, int end) {
  uint32_t lanes = (1u << end) - (1u << first);
  Row fresh = splatRow(brush.block);
  if (brush.source != nullptr) {
    copyCells(reinterpret_cast<uint8_t*>(&fresh) + first,
              brush.source + regionIndex(brush.region, x + first, y, z), end - first);
    if (brush.skipEmpty) lanes &= filledLanes(fresh);
  }
  if (brush.ball != nullptr) {
    const CellBall& ball = *brush.ball;
    const double up = y + 0.5 - ball.y, deep = z + 0.5 - ball.z;
    for (int lane = first; lane < end; ++lane) {
      const double across = x + lane + 0.5 - ball.x;
      const bool inside = across * across + up * up + deep * deep <= ball.radius * ball.radius;
      if (!inside || (brush.only != nullptr && !brush.only->has(old[lane]))) lanes ^= 1u << lane;
    }
  }
  return old ^ ((old ^ fresh) & laneMask(lanes));
}

/// Whether a brush changes a chunk all at once, without a look at its rows.
bool paintsWhole(const Grid& grid, const Brush& brush, const Chunk& chunk, const Cell& corner) {
  return chunk.bits == nullptr && brush.isPlain() && grid.body == nullptr &&
         contains(brush.range, chunkRange(corner));
}

/// Keeps the sums and the marks in step with a row that changes.
void noteRow(Grid& grid, Chunk* marks, Row old, Row row, const Cell& first) {
  if (grid.body != nullptr) {
    tallyRow(*grid.body, old, filledLanes(row ^ old), first, -1);
    tallyRow(*grid.body, row, filledLanes(row ^ old), first, 1);
  }
  if (marks == nullptr) return;
  const uint32_t emptied = lanesIn(old, grid.solid) & ~lanesIn(row, grid.solid);
  if (emptied != 0) markLanes(*marks, first.y, first.z, emptied);
}

/// Without `write` it only looks, and stops once it knows what storage the chunk needs.
Outcome paintChunk(Grid& grid, const Brush& brush, Chunk& chunk, const Cell& corner, bool write,
                   Chunk* marks) {
  const CellRange part = partIn(brush.range, corner);
  Outcome outcome;
  outcome.mixed = blocksOf(chunk) != nullptr;
  if (!contains(brush.range, chunkRange(corner))) {
    // The cells that the brush spares keep the chunk's type.
    if (!write) outcome.type = chunk.block;
    outcome.gaps = true;
  } else if (paintsWhole(grid, brush, chunk, corner)) {
    if (chunk.block == brush.block) return outcome;
    if (marks != nullptr && grid.solid.has(chunk.block)) markWhole(*marks);
    return {kChunkCells, {0xFFFF, 0xFFFF, 0xFFFF}, brush.block};
  }
  for (int z = part.min.z; z < part.max.z; ++z) {
    for (int y = part.min.y; y < part.max.y; ++y) {
      const Row old = loadRow(chunk, y, z);
      const Row row = paintRow(brush, old, corner.x, corner.y + y, corner.z + z, part.min.x, part.max.x);
      outcome.mixed |= !isAllOf(row, outcome.type);
      outcome.gaps |= filledLanes(row) != 0xFFFF;
      const uint32_t changed = filledLanes(row ^ old);
      if (changed == 0) continue;
      outcome.count += __builtin_popcount(changed);
      outcome.changed[0] |= changed;
      outcome.changed[1] |= 1u << y;
      outcome.changed[2] |= 1u << z;
      if (write) {
        noteRow(grid, marks, old, row, corner + Cell(0, y, z));
        if (chunk.bits != nullptr) storeRow(chunk, y, z, row);
      } else if (outcome.mixed) {
        return outcome;
      }
    }
  }
  return outcome;
}

/// Whether a brush can empty cells of the chunk at `corner` that then lie beside solid ones.
bool leavesMarks(const Grid& grid, const Brush& brush, const Cell& corner) {
  if (!brush.marks || (brush.source == nullptr && grid.solid.has(brush.block))) return false;
  const CellRange around{corner - 1, corner + (kChunkSide + 1)};
  return !brush.isPlain() || !contains(brush.range, clipped(around, grid.bounds));
}

bool prepareChunk(Grid& grid, const Brush& brush, const Cell& corner, bool adds) {
  const Chunk* found = grid.chunks.chunkAt(corner);
  if (found == nullptr && !adds) return true;
  Chunk old = found != nullptr ? *found : Chunk{};
  const Outcome outcome = paintChunk(grid, brush, old, corner, false, nullptr);
  if (outcome.count == 0) return true;
  if (found != nullptr && leavesMarks(grid, brush, corner) &&
      !prepareMarks(grid, corner, paintsWhole(grid, brush, old, corner))) {
    return false;
  }
  Chunk* chunk = grid.chunks.prepare(corner);
  if (chunk == nullptr) return false;
  const bool uniform = !outcome.mixed && (outcome.type == 0 || !outcome.gaps);
  return (uniform && chunk->bits == nullptr) || expand(*chunk, outcome.mixed);
}

/// Returns whether any cell changed.
bool writeChunk(Grid& grid, const Brush& brush, Chunk& chunk, const Cell& corner, Change& change) {
  Chunk* marks = leavesMarks(grid, brush, corner) ? grid.emptied.owned(corner) : nullptr;
  const Outcome outcome = paintChunk(grid, brush, chunk, corner, true, marks);
  if (outcome.count == 0) return false;
  if (chunk.bits == nullptr || (chunk.bits->blocks == nullptr && outcome.type != 0))
    chunk.block = outcome.type;
  CellRange changed{corner, corner};
  for (int axis = 0; axis < 3; ++axis) {
    at(changed.min, axis) += __builtin_ctz(outcome.changed[axis]);
    at(changed.max, axis) += 32 - __builtin_clz(outcome.changed[axis]);
  }
  include(change.range, changed);
  change.count += outcome.count;
  return true;
}

bool reserveSumsFor(Grid& grid, const Brush& brush) {
  if (grid.body == nullptr) return true;
  BlockSet types;
  types.add(brush.block);
  const CellRange& region = brush.region;
  const size_t size = region.empty() ? 0 : regionIndex(region, region.min.x, region.min.y, region.max.z);
  for (size_t i = 0; i < size && brush.source != nullptr; ++i) types.add(brush.source[i]);
  return reserveSums(grid, types);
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
  brush.range = clipped(brush.range, kAllCells);
  const CellRange reach = adds ? brush.range : clipped(brush.range, grid.bounds);
  const bool prepared =
      reserveSumsFor(grid, brush) && grid.chunks.forEachPlace(reach, !adds, [&](const Cell& corner) {
        return prepareChunk(grid, brush, corner, adds);
      });

  grid.chunks.forEachPlace(reach, true, [&](const Cell& corner) {
    // One that is still shared was not prepared, and so has nothing to change.
    Chunk* chunk = grid.chunks.owned(corner);
    const bool changed = chunk != nullptr && prepared && writeChunk(grid, brush, *chunk, corner, change);
    if (!changed && prepared) return true;
    compactMarks(grid, corner);
    if (chunk != nullptr) finishChunk(grid, *chunk, changed);
    return true;
  });
  finishEdit(grid, change);
  return prepared;
}

void finishChunk(Grid& grid, Chunk& chunk, bool changed) {
  compact(chunk);
  if (!isEmpty(chunk)) return;
  const Cell corner = chunkCorner(chunk.key);
  grid.chunks.remove(chunk);
  if (!changed) return;
  ++grid.emptiedChunks;
  dropLoneMarks(grid, corner);
}

void finishEdit(Grid& grid, const Change& change) {
  if (change.count > 0) {
    include(grid.bounds, change.range);
    // Drawing the bounds in keeps rays short in a world that streams. It reads every chunk, so it waits for
    // many to go; but a dynamic grid's are always tight.
    const bool atRim = !contains({grid.bounds.min + 1, grid.bounds.max - 1}, change.range);
    if (grid.body != nullptr ? atRim : grid.emptiedChunks > grid.chunks.size() / 4) {
      grid.emptiedChunks = 0;
      grid.bounds = tightBounds(grid);
    }
    if (grid.body != nullptr) grid.body->markStale(change.range);
  }
  // One cell that comes and goes must not resize the table each time. Larger edits leave it at its smallest.
  grid.chunks.shrink(grid.chunks.size() * (change.count == 1 ? 2 : 1));
  grid.emptied.shrink(grid.emptied.size() * (change.count == 1 ? 2 : 1));
}

CellRange rangeOf(const CellBall& ball) {
  const auto corner = [&ball](double reach) {
    return Cell(cellNear(ball.x + reach), cellNear(ball.y + reach), cellNear(ball.z + reach));
  };
  return {corner(-ball.radius), corner(ball.radius + 1.0)};
}

void getRegion(const Grid& grid, const CellRange& range, uint8_t* blocks) {
  if (range.empty()) return;
  std::memset(blocks, 0, regionIndex(range, range.min.x, range.min.y, range.max.z));
  grid.chunks.forEachPlace(clipped(range, grid.bounds), true, [&](const Cell& corner) {
    const Chunk* chunk = grid.chunks.chunkAt(corner);
    if (chunk == nullptr) return true;
    const CellRange part = partIn(range, corner);
    for (int z = part.min.z; z < part.max.z; ++z) {
      for (int y = part.min.y; y < part.max.y; ++y) {
        const Row row = loadRow(*chunk, y, z);
        copyCells(blocks + regionIndex(range, corner.x + part.min.x, corner.y + y, corner.z + z),
                  reinterpret_cast<const uint8_t*>(&row) + part.min.x, part.max.x - part.min.x);
      }
    }
    return true;
  });
}

}  // namespace scree
