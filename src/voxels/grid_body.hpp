#pragma once

#include "math/float4.hpp"
#include "voxels/grid.hpp"

// What a grid needs on a dynamic body: sums for its mass, and a cover of boxes for its contacts. All of it
// follows from the cells and block types, whatever edits made them.
namespace scree {

/// The most cells that a dynamic grid spans on an axis. Its sums then stay under 2^51, exact in a double.
inline constexpr int kMaxDynamicSpan = 1024;

/// Over the cells of one block type, the sums of p[i] p[j] for i <= j, where p is (x, y, z, 1). They wrap
/// around, and come out right once they are moved to an origin near the cells.
struct CellSums {
  uint64_t products[4][4] = {};
};

/// The part of a cover that lies in a range of up to 16³ cells.
struct CoverTile {
  /// Holds all of its boxes.
  CoverBox bounds;
  /// Which of the grid's tiles it is, counting the empty ones.
  uint32_t place;
  uint32_t firstBox, endBox;
};

struct GridBody {
  /// The grid's bounds when the tiles were made, and the cells that have changed since.
  CellRange covered, stale;
  /// By block type, one more than its index in `sums`, or zero. Edits keep these up to date.
  uint8_t sumsOfBlock[256] = {};
  Array<CellSums> sums;

  /// The tiles that hold anything solid, by z, y and x.
  Array<CoverTile> tiles;
  /// In cells from `Grid::bounds.min`. Boxes of different cells do not overlap.
  Array<CoverBox> boxes;
};

/// Volume, centre and spread of a grid's solid cells, in cells from `Grid::bounds.min`.
struct GridMoments {
  /// The integrals of density times p[i] p[j] for i <= j, where p is (x, y, z, 1).
  double mass[4][4] = {};
  double volume = 0.0;
};

[[nodiscard]] SCREE_INLINE bool fitsDynamicGrid(const CellRange& bounds) {
  return !onAnyAxis((bounds.max - bounds.min).lanes > kMaxDynamicSpan);
}
/// Gives a grid whose cells fit a `GridBody`, with a stale cover. False if there is no memory.
[[nodiscard]] bool addGridBody(Grid& grid);
void removeGridBody(Grid& grid);
/// Gives `to` a copy of the `GridBody` of `from`, if that has one.
[[nodiscard]] bool copyGridBody(const Grid& from, Grid& to);

/// Makes room for the sums of a chunk's types, if the grid has a `GridBody`.
[[nodiscard]] bool reserveSums(Grid& grid, const Chunk& chunk);
/// Adds to the sums the rows of a chunk that `range` crosses. A `sign` of -1 takes them away.
void tally(GridBody& body, const Chunk& chunk, const CellRange& range, int sign);
/// Of a grid with a `GridBody`. `density` is that of the block types which have none of their own.
[[nodiscard]] GridMoments momentsOf(const Grid& grid, float density);

/// Brings the cover up to date. It is a cache, so the grid may be shared. False if there is no memory.
[[nodiscard]] bool refreshCover(const Grid& grid);

}  // namespace scree
