#pragma once

#include "voxels/edits.hpp"

namespace scree {

struct Crumb {
  PackedCell cell;
  uint32_t block;
};

/// A new grid, with a `GridBody`.
struct LoosePiece {
  /// Its lowest cell by y, z and x, as one number that sorts in that order.
  int64_t lowest;
  uint32_t resource;
};

/// What comes loose from a grid.
struct GridSplit {
  GridSplit() = default;
  GridSplit(const GridSplit&) = delete;
  GridSplit& operator=(const GridSplit&) = delete;
  ~GridSplit() { clear(); }
  void clear();

  /// By their lowest cells. This holds one count of each.
  Array<LoosePiece> pieces;
  /// The cells of the components that are too small to be pieces.
  Array<Crumb> crumbs;
  /// The set of the cells of both.
  ChunkTable cells;
};

/// Looks at the components beside `Grid::emptied`: the sets of solid cells that are joined by their faces.
/// With a `GridBody` all but the largest come loose. Without, those do that hold no anchor, have at most
/// `maxCells` cells and fit a dynamic grid. It leaves the grid as it is. Both return false if there is no
/// memory.
[[nodiscard]] bool planSplit(const Grid& grid, uint32_t minCells, uint32_t maxCells, GridSplit& split);
/// Takes those cells out of the grid and forgets which were emptied, or else changes nothing.
[[nodiscard]] bool applySplit(Grid& grid, const GridSplit& split, Change& change);

}  // namespace scree
