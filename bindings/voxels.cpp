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

/// Of `exchange.cells`.
uint32_t edit(Scene& scene, uint32_t shape, Brush& brush) {
  const Grid& old = gridOf(scene, shape);
  CellRange filled = brush.range = brush.region = {exchange.cells.min, exchange.cells.max};
  if (old.body != nullptr && brush.canFill() && !filled.empty()) {
    if (!old.bounds.empty()) include(filled, old.bounds);
    if (!fitsDynamicGrid(filled)) return kTooLarge;
  }
  Change change;
  if (!editGrid(scene.world, shape, brush.marks, change,
                [&](Grid& grid) { return paint(grid, brush, change); }))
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
  Brush brush{.block = static_cast<uint8_t>(block), .marks = wake};
  return edit(scene, shape, brush);
}

uint32_t fillBall(Scene& scene, uint32_t shape, uint32_t block) {
  exchange.cells = packed(rangeOf(exchange.ball));
  Brush brush{.block = static_cast<uint8_t>(block),
              .ball = &exchange.ball,
              .only = exchange.hasOnly != 0 ? &exchange.only : nullptr};
  return edit(scene, shape, brush);
}

uint32_t setRegion(Scene& scene, uint32_t shape, bool skipEmpty) {
  Brush brush{.skipEmpty = skipEmpty, .source = static_cast<const uint8_t*>(stage)};
  return edit(scene, shape, brush);
}

void getRegion(Scene& scene, uint32_t shape) {
  scree::getRegion(gridOf(scene, shape), {exchange.cells.min, exchange.cells.max},
                   static_cast<uint8_t*>(stage));
}

uint32_t setBlockType(Scene& scene, uint32_t shape, uint32_t block, bool solid, bool anchor,
                      uint32_t boxCount) {
  Change change{gridOf(scene, shape).bounds, gridOf(scene, shape).chunks.size()};
  const bool done = editGrid(scene.world, shape, true, change, [&](Grid& grid) {
    return scree::setBlockType(
        grid, block, {exchange.block, solid, anchor, boxCount, static_cast<const PackedAabb*>(stage)});
  });
  return done ? 0 : kNone;
}

void countCells(Scene& scene, uint32_t shape) {
  exchange.ball.radius = static_cast<double>(countSolidCells(gridOf(scene, shape)));
}

bool findCellBounds(Scene& scene, uint32_t shape) {
  const CellRange bounds = tightBounds(gridOf(scene, shape));
  exchange.cells = packed(bounds);
  return fitsDynamicGrid(bounds);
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
