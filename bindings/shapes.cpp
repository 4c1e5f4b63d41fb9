#include "calls.hpp"
#include "core/resource.hpp"

namespace scree::bindings {

namespace {

const Grid& gridOf(Scene& scene, uint32_t shape) {
  return *scree::gridOf(scene.world.placements[shape].geometry);
}

/// Makes an edit and tells the scene of it, unless memory runs out.
uint32_t edit(Scene& scene, uint32_t shape, bool wake, const Callback<bool(Grid&, Change&)>& apply) {
  Grid* grid = ownGrid(scene.world, shape);
  Change change;
  if (grid == nullptr || !apply(*grid, change)) return kNone;
  if (change.count != 0) gridEdited(scene.world, shape, change.range, wake);
  return change.count < INT32_MAX ? change.count : INT32_MAX;
}

}  // namespace

void retainGeometry(uint32_t resource) { retainResource(resource); }

void releaseGeometry(uint32_t resource) { releaseResource(resource); }

uint32_t addShape(Scene& scene, uint32_t body) { return scree::addShape(scene.world, body, exchange.shape); }

void configureShape(Scene& scene, uint32_t shape) {
  scree::configureShape(scene.world, shape, exchange.shape);
}

void removeShape(Scene& scene, uint32_t shape) { removeAndRelease(scene, scree::removeShape, shape); }

bool closestPoint(Scene& scene, uint32_t shape) {
  return scree::closestPoint(scene.world, shape, exchange.point, exchange.vector);
}

void toCells(Scene& scene, uint32_t shape) {
  const World& world = scene.world;
  const ShapeSettings& settings = world.shapes[shape].settings;
  const Vec3 inBody = toLocal(world.poses[world.placements[shape].body].transform(), exchange.point);
  exchange.vector = toLocal(settings.local, inBody) / settings.geometry.cellSize;
}

uint32_t getBlock(Scene& scene, uint32_t shape) {
  return scree::getBlock(gridOf(scene, shape), exchange.cells.min);
}

uint32_t setBlock(Scene& scene, uint32_t shape, uint32_t block) {
  exchange.cells.max = exchange.cells.min + 1;
  return fillCells(scene, shape, block, true);
}

uint32_t fillCells(Scene& scene, uint32_t shape, uint32_t block, bool wake) {
  return edit(scene, shape, wake, [&](Grid& grid, Change& change) {
    return wake ? fillRange(grid, exchange.cells, block, change) : unloadRange(grid, exchange.cells, change);
  });
}

uint32_t fillBall(Scene& scene, uint32_t shape, uint32_t block) {
  return edit(scene, shape, true, [&](Grid& grid, Change& change) {
    return fillSphere(grid, exchange.ball, block, exchange.hasOnly != 0 ? &exchange.only : nullptr, change);
  });
}

uint32_t setRegion(Scene& scene, uint32_t shape, bool skipEmpty) {
  return edit(scene, shape, true, [&](Grid& grid, Change& change) {
    return scree::setRegion(grid, exchange.cells, static_cast<const uint8_t*>(stage), skipEmpty, change);
  });
}

void getRegion(Scene& scene, uint32_t shape) {
  scree::getRegion(gridOf(scene, shape), exchange.cells, static_cast<uint8_t*>(stage));
}

uint32_t setBlockType(Scene& scene, uint32_t shape, uint32_t block, bool solid, uint32_t boxCount) {
  return edit(scene, shape, true, [&](Grid& grid, Change& change) {
    change = {grid.bounds, grid.bounds.empty() ? 0u : 1u};
    return scree::setBlockType(grid, block,
                               {exchange.material, solid, static_cast<const Aabb*>(stage), boxCount});
  });
}

}  // namespace scree::bindings
