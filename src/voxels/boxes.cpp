#include "voxels/grid.hpp"
#include "voxels/row.hpp"

// A tile is up to 16³ cells that may start anywhere, and so lie in up to eight chunks. It is read into rows
// of bits, and covered greedily: once for all whole blocks, and once for each box of each part block in it.
namespace scree {
namespace {

constexpr uint32_t kNoKind = 256;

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
    // The chunks under the tile's corners, with x in the index's lowest bit.
    const Cell4 last = high - 1;
    const uint32_t crossed = laneBits((low.lanes ^ last.lanes) >> 4 != 0) & 7;
    bool any = false;
    plain = true;
    for (uint32_t i = 0; i < 8; ++i) {
      const Chunk* chunk =
          (i & ~crossed) == 0 ? grid.chunks.chunkAt(select(axisMask(i), last, low)) : nullptr;
      chunks[i] = chunk;
      if (chunk == nullptr) continue;
      any = true;
      if (seesAll) continue;
      const BlockSet held = typesOf(*chunk);
      plain = plain && seen.holdsAll(held) && !hasParts(grid, held);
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
  /// Those of some filled lanes that are of the kind in hand. It also looks for the next kind.
  uint32_t sift(Row row, uint32_t lanes) {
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
    const uint32_t span = ((1u << size[0]) - 1) << start[0];
    for (int z = 0; z < size[2]; ++z) {
      for (int y = 0; y < size[1]; ++y) {
        const int index = rowIndex(start[1] + y, start[2] + z);
        const Chunk* const* pair = chunks + ((start[1] + y) >> 4 << 1 | (start[2] + z) >> 4 << 2);
        uint32_t lanes = 0;
        for (int shift = 0; shift < 32; shift += 16) {
          const Chunk* chunk = *pair++;
          if (chunk == nullptr) continue;
          const uint32_t filled =
              (chunk->bits != nullptr ? chunk->bits->filled.rows[index] : 0xFFFF) & span >> shift;
          lanes |= (plain ? filled : sift(loadRow(*chunk, index), filled)) << shift;
        }
        rows[z][y] = (lanes >> start[0]) * 0x10001;
      }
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
      for (int y = 0; y < size[1]; ++y) {
        while (rows[z][y] >> 16 != 0) {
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
  const Chunk* chunks[8];
  /// Whether every type in its chunks is seen and is a whole block, so that no type need be read.
  bool plain;
  /// What is being covered: 0 for whole blocks, or else the type of a part block.
  uint32_t kind, nextKind;
  /// By z and y. The low half has the cells that a box may grow over, and the high half those that none
  /// covers yet.
  uint32_t rows[kChunkSide][kChunkSide];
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
