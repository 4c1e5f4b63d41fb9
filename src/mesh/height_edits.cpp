#include "core/callback.hpp"
#include "core/hash.hpp"
#include "mesh/height_field.hpp"

namespace scree {
namespace {

constexpr uint32_t kCells = HeightTile::kCells, kSamples = HeightTile::kSamples;
constexpr HeightRanges kOnlyHoles{{kHuge, kHuge, kHuge, kHuge}, {-kHuge, -kHuge, -kHuge, -kHuge}};

void releaseTile(HeightTile* tile) {
  if (tile != nullptr && --tile->references == 0) destroy(tile);
}

/// Replaces a tile that others hold too by a copy, and a missing one by a blank.
bool makeOwn(HeightTile*& tile) {
  if (tile != nullptr && tile->references == 1) return true;
  auto* own = create<HeightTile>();
  if (own == nullptr) return false;
  if (tile != nullptr) *own = *tile;
  own->references = 1;
  releaseTile(tile);
  tile = own;
  return true;
}

void dispose(Resource* resource) {
  auto* field = static_cast<HeightField*>(resource);
  for (HeightTile* tile : field->tiles) releaseTile(tile);
  destroy(field);
}

/// A new resource that shares the tiles of `model`, or without one has none yet.
uint32_t addField(uint32_t columns, uint32_t rows, const HeightField* model) {
  auto* field = create<HeightField>();
  if (field == nullptr) return kNoResource;
  field->dispose = dispose;
  field->columns = columns;
  field->rows = rows;
  field->tileColumns = (columns - 2) / kCells + 1;
  field->bounds.max = {static_cast<float>(columns - 1), 0.0f, static_cast<float>(rows - 1)};
  uint32_t nodeCount = 1;
  for (field->topLevel = HeightTile::kLevel + 1; ((columns - 2) | (rows - 2)) >> field->topLevel != 0;
       ++field->topLevel)
    nodeCount = 4 * nodeCount + 1;
  if (!field->ranges.resize(nodeCount) ||
      !field->tiles.extend(field->tileColumns * ((rows - 2) / kCells + 1))) {
    dispose(field);
    return kNoResource;
  }
  for (uint32_t i = 0; i < nodeCount; ++i)
    field->ranges[i] = model != nullptr ? model->ranges[i] : kOnlyHoles;
  if (model != nullptr) {
    for (uint32_t i = 0; i < model->tiles.size(); ++i) ++(field->tiles[i] = model->tiles[i])->references;
    field->hash = model->hash;
  }
  return addResource(field);
}

/// Brings the ranges of the node of `level` whose lowest cell is given in line with `changed`, the lowest
/// cell of a tile. Returns those of its quarters, or in a leaf those of its cells' four corners.
HeightRanges refresh(const HeightField& field, uint32_t level, uint32_t column, uint32_t row, Cell changed) {
  if (level == 0) {
    const float* near = field.tileAt(column, row)->samplesAt(column, row);
    const Float4 corners = shuffle<0, 1, 4, 5>(load4(near), load4(near + kSamples));
    return isHole(field, column, row) ? kOnlyHoles : HeightRanges{corners, corners};
  }
  HeightRanges leaf;
  HeightRanges& ranges = level > 1 ? field.rangesAt(level, column, row) : leaf;
  for (uint32_t lane = 0, below = level - 1; lane < 4; ++lane) {
    const uint32_t x = column + (lane % 2 << below), z = row + (lane / 2 << below);
    if (below >= HeightTile::kLevel && ((x ^ changed.x) | (z ^ changed.z)) >> below != 0) continue;
    const HeightRanges quarter = refresh(field, below, x, z, changed);
    ranges.min[lane] = smallest(quarter.min);
    ranges.max[lane] = largest(quarter.max);
  }
  return ranges;
}

/// Is given a tile that nobody else holds, and its lowest cell.
using TileEdit = Callback<void(HeightTile&, uint32_t column, uint32_t row)>;

/// Edits the tiles that hold some of the samples in `range`, and returns as `setHeights` does.
uint32_t editTiles(uint32_t original, const SampleRange& range, const TileEdit& edit) {
  uint32_t index = original;
  if (const HeightField& shared = resourceAt<HeightField>(original); shared.references > 1) {
    index = addField(shared.columns, shared.rows, &shared);
    if (index == kNoResource) return kNoResource;
  }
  auto& field = const_cast<HeightField&>(resourceAt<HeightField>(index));
  const auto firstOf = [](uint32_t sample) { return sample > 0 ? (sample - 1) / kCells * kCells : 0; };
  // The first round takes all the memory, and changes nothing that shows.
  for (int round = 0; round < 2; ++round) {
    for (uint32_t row = firstOf(range.row); row < range.row + range.rows && row < field.rows - 1;
         row += kCells) {
      for (uint32_t column = firstOf(range.column);
           column < range.column + range.columns && column < field.columns - 1; column += kCells) {
        HeightTile*& tile = field.tileAt(column, row);
        if (round == 0 && !makeOwn(tile)) {
          if (index != original) releaseResource(index);
          return kNoResource;
        }
        if (round == 0) continue;
        edit(*tile, column, row);
        refresh(field, field.topLevel, 0, 0, Cell(static_cast<int>(column), 0, static_cast<int>(row)));
        // The field's hash is a sum over the tiles, so that it does not depend on the edits that led here.
        Hasher hasher;
        hasher.add(column + kMaxFieldSamples * row);
        hasher.add(tile->heights, sizeof tile->heights + sizeof tile->solid);
        field.hash += hasher.state - tile->hash;
        tile->hash = hasher.state;
      }
    }
  }
  const float low = smallest(field.ranges[0].min), high = largest(field.ranges[0].max);
  field.bounds.min.y = low <= high ? low : 0.0f;
  field.bounds.max.y = low <= high ? high : 0.0f;
  return index;
}

/// In a new field, it also sets which cells are solid.
uint32_t writeSamples(uint32_t index, const SampleRange& range, const float* heights, bool isNew,
                      const uint32_t* holes) {
  return editTiles(index, range, [&](HeightTile& tile, uint32_t column, uint32_t row) {
    for (uint32_t z = 0; z < kSamples; ++z) {
      for (uint32_t x = 0; x < kSamples; ++x) {
        // Before the range, these wrap around to beyond it.
        const uint32_t u = column + x - range.column, v = row + z - range.row;
        if (u < range.columns && v < range.rows)
          tile.heights[x + kSamples * z] = heights[u + range.columns * v];
      }
      if (!isNew || z == kCells || row + z >= range.rows - 1) continue;
      const uint32_t cells = range.columns - 1 - column;
      tile.solid[z] = cells < kCells ? (1u << cells) - 1 : ~0u;
      if (holes != nullptr)
        tile.solid[z] &= ~holes[column / kCells + ((range.columns - 2) / kCells + 1) * (row + z)];
    }
  });
}

}  // namespace

uint32_t createHeightField(uint32_t columns, uint32_t rows, const float* heights, const uint32_t* holes) {
  const uint32_t blank = addField(columns, rows, nullptr);
  if (blank == kNoResource) return kNoResource;
  const uint32_t index = writeSamples(blank, {0, 0, columns, rows}, heights, true, holes);
  if (index == kNoResource) releaseResource(blank);
  return index;
}

uint32_t setHeights(uint32_t index, const SampleRange& range, const float* heights) {
  return writeSamples(index, range, heights, false, nullptr);
}

uint32_t setHole(uint32_t index, uint32_t column, uint32_t row, bool hole) {
  const uint32_t x = column % kCells, z = row % kCells;
  // A sample that is in the cell's tile and in no other.
  return editTiles(index, {column - x + 1, row - z + 1, 1, 1}, [&](HeightTile& tile, uint32_t, uint32_t) {
    tile.solid[z] = (tile.solid[z] & ~(1u << x)) | uint32_t{!hole} << x;
  });
}

}  // namespace scree
