#pragma once

#include "voxels/grid.hpp"

// `Grid::emptied` marks the cells that edits have turned from solid to not solid since the last split. Its
// chunks have block 1 where a cell is marked. A mark matters only beside a solid cell, so a chunk of marks
// with no chunk of cells at or beside its place is dropped: a game that never splits does not fill up.
namespace scree {

/// Makes room to mark any cells of the chunk at `corner`, or with `whole` only all of them at once.
[[nodiscard]] bool prepareMarks(Grid& grid, const Cell& corner, bool whole);
/// Each takes a chunk of marks that was prepared.
void markLanes(Chunk& marks, int y, int z, uint32_t lanes);
void markWhole(Chunk& marks);
/// Brings the marks at `corner` back to their smallest form.
void compactMarks(Grid& grid, const Cell& corner);
/// Call once the chunk of cells at `corner` is gone.
void dropLoneMarks(Grid& grid, const Cell& corner);

}  // namespace scree
