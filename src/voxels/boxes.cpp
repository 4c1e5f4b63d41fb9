#include "voxels/grid.hpp"
#include "voxels/row.hpp"

// A tile is up to 16³ cells that may start anywhere, and so lie in up to eight chunks. It is read into rows
// of bits, and covered greedily: once for all whole blocks, and once for each box of each part block in it.
namespace scree {
namespace {

constexpr uint32_t kNoKind = 256;
constexpr BlockSet kNoBlocks;

class Cover {
 public:
  Cover(const Grid& grid, Cell4 origin, const BlockSet* blocks, const BoxVisitor& visit, bool disjoint)
      : origin(origin),
        grid(grid),
        seen(blocks != nullptr ? *blocks : grid.solid),
        visit(visit),
        seesAll(blocks == nullptr && grid.types == nullptr),
        taken(disjoint ? 0x10001 : 0x10000) {}

  bool coverTile(Cell4 low, Cell4 high) {
    const Cell4 last = high - 1;
    const uint32_t crossed = laneBits((low.lanes ^ last.lanes) >> 4 != 0) & 7;
    bool any = false;
    plain = true;
    for (const uint16_t*& each : filled) each = kNoCells.rows;
    for (uint32_t i = crossed;; i = (i - 1) & crossed) {
      chunks[i] = grid.chunks.chunkAt(select(axisMask(i), last, low));
      if (chunks[i] != nullptr) {
        any = true;
        filled[i] = filledCells(chunks[i]).rows;
        plain = plain && (seesAll || isPlain(*chunks[i]));
      }
      if (i == 0) break;
    }
    if (!any) return true;
    size = high - low;
    start = low & 15;
    corner = low - origin;
    if (plain && crossed == 0 && chunks[0]->bits == nullptr) return give(Cell4(0), size, kWholeCell);

    for (kind = 0; kind != kNoKind; kind = nextKind) {
      const BlockType* type = kind != 0 ? &typeOf(grid, kind) : nullptr;
      for (uint32_t i = 0; i < (kind != 0 ? type->boxCount : 1); ++i) {
        readRows();
        if (!coverRows(kind != 0 ? type->boxes[i] : kWholeCell)) return false;
      }
    }
    return true;
  }

 private:
  [[nodiscard]] bool isPlain(const Chunk& chunk) const {
    const BlockSet& parts = grid.types != nullptr ? grid.types->parts : kNoBlocks;
    if (chunk.block != 0) return seen.has(chunk.block) && !parts.has(chunk.block);
    return seen.holdsAll(chunk.bits->blocks->types) && !parts.meets(chunk.bits->blocks->types);
  }

  /// Those of some filled lanes of a chunk's row that are of the kind in hand. It also looks for the next
  /// kind.
  [[gnu::noinline]] uint32_t sift(int place, int index, uint32_t lanes) {
    if (lanes == 0) return 0;
    const Row row = loadRow(*chunks[place], index);
    for (uint32_t left = lanes; left != 0;) {
      const uint8_t block = firstOf(row, left);
      const uint32_t own = !seen.has(block) ? kNoKind : (typeOf(grid, block).boxCount > 0 ? block : 0);
      left &= ~lanesOf(row, block);
      if (own != kind) lanes &= ~lanesOf(row, block);
      if (own > kind && own < nextKind) nextKind = own;
    }
    return lanes;
  }

  void readRows() {
    nextKind = kNoKind;
    const int x0 = start[0], y0 = start[1], z0 = start[2], height = size[1], depth = size[2];
    const uint32_t span = ((1u << size[0]) - 1) << x0;
    const bool sifts = !plain;
    for (int z = 0; z < depth; ++z) {
      uint32_t any = 0;
      for (int y = 0; y < height; ++y) {
        const int index = rowIndex(y0 + y, z0 + z), place = (y0 + y) >> 4 << 1 | (z0 + z) >> 4 << 2;
        uint32_t lanes = (filled[place][index] | uint32_t{filled[place + 1][index]} << 16) & span;
        if (sifts) lanes = sift(place, index, lanes & 0xFFFF) | sift(place + 1, index, lanes >> 16) << 16;
        rows[z][y] = (lanes >> x0) * 0x10001;
        any |= static_cast<uint32_t>(lanes != 0) << y;
      }
      open[z] = any;
    }
  }

  [[nodiscard]] SCREE_INLINE bool holds(uint32_t xs, int y, int firstZ, int endZ) const {
    for (int z = firstZ; z < endZ; ++z) {
      if ((rows[z][y] & xs) != xs) return false;
    }
    return true;
  }

  /// With boxes of the shape `part`, which grow only along the axes on which that spans its cell.
  bool coverRows(const PackedAabb& part) {
    const uint32_t spans = laneBits((part.min.lanes() <= 0.0f) & (part.max.lanes() >= 1.0f));
    for (int z = 0; z < size[2]; ++z) {
      while (open[z] != 0) {
        const int y = __builtin_ctz(open[z]);
        if (rows[z][y] >> 16 == 0) {
          open[z] &= open[z] - 1;
          continue;
        }
        const int seed = __builtin_ctz(rows[z][y] >> 16);
        int lowX = seed, highX = seed + 1, lowY = y, highY = y + 1, lowZ = z, highZ = z + 1;
        if ((spans & 1) != 0) {
          const uint32_t gaps = ~(rows[z][y] & 0xFFFF);
          lowX = 31 - __builtin_clz((gaps & ((1u << seed) - 1)) << 1 | 1);
          highX = seed + __builtin_ctz(gaps >> seed);
        }
        const uint32_t xs = (1u << highX) - (1u << lowX);
        if ((spans & 4) != 0) {
          while (lowZ > 0 && (rows[lowZ - 1][y] & xs) == xs) --lowZ;
          while (highZ < size[2] && (rows[highZ][y] & xs) == xs) ++highZ;
        }
        if ((spans & 2) != 0) {
          while (lowY > 0 && holds(xs, lowY - 1, lowZ, highZ)) --lowY;
          while (highY < size[1] && holds(xs, highY, lowZ, highZ)) ++highY;
        }
        for (int boxZ = z; boxZ < highZ; ++boxZ) {
          for (int boxY = lowY; boxY < highY; ++boxY) rows[boxZ][boxY] &= ~(xs * taken);
        }
        if (!give({lowX, lowY, lowZ}, {highX, highY, highZ}, part)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool give(Cell4 low, Cell4 high, const PackedAabb& part) const {
    const Float4 min = (corner + low).floats() + part.min.lanes(),
                 max = (corner + high - 1).floats() + part.max.lanes();
    return visit(keepXyz(0.5f * (min + max)), keepXyz(0.5f * (max - min)));
  }

  Cell4 origin;
  const Grid& grid;
  const BlockSet& seen;
  const BoxVisitor& visit;
  bool seesAll;
  /// Times the lanes of a box, the bits that it clears in `rows`.
  uint32_t taken;

  // Of the tile in hand. NOLINTBEGIN(*-member-init)
  /// Its low corner: within its chunk, and from the origin.
  Cell4 size, start, corner;
  /// The chunks under its corners, with x in the index's lowest bit, and the rows of their filled cells.
  const Chunk* chunks[8];
  const uint16_t* filled[8];
  /// Whether every type in its chunks is seen and is a whole block, so that no type need be read.
  bool plain;
  /// What is being covered: 0 for whole blocks, or else the type of a part block.
  uint32_t kind, nextKind;
  /// By z and y. The low half has the cells that a box may grow over, and the high half those that none
  /// covers yet.
  uint32_t rows[kChunkSide][kChunkSide];
  /// By z, the y of each row that may have cells to cover.
  uint32_t open[kChunkSide];
  // NOLINTEND(*-member-init)
};

}  // namespace

bool forEachBox(const Grid& grid, const CellRange& range, Cell4 origin, const BlockSet* blocks,
                const BoxVisitor& visit, bool disjoint) {
  const CellRange held = clipped(range, grid.bounds);
  if (held.empty()) return true;
  Cover cover(grid, origin, blocks, visit, disjoint);
  if (!onAnyAxis((held.max - held.min).lanes > kChunkSide)) return cover.coverTile(held.min, held.max);
  return grid.chunks.forEachPlace(held, true, [&](Cell4 corner) {
    const CellRange tile = clipped(held, chunkRange(corner));
    return cover.coverTile(tile.min, tile.max);
  });
}

}  // namespace scree
