#include "voxels/grid.hpp"

// A window is a brick that may start at any cell: up to 4³ cells in 64 bits, with (x, y, z) at bit x + 4y +
// 16z.
namespace scree {
namespace {

/// The cells of a window on its x, y and z axes.
constexpr uint64_t kLineX = 0xF, kLineY = 0x1111, kLineZ = 0x0001000100010001u;
/// By n, the cells whose x is under n, and those whose y is, and those whose z is.
constexpr uint64_t kBelow[3][5] = {
    {0, 0x1111111111111111u, 0x3333333333333333u, 0x7777777777777777u, kAllBits},
    {0, 0x000F000F000F000Fu, 0x00FF00FF00FF00FFu, 0x0FFF0FFF0FFF0FFFu, kAllBits},
    {0, 0xFFFF, 0xFFFFFFFF, 0xFFFFFFFFFFFF, kAllBits},
};

struct Search {
  const Grid& grid;
  const Cell& origin;
  const BlockSet& seen;
  /// Whether every type is seen and is a whole block, so that no type need be read.
  bool plain;
  const Callback<bool(const Aabb&)>& visit;
  /// Whether a box may not grow over the cells of an earlier one.
  bool disjoint = false;
};

/// Whether all of a chunk's types are seen, and are whole blocks.
bool isPlain(const Search& search, const Chunk& chunk) {
  if (chunk.block != 0) return search.seen.has(chunk.block) && !search.grid.parts.has(chunk.block);
  assert(chunk.bits != nullptr);
  uint32_t others = 0;
  for (int i = 0; i < 8; ++i) {
    others |= chunk.bits->blocks->types.bits[i] & (~search.seen.bits[i] | search.grid.parts.bits[i]);
  }
  return others == 0;
}

/// Of the cells in `line`, those that run unbroken through `held` both ways from the one at bit `seed`.
SCREE_INLINE uint64_t runThrough(uint64_t held, uint64_t line, int seed) {
  const uint64_t gaps = line & ~held;
  const uint64_t before = (uint64_t{1} << seed) - 1;
  const uint64_t later = gaps & ~before;
  const int first = 63 - __builtin_clzll((gaps & before) << 1 | 1);
  return line & (later - 1) & ~later & (kAllBits << first);
}

/// Covers the cells of the window at `start` with boxes of the shape `part`.
/// Boxes grow only along the axes on which that spans the cell.
bool coverWindow(const Search& search, uint64_t cells, const Cell& start, const Aabb& part) {
  const Vec3 corner(start - search.origin);
  const bool growX = part.min.x <= 0.0f && part.max.x >= 1.0f;
  const bool growY = part.min.y <= 0.0f && part.max.y >= 1.0f;
  const bool growZ = part.min.z <= 0.0f && part.max.z >= 1.0f;
  for (uint64_t left = cells; left != 0;) {
    const int seed = __builtin_ctzll(left);
    const int x = seed & 3, y = seed & 12, z = seed & 48;
    // Each run is found on an axis of the window, after the directions already grown are folded onto it.
    const uint64_t xs = runThrough(growX ? cells >> (y + z) : uint64_t{1} << x, kLineX, x);
    uint64_t rows = cells | ~(xs * kBelow[0][1]);
    rows &= rows >> 2;
    rows &= rows >> 1;
    const uint64_t zs = runThrough(growZ ? rows >> y : uint64_t{1} << z, kLineZ, z);
    uint64_t layers = rows | ~(zs * 0xFFFF);
    layers &= layers >> 32;
    layers &= layers >> 16;
    const uint64_t ys = runThrough(growY ? layers : uint64_t{1} << y, kLineY, y);

    const uint64_t box = xs * ys * zs;
    left &= ~box;
    if (search.disjoint) cells = left;
    const int first = __builtin_ctzll(box), last = 63 - __builtin_clzll(box);
    const Vec3 low(offsetOfBit(first)), high(offsetOfBit(last));
    if (!search.visit({corner + low + part.min, corner + high + part.max})) return false;
  }
  return true;
}

/// Keeps the whole blocks of a window that are seen, and gives the boxes of its part blocks.
bool sift(const Search& search, const Cell& corner, uint64_t& cells) {
  uint8_t types[64];
  uint64_t parts = 0;
  for (uint64_t left = cells; left != 0; left &= left - 1) {
    const int bit = __builtin_ctzll(left);
    const uint8_t type = getBlock(search.grid, corner + offsetOfBit(bit));
    const bool seen = search.seen.has(type), part = search.grid.parts.has(type);
    types[bit] = type;
    cells ^= static_cast<uint64_t>(part || !seen) << bit;
    parts |= static_cast<uint64_t>(part && seen) << bit;
  }
  while (parts != 0) {
    const uint8_t type = types[__builtin_ctzll(parts)];
    uint64_t same = 0;
    for (uint64_t left = parts; left != 0; left &= left - 1) {
      const int bit = __builtin_ctzll(left);
      same |= static_cast<uint64_t>(types[bit] == type) << bit;
    }
    parts ^= same;
    for (const Aabb& part : search.grid.types->byBlock[type].boxes) {
      if (!coverWindow(search, same, corner, part)) return false;
    }
  }
  return true;
}

/// The window at `offset` in the first of two bricks that follow each other along an axis.
SCREE_INLINE uint64_t join(int axis, uint64_t first, uint64_t second, int offset) {
  const int stride = 1 << (2 * axis);
  const uint64_t fromFirst = kBelow[axis][4 - offset];
  return ((first >> (offset * stride)) & fromFirst) |
         ((second << (((4 - offset) * stride) & 63)) & ~fromFirst);
}

/// Finds the whole blocks in a range of up to 4³ cells within the grid's bounds, and gives its part blocks'
/// boxes.
bool readWindow(const Search& search, const CellRange& range, uint64_t& cells) {
  const Cell& low = range.min;
  const Cell high = range.max - 1;
  // The bricks under the range's corners, with x in the index's lowest bit.
  uint64_t bricks[8];
  bool plain = true;
  const Chunk* chunk = nullptr;
  uint64_t key = 0;
  for (int i = 0; i < 8; ++i) {
    const int x = i & 1 ? high.x : low.x, y = i & 2 ? high.y : low.y, z = i & 4 ? high.z : low.z;
    if (chunkKey(x, y, z) != key) {
      key = chunkKey(x, y, z);
      chunk = search.grid.chunks.find(key);
      plain = plain && (search.plain || chunk == nullptr || isPlain(search, *chunk));
    }
    bricks[i] =
        chunk == nullptr ? 0 : (chunk->bits == nullptr ? kAllBits : chunk->bits->bricks[brickIndex(x, y, z)]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t within = kBelow[axis][range.max[axis] - low[axis]];
    for (size_t i = 0; i < 4u >> axis; ++i)
      bricks[i] = join(axis, bricks[2 * i], bricks[2 * i + 1], low[axis] & 3) & within;
  }
  cells = bricks[0];
  return plain || cells == 0 || sift(search, low, cells);
}

/// Up to 16³ cells, by z and y, with a bit for each x.
using TileRows = uint16_t[kChunkSide][kChunkSide];

bool allHold(const TileRows& rows, uint32_t xs, int firstY, int endY, int firstZ, int endZ) {
  for (int z = firstZ; z < endZ; ++z) {
    for (int y = firstY; y < endY; ++y) {
      if ((rows[z][y] & xs) != xs) return false;
    }
  }
  return true;
}

/// As `coverWindow`, for up to 16³ cells.
bool coverTile(const Search& search, const CellRange& tile) {
  const Cell size = tile.max - tile.min;
  TileRows rows = {};
  // By z, the y of each row with cells that no box covers yet.
  uint32_t open[kChunkSide] = {};
  for (int z = 0; z < size.z; z += 4) {
    for (int y = 0; y < size.y; y += 4) {
      for (int x = 0; x < size.x; x += 4) {
        const Cell corner = tile.min + Cell(x, y, z);
        uint64_t cells = 0;
        if (!readWindow(search, clipped(tile, {corner, corner + 4}), cells)) return false;
        while (cells != 0) {
          const int bit = __builtin_ctzll(cells) & 60;
          const int rowY = y + ((bit >> 2) & 3), rowZ = z + (bit >> 4);
          rows[rowZ][rowY] |= static_cast<uint16_t>(((cells >> bit) & 15) << x);
          open[rowZ] |= 1u << rowY;
          cells &= ~(kLineX << bit);
        }
      }
    }
  }

  TileRows covered = {};
  const Cell corner = tile.min - search.origin;
  for (int z = 0; z < size.z; ++z) {
    while (open[z] != 0) {
      const int y = __builtin_ctz(open[z]);
      const uint32_t left = rows[z][y] & ~covered[z][y];
      if (left == 0) {
        open[z] &= open[z] - 1;
        continue;
      }
      const auto xs = static_cast<uint32_t>(runThrough(rows[z][y], 0xFFFF, __builtin_ctz(left)));
      Cell low(__builtin_ctz(xs), y, z), high(32 - __builtin_clz(xs), y + 1, z + 1);
      while (low.z > 0 && (rows[low.z - 1][y] & xs) == xs) --low.z;
      while (high.z < size.z && (rows[high.z][y] & xs) == xs) ++high.z;
      while (low.y > 0 && allHold(rows, xs, low.y - 1, low.y, low.z, high.z)) --low.y;
      while (high.y < size.y && allHold(rows, xs, high.y, high.y + 1, low.z, high.z)) ++high.y;
      for (int boxZ = z; boxZ < high.z; ++boxZ) {
        for (int boxY = low.y; boxY < high.y; ++boxY) {
          covered[boxZ][boxY] |= static_cast<uint16_t>(xs);
          rows[boxZ][boxY] &= search.disjoint ? ~xs : ~0u;
        }
      }
      if (!search.visit({Vec3(corner + low), Vec3(corner + high)})) return false;
    }
  }
  return true;
}

/// A range that is too long for one tile is cut at the chunks' borders.
bool coverTiles(const Search& search, const CellRange& range) {
  const ChunkTable& chunks = search.grid.chunks;
  return chunks.forEachPlace(range, true, [&](const Cell& corner) {
    const Chunk* chunk = chunks.chunkAt(corner);
    if (chunk == nullptr) return true;
    const CellRange tile = clipped(range, {corner, corner + kChunkSide});
    if (chunk->bits != nullptr || !isPlain(search, *chunk)) return coverTile(search, tile);
    return search.visit({Vec3(tile.min - search.origin), Vec3(tile.max - search.origin)});
  });
}

}  // namespace

void forEachBox(const Grid& grid, const CellRange& range, const Cell& origin, const BlockSet* blocks,
                const Callback<bool(const Aabb&)>& visit) {
  const CellRange held = clipped(range, grid.bounds);
  if (held.empty()) return;
  const Search search{grid, origin, blocks != nullptr ? *blocks : grid.solid,
                      blocks == nullptr && grid.types == nullptr, visit};
  const int longest =
      (held.max.x - held.min.x - 1) | (held.max.y - held.min.y - 1) | (held.max.z - held.min.z - 1);
  if (longest < 4) {
    static constexpr Aabb kWholeCell{kZero, Vec3(1.0f)};
    uint64_t cells = 0;
    if (readWindow(search, held, cells) && cells != 0) coverWindow(search, cells, held.min, kWholeCell);
  } else if (longest < kChunkSide) {
    coverTile(search, held);
  } else {
    coverTiles(search, held);
  }
}

bool forEachDisjointBox(const Grid& grid, const CellRange& tile, const Callback<bool(const Aabb&)>& visit) {
  const Search search{grid, tile.min, grid.solid, grid.types == nullptr, visit, true};
  const bool oneChunk = (tile.min & ~15) == ((tile.max - 1) & ~15);
  return oneChunk ? coverTiles(search, tile) : coverTile(search, tile);
}

}  // namespace scree
