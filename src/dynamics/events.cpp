#include "dynamics/events.hpp"

#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"
#include "shapes/nearest_voxel.hpp"

namespace scree {
namespace {

enum Phase : uint8_t { kEnter, kStay, kExit, kPresent };

constexpr EventType kTriggerEvents[] = {EventType::TriggerEnter, EventType::TriggerStay,
                                        EventType::TriggerExit, EventType::TriggerPresent};
constexpr EventType kContactEvents[] = {EventType::ContactEnter, EventType::ContactStay,
                                        EventType::ContactExit, EventType::ContactPresent};

bool reserveEvents(World& world, uint32_t count) {
  return world.events.reserveMore(saturatingSum(world.touches[0].size() + world.touches[1].size(), count));
}

bool isSolid(const Pair& pair) { return pair.kind == PairKind::Contact || pair.kind == PairKind::Sensed; }

uint32_t layersOf(const World& world, const Pair& pair) {
  return 1u << world.headers[pair.bodies[0]].layer | 1u << world.headers[pair.bodies[1]].layer;
}

/// Whether either body has a listener of its own, of a kind in `ListenerBit`.
SCREE_INLINE bool hasListener(const World& world, const Pair& pair, uint32_t bit) {
  return (world.settings.bodyListeners & bit) != 0 &&
         ((world.bodies[pair.bodies[0]].listeners | world.bodies[pair.bodies[1]].listeners) & bit) != 0;
}

/// Whether anyone hears the enter and the exit of a pair whose sides are in `layers`.
SCREE_INLINE bool isHeard(const World& world, const Pair& pair, uint32_t layers) {
  const bool isTrigger = pair.kind == PairKind::Trigger;
  return (layers & (isTrigger ? world.settings.triggerLayers : world.settings.contactLayers)) != 0 ||
         hasListener(world, pair, isTrigger ? kHearsTriggers : kHearsContacts);
}

bool isTouchingPoint(const Manifold& manifold, uint32_t point) {
  return manifold.points[point].stepImpulse > 0.0f || manifold.points[point].separation <= kSlop;
}

[[gnu::noinline]] uint32_t countTouchingPoints(const World& world, const Pair& pair) {
  uint32_t count = 0;
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    for (uint32_t i = 0; i < manifold.count; ++i) count += isTouchingPoint(manifold, i) ? 1 : 0;
  });
  return count;
}

/// Fills in the cell on each side that is a grid. The point is on side 1, and `normal` points at that side.
[[gnu::cold, gnu::noinline]] void findCells(const World& world, const Pair& pair, Vec3 normal, uint32_t first,
                                            EventPoint& point) {
  // The point has moved with side 1 since it was found.
  const float drift = world.motions[pair.bodies[0]].travel + world.motions[pair.bodies[1]].travel;
  for (uint32_t side = 0; side < 2; ++side) {
    const Vec3 surface = side == 0 ? point.position - normal * point.separation : Vec3(point.position);
    const Vec3 otherCenter = worldCenter(world, pair.bodies[1 - side]);
    const HitPart part = nearestVoxel(viewOf(world, pair.shapes[side]), surface, otherCenter, drift);
    point.cells[side ^ first] = {part.voxel, part.block};
  }
}

/// A contact's older shape comes first, so that its events agree even if the pair's sides are swapped in
/// between.
[[gnu::noinline]] void record(World& world, const Pair& pair, Phase phase) {
  const bool contact = pair.kind != PairKind::Trigger;
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const uint32_t ids[2] = {a.id, b.id};
  const uint32_t first = contact && ids[0] > ids[1] ? 1 : 0;
  Event& event = world.events.push({(contact ? kContactEvents : kTriggerEvents)[phase],
                                    {pair.shapes[first], pair.shapes[1 - first]},
                                    {ids[first], ids[1 - first]},
                                    pair.heardLayers,
                                    world.eventPoints.size(),
                                    0});
  if (!contact || phase == kExit) return;
  const Vec3 center = worldCenter(world, pair.bodies[1]);
  const bool hasParts = isComposite(a.geometry) || isComposite(b.geometry);
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    for (uint32_t i = 0; i < manifold.count; ++i) {
      if (!isTouchingPoint(manifold, i)) continue;
      EventPoint& point =
          world.eventPoints.push({center + manifold.points[i].position,
                                  first == 0 ? Vec3(manifold.normal) : kZero - manifold.normal,
                                  manifold.points[i].stepImpulse,
                                  manifold.points[i].separation,
                                  {}});
      if (hasParts) findCells(world, pair, manifold.normal, first, point);
      ++event.pointCount;
    }
  });
}

bool recordContact(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  const bool wasTouching = (pair.flags & kTouching) != 0;
  if (!isSolid(pair)) return true;
  if (!wasTouching && ((pair.flags & kFound) == 0 || !isHeard(world, pair, layersOf(world, pair))))
    return true;
  const uint32_t points = (pair.flags & kFound) != 0 ? countTouchingPoints(world, pair) : 0;
  if (points == 0) {
    if (wasTouching) endTouch(world, pair);
    return true;
  }
  if (!wasTouching) return world.eventPoints.reserveMore(points) && beginTouch(world, index);
  const bool asleep = pair.kind == PairKind::Contact && world.headers[pair.bodies[1]].awakeIndex == kNone;
  const bool heard = (pair.heardLayers & world.settings.contactStayLayers) != 0 ||
                     hasListener(world, pair, kHearsContactStays);
  if (asleep || !heard) return true;
  if (!world.eventPoints.reserveMore(points) || !reserveEvents(world, 1)) return false;
  record(world, pair, kStay);
  return true;
}

/// Whether a pair is a contact that someone would hear, and that no step will look at.
[[gnu::cold]] bool awaitsEnterAsleep(const World& world, const Pair& pair) {
  return (pair.flags & (kTouching | kPairStale)) == 0 && isInContact(world, pair) &&
         world.headers[pair.bodies[0]].awakeIndex == kNone &&
         world.headers[pair.bodies[1]].awakeIndex == kNone && isHeard(world, pair, layersOf(world, pair));
}

/// Visits each pair of some bodies once, or with null every pair of the world.
[[gnu::cold]] void forEachPairOf(World& world, const uint32_t* bodies, uint32_t count,
                                 const Callback<void(uint32_t)>& visit) {
  if (bodies == nullptr) {
    for (uint32_t index = 0; index < world.pairs.size(); ++index) {
      if (world.pairs[index].kind != PairKind::Free) visit(index);
    }
    return;
  }
  for (uint32_t i = 0; i < count; ++i) {
    forEachPair(world, bodies[i], [&](uint32_t index, uint32_t other) {
      if ((world.headers[other].flags & kBodyVisited) == 0) visit(index);
    });
    world.headers[bodies[i]].flags |= kBodyVisited;
  }
  for (uint32_t i = 0; i < count; ++i) world.headers[bodies[i]].flags &= ~kBodyVisited;
}

}  // namespace

void dropDeliveredEvents(World& world) {
  // Without any, the points are those of `announceTouches`.
  if (world.eventCount == 0) return;
  Array<Event>& events = world.events;
  for (uint32_t i = world.eventCount; i < events.size(); ++i) events[i - world.eventCount] = events[i];
  events.setSize(events.size() - world.eventCount);
  world.eventCount = 0;
  world.eventPoints.clear();
}

bool beginTouch(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  Array<uint32_t>& touches = world.touches[pair.kind == PairKind::Trigger ? 0 : 1];
  if (!reserveEvents(world, 2) || !touches.reserveMore()) return false;
  pair.flags |= kTouching;
  pair.touch = touches.size();
  pair.heardLayers = layersOf(world, pair);
  touches.push(index);
  if (isHeard(world, pair, pair.heardLayers)) record(world, pair, kEnter);
  return true;
}

void endTouch(World& world, Pair& pair) {
  Array<uint32_t>& touches = world.touches[pair.kind == PairKind::Trigger ? 0 : 1];
  touches[pair.touch] = touches.back();
  world.pairs[touches.pop()].touch = pair.touch;
  pair.flags &= ~kTouching;
  if (isHeard(world, pair, pair.heardLayers)) record(world, pair, kExit);
}

bool recordTriggerStays(World& world) {
  const uint32_t layers = world.settings.triggerStayLayers;
  if (layers == 0 && (world.settings.bodyListeners & kHearsTriggerStays) == 0) return true;
  if (!reserveEvents(world, world.touches[0].size())) return false;
  for (const uint32_t index : world.touches[0]) {
    const Pair& pair = world.pairs[index];
    if ((pair.heardLayers & layers) != 0 || hasListener(world, pair, kHearsTriggerStays))
      record(world, pair, kStay);
  }
  return true;
}

bool recordContacts(World& world) {
  if (world.settings.contactLayers == 0 && (world.settings.bodyListeners & kHearsContacts) == 0) return true;
  bool recorded = true;
  for (uint32_t list = 0; list < 2 * (world.awakePartitionCount() + 1); ++list) {
    for (const uint32_t index : world.listOf(list).pairs) recorded = recordContact(world, index) && recorded;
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
    if (!isHeard(world, pair, pair.heardLayers)) endTouch(world, pair);
  }
}

[[gnu::cold]] void setBodyListeners(World& world, uint32_t body, uint32_t listeners) {
  const uint32_t lost = world.bodies[body].listeners & ~listeners;
  world.bodies[body].listeners = listeners;
  if ((lost & kHearsContacts) == 0) return;
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    Pair& pair = world.pairs[index];
    if (isSolid(pair) && (pair.flags & kTouching) != 0 && !isHeard(world, pair, pair.heardLayers))
      endTouch(world, pair);
  });
}

[[gnu::cold]] bool announceTouches(World& world, const uint32_t* bodies, uint32_t count, bool repeat) {
  dropDeliveredEvents(world);
  const auto isDue = [&](const Pair& pair) {
    return (pair.flags & kTouching) != 0 ? repeat && isHeard(world, pair, pair.heardLayers)
                                         : awaitsEnterAsleep(world, pair);
  };
  uint32_t events = 0, points = 0;
  forEachPairOf(world, bodies, count, [&](uint32_t index) {
    const Pair& pair = world.pairs[index];
    if (!isDue(pair)) return;
    ++events;
    if (isSolid(pair)) points = saturatingSum(points, countTouchingPoints(world, pair));
  });
  // Each enter needs room for its exit too.
  if (!reserveEvents(world, 2 * events) || !world.touches[1].reserveMore(events) ||
      !world.eventPoints.reserveMore(points)) {
    return false;
  }
  bool recorded = true;
  forEachPairOf(world, bodies, count, [&](uint32_t index) {
    const Pair& pair = world.pairs[index];
    if (!isDue(pair)) return;
    if ((pair.flags & kTouching) != 0) {
      record(world, pair, kPresent);
    } else {
      recorded = beginTouch(world, index) && recorded;
    }
  });
  return recorded;
}

bool isInContact(const World& world, const Pair& pair) {
  return isSolid(pair) && (pair.flags & kFound) != 0 && countTouchingPoints(world, pair) > 0;
}

}  // namespace scree
