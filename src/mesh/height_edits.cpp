#include "core/hash.hpp"
#include "mesh/height_field.hpp"

namespace scree {
namespace {

constexpr uint32_t kCells = HeightTile::kCells, kSamples = HeightTile::kSamples;
constexpr HeightRanges kOnlyHoles{{kHuge, kHuge, kHuge, kHuge}, {-kHuge, -kHuge, -kHuge, -kHuge}};

/// For a field that nobody else holds.
HeightField& ownField(uint32_t index) { return const_cast<HeightField&>(resourceAt<HeightField>(index)); }

void releaseTile(HeightTile* tile) {
  if (--tile->references == 0) destroy(tile);
}

void dispose(Resource* resource) {
  auto* field = static_cast<HeightField*>(resource);
  for (HeightTile* tile : field->tiles) releaseTile(tile);
  destroy(field);
}

/// Adds a resource for a field with no tiles yet, but room for them. It fails if memory runs out.
uint32_t addField(uint32_t columns, uint32_t rows) {
  auto* field = create<HeightField>();
  if (field == nullptr) return kNoResource;
  field->dispose = dispose;
  field->columns = columns;
  field->rows = rows;
  field->tileColumns = (columns - 2) / kCells + 1;
  uint32_t nodeCount = 1;
  for (field->topLevel = HeightTile::kLevel + 1; ((columns - 2) | (rows - 2)) >> field->topLevel != 0;) {
    ++field->topLevel;
    nodeCount = 4 * nodeCount + 1;
  }
  const bool roomy =
      field->tiles.reserve(field->tileColumns * ((rows - 2) / kCells + 1)) && field->ranges.resize(nodeCount);
  if (roomy) return addResource(field);
  dispose(field);
  return kNoResource;
}

/// Calls `visit(column, row)` with the lowest cell of each tile that holds some of the samples.
void forEachTile(const HeightField& field, const SampleRange& range,
                 const Callback<void(uint32_t, uint32_t)>& visit) {
  const auto firstOf = [](uint32_t sample) { return sample > 0 ? (sample - 1) / kCells * kCells : 0; };
  for (uint32_t row = firstOf(range.row); row < range.row + range.rows && row < field.rows - 1;
       row += kCells) {
    for (uint32_t column = firstOf(range.column);
         column < range.column + range.columns && column < field.columns - 1; column += kCells) {
      visit(column, row);
    }
  }
}

/// A version of the field whose tiles in `range` nobody else holds, unless memory runs out.
uint32_t makeEditable(uint32_t original, const SampleRange& range) {
  uint32_t index = original;
  if (const HeightField& shared = resourceAt<HeightField>(original); shared.references > 1) {
    index = addField(shared.columns, shared.rows);
    if (index == kNoResource) return kNoResource;
    HeightField& copy = ownField(index);
    for (HeightTile* tile : shared.tiles) ++copy.tiles.push(tile)->references;
    std::memcpy(copy.ranges.data(), shared.ranges.data(), sizeof(HeightRanges) * shared.ranges.size());
    copy.hash = shared.hash;
  }
  const auto& field = resourceAt<HeightField>(index);
  bool roomy = true;
  forEachTile(field, range, [&](uint32_t column, uint32_t row) {
    HeightTile*& tile = field.tileAt(column, row);
    if (tile->references == 1) return;
    auto* own = create<HeightTile>();
    roomy = roomy && own != nullptr;
    if (own == nullptr) return;
    *own = *tile;
    own->references = 1;
    releaseTile(tile);
    tile = own;
  });
  if (!roomy && index != original) releaseResource(index);
  return roomy ? index : kNoResource;
}

/// Brings the ranges, the bounds and the hash in line with the tile whose lowest cell is given.
void refreshTile(HeightField& field, uint32_t firstColumn, uint32_t firstRow) {
  HeightTile& tile = *field.tileAt(firstColumn, firstRow);
  const auto setRange = [&](uint32_t level, uint32_t column, uint32_t row, const HeightRanges& inner) {
    HeightRanges& parent = field.rangesAt(level + 1, firstColumn + column, firstRow + row);
    const uint32_t lane = (((firstColumn + column) >> level) & 1) + 2 * (((firstRow + row) >> level) & 1);
    parent.min[lane] = smallest(inner.min);
    parent.max[lane] = largest(inner.max);
  };
  for (uint32_t level = 1; level < field.topLevel; ++level) {
    for (uint32_t row = 0; row < kCells; row += 1u << level) {
      for (uint32_t column = 0; column < kCells; column += 1u << level) {
        if (level > 1) {
          setRange(level, column, row, field.rangesAt(level, firstColumn + column, firstRow + row));
          continue;
        }
        HeightRanges corners = kOnlyHoles;
        for (uint32_t cell = 0; cell < 4; ++cell) {
          const uint32_t x = column + cell % 2, z = row + cell / 2;
          if (((tile.solid[z] >> x) & 1) == 0) continue;
          const float* near = tile.heights + x + kSamples * z;
          const Float4 heights = shuffle<0, 1, 4, 5>(load4(near), load4(near + kSamples));
          corners = {minOf(corners.min, heights), maxOf(corners.max, heights)};
        }
        setRange(level, column, row, corners);
      }
    }
  }
  const float low = smallest(field.ranges[0].min), high = largest(field.ranges[0].max);
  field.bounds = {
      {0.0f, low <= high ? low : 0.0f, 0.0f},
      {static_cast<float>(field.columns - 1), low <= high ? high : 0.0f, static_cast<float>(field.rows - 1)}};

  // A sum over the tiles, so that it does not depend on the edits that led here.
  Hasher hasher;
  hasher.add(firstColumn + kMaxFieldSamples * firstRow);
  hasher.add(tile.heights, sizeof tile.heights);
  hasher.add(tile.solid, sizeof tile.solid);
  field.hash += hasher.state - tile.hash;
  tile.hash = hasher.state;
}

void writeHeights(HeightField& field, const SampleRange& range, const float* heights) {
  forEachTile(field, range, [&](uint32_t column, uint32_t row) {
    float* samples = field.tileAt(column, row)->heights;
    for (uint32_t z = 0; z < kSamples; ++z) {
      for (uint32_t x = 0; x < kSamples; ++x) {
        // Before the range, these wrap around to beyond it.
        const uint32_t u = column + x - range.column, v = row + z - range.row;
        if (u < range.columns && v < range.rows) samples[x + kSamples * z] = heights[u + range.columns * v];
      }
    }
    refreshTile(field, column, row);
  });
}

}  // namespace

uint32_t createHeightField(uint32_t columns, uint32_t rows, const float* heights, const uint32_t* holes) {
  const uint32_t index = addField(columns, rows);
  if (index == kNoResource) return kNoResource;
  HeightField& field = ownField(index);
  for (HeightRanges& ranges : field.ranges) ranges = kOnlyHoles;
  const SampleRange whole{0, 0, columns, rows};
  bool roomy = true;
  forEachTile(field, whole, [&](uint32_t column, uint32_t row) {
    HeightTile* tile = roomy ? create<HeightTile>() : nullptr;
    roomy = tile != nullptr;
    if (!roomy) return;
    field.tiles.push(tile)->references = 1;
    const uint32_t cells = columns - 1 - column;
    for (uint32_t z = 0; z < kCells && row + z < rows - 1; ++z) {
      tile->solid[z] = cells < kCells ? (1u << cells) - 1 : ~0u;
      if (holes != nullptr) tile->solid[z] &= ~holes[column / kCells + field.tileColumns * (row + z)];
    }
  });
  if (!roomy) {
    releaseResource(index);
    return kNoResource;
  }
  writeHeights(field, whole, heights);
  return index;
}

uint32_t setHeights(uint32_t index, const SampleRange& range, const float* heights) {
  index = makeEditable(index, range);
  if (index != kNoResource) writeHeights(ownField(index), range, heights);
  return index;
}

uint32_t setHole(uint32_t index, uint32_t column, uint32_t row, bool hole) {
  const uint32_t x = column % kCells, z = row % kCells;
  // A sample that is in the cell's tile and in no other.
  index = makeEditable(index, {column - x + 1, row - z + 1, 1, 1});
  if (index == kNoResource) return kNoResource;
  HeightField& field = ownField(index);
  uint32_t& solid = field.tileAt(column, row)->solid[z];
  solid = hole ? solid & ~(1u << x) : solid | 1u << x;
  refreshTile(field, column - x, row - z);
  return index;
}

}  // namespace scree
