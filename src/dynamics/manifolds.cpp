#include "dynamics/manifolds.hpp"

#include <cstring>

#include "dynamics/surfaces.hpp"

namespace scree {
namespace {

/// The most manifolds of each kind in a stock.
constexpr uint32_t kStockSize = 12;

Slots& slotsOf(World& world, bool isShort) {
  return isShort ? world.shortManifoldSlots : world.manifoldSlots;
}

/// Sees that this many of a kind are free.
bool keepFree(World& world, bool isShort, uint32_t count) {
  if (!(isShort ? world.shortManifoldSlots.reserve(count, world.shortManifolds)
                : world.manifoldSlots.reserve(count, world.manifolds)))
    return false;
  slotsOf(world, isShort).keepFree(count);
  world.manifolds.setSize(world.manifoldSlots.bound());
  world.shortManifolds.setSize(world.shortManifoldSlots.bound());
  return true;
}

/// kNone if there is none to be had.
uint32_t takeManifold(World& world, bool isShort, ManifoldStock* stock) {
  if (stock != nullptr) {
    ManifoldStock::Run& run = stock->runs[isShort ? 1 : 0];
    return run.next < run.end ? slotsOf(world, isShort).claim(run.next++) : kNone;
  }
  return keepFree(world, isShort, 1) ? slotsOf(world, isShort).take() : kNone;
}

/// Gives a pair its first manifold, which is short if the pair says so; or makes its short one full; or gives
/// it one more.
bool addManifold(World& world, Pair& pair, ManifoldStock* stock) {
  const bool isShort = pair.isShort != 0 && pair.data == kNone;
  // A stock cannot take the short one back.
  if (stock != nullptr && pair.isShort != 0 && !isShort) return false;
  const uint32_t index = takeManifold(world, isShort, stock);
  if (index == kNone) return false;
  pair.flags |= kMaterialStale;
  if (isShort) {
    pair.data = index;
    std::memcpy(&world.shortManifolds[index], &kBlank<Manifold>, sizeof(ShortManifold));
    return true;
  }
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

ManifoldStock stockOf(World& world, uint32_t partition) {
  ManifoldStock stock;
  for (uint32_t kind = 0; kind < 2; ++kind) {
    const uint32_t free = slotsOf(world, kind != 0).freeList().size(),
                   share = free / world.awakePartitionCount();
    const uint32_t size = share < kStockSize ? share : kStockSize, end = free - partition * size;
    stock.runs[kind] = {end - size, end};
  }
  return stock;
}

bool restock(World& world, const uint32_t (&wanted)[2]) {
  const uint32_t stocked = kStockSize * world.awakePartitionCount();
  bool roomy = true;
  for (uint32_t kind = 0; kind < 2; ++kind) {
    Slots& slots = slotsOf(world, kind != 0);
    slots.dropClaimed(stocked);
    // No more than are in use, or the next step would take them for spare memory and give them back.
    const uint32_t spare = stocked < slots.liveCount() ? stocked : slots.liveCount();
    if (wanted[kind] > 0 && !keepFree(world, kind != 0, wanted[kind] + spare)) roomy = false;
  }
  return roomy;
}

bool makeRoom(World& world, Pair& pair, uint32_t count, bool isOnePoint, ManifoldStock* stock) {
  const bool surfaced = (pair.flags & kMaterialStale) != 0 ? hasSurface(world, pair) : pair.hasSurface != 0;
  const bool fitsShort = isOnePoint && !surfaced;
  if (pair.data == kNone) pair.isShort = fitsShort ? 1 : 0;
  while (lacksRoom(world, pair, count, fitsShort)) {
    if (!addManifold(world, pair, stock)) return false;
  }
  pair.hasSurface = surfaced ? 1 : 0;
  return true;
}

void removeManifolds(World& world, Pair& pair) {
  for (; pair.data != kNone; pair.data = firstManifold(world, pair).next)
    slotsOf(world, pair.isShort != 0).give(pair.data);
}

}  // namespace scree
