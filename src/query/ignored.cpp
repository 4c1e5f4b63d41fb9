// The list of bodies that a query passes through.
#include "core/sort.hpp"
#include "query/pieces.hpp"

namespace scree {

bool setIgnoredBodies(World& world, const uint32_t* bodies, uint32_t count) {
  if (!world.ignoredBodies.resize(count)) return false;
  for (uint32_t i = 0; i < count; ++i) world.ignoredBodies[i] = bodies[i];
  sort(world.ignoredBodies.data(), count);
  return true;
}

bool isIgnored(const World& world, uint32_t body) {
  for (uint32_t low = 0, high = world.ignoredBodies.size(); low < high;) {
    const uint32_t middle = (low + high) / 2;
    if (world.ignoredBodies[middle] == body) return true;
    if (world.ignoredBodies[middle] < body) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return false;
}

}  // namespace scree
