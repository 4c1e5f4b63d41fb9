#pragma once

#include "core/array.hpp"
#include "core/resource.hpp"
#include "math/float4.hpp"

// A height field in its own units: sample (column, row) lies at (column, height, row), and a cell is cut from
// its corner (column + 1, row) to (column, row + 1). A quadtree of height ranges lies over the cells. A node
// of level n is 2ⁿ cells wide; those of up to a tile's size are stored in the tiles.
namespace scree {

/// Samples along either side.
inline constexpr uint32_t kMaxFieldSamples = 8193;

/// Of a node's four quarters, by column and then by row. Inside out where a quarter has only holes.
struct HeightRanges {
  Float4 min, max;
};

/// 32 × 32 cells, shared by the versions of a field until one edits them. It has its own copy of the samples
/// on its far borders.
struct HeightTile {
  static constexpr uint32_t kLevel = 5, kCells = 1u << kLevel, kSamples = kCells + 1;

  /// Levels 5 to 2, each by rows.
  HeightRanges ranges[1 + 4 + 16 + 64];
  /// Padded, so that four can be read from any.
  float heights[kSamples * kSamples + 3];
  /// For each row, a bit for each cell that is in the field and is no hole.
  uint32_t solid[kCells];
  uint64_t hash;
  uint32_t references;

  /// From the lowest corner of one of its cells on, which is given by its place in the field.
  [[nodiscard]] SCREE_INLINE const float* samplesAt(uint32_t column, uint32_t row) const {
    return heights + column % kCells + kSamples * (row % kCells);
  }
};

struct HeightField : Resource {
  uint32_t columns = 0, rows = 0;
  uint32_t tileColumns = 0;
  /// Of the root, which is above the tiles.
  uint32_t topLevel = 0;
  Array<HeightTile*> tiles;
  /// The levels above the tiles, from the root down, each by rows.
  Array<HeightRanges> ranges;
  /// Of the surface.
  Aabb bounds;

  /// The tile of a cell.
  [[nodiscard]] SCREE_INLINE HeightTile*& tileAt(uint32_t column, uint32_t row) const {
    return const_cast<HeightTile*&>(
        tiles[column / HeightTile::kCells + tileColumns * (row / HeightTile::kCells)]);
  }
  /// Of the node of `level` that holds a cell.
  [[nodiscard]] SCREE_INLINE HeightRanges& rangesAt(uint32_t level, uint32_t column, uint32_t row) const {
    const bool inTile = level <= HeightTile::kLevel;
    HeightRanges* pyramid = inTile ? tileAt(column, row)->ranges : const_cast<HeightRanges*>(ranges.data());
    const uint32_t depth = (inTile ? HeightTile::kLevel : topLevel) - level, mask = (1u << depth) - 1;
    const uint32_t above = 0x55555555u & ((1u << 2 * depth) - 1);
    return pyramid[above + ((column >> level) & mask) + (((row >> level) & mask) << depth)];
  }
};

/// A rectangle of samples, within the field.
struct SampleRange {
  uint32_t column = 0, row = 0, columns = 0, rows = 0;
};

/// Returns a new resource, or `kNoResource` if memory ran out. Each side has 2 to `kMaxFieldSamples` samples.
/// `holes`, if given, has for each row of cells a bit for each that is a hole, in words of 32.
[[nodiscard]] uint32_t createHeightField(uint32_t columns, uint32_t rows, const float* heights,
                                         const uint32_t* holes = nullptr);

// An edit returns the version of the field that has the change, or `kNoResource` if memory ran out. That is
// `index` itself if the caller has its only count. Else it is a new resource, which shares all tiles but
// those that changed, and the caller has a count of both.

/// `heights` is by rows. The range is not empty.
[[nodiscard]] uint32_t setHeights(uint32_t index, const SampleRange& range, const float* heights);
/// Of the cell whose lowest corner is that sample.
[[nodiscard]] uint32_t setHole(uint32_t index, uint32_t column, uint32_t row, bool hole);

[[nodiscard]] float heightOf(const HeightField& field, uint32_t column, uint32_t row);
[[nodiscard]] bool isHole(const HeightField& field, uint32_t column, uint32_t row);

/// How far the surface is above `point`. Vastly negative beside the field and at a hole.
[[nodiscard]] float depthUnder(const HeightField& field, Float4 point);

}  // namespace scree
