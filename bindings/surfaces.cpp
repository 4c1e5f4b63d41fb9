#include "calls.hpp"
#include "dynamics/heights.hpp"
#include "mesh/mesh.hpp"

namespace scree::bindings {

namespace {

const HeightField& fieldOf(const Scene& scene, uint32_t shape) {
  return resourceAt<HeightField>(scene.world.placements[shape].geometry.resource);
}

uint32_t column() { return exchange.cells.min.x; }
uint32_t row() { return exchange.cells.min.z; }

}  // namespace

uint32_t buildMesh(uint32_t vertexCount, uint32_t triangleCount, bool indexed) {
  const auto* positions = static_cast<const Float3*>(stage);
  const auto* indices = indexed ? reinterpret_cast<const uint32_t*>(positions + vertexCount) : nullptr;
  bool hasArea = true;
  const uint32_t resource = createMesh({positions, indices, triangleCount}, hasArea);
  return resource == kNoResource && hasArea ? kNone : resource;
}

uint32_t countTriangles(uint32_t resource) { return resourceAt<Mesh>(resource).triangleCount; }

uint32_t buildHeightField(uint32_t columns, uint32_t rows) {
  const uint32_t resource = createHeightField(columns, rows, static_cast<const float*>(stage));
  return resource == kNoResource ? kNone : resource;
}

uint32_t countSamples(Scene& scene, uint32_t shape, uint32_t side) {
  return side == 0 ? fieldOf(scene, shape).columns : fieldOf(scene, shape).rows;
}

void getHeight(Scene& scene, uint32_t shape) {
  exchange.number = heightOf(fieldOf(scene, shape), column(), row());
}

uint32_t setHeights(Scene& scene, uint32_t shape, uint32_t columns, uint32_t rows) {
  const auto* heights = static_cast<const float*>(stage);
  return scree::setHeights(scene.world, shape, {column(), row(), columns, rows}, heights) ? 0 : kNone;
}

bool isHole(Scene& scene, uint32_t shape) { return scree::isHole(fieldOf(scene, shape), column(), row()); }

uint32_t setHole(Scene& scene, uint32_t shape, bool hole) {
  return scree::setHole(scene.world, shape, column(), row(), hole) ? 0 : kNone;
}

}  // namespace scree::bindings
