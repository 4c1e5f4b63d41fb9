#include <utility>

#include "dynamics/events.hpp"
#include "dynamics/pairs.hpp"
#include "persist/rebuild.hpp"

// The saved pairs, and the lists whose order later results depend on, take the place of those that a new
// scene would have.
namespace scree {
namespace {

/// In `Pair::previous`, until a body's list is seen to hold that end.
constexpr uint32_t kUnlisted = kNone - 1;

bool adoptChangedBodies(World& world) {
  for (BodyHeader& header : world.headers) header.flags &= ~kBodyChanged;
  for (const uint32_t body : world.changedBodies) {
    if ((world.headers[body].flags & kBodyChanged) != 0) return false;
    world.headers[body].flags |= kBodyChanged;
  }
  return true;
}

bool adoptProxies(BroadPhase& broadPhase) {
  for (uint32_t shape = 0; shape < broadPhase.proxies.size(); ++shape) {
    Proxy& proxy = broadPhase.proxies[shape];
    proxy.inMoveBuffer = false;
    if (proxy.type == ProxyType::Static || proxy.type == ProxyType::Moving)
      broadPhase.trees[treeOf(proxy.type)].move(shape, proxy.bounds());
  }
  for (const uint32_t shape : broadPhase.moveBuffer) {
    if (broadPhase.proxies[shape].inMoveBuffer) return false;
    broadPhase.proxies[shape].inMoveBuffer = true;
  }
  return true;
}

/// Each end of each pair must be in its body's list once, and with the others of its shape.
bool adoptEnds(World& world) {
  for (Pair& pair : world.pairs) pair.previous[0] = pair.previous[1] = kUnlisted;
  uint32_t count = 0;
  for (uint32_t body = 0; body < world.bodies.size(); ++body) {
    for (uint32_t end = world.bodies[body].firstEnd, previous = kNone, lastShape = kNone; end != kNone;
         ++count) {
      if (!world.pairSlots.isLive(end / 2)) return false;
      Pair& pair = world.pairs[end / 2];
      if (pair.bodies[end & 1] != body || pair.previous[end & 1] != kUnlisted) return false;
      pair.previous[end & 1] = previous;
      const uint32_t shape = pair.shapes[end & 1];
      if (shape != kNone && shape != lastShape) {
        if (world.shapes[shape].firstEnd != kNone) return false;
        world.shapes[shape].firstEnd = end;
        lastShape = shape;
      }
      previous = end;
      end = pair.next[end & 1];
    }
  }
  return count == 2 * world.pairSlots.liveCount();
}

bool adoptJointPair(World& world, uint32_t index) {
  const Pair& pair = world.pairs[index];
  if (!world.jointSlots.isLive(pair.data) || pair.shapes[0] != kNone || pair.shapes[1] != kNone) return false;
  Joint& joint = world.joints[pair.data];
  if (!holdsBodies(joint) || joint.pair != kNone || joint.bodies[0] != pair.bodies[0] ||
      joint.bodies[1] != pair.bodies[1])
    return false;
  joint.pair = index;
  for (const uint32_t body : pair.bodies) ++world.bodies[body].jointCount;
  return true;
}

bool adoptWheelPair(World& world, uint32_t index) {
  const Pair& pair = world.pairs[index];
  if (!world.wheelSlots.isLive(pair.data) || world.wheels[pair.data].pair != kNone) return false;
  world.wheels[pair.data].pair = index;
  return pair.shapes[0] != kNone && pair.shapes[1] == kNone;
}

/// `taken` marks the manifolds that some pair has: the full ones, and then the short.
bool adoptShapePair(World& world, const Pair& pair, Array<bool>& taken) {
  for (const uint32_t shape : pair.shapes) {
    if (shape == kNone || world.broadPhase.proxies[shape].type == ProxyType::None) return false;
  }
  if (pair.shapes[0] == pair.shapes[1] || world.pairSet.contains(pair.shapes[0], pair.shapes[1]))
    return false;
  world.pairSet.insert(pair.shapes[0], pair.shapes[1]);
  const bool needsManifold = (pair.flags & (kFound | kActive)) != 0;
  if (pair.kind == PairKind::Trigger ? pair.data != kNone : needsManifold && pair.data == kNone) return false;
  if (pair.isShort != 0 && pair.data != kNone) {
    if (!world.shortManifoldSlots.isLive(pair.data) ||
        std::exchange(taken[world.manifolds.size() + pair.data], true))
      return false;
    const Manifold& manifold = firstManifold(world, pair);
    return manifold.count <= 1 && manifold.next == kNone && pair.hasSurface == 0;
  }
  for (uint32_t index = pair.data; index != kNone; index = world.manifolds[index].next) {
    if (!world.manifoldSlots.isLive(index) || std::exchange(taken[index], true)) return false;
  }
  return true;
}

bool adoptPair(World& world, uint32_t index, Array<bool>& taken) {
  const Pair& pair = world.pairs[index];
  if (pair.bodies[0] == pair.bodies[1]) return false;
  if ((pair.flags & kActive) != 0) {
    if (pair.kind == PairKind::Contact) ++world.contactCount;
    for (const uint32_t body : pair.bodies) {
      BodyHeader& header = world.headers[body];
      if (pair.colour == kOverflowColour || header.type != BodyType::Dynamic) continue;
      if (((header.colours >> pair.colour) & 1) != 0) return false;
      header.colours |= 1u << pair.colour;
    }
  }
  switch (pair.kind) {
    case PairKind::Free:
      return false;
    case PairKind::Contact:
    case PairKind::Sensed:
    case PairKind::Trigger:
      return adoptShapePair(world, pair, taken);
    case PairKind::Joint:
      return adoptJointPair(world, index);
    case PairKind::Wheel:
      return adoptWheelPair(world, index);
  }
  return false;
}

bool adoptPairs(World& world, ByteReader& in) {
  Array<bool> taken;
  if (!taken.extend(world.manifolds.size() + world.shortManifolds.size()) ||
      !world.pairSet.reserveMore(world.pairSlots.liveCount()))
    return in.runOutOfMemory();
  bool sound = adoptEnds(world);
  for (uint32_t index = 0; index < world.pairs.size() && sound; ++index)
    sound = !world.pairSlots.isLive(index) || adoptPair(world, index, taken);
  for (const Joint& joint : world.joints) sound = sound && holdsBodies(joint) == (joint.pair != kNone);
  return sound || in.refuse("its contacts contradict each other");
}

/// Puts a pair at its `place` in a list. With kNone for the pair, it adds one empty place.
bool enlist(Array<uint32_t>& list, uint32_t place, uint32_t pair, ByteReader& in) {
  if (pair == kNone) {
    if (!list.reserveMore()) return in.runOutOfMemory();
    list.push(kNone);
  } else {
    if (place >= list.size() || list[place] != kNone) return in.refuse("a list of pairs is wrong");
    list[place] = pair;
  }
  return true;
}

/// Fills the owner lists and the touches from the places that the pairs name. The first pass sizes them.
bool listPairs(World& world, ByteReader& in) {
  for (int pass = 0; pass < 2; ++pass) {
    for (uint32_t index = 0; index < world.pairs.size(); ++index) {
      const Pair& pair = world.pairs[index];
      if (pair.kind == PairKind::Free) continue;
      if ((pair.flags & kTouching) != 0 && !enlist(world.touches[pair.kind == PairKind::Trigger ? 0 : 1],
                                                   pair.touch, pass == 0 ? kNone : index, in))
        return false;
      if (pair.ownerList == kNone) continue;
      if (pair.ownerList / 2 >= world.partitions.size()) return in.refuse("a list of pairs is wrong");
      PairList& list = world.listOf(pair.ownerList);
      if (!enlist(list.pairs, pair.ownerIndex, pass == 0 ? kNone : index, in)) return false;
      const bool active = (pair.flags & kActive) != 0;
      if (pass == 0 && active) ++list.activeCount;
      if (pass == 1 && active != (pair.ownerIndex < list.activeCount))
        return in.refuse("a list of pairs is wrong");
      if (!list.picked.reserve(list.pairs.size())) return in.runOutOfMemory();
    }
  }
  return true;
}

/// Only the exits that wait for the next step are of use.
bool adoptEvents(World& world, ByteReader& in) {
  bool sound = world.eventCount <= world.events.size();
  if (sound) dropDeliveredEvents(world);
  for (const Event& event : world.events)
    sound = sound && (event.type == EventType::TriggerExit || event.type == EventType::ContactExit);
  if (!sound) return in.refuse("its events are wrong");
  return world.events.reserveMore(world.touches[0].size() + world.touches[1].size()) || in.runOutOfMemory();
}

}  // namespace

bool adoptCaches(World& world, ByteReader& in) {
  if (!adoptChangedBodies(world) || !adoptProxies(world.broadPhase))
    return in.refuse("a list names something twice");
  return adoptPairs(world, in) && listPairs(world, in) && adoptEvents(world, in);
}

}  // namespace scree
