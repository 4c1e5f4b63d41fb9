#pragma once

#include "voxels/grid.hpp"

namespace scree {

/// Solid cells that are joined by their faces.
struct Component {
  ChunkTable cells;
  uint32_t count = 0;
};

/// Adds one set of cells to another. False if there is no memory.
[[nodiscard]] bool addCells(ChunkTable& set, const ChunkTable& more);

/// Gives `visit` each component beside `Grid::emptied` that has at most `maxCells` cells and, unless the grid
/// has a `GridBody`, no anchor. It may take the cells. `overflows` counts the searches that gave up at
/// `maxCells`, of which a component may have several. False if there is no memory, or if `visit` returns
/// false.
[[nodiscard]] bool forEachComponent(const Grid& grid, uint32_t maxCells, uint32_t& overflows,
                                    const Callback<bool(Component&)>& visit);

}  // namespace scree
