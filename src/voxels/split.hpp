#pragma once

#include "voxels/components.hpp"
#include "voxels/edits.hpp"

namespace scree {

struct Crumb {
  PackedCell cell;
  uint32_t block;
};

/// What comes loose from a grid.
struct GridSplit {
  GridSplit() = default;
  GridSplit(const GridSplit&) = delete;
  GridSplit& operator=(const GridSplit&) = delete;
  ~GridSplit() {
    for (const uint32_t piece : pieces) releaseResource(piece);
  }

  LooseCells loose;
  /// New grids, each with a `GridBody`, by their lowest cells. This holds one count of each.
  Array<uint32_t> pieces;
  /// The cells of the components that are too small to be pieces.
  Array<Crumb> crumbs;
};

/// Finds what comes loose, and leaves the grid as it is. Both return false if there is no memory.
[[nodiscard]] bool planSplit(const Grid& grid, uint32_t minCells, uint32_t maxCells, GridSplit& split);
/// Takes those cells out of the grid and forgets which were emptied, or else changes nothing.
[[nodiscard]] bool applySplit(Grid& grid, const GridSplit& split, Change& change);

}  // namespace scree
