#include "world/world.hpp"

namespace scree {

World::World() {
  for (uint32_t& mask : layerMasks) mask = kNone;
}

World::~World() {
  for (const Shape& shape : shapes) destroy(shape.grid);
}

}  // namespace scree
