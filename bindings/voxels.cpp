#include "calls.hpp"
#include "dynamics/splitting.hpp"
#include "dynamics/voxel_bodies.hpp"
#include "voxels/grid_body.hpp"

namespace scree::bindings {

namespace {

Array<SplitPiece> splitPieces;
Array<Crumb> splitCrumbs;

const Grid& gridOf(Scene& scene, uint32_t shape) {
  return *scree::gridOf(scene.world.placements[shape].geometry);
}

/// `filled` holds the cells that the edit can fill.
uint32_t edit(Scene& scene, uint32_t shape, CellRange filled, bool wake,
              const Callback<bool(Grid&, Change&)>& apply) {
  const Grid& old = gridOf(scene, shape);
  if (old.body != nullptr && !filled.empty()) {
    if (!old.bounds.empty()) include(filled, old.bounds);
    if (!fitsDynamicGrid(filled)) return kTooLarge;
  }
  Change change;
  if (!editGrid(scene.world, shape, wake, change, [&](Grid& grid) { return apply(grid, change); }))
    return kNone;
  return change.count < INT32_MAX ? change.count : INT32_MAX;
}

}  // namespace

uint32_t getBlock(Scene& scene, uint32_t shape) {
  return scree::getBlock(gridOf(scene, shape), exchange.cells.min);
}

uint32_t setBlock(Scene& scene, uint32_t shape, uint32_t block) {
  exchange.cells.max = exchange.cells.min + 1;
  return fillCells(scene, shape, block, true);
}

uint32_t fillCells(Scene& scene, uint32_t shape, uint32_t block, bool wake) {
  return edit(scene, shape, block != 0 ? exchange.cells : CellRange{}, wake, [&](Grid& grid, Change& change) {
    return wake ? fillRange(grid, exchange.cells, block, change) : unloadRange(grid, exchange.cells, change);
  });
}

uint32_t fillBall(Scene& scene, uint32_t shape, uint32_t block) {
  const BlockSet* only = exchange.hasOnly != 0 ? &exchange.only : nullptr;
  const bool fills = block != 0 && (only == nullptr || only->has(0));
  return edit(
      scene, shape, fills ? rangeOf(exchange.ball) : CellRange{}, true,
      [&](Grid& grid, Change& change) { return fillSphere(grid, exchange.ball, block, only, change); });
}

uint32_t setRegion(Scene& scene, uint32_t shape, bool skipEmpty) {
  return edit(scene, shape, exchange.cells, true, [&](Grid& grid, Change& change) {
    return scree::setRegion(grid, exchange.cells, static_cast<const uint8_t*>(stage), skipEmpty, change);
  });
}

void getRegion(Scene& scene, uint32_t shape) {
  scree::getRegion(gridOf(scene, shape), exchange.cells, static_cast<uint8_t*>(stage));
}

uint32_t setBlockType(Scene& scene, uint32_t shape, uint32_t block, bool solid, bool anchor,
                      uint32_t boxCount) {
  return edit(scene, shape, {}, true, [&](Grid& grid, Change& change) {
    const auto& [material, density, fluid] = exchange.block;
    change = {grid.bounds, grid.bounds.empty() ? 0u : 1u};
    return scree::setBlockType(
        grid, block, {material, solid, static_cast<const Aabb*>(stage), boxCount, density, anchor, fluid});
  });
}

void countCells(Scene& scene, uint32_t shape) {
  exchange.ball.radius = static_cast<double>(countSolidCells(gridOf(scene, shape)));
}

bool findCellBounds(Scene& scene, uint32_t shape) {
  exchange.cells = tightBounds(gridOf(scene, shape));
  return fitsDynamicGrid(exchange.cells);
}

uint32_t splitGrid(Scene& scene, uint32_t shape, uint32_t minCells, uint32_t maxCells) {
  return splitShape(scene.world, shape, minCells, maxCells, splitPieces, splitCrumbs) ? publish(splitPieces)
                                                                                      : kNone;
}

uint32_t listCrumbs() { return publish(splitCrumbs); }

void closeSplit() {
  splitPieces.reset();
  splitCrumbs.reset();
}

uint32_t explode(Scene& scene) { return scree::explode(scene.world, exchange.blast) ? 0 : kNone; }

}  // namespace scree::bindings
