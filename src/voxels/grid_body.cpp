#include "voxels/grid_body.hpp"

#include "voxels/row.hpp"

namespace scree {
namespace {

/// The integrals of p pᵀ, where p is (x, y, z, 1).
using Moments = Float4[4];

/// Adds the moments of what `box` has outside the `count` boxes of `others`.
void integrateOutside(Aabb box, const Aabb* others, uint32_t count, Moments& moments) {
  for (uint32_t index = 0; index < count; ++index) {
    const Aabb& other = others[index];
    if (smallest(minOf(box.max, other.max) - maxOf(box.min, other.min)) <= 0.0f) continue;
    // Peels off a slab beyond each face of the other box. What is left is inside it.
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      const bool high = face % 2 != 0;
      const float cut = at(high ? other.max : other.min, axis);
      if (cut <= at(box.min, axis) || cut >= at(box.max, axis)) continue;
      Aabb slab = box;
      at(high ? slab.min : slab.max, axis) = at(high ? box.max : box.min, axis) = cut;
      integrateOutside(slab, others + index + 1, count - index - 1, moments);
    }
    return;
  }
  const Vec3 size = box.max - box.min;
  const Float4 p = centerOf(box).lanes(1.0f), variance = toFloat4(size * size) / 12.0f;
  for (int i = 0; i < 4; ++i)
    moments[i] += (p * p[i] + keep(Mask4{0, 1, 2, -1} == i, variance)) * (size.x * size.y * size.z);
}

/// Over the solid part of one cell at the origin. Its boxes may overlap.
void integrateBlock(const Grid& grid, uint32_t block, Moments& moments) {
  if (!grid.parts.has(block)) {
    integrateOutside({kZero, Vec3(1.0f)}, nullptr, 0, moments);
    return;
  }
  const Array<Aabb>& boxes = grid.types->byBlock[block].boxes;
  for (uint32_t i = 0; i < boxes.size(); ++i) integrateOutside(boxes[i], boxes.data(), i, moments);
}

bool comesBefore(const Cell& a, const Cell& b) {
  return a.z != b.z ? a.z < b.z : (a.y != b.y ? a.y < b.y : a.x < b.x);
}

class CoverBuilder {
 public:
  explicit CoverBuilder(const Grid& grid) : grid(grid), old(*grid.body), next(old.tiles.begin()) {}

  /// Places come by z, y and x.
  bool add(const CellRange& place) {
    while (next != old.tiles.end() && comesBefore(next->place.min, place.min)) ++next;
    const uint32_t first = boxes.size();
    if (next != old.tiles.end() && next->place == place && clipped(place, old.stale).empty()) {
      if (!boxes.reserveMore(next->boxCount)) return false;
      for (uint32_t i = 0; i < next->boxCount; ++i) boxes.push(old.boxes[next->firstBox + i]);
    } else if (!forEachDisjointBox(grid, place, [&](const Aabb& box) { return addBox(box); })) {
      return false;
    }
    if (boxes.size() == first) return true;
    Float4 low = splat(kHuge), high = -low;
    for (uint32_t i = first; i < boxes.size(); ++i) {
      low = minOf(low, boxes[i].center - boxes[i].half);
      high = maxOf(high, boxes[i].center + boxes[i].half);
    }
    if (!tiles.reserveMore()) return false;
    tiles.push({{0.5f * (low + high), 0.5f * (high - low)}, place, first, boxes.size() - first});
    return true;
  }

  Array<CoverTile> tiles;
  Array<CoverBox> boxes;

 private:
  bool addBox(const Aabb& box) {
    if (!boxes.reserveMore()) return false;
    boxes.push({toFloat4(centerOf(box)), toFloat4(halfOf(box))});
    return true;
  }

  const Grid& grid;
  const GridBody& old;
  const CoverTile* next;
};

}  // namespace

bool fitsDynamicGrid(const CellRange& bounds) {
  return (laneBits((bounds.max - bounds.min).lanes() > kMaxDynamicSpan) & 7) == 0;
}

bool addGridBody(Grid& grid) {
  if (grid.body != nullptr) return true;
  grid.body = create<GridBody>();
  if (grid.body == nullptr) return false;
  grid.body->stale = grid.bounds;
  const bool done = grid.chunks.forEach([&](const Chunk& chunk) {
    if (!reserveSums(grid, typesOf(chunk))) return false;
    const Cell corner = chunkCorner(chunk.key);
    for (int z = 0; z < kChunkSide; ++z) {
      for (int y = 0; y < kChunkSide; ++y)
        tallyRow(*grid.body, loadRow(chunk, y, z), 0xFFFF, corner + Cell(0, y, z), 1);
    }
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

bool reserveSums(Grid& grid, const BlockSet& blocks) {
  for (uint32_t block = 1; block < 256 && grid.body != nullptr; ++block) {
    GridBody& body = *grid.body;
    if (!blocks.has(block) || body.sumsOfBlock[block] != 0) continue;
    if (!body.sums.extend(body.sums.size() + 1)) return false;
    body.sumsOfBlock[block] = static_cast<uint8_t>(body.sums.size());
  }
  return true;
}

void tallyRun(GridBody& body, uint8_t block, const Cell& first, int length, int sign) {
  uint64_t (&products)[4][4] = body.sums[body.sumsOfBlock[block] - 1].products;
  // With k from 0 to n - 1: Σ(x + k) = n x + Σk, and Σ(x + k)² = n x² + 2 x Σk + Σk².
  const int64_t n = length, x = first.x, sumK = n * (n - 1) / 2, sumKSquared = sumK * (2 * n - 1) / 3;
  const int64_t sums[4] = {n * x + sumK, n * first.y, n * first.z, n}, p[4] = {0, first.y, first.z, 1};
  products[0][0] += sign * (n * x * x + 2 * x * sumK + sumKSquared);
  for (int j = 1; j < 4; ++j) {
    for (int i = 0; i <= j; ++i) products[i][j] += sign * sums[i] * p[j];
  }
}

void tallyRow(GridBody& body, Row row, uint32_t lanes, const Cell& first, int sign) {
  for (lanes &= filledLanes(row); lanes != 0;) {
    const int start = __builtin_ctz(lanes);
    const uint8_t block = row[start];
    const int length = __builtin_ctz((~lanes | filledLanes(row ^ splatRow(block))) >> start);
    tallyRun(body, block, first + Cell(start, 0, 0), length, sign);
    lanes &= ~0u << (start + length);
  }
}

GridMoments momentsOf(const Grid& grid, float density) {
  GridMoments total;
  const Cell& low = grid.bounds.min;
  const uint64_t origin[4] = {static_cast<uint64_t>(low.x), static_cast<uint64_t>(low.y),
                              static_cast<uint64_t>(low.z), 0};
  for (uint32_t block = 1; block < 256; ++block) {
    const uint32_t index = grid.body->sumsOfBlock[block];
    if (index == 0 || !grid.solid.has(block)) continue;
    const uint64_t (&s)[4][4] = grid.body->sums[index - 1].products;
    if (s[3][3] == 0) continue;
    Moments one = {};
    integrateBlock(grid, block, one);
    // Cells of no density still count, so that the centre and the inertia are defined.
    const float own = grid.types != nullptr ? grid.types->byBlock[block].properties.density : -1.0f;
    const double weight = maxOf(own < 0.0f ? density : own, 1e-30f), volume = one[3][3];
    // The sums over the cells' corners c, moved to the origin o: Σ(c - o)(c - o)ᵀ = Σc cᵀ - o Σcᵀ - Σc oᵀ + n
    // o oᵀ.
    const auto sum = [&](int i, int j) {
      return static_cast<double>(s[i][j] - origin[i] * s[j][3] - origin[j] * s[i][3] +
                                 origin[i] * origin[j] * s[3][3]);
    };
    const double count = sum(3, 3);
    // A point is a corner plus an offset u within the cell: ∫(c + u)(c + u)ᵀ = V c cᵀ + c ∫uᵀ + ∫u cᵀ + ∫u
    // uᵀ.
    const auto offset = [&](int i, int j) { return i < 3 ? one[i][j] : 0.0f; };
    for (int j = 0; j < 4; ++j) {
      for (int i = 0; i <= j; ++i) {
        total.mass[i][j] += weight * (volume * sum(i, j) + sum(i, 3) * offset(j, 3) +
                                      sum(j, 3) * offset(i, 3) + count * offset(j, i));
      }
    }
    total.volume += volume * count;
  }
  return total;
}

bool refreshCover(const Grid& grid) {
  GridBody& body = *grid.body;
  const CellRange& bounds = grid.bounds;
  if (body.stale.empty() && body.covered == bounds) return true;
  CoverBuilder builder(grid);
  // Tiles are cut at the borders of chunks, so that an edit leaves the others as they are. An axis that fits
  // one tile is not cut, which gives a small body fewer boxes.
  const Cell::Lanes isCut = (bounds.max - bounds.min).lanes() > kChunkSide;
  const bool built =
      bounds.empty() ||
      grid.chunks.forEachPlace(
          {bounds.min, Cell::of(isCut ? bounds.max.lanes() : bounds.min.lanes() + 1)}, false,
          [&](const Cell& corner) {
            const CellRange part = clipped(bounds, chunkRange(corner));
            return builder.add({part.min, Cell::of(isCut ? part.max.lanes() : bounds.max.lanes())});
          });
  if (!built) return false;
  body.tiles.swap(builder.tiles);
  body.boxes.swap(builder.boxes);
  body.covered = bounds;
  body.stale = {};
  return true;
}

}  // namespace scree
