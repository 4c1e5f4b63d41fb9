#pragma once

#include "voxels/grid.hpp"

// Finds the sets of solid cells, joined by their faces, that edits have cut off.
namespace scree {

/// Some cells of one brick.
struct BrickCells {
  uint64_t cells;
  Cell corner;
};

struct Component {
  /// Its lowest cell by y, z and x, as one number that sorts in that order.
  uint64_t lowest;
  uint64_t cellCount;
  CellRange bounds;
  /// In `LooseCells::bricks`, where those of one chunk follow each other.
  uint32_t firstBrick, brickCount;
};

struct LooseCells {
  /// By their lowest cells.
  Array<Component> components;
  Array<BrickCells> bricks;
};

/// Looks at the components beside `Grid::emptied`. With a `GridBody` all but the largest are loose. Without,
/// those are that hold no anchor, have at most `maxCells` cells and fit a dynamic grid. False if there is no
/// memory.
[[nodiscard]] bool findLooseCells(const Grid& grid, uint64_t maxCells, LooseCells& loose);

}  // namespace scree
