#include "dynamics/events.hpp"

#include "dynamics/mass.hpp"

namespace scree {
namespace {

/// Counts on from a kind's enter in `EventType`.
enum Phase : uint32_t { kEnter, kStay, kExit };

bool reserveEvents(World& world, uint32_t count) {
  return world.events.reserveMore(world.touches[0].size() + world.touches[1].size() + count);
}

uint32_t layersOf(const World& world, const Pair& pair) {
  return 1u << world.headers[pair.bodies[0]].layer | 1u << world.headers[pair.bodies[1]].layer;
}

bool isTouchingPoint(const Manifold& manifold, uint32_t point) {
  return manifold.stepImpulses[point] > 0.0f || manifold.patch.points[point].separation <= kSlop;
}

uint32_t countTouchingPoints(const World& world, const Pair& pair) {
  uint32_t count = 0;
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    for (uint32_t i = 0; i < manifold.patch.count; ++i) count += isTouchingPoint(manifold, i) ? 1 : 0;
  });
  return count;
}

/// A contact's older shape comes first, so that its events agree even if the pair's sides are swapped in
/// between.
void record(World& world, const Pair& pair, Phase phase) {
  const bool contact = pair.kind != PairKind::Trigger;
  const uint32_t ids[2] = {world.placements[pair.shapes[0]].id, world.placements[pair.shapes[1]].id};
  const uint32_t first = contact && ids[0] > ids[1] ? 1 : 0;
  Event& event = world.events.push({static_cast<EventType>((contact ? 3 : 0) + phase),
                                    {pair.shapes[first], pair.shapes[1 - first]},
                                    {ids[first], ids[1 - first]},
                                    pair.heardLayers,
                                    world.eventPoints.size(),
                                    0});
  if (!contact || phase == kExit) return;
  const Vec3 center = worldCenter(world, pair.bodies[1]);
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    const Patch& patch = manifold.patch;
    for (uint32_t i = 0; i < patch.count; ++i) {
      if (!isTouchingPoint(manifold, i)) continue;
      world.eventPoints.push({center + patch.points[i].position,
                              first == 0 ? patch.normal : kZero - patch.normal, manifold.stepImpulses[i],
                              patch.points[i].separation});
      ++event.pointCount;
    }
  });
}

uint32_t heardLayers(const World& world, const Pair& pair) {
  return pair.kind == PairKind::Trigger ? world.settings.triggerLayers : world.settings.contactLayers;
}

bool recordContact(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  const bool wasTouching = (pair.flags & kTouching) != 0;
  if (pair.kind != PairKind::Contact && pair.kind != PairKind::Sensed) return true;
  if (!wasTouching &&
      ((pair.flags & kFound) == 0 || (layersOf(world, pair) & world.settings.contactLayers) == 0)) {
    return true;
  }
  const uint32_t points = (pair.flags & kFound) != 0 ? countTouchingPoints(world, pair) : 0;
  if (points == 0) {
    if (wasTouching) endTouch(world, pair);
    return true;
  }
  if (!wasTouching) return world.eventPoints.reserveMore(points) && beginTouch(world, index);
  const bool asleep = pair.kind == PairKind::Contact && world.headers[pair.bodies[1]].awakeIndex == kNone;
  if (asleep || (pair.heardLayers & world.settings.contactStayLayers) == 0) return true;
  if (!world.eventPoints.reserveMore(points) || !reserveEvents(world, 1)) return false;
  record(world, pair, kStay);
  return true;
}

}  // namespace

bool beginTouch(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  Array<uint32_t>& touches = world.touches[pair.kind == PairKind::Trigger ? 0 : 1];
  if (!reserveEvents(world, 2) || !touches.reserveMore()) return false;
  pair.flags |= kTouching;
  pair.touch = touches.size();
  pair.heardLayers = layersOf(world, pair);
  touches.push(index);
  if ((pair.heardLayers & heardLayers(world, pair)) != 0) record(world, pair, kEnter);
  return true;
}

void endTouch(World& world, Pair& pair) {
  Array<uint32_t>& touches = world.touches[pair.kind == PairKind::Trigger ? 0 : 1];
  touches[pair.touch] = touches.back();
  world.pairs[touches.pop()].touch = pair.touch;
  pair.flags &= ~kTouching;
  if ((pair.heardLayers & heardLayers(world, pair)) != 0) record(world, pair, kExit);
}

void dropDeliveredEvents(World& world) {
  Array<Event>& events = world.events;
  for (uint32_t i = world.eventCount; i < events.size(); ++i) events[i - world.eventCount] = events[i];
  events.setSize(events.size() - world.eventCount);
  world.eventCount = 0;
  world.eventPoints.clear();
}

bool recordTriggerStays(World& world) {
  const uint32_t layers = world.settings.triggerStayLayers;
  if (layers == 0) return true;
  if (!reserveEvents(world, world.touches[0].size())) return false;
  for (const uint32_t index : world.touches[0]) {
    if ((world.pairs[index].heardLayers & layers) != 0) record(world, world.pairs[index], kStay);
  }
  return true;
}

bool recordContacts(World& world) {
  if (world.settings.contactLayers == 0) return true;
  bool recorded = true;
  for (uint32_t ownerList = 0; ownerList < 2 * (world.awakePartitionCount() + 1); ++ownerList) {
    for (const uint32_t index : world.listOf(ownerList).pairs)
      recorded = recordContact(world, index) && recorded;
  }
  return recorded;
}

bool recordJointBreak(World& world, uint32_t joint) {
  if (!reserveEvents(world, 1)) return false;
  world.events.push({EventType::JointBreak, {joint, kNone}, {0, 0}, kNone, 0, 0});
  return true;
}

void forgetUnheardContacts(World& world) {
  for (uint32_t i = world.touches[1].size(); i-- > 0;) {
    Pair& pair = world.pairs[world.touches[1][i]];
    if ((pair.heardLayers & world.settings.contactLayers) == 0) endTouch(world, pair);
  }
}

}  // namespace scree
