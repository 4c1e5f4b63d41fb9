#include "calls.hpp"
#include "core/resource.hpp"

namespace scree::bindings {

namespace {

Grid& gridOf(Scene& scene, uint32_t shape) { return *scene.world.shapes[shape].grid; }

/// Tells the scene of an edit, unless memory ran out.
uint32_t finishEdit(Scene& scene, uint32_t shape, bool done, const Change& change, bool wake = true) {
  if (!done) return kNone;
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

void removeShape(Scene& scene, uint32_t shape) { scree::removeShape(scene.world, shape); }

bool closestPoint(Scene& scene, uint32_t shape) {
  return scree::closestPoint(scene.world, shape, exchange.point, exchange.vector);
}

uint32_t getBlock(Scene& scene, uint32_t shape) {
  return scree::getBlock(gridOf(scene, shape), exchange.cells.min);
}

uint32_t setBlock(Scene& scene, uint32_t shape, uint32_t block) {
  Change change;
  const bool done = scree::setBlock(gridOf(scene, shape), exchange.cells.min, block, change);
  return finishEdit(scene, shape, done, change);
}

uint32_t fillCells(Scene& scene, uint32_t shape, uint32_t block, bool wake) {
  Change change;
  const bool done = fillRange(gridOf(scene, shape), exchange.cells, block, change);
  return finishEdit(scene, shape, done, change, wake);
}

uint32_t fillBall(Scene& scene, uint32_t shape, uint32_t block) {
  Change change;
  const BlockSet* only = exchange.hasOnly != 0 ? &exchange.only : nullptr;
  const bool done = fillSphere(gridOf(scene, shape), exchange.ball, block, only, change);
  return finishEdit(scene, shape, done, change);
}

uint32_t setRegion(Scene& scene, uint32_t shape, bool skipEmpty) {
  Change change;
  const auto* blocks = static_cast<const uint8_t*>(stage);
  const bool done = scree::setRegion(gridOf(scene, shape), exchange.cells, blocks, skipEmpty, change);
  return finishEdit(scene, shape, done, change);
}

void getRegion(Scene& scene, uint32_t shape) {
  scree::getRegion(gridOf(scene, shape), exchange.cells, static_cast<uint8_t*>(stage));
}

uint32_t setBlockType(Scene& scene, uint32_t shape, uint32_t block, bool solid, uint32_t boxCount) {
  Grid& grid = gridOf(scene, shape);
  const BlockSettings settings{exchange.material, solid, static_cast<const Aabb*>(stage), boxCount};
  const bool done = scree::setBlockType(grid, block, settings);
  return finishEdit(scene, shape, done, {grid.bounds, grid.bounds.empty() ? 0u : 1u});
}

}  // namespace scree::bindings
