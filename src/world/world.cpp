#include "world/world.hpp"

#include "core/resource.hpp"

namespace scree {

World::World() {
  for (uint32_t& mask : layerMasks) mask = kNone;
}

World::~World() {
  for (const Shape& shape : shapes) releaseResource(shape.settings.geometry.resource);
}

}  // namespace scree
