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

struct CoverBox {
  Float4 center, half;
};

/// The part of a cover that lies in a range of up to 16³ cells. Its boxes are in cells, from `place.min`.
struct CoverTile {
  /// Holds all of its boxes.
  CoverBox bounds;
  CellRange place;
  uint32_t firstBox, boxCount;
};

struct GridBody {
  /// By block type, one more than its index in `sums`, or zero. Edits keep these up to date.
  uint8_t sumsOfBlock[256] = {};
  Array<CellSums> sums;

  /// The tiles that hold anything solid, by z, y and x. Boxes of different cells do not overlap.
  Array<CoverTile> tiles;
  Array<CoverBox> boxes;
  /// The grid's bounds when the tiles were made, and the cells that have changed since.
  CellRange covered, stale;

  void markStale(const CellRange& cells) {
    if (!cells.empty()) include(stale, cells);
  }
};

/// Volume, centre and spread of a grid's solid cells, in cells from `Grid::bounds.min`.
struct GridMoments {
  /// The integrals of density times p[i] p[j] for i <= j, where p is (x, y, z, 1).
  double mass[4][4] = {};
  double volume = 0.0;
};

[[nodiscard]] bool fitsDynamicGrid(const CellRange& bounds);
/// Gives a grid whose cells fit a `GridBody`, with a stale cover. False if there is no memory.
[[nodiscard]] bool addGridBody(Grid& grid);
void removeGridBody(Grid& grid);
/// Gives `to` a copy of the `GridBody` of `from`, if that has one.
[[nodiscard]] bool copyGridBody(const Grid& from, Grid& to);

/// Makes room for the sums of these types, if the grid has a `GridBody`.
[[nodiscard]] bool reserveSums(Grid& grid, const BlockSet& blocks);
/// Adds `length` cells that run along x from `first` to the sums. A `sign` of -1 takes them away.
void tallyRun(GridBody& body, uint8_t block, const Cell& first, int length, int sign);
/// The same for the cells of a row that are among `lanes`.
void tallyRow(GridBody& body, Row row, uint32_t lanes, const Cell& first, int sign);
/// Of a grid with a `GridBody`. `density` is that of the block types which have none of their own.
[[nodiscard]] GridMoments momentsOf(const Grid& grid, float density);

/// Brings the cover up to date. It is a cache, so the grid may be shared. False if there is no memory.
[[nodiscard]] bool refreshCover(const Grid& grid);

}  // namespace scree
