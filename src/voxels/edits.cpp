#include "voxels/edits.hpp"

#include "voxels/row.hpp"

// An edit goes over its chunks twice. The first pass gives each the storage that its new cells need, and
// changes no cell, so it can be undone by compacting. The second cannot fail.
namespace scree {
namespace {

constexpr CellRange kAllCells{Cell(-kMaxCell), Cell(kMaxCell + 1)};

/// What an edit writes, and where.
struct Brush {
  CellRange range;
  uint8_t block = 0;
  bool skipEmpty = false;
  /// In place of `block`: a byte for each cell of `region`.
  const uint8_t* source = nullptr;
  CellRange region{};
  const CellBall* ball = nullptr;
  const BlockSet* only = nullptr;
};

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
  const CellRange part = clipped(range, {corner, corner + kChunkSide});
  return {part.min - corner, part.max - corner};
}

bool isWhole(const CellRange& part) { return part.min == Cell(0) && part.max == Cell(kChunkSide); }

/// Where a cell is in the bytes of a region.
SCREE_INLINE size_t regionIndex(const CellRange& range, int x, int y, int z) {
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

Outcome paintChunk(const Brush& brush, Chunk& chunk, const Cell& corner, bool write) {
  const CellRange part = partIn(brush.range, corner);
  Outcome outcome;
  if (!isWhole(part)) {
    // The cells that the brush spares keep the chunk's type.
    if (!write) outcome.type = chunk.block;
    outcome.gaps = true;
  } else if (chunk.bits == nullptr && brush.source == nullptr && brush.ball == nullptr) {
    if (chunk.block == brush.block) return outcome;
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
        if (chunk.bits != nullptr) storeRow(chunk, y, z, row);
      } else if (outcome.mixed) {
        return outcome;
      }
    }
  }
  return outcome;
}

Chunk* chunkAt(const Grid& grid, const Cell& corner) {
  return grid.chunks.size() > 0 ? grid.chunks.find(chunkKey(corner.x, corner.y, corner.z)) : nullptr;
}

bool prepareChunk(Grid& grid, const Brush& brush, const Cell& corner, bool adds) {
  Chunk* chunk = chunkAt(grid, corner);
  if (chunk != nullptr ? blocksOf(*chunk) != nullptr : !adds) return true;
  Chunk absent{};
  const Outcome outcome = paintChunk(brush, chunk != nullptr ? *chunk : absent, corner, false);
  if (outcome.count == 0) return true;
  if (chunk == nullptr) chunk = grid.chunks.add(chunkKey(corner.x, corner.y, corner.z));
  if (chunk == nullptr) return false;
  const bool uniform = !outcome.mixed && (outcome.type == 0 || !outcome.gaps);
  return uniform || expand(*chunk, outcome.mixed);
}

/// Returns whether any cell changed.
bool writeChunk(const Brush& brush, Chunk& chunk, const Cell& corner, Change& change) {
  const Outcome outcome = paintChunk(brush, chunk, corner, true);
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

/// Keeps rays short in a world that streams. It reads the whole table, so it waits for many chunks to go.
void drawInBounds(Grid& grid) {
  if (grid.emptiedChunks <= grid.chunks.size() / 4) return;
  grid.emptiedChunks = 0;
  CellRange held;
  for (const Chunk& chunk : grid.chunks) {
    const Cell corner = chunkCorner(chunk.key);
    if (chunk.key != 0) include(held, {corner, corner + kChunkSide});
  }
  grid.bounds = held.empty() ? held : clipped(held, grid.bounds);
}

bool paint(Grid& grid, Brush brush, Change& change) {
  change = {};
  const bool adds =
      brush.source != nullptr || (brush.block != 0 && (brush.only == nullptr || brush.only->has(0)));
  brush.range = clipped(brush.range, kAllCells);
  const CellRange reach = adds ? brush.range : clipped(brush.range, grid.bounds);
  const bool prepared = grid.chunks.forEachPlace(
      reach, !adds, [&](const Cell& corner) { return prepareChunk(grid, brush, corner, adds); });

  grid.chunks.forEachPlace(reach, true, [&](const Cell& corner) {
    Chunk* chunk = chunkAt(grid, corner);
    if (chunk == nullptr) return true;
    const bool changed = prepared && writeChunk(brush, *chunk, corner, change);
    if (changed || !prepared) compact(*chunk);
    if (chunk->bits == nullptr && chunk->block == 0) {
      grid.chunks.remove(*chunk);
      if (changed) ++grid.emptiedChunks;
    }
    return true;
  });
  if (change.count > 0) include(grid.bounds, change.range);
  drawInBounds(grid);
  // One cell that comes and goes must not resize the table each time. Larger edits leave it at its smallest.
  grid.chunks.shrink(grid.chunks.size() * (change.count == 1 ? 2 : 1));
  return prepared;
}

int cellNear(double coordinate) {
  constexpr double kFar = 2.0 * kMaxCell;
  return static_cast<int>(__builtin_floor(coordinate < -kFar  ? -kFar
                                          : coordinate > kFar ? kFar
                                                              : coordinate));
}

}  // namespace

bool setBlock(Grid& grid, const Cell& cell, uint8_t block, Change& change) {
  return fillRange(grid, {cell, cell + 1}, block, change);
}

bool fillRange(Grid& grid, const CellRange& range, uint8_t block, Change& change) {
  return paint(grid, {.range = range, .block = block}, change);
}

bool fillSphere(Grid& grid, const CellBall& ball, uint8_t block, const BlockSet* only, Change& change) {
  const auto corner = [&ball](double reach) {
    return Cell(cellNear(ball.x + reach), cellNear(ball.y + reach), cellNear(ball.z + reach));
  };
  const CellRange range{corner(-ball.radius), corner(ball.radius + 1.0)};
  return paint(grid, {.range = range, .block = block, .ball = &ball, .only = only}, change);
}

bool setRegion(Grid& grid, const CellRange& range, const uint8_t* blocks, bool skipEmpty, Change& change) {
  return paint(grid, {.range = range, .skipEmpty = skipEmpty, .source = blocks, .region = range}, change);
}

void getRegion(const Grid& grid, const CellRange& range, uint8_t* blocks) {
  if (range.empty()) return;
  std::memset(blocks, 0, regionIndex(range, range.min.x, range.min.y, range.max.z));
  grid.chunks.forEachPlace(clipped(range, grid.bounds), true, [&](const Cell& corner) {
    const Chunk* chunk = chunkAt(grid, corner);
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
