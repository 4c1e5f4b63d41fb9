#include "calls.hpp"
#include "core/resource.hpp"

namespace scree::bindings {

void retainGeometry(uint32_t resource) { retainResource(resource); }

void releaseGeometry(uint32_t resource) { releaseResource(resource); }

uint32_t addShape(Scene& scene, uint32_t body) { return scree::addShape(scene.world, body, exchange.shape); }

void configureShape(Scene& scene, uint32_t shape) {
  scree::configureShape(scene.world, shape, exchange.shape);
}

void removeShape(Scene& scene, uint32_t shape) { removeAndRelease(scene, scree::removeShape, shape); }

bool closestPoint(Scene& scene, uint32_t shape) {
  Vec3 closest = kZero;
  const bool found = scree::closestPoint(scene.world, shape, exchange.point, closest);
  exchange.vector = closest;
  return found;
}

void toCells(Scene& scene, uint32_t shape) {
  const World& world = scene.world;
  const ShapeSettings& settings = world.shapes[shape].settings;
  const Vec3 inBody = toLocal(world.poses[world.placements[shape].body].transform(), exchange.point);
  exchange.vector = toLocal(settings.local, inBody) / settings.geometry.cellSize;
}

}  // namespace scree::bindings
