#include "dynamics/exclusions.hpp"

#include <cstring>

#include "dynamics/pairs.hpp"

namespace scree {
namespace {

/// Into reserved room.
void insert(World& world, uint32_t body, uint32_t other) {
  const uint32_t at = findExclusion(world, body, other), later = world.exclusions.size() - at;
  world.exclusions.push({});
  Exclusion* item = world.exclusions.data() + at;
  std::memmove(item + 1, item, later * sizeof(Exclusion));
  *item = {body, other};
}

void erase(World& world, uint32_t at, uint32_t count) {
  Exclusion* item = world.exclusions.data() + at;
  std::memmove(item, item + count, (world.exclusions.size() - at - count) * sizeof(Exclusion));
  world.exclusions.setSize(world.exclusions.size() - count);
}

void remove(World& world, uint32_t body, uint32_t other) {
  if (areExcluded(world, body, other)) erase(world, findExclusion(world, body, other), 1);
}

}  // namespace

uint32_t findExclusion(const World& world, uint32_t body, uint32_t other) {
  uint32_t low = 0, high = world.exclusions.size();
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    const Exclusion& item = world.exclusions[middle];
    if (item.body < body || (item.body == body && item.other < other)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

bool setPairCollision(World& world, uint32_t bodyA, uint32_t bodyB, bool collide) {
  if (areExcluded(world, bodyA, bodyB) != collide) return true;
  if (collide) {
    remove(world, bodyA, bodyB);
    remove(world, bodyB, bodyA);
  } else {
    if (!world.exclusions.reserveMore(2)) return false;
    insert(world, bodyA, bodyB);
    insert(world, bodyB, bodyA);
  }
  // The side that moves has the fewer pairs, as a rule.
  reviewPairs(world, world.headers[bodyB].type > world.headers[bodyA].type ? bodyB : bodyA, kNone);
  return true;
}

void removeExclusions(World& world, uint32_t body) {
  const uint32_t first = findExclusion(world, body, 0), count = findExclusion(world, body + 1, 0) - first;
  if (count == 0) return;
  if (count == 1) {
    const uint32_t other = world.exclusions[first].other;
    erase(world, first, 1);
    remove(world, other, body);
    return;
  }
  // One pass, however many there are.
  uint32_t kept = 0;
  for (const Exclusion item : world.exclusions) {
    if (item.body != body && item.other != body) world.exclusions[kept++] = item;
  }
  world.exclusions.setSize(kept);
}

}  // namespace scree
