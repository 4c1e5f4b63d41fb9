#include "scene/spare_memory.hpp"

#include <initializer_list>

#include "world/fields/field.hpp"

namespace scree {
namespace {

/// With fewer slots than this, the memory is not worth the work.
constexpr uint32_t kFewSlots = 512;

/// Removes the indices that are no longer below `bound`.
void dropFrom(Array<uint32_t>& list, uint32_t bound) {
  uint32_t kept = 0;
  for (const uint32_t index : list) {
    if (index < bound) list[kept++] = index;
  }
  list.setSize(kept);
}

/// This changes which slots are taken next, and so results. It therefore follows from the state alone, never
/// from the room that arrays happen to have.
bool dropFreeTails(World& world) {
  bool dropped = false;
  for (const Section& section : kStateSections) {
    if (section.kind == Section::Kind::Table) {
      arrayOf(world, section).count = slotsAt(world, section.slotsOffset).bound();
    } else if (section.kind == Section::Kind::Slots) {
      Slots& slots = slotsAt(world, section.offset);
      if (slots.bound() < kFewSlots || slots.liveCount() > slots.bound() / 4 ||
          slots.isLive(slots.bound() - 1))
        continue;
      // The pending refits may name shapes that are gone.
      if (!dropped) world.broadPhase.refresh();
      slots.dropFreeTail();
      dropped = true;
    }
  }
  if (!dropped) return false;
  world.masses.setSize(world.bodySlots.bound());
  dropFrom(world.changedBodies, world.bodySlots.bound());
  dropFrom(world.moved, world.bodySlots.bound());
  dropFrom(world.broadPhase.moveBuffer, world.shapeSlots.bound());
  return true;
}

template <class T>
void renew(T& scratch) {
  scratch.~T();
  new (&scratch) T();
}

/// Each array keeps the room that calls which must not allocate count on.
void shrinkArrays(Scene& scene) {
  World& world = scene.world;
  // First, since each smaller array is made before the larger one is freed.
  renew(scene.solver);
  renew(scene.pairSearch);
  for (const Section& section : kStateSections) {
    if (section.kind == Section::Kind::Slots) slotsAt(world, section.offset).shrink(0);
    if (section.kind == Section::Kind::Table) arrayOf(world, section).shrink(0, section.layout->bytes);
  }
  world.masses.shrink();
  for (Array<uint32_t>* list : {&world.awake, &world.changedBodies, &world.moved, &world.bodyList})
    list->shrink(world.bodySlots.bound());
  world.broadPhase.shrink();
  world.pairSet.shrink();
  for (uint32_t index = 0; index < 2 * world.partitions.size(); ++index) {
    PairList& list = world.listOf(index);
    list.pairs.shrink();
    list.picked.clear();
    list.picked.shrink(list.pairs.size());
  }
  for (Array<uint32_t>& touches : world.touches) touches.shrink();
  world.events.shrink(world.events.size() + world.touches[0].size() + world.touches[1].size());
  world.eventPoints.shrink();
  world.triangleMemos.reset();
}

}  // namespace

void releaseSpareMemory(Scene& scene) {
  World& world = scene.world;
  const uint32_t load =
      world.bodySlots.liveCount() + world.shapeSlots.liveCount() + world.pairSlots.liveCount();
  if (dropFreeTails(world) || (scene.peakLoad > 2 * kFewSlots && load < scene.peakLoad / 4)) {
    shrinkArrays(scene);
    scene.peakLoad = 0;
  }
  if (load > scene.peakLoad) scene.peakLoad = load;
}

void removeAndRelease(Scene& scene, void (*remove)(World&, uint32_t), uint32_t index) {
  World& world = scene.world;
  const auto magnitude = [&] {
    return __builtin_clz(world.bodySlots.liveCount() + world.shapeSlots.liveCount());
  };
  const int before = magnitude();
  remove(world, index);
  if (magnitude() != before) releaseSpareMemory(scene);
}

}  // namespace scree
