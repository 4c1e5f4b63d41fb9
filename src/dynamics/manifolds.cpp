#include "dynamics/manifolds.hpp"

#include <cstring>

#include "dynamics/surfaces.hpp"

namespace scree {
namespace {

/// Gives a pair its first manifold, which is short if the pair says so; or makes its short one full; or gives
/// it one more.
bool addManifold(World& world, Pair& pair) {
  const bool isShort = pair.isShort != 0 && pair.data == kNone;
  if (!reserveManifolds(world, isShort ? 0 : 1, isShort ? 1 : 0)) return false;
  pair.flags |= kMaterialStale;
  if (isShort) {
    pair.data = world.shortManifoldSlots.take(world.shortManifolds);
    std::memcpy(&world.shortManifolds[pair.data], &kBlank<Manifold>, sizeof(ShortManifold));
    return true;
  }
  const uint32_t index = world.manifoldSlots.take(world.manifolds);
  Manifold& manifold = world.manifolds[index] = kBlank<Manifold>;
  if (pair.isShort != 0) {
    std::memcpy(static_cast<void*>(&manifold), &world.shortManifolds[pair.data], sizeof(ShortManifold));
    removeManifolds(world, pair);
    pair.isShort = 0;
  }
  uint32_t* last = &pair.data;
  while (*last != kNone) last = &world.manifolds[*last].next;
  *last = index;
  return true;
}

bool lacksRoom(const World& world, const Pair& pair, uint32_t count, bool fitsShort) {
  if (pair.isShort != 0) return pair.data == kNone || !fitsShort;
  for (uint32_t index = pair.data; index != kNone && --count > 0;) index = world.manifolds[index].next;
  return count > 0;
}

}  // namespace

bool reserveManifolds(World& world, uint32_t fullCount, uint32_t shortCount) {
  return world.manifoldSlots.reserve(fullCount, world.manifolds) &&
         world.shortManifoldSlots.reserve(shortCount, world.shortManifolds);
}

bool makeRoom(World& world, Pair& pair, uint32_t count, bool isOnePoint, bool mayAllocate) {
  const bool surfaced = (pair.flags & kMaterialStale) != 0 ? hasSurface(world, pair) : pair.hasSurface != 0;
  const bool fitsShort = isOnePoint && !surfaced;
  if (pair.data == kNone) pair.isShort = fitsShort ? 1 : 0;
  while (lacksRoom(world, pair, count, fitsShort)) {
    if (!mayAllocate || !addManifold(world, pair)) return false;
  }
  pair.hasSurface = surfaced ? 1 : 0;
  return true;
}

void removeManifolds(World& world, Pair& pair) {
  for (; pair.data != kNone; pair.data = firstManifold(world, pair).next)
    (pair.isShort != 0 ? world.shortManifoldSlots : world.manifoldSlots).give(pair.data);
}

}  // namespace scree
