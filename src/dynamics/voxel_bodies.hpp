#pragma once

#include "voxels/edits.hpp"
#include "world/world.hpp"

// Editing the grids of shapes, and keeping those of dynamic bodies ready for a step. What returns false ran
// out of memory and changed nothing.
namespace scree {

/// Makes an edit through `apply`, and tells the scene. Bodies that touch the changed cells wake if `wakes` is
/// set. On a dynamic body, every cell keeps its place and its velocity.
[[nodiscard]] bool editGrid(World& world, uint32_t shape, bool wakes, Change& change,
                            const Callback<bool(Grid&)>& apply);

/// Gives each grid of a body its `GridBody`, or takes it away. The grids fit a dynamic body.
[[nodiscard]] bool setGridsDynamic(World& world, uint32_t body, bool dynamic);

/// Brings the covers of a dynamic body's grids up to date.
[[nodiscard]] bool refreshCovers(const World& world, uint32_t body);

}  // namespace scree
