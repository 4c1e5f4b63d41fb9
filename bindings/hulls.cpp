#include "calls.hpp"
#include "convex/hull_builder.hpp"
#include "shapes/storage.hpp"

namespace scree::bindings {

uint32_t createHull(uint32_t pointCount, uint32_t maxVertices) {
  const uint32_t resource = scree::createHull(static_cast<const Float3*>(stage), pointCount, maxVertices);
  return resource != kNoResource ? resource : kNone;
}

bool isValidGeometry(uint32_t word) {
  return isValid(*reinterpret_cast<const Geometry*>(reinterpret_cast<const uint32_t*>(&exchange) + word));
}

void measureHull(uint32_t resource) { exchange.number = resourceAt<Hull>(resource).volume; }

uint32_t listHull(uint32_t resource) {
  const Hull& hull = resourceAt<Hull>(resource);
  auto* words = static_cast<uint32_t*>(stage);
  *words++ = hull.triangles.size();
  for (const uint8_t corner : hull.triangles) *words++ = corner;
  auto* positions = reinterpret_cast<Float3*>(words);
  for (const Float4& vertex : hull.vertices) *positions++ = toVec3(vertex) + hull.centroid;
  return hull.vertices.size();
}

}  // namespace scree::bindings
