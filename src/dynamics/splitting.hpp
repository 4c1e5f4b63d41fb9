#pragma once

#include "voxels/split.hpp"
#include "world/world.hpp"

namespace scree {

/// A body that a split has made, and its one shape.
struct SplitPiece {
  uint32_t body, shape;
};

/// Moves what has come loose from a shape's grid to new dynamic bodies, and fills `pieces` with those and
/// `crumbs` with the cells that were too few for one. Joints follow the cell at their anchor. If memory runs
/// out, it returns false and has changed nothing in the world.
[[nodiscard]] bool splitShape(World& world, uint32_t shape, uint32_t minCells, uint32_t maxCells,
                              Array<SplitPiece>& pieces, Array<Crumb>& crumbs);

}  // namespace scree
