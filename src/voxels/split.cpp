#include "voxels/split.hpp"

#include <utility>

#include "core/sort.hpp"
#include "voxels/flood.hpp"
#include "voxels/grid_body.hpp"

namespace scree {
namespace {

/// Gives the first cell and the lanes of each row that has any of a component's cells.
void forEachRow(const Component& component, const Callback<void(Cell4 first, uint32_t lanes)>& visit) {
  component.cells.forEach([&](const Chunk& chunk) {
    const CellBits& cells = filledCells(&chunk);
    for (int index = 0; index < kChunkRows; ++index) {
      const uint32_t lanes = cells.rows[index];
      if (lanes != 0) visit(chunkCorner(chunk.key) + Cell4(0, index & 15, index >> 4), lanes);
    }
    return true;
  });
}

struct Extent {
  explicit Extent(const Component& component) {
    forEachRow(component, [this](Cell4 first, uint32_t lanes) {
      includeLanes(bounds, first, lanes);
      constexpr int64_t kSide = 2 * kMaxCell + 1;
      const int64_t order = (first[1] * kSide + first[2]) * kSide + first[0] + __builtin_ctz(lanes);
      if (order < lowest) lowest = order;
    });
  }

  CellRange bounds;
  /// As in `LoosePiece`.
  int64_t lowest = INT64_MAX;
};

bool loosen(const Grid& grid, const Component& component, uint32_t minCells, GridSplit& split) {
  const Extent extent(component);
  if (component.count == 0 || !fitsDynamicGrid(extent.bounds)) return true;
  if (!addCells(split.cells, component.cells)) return false;
  if (component.count < minCells) {
    if (!split.crumbs.reserveMore(component.count)) return false;
    forEachRow(component, [&](Cell4 first, uint32_t lanes) {
      for (; lanes != 0; lanes &= lanes - 1) {
        const Cell4 cell = first + Cell4(__builtin_ctz(lanes), 0, 0);
        split.crumbs.push({Cell(cell), getBlock(grid, cell)});
      }
    });
    return true;
  }
  const uint32_t resource = split.pieces.reserveMore() ? createGrid(&grid) : kNoResource;
  if (resource == kNoResource) return false;
  split.pieces.push({extent.lowest, resource});
  Brush copy{.range = extent.bounds, .stencil = &component.cells, .model = &grid, .marks = false};
  Change change;
  return paint(editableGrid(resource), copy, change) && addGridBody(editableGrid(resource));
}

}  // namespace

void GridSplit::clear() {
  while (!pieces.empty()) releaseResource(pieces.pop().resource);
  crumbs.clear();
  cells.clear();
}

bool planSplit(const Grid& grid, uint32_t minCells, uint32_t maxCells, GridSplit& split) {
  // Of a dynamic grid, the largest so far is held back.
  Component largest;
  uint32_t overflows = 0;
  const bool done = forEachComponent(grid, maxCells, overflows, [&](Component& component) {
    if (grid.body != nullptr &&
        (component.count != largest.count ? component.count > largest.count
                                          : Extent(component).lowest < Extent(largest).lowest)) {
      component.cells.swap(largest.cells);
      std::swap(component.count, largest.count);
    }
    return loosen(grid, component, minCells, split);
  });
  if (!done) return false;
  if (grid.body != nullptr && overflows > 1) {
    // Only a full count tells which of them is the largest.
    split.clear();
    return planSplit(grid, minCells, UINT32_MAX, split);
  }
  if (overflows > 0 && !loosen(grid, largest, minCells, split)) return false;
  sort(split.pieces.data(), split.pieces.size(),
       [](const LoosePiece& a, const LoosePiece& b) { return a.lowest < b.lowest; });
  return true;
}

bool applySplit(Grid& grid, const GridSplit& split, Change& change) {
  Brush eraser{.range = kAllCells, .stencil = &split.cells, .marks = false};
  if (!paint(grid, eraser, change)) return false;
  grid.emptied.clear();
  return true;
}

}  // namespace scree
