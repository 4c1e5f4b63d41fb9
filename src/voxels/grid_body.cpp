#include "voxels/grid_body.hpp"

#include "voxels/row.hpp"

namespace scree {
namespace {

/// The integrals of p pᵀ, where p is (x, y, z, 1).
using Moments = Float4[4];

/// Adds the moments of what the box from `low` to `high` has outside the boxes from `other` up to `end`.
void integrateOutside(Float4 low, Float4 high, const PackedAabb* other, const PackedAabb* end,
                      Moments& moments) {
  if (onAnyAxis(low >= high)) return;
  for (; other != end; ++other) {
    const Float4 from = maxOf(low, other->min.lanes()), to = minOf(high, other->max.lanes());
    if (onAnyAxis(from >= to)) continue;
    // Peels off a slab beyond each face of the other box. What is left is inside it.
    for (uint32_t axis = 1; axis < 8; axis *= 2) {
      const Mask4 cut = axisMask(axis);
      integrateOutside(low, select(cut, from, high), other + 1, end, moments);
      integrateOutside(select(cut, to, low), high, other + 1, end, moments);
      low = select(cut, from, low);
      high = select(cut, to, high);
    }
    return;
  }
  const Float4 size = keepXyz(high - low), p = toVec3(0.5f * (low + high)).lanes(1.0f);
  for (int i = 0; i < 4; ++i)
    moments[i] += (p * p[i] + keep(axisMask(1u << i), size * size / 12.0f)) * (size[0] * size[1] * size[2]);
}

/// Adds `length` cells that run along x from `first`.
void tallyRun(CellSums& total, Cell4 first, int64_t length, int sign) {
  // With k from 0 to n - 1: Σ(x + k) = n x + Σk, and Σ(x + k)² = n x² + 2 x Σk + Σk².
  const int64_t n = length, x = first[0], sumK = n * (n - 1) / 2, sumKSquared = sumK * (2 * n - 1) / 3;
  const int64_t sums[4] = {n * x + sumK, n * first[1], n * first[2], n}, p[4] = {0, first[1], first[2], 1};
  total.products[0][0] += sign * (n * x * x + 2 * x * sumK + sumKSquared);
  for (int j = 1; j < 4; ++j) {
    for (int i = 0; i <= j; ++i) total.products[i][j] += sign * sums[i] * p[j];
  }
}

}  // namespace

bool addGridBody(Grid& grid) {
  if (grid.body != nullptr) return true;
  grid.body = create<GridBody>();
  if (grid.body == nullptr) return false;
  const bool done = grid.chunks.forEach([&](const Chunk& chunk) {
    if (!reserveSums(grid, chunk)) return false;
    tally(*grid.body, chunk, grid.bounds, 1);
    return true;
  });
  if (!done) removeGridBody(grid);
  return done;
}

void removeGridBody(Grid& grid) {
  destroy(grid.body);
  grid.body = nullptr;
}

bool copyGridBody(const Grid& from, Grid& to) {
  if (from.body == nullptr) return true;
  to.body = create<GridBody>();
  if (to.body == nullptr) return false;
  const GridBody& model = *from.body;
  GridBody& copy = *to.body;
  std::memcpy(copy.sumsOfBlock, model.sumsOfBlock, sizeof copy.sumsOfBlock);
  copy.covered = model.covered;
  copy.stale = model.stale;
  return copy.sums.assign(model.sums) && copy.tiles.assign(model.tiles) && copy.boxes.assign(model.boxes);
}

bool reserveSums(Grid& grid, const Chunk& chunk) {
  if (grid.body == nullptr) return true;
  GridBody& body = *grid.body;
  const BlockSet blocks = typesOf(chunk);
  for (uint32_t block = 1; block < 256; ++block) {
    if (!blocks.has(block) || body.sumsOfBlock[block] != 0) continue;
    if (!body.sums.reserveMore()) return false;
    body.sums.push({});
    body.sumsOfBlock[block] = static_cast<uint8_t>(body.sums.size());
  }
  return true;
}

void tally(GridBody& body, const Chunk& chunk, const CellRange& range, int sign) {
  const Cell4 corner = chunkCorner(chunk.key);
  const CellRange part = clipped(range, chunkRange(corner));
  for (int z = part.min[2]; z < part.max[2]; ++z) {
    for (int y = part.min[1]; y < part.max[1]; ++y) {
      const Row row = loadRow(chunk, rowIndex(y, z));
      for (uint32_t left = filledLanes(row); left != 0;) {
        const uint8_t block = firstOf(row, left);
        const int start = __builtin_ctz(left), length = __builtin_ctz(~lanesOf(row, block) >> start);
        tallyRun(body.sums[body.sumsOfBlock[block] - 1], {corner[0] + start, y, z}, length, sign);
        left &= ~0u << (start + length);
      }
    }
  }
}

GridMoments momentsOf(const Grid& grid, float density) {
  GridMoments total;
  const Cell4 origin(grid.bounds.min.lanes & axisMask(7));
  for (uint32_t block = 1; block < 256; ++block) {
    const uint32_t index = grid.body->sumsOfBlock[block];
    if (index == 0 || !grid.solid.has(block)) continue;
    // Over the solid part of one cell, whose boxes may overlap.
    const BlockType& type = typeOf(grid, block);
    const PackedAabb* boxes = type.boxCount > 0 ? type.boxes : &kWholeCell;
    Moments one = {};
    for (uint32_t i = 0; i == 0 || i < type.boxCount; ++i)
      integrateOutside(boxes[i].min.lanes(), boxes[i].max.lanes(), boxes, boxes + i, one);
    // Cells of no density still count, so that the centre and the inertia are defined.
    const float own = type.properties.density;
    const double weight = maxOf(own < 0.0f ? density : own, 1e-30f), volume = one[3][3];

    const uint64_t (&s)[4][4] = grid.body->sums[index - 1].products;
    double sums[4][4];
    // The last column comes first, since the others need it.
    for (int j = 3; j >= 0; --j) {
      for (int i = j; i >= 0; --i) {
        // The cells' corners c, moved to the origin o: Σ(c - o)(c - o)ᵀ = Σc cᵀ - o Σcᵀ - Σc oᵀ + n o oᵀ.
        const auto a = static_cast<uint64_t>(origin[i]), b = static_cast<uint64_t>(origin[j]);
        sums[i][j] = static_cast<double>(s[i][j] - a * s[j][3] - b * s[i][3] + a * b * s[3][3]);
        // A point is a corner plus an offset u in the cell: ∫(c + u)(c + u)ᵀ = V c cᵀ + c ∫uᵀ + ∫u cᵀ + ∫u
        // uᵀ.
        double integral = volume * sums[i][j];
        if (i < 3) integral += sums[j][3] * one[i][3];
        if (j < 3) integral += sums[i][3] * one[j][3] + sums[3][3] * one[i][j];
        total.mass[i][j] += weight * integral;
      }
    }
    total.volume += volume * sums[3][3];
  }
  return total;
}

bool refreshCover(const Grid& grid) {
  GridBody& body = *grid.body;
  const CellRange& bounds = grid.bounds;
  const bool moved = body.covered != bounds;
  if (!moved && body.stale.empty()) return true;
  Array<CoverTile> tiles;
  Array<CoverBox> boxes;
  Float4 low, high;
  const auto addBox = [&](Float4 center, Float4 half) {
    if (!boxes.reserveMore()) return false;
    boxes.push({center, half});
    low = minOf(low, center - half);
    high = maxOf(high, center + half);
    return true;
  };
  // Tiles are cut at the borders of chunks, so that an edit leaves the others as they are. An axis that fits
  // one tile is not cut, which gives a small body fewer boxes.
  const Mask4 isCut = (bounds.max - bounds.min).lanes > kChunkSide;
  const CoverTile* old = body.tiles.begin();
  uint32_t place = 0;
  const auto addTile = [&](Cell4 corner) {
    const CellRange range{corner, select(isCut, corner + kChunkSide, bounds.max)};
    const uint32_t first = boxes.size();
    ++place;
    const CoverTile* same = old != body.tiles.end() && old->place == place ? old++ : nullptr;
    low = splat(kHuge);
    high = -low;
    if (moved || !clipped(range, body.stale).empty()) {
      if (!forEachBox(grid, range, bounds.min, nullptr, addBox, true)) return false;
    } else if (same != nullptr) {
      for (uint32_t i = same->firstBox; i < same->endBox; ++i) {
        if (!addBox(body.boxes[i].center, body.boxes[i].half)) return false;
      }
    }
    if (boxes.size() == first) return true;
    if (!tiles.reserveMore()) return false;
    tiles.push({{0.5f * (low + high), 0.5f * (high - low)}, place, first, boxes.size()});
    return true;
  };
  if (!grid.chunks.forEachPlace({bounds.min, select(isCut, bounds.max, bounds.min + 1)}, false, addTile))
    return false;
  body.tiles.swap(tiles);
  body.boxes.swap(boxes);
  body.covered = bounds;
  body.stale = {};
  return true;
}

}  // namespace scree
