#include "dynamics/pairs.hpp"

#include <utility>

#include "dynamics/events.hpp"
#include "dynamics/sleep.hpp"

namespace scree {
namespace {

/// Enough for a floor and two walls. More are added when a test asks for them.
constexpr uint32_t kVoxelManifolds = 3;

bool joinedWithoutContact(const World& world, uint32_t bodyA, uint32_t bodyB) {
  if (world.bodies[bodyA].jointCount == 0 || world.bodies[bodyB].jointCount == 0) return false;
  bool found = false;
  forEachPair(world, bodyB, [&](uint32_t index, uint32_t other) {
    const Pair& pair = world.pairs[index];
    if (other != bodyA || pair.kind != PairKind::Joint) return;
    found = found || world.joints[pair.data].settings.collideConnected == 0;
  });
  return found;
}

void attach(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  for (uint32_t side = 0; side < 2; ++side) {
    uint32_t& first = world.bodies[pair.bodies[side]].firstEnd;
    pair.previous[side] = kNone;
    pair.next[side] = first;
    if (first != kNone) world.pairs[first / 2].previous[first & 1] = 2 * index + side;
    first = 2 * index + side;
  }
}

void detach(World& world, const Pair& pair) {
  for (uint32_t side = 0; side < 2; ++side) {
    const uint32_t next = pair.next[side], previous = pair.previous[side];
    if (next != kNone) world.pairs[next / 2].previous[next & 1] = previous;
    (previous != kNone ? world.pairs[previous / 2].next[previous & 1]
                       : world.bodies[pair.bodies[side]].firstEnd) = next;
  }
}

void leaveHome(World& world, Pair& pair) {
  if (pair.home == kNone) return;
  Array<uint32_t>& list = world.listOf(pair.home).pairs;
  list[pair.homeIndex] = list.back();
  world.pairs[list.pop()].homeIndex = pair.homeIndex;
  pair.home = kNone;
}

uint32_t takePair(World& world, PairKind kind, uint32_t body0, uint32_t body1) {
  const uint32_t index = world.pairSlots.take(world.pairs);
  Pair& pair = world.pairs[index];
  pair = {};
  pair.bodies[0] = body0;
  pair.bodies[1] = body1;
  pair.kind = kind;
  pair.flags = kPairStale | kMaterialStale;
  pair.shapes[0] = pair.shapes[1] = pair.data = pair.home = kNone;
  attach(world, index);
  return index;
}

void takeManifolds(World& world, Pair& pair, uint32_t count) {
  uint32_t* last = &pair.data;
  while (*last != kNone) last = &world.manifolds[*last].next;
  for (; count > 0; --count) {
    *last = world.manifoldSlots.take(world.manifolds);
    Manifold& manifold = world.manifolds[*last];
    manifold.patch.count = 0;
    last = &manifold.next;
  }
  *last = kNone;
}

void countJoint(World& world, const Pair& pair, int change) {
  for (const uint32_t body : pair.bodies) {
    world.bodies[body].jointCount += change;
    markMassStale(world, body);
  }
}

/// Which side's block tests a pair: an awake dynamic one before an awake kinematic one.
uint32_t claimOf(const BodyState& state) {
  return state.slot == kNone ? 0 : static_cast<uint32_t>(state.type);
}

void reviewJoint(World& world, Pair& pair) {
  unlink(world, pair);
  const bool enabled =
      world.bodySettings[pair.bodies[0]].enabled != 0 && world.bodySettings[pair.bodies[1]].enabled != 0;
  if (enabled && (isDynamic(world, pair.bodies[0]) || isDynamic(world, pair.bodies[1]))) link(world, pair);
  for (const uint32_t body : pair.bodies) {
    if (isDynamic(world, body)) wake(world, body);
  }
}

void reviewShapePair(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  uint32_t shapes[2] = {pair.shapes[0], pair.shapes[1]};
  const Array<Proxy>& proxies = world.broadPhase.proxies;
  const bool filed = proxies[shapes[0]].filing != Filing::None && proxies[shapes[1]].filing != Filing::None;
  const PairKind kind = filed ? classify(world, shapes) : PairKind::Free;
  const bool swapped = shapes[0] != pair.shapes[0];
  const bool twoSided = isDynamic(world, pair.bodies[0]) && isDynamic(world, pair.bodies[1]);
  const bool linked = (pair.flags & kLinked) != 0;
  if (kind != pair.kind || swapped || (linked && twoSided != ((pair.flags & kTwoSided) != 0))) {
    unlink(world, pair);
    for (const uint32_t body : pair.bodies) {
      if (linked && isDynamic(world, body)) wake(world, body);
    }
    // A contact that goes on under other body types keeps its enter.
    if (kind == PairKind::Free || kind == PairKind::Trigger || pair.kind == PairKind::Trigger) {
      removePair(world, index);
      return;
    }
    leaveHome(world, pair);
    pair.kind = kind;
    if (swapped) {
      detach(world, pair);
      std::swap(pair.shapes[0], pair.shapes[1]);
      std::swap(pair.bodies[0], pair.bodies[1]);
      attach(world, index);
    }
  }
  pair.flags |= kMaterialStale;
  markStale(world, pair);
}

}  // namespace

PairKind classify(const World& world, uint32_t (&shapes)[2]) {
  const Placement &a = world.placements[shapes[0]], &b = world.placements[shapes[1]];
  const BodyType typeA = world.states[a.body].type, typeB = world.states[b.body].type;
  if (((world.layerMasks[a.layer] >> b.layer) & 1) == 0) return PairKind::Free;
  if (typeA == BodyType::Static && typeB == BodyType::Static) return PairKind::Free;
  if (!isConvex(a.geometry.kind) && !isConvex(b.geometry.kind)) return PairKind::Free;
  bool swap = a.id > b.id;
  PairKind kind = PairKind::Trigger;
  if (a.isTrigger && b.isTrigger) {
    if (world.settings.triggersMeetTriggers == 0) return PairKind::Free;
  } else if (a.isTrigger || b.isTrigger) {
    swap = b.isTrigger;
  } else {
    const bool dynamicA = typeA == BodyType::Dynamic, dynamicB = typeB == BodyType::Dynamic;
    const auto senses = [&](uint32_t body, BodyType type) {
      return type == BodyType::Kinematic && world.bodySettings[body].sensesContacts != 0;
    };
    if (!dynamicA && !dynamicB && !senses(a.body, typeA) && !senses(b.body, typeB)) return PairKind::Free;
    kind = dynamicA || dynamicB ? PairKind::Contact : PairKind::Sensed;
    if (a.geometry.kind != b.geometry.kind) swap = a.geometry.kind < b.geometry.kind;
    if (dynamicA != dynamicB) swap = dynamicA;
    if (joinedWithoutContact(world, swap ? b.body : a.body, swap ? a.body : b.body)) return PairKind::Free;
  }
  if (swap) std::swap(shapes[0], shapes[1]);
  return kind;
}

bool reservePairs(World& world, uint32_t pairs, uint32_t manifolds) {
  return world.pairSlots.reserve(pairs, world.pairs) && world.pairSet.reserveMore(pairs) &&
         world.manifoldSlots.reserve(manifolds, world.manifolds);
}

bool addShapePair(World& world, uint32_t shapeA, uint32_t shapeB) {
  uint32_t shapes[2] = {shapeA, shapeB};
  const PairKind kind = classify(world, shapes);
  const Placement &first = world.placements[shapes[0]], &second = world.placements[shapes[1]];
  const uint32_t solidManifolds = first.geometry.kind == ShapeKind::Voxels ? kVoxelManifolds : 1;
  const uint32_t manifolds = kind == PairKind::Trigger ? 0 : solidManifolds;
  if (!world.manifoldSlots.reserve(manifolds, world.manifolds)) return false;
  const uint32_t index = takePair(world, kind, first.body, second.body);
  Pair& pair = world.pairs[index];
  pair.shapes[0] = shapes[0];
  pair.shapes[1] = shapes[1];
  takeManifolds(world, pair, manifolds);
  world.pairSet.insert(shapeA, shapeB);
  if (rehome(world, index)) return true;
  markStale(world, pair);
  return false;
}

uint32_t addJointPair(World& world, uint32_t body0, uint32_t body1, uint32_t joint) {
  const uint32_t index = takePair(world, PairKind::Joint, body0, body1);
  Pair& pair = world.pairs[index];
  pair.flags = 0;
  pair.kernel = kJointKernel;
  pair.data = joint;
  countJoint(world, pair, 1);
  return index;
}

void removePair(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  unlink(world, pair);
  if ((pair.flags & kTouching) != 0) endTouch(world, pair);
  leaveHome(world, pair);
  detach(world, pair);
  if (pair.kind == PairKind::Joint) {
    world.joints[pair.data].pair = kNone;
    countJoint(world, pair, -1);
  } else {
    world.pairSet.remove(pair.shapes[0], pair.shapes[1]);
    for (uint32_t manifold = pair.data; manifold != kNone; manifold = world.manifolds[manifold].next) {
      world.manifoldSlots.give(manifold);
    }
  }
  pair.kind = PairKind::Free;
  world.pairSlots.give(index);
}

bool addManifolds(World& world, uint32_t pair, uint32_t count) {
  if (!world.manifoldSlots.reserve(count, world.manifolds)) return false;
  takeManifolds(world, world.pairs[pair], count);
  return true;
}

void link(World& world, Pair& pair) {
  BodyState &a = world.states[pair.bodies[0]], &b = world.states[pair.bodies[1]];
  const bool twoSided = a.type == BodyType::Dynamic && b.type == BodyType::Dynamic;
  pair.flags |= twoSided ? kLinked | kTwoSided : kLinked;
  if (pair.kind == PairKind::Contact) ++world.contactCount;
  // Contacts with what cannot be pushed are solved with their one body's block, and need no colour.
  pair.colour = kColourCount - 1;
  if (!twoSided && pair.kind != PairKind::Joint) return;
  const uint32_t colour = __builtin_ctz(~(a.colours | b.colours));
  if (colour == kColourCount - 1) return;
  pair.colour = static_cast<uint8_t>(colour);
  if (a.type == BodyType::Dynamic) a.colours |= 1u << colour;
  if (b.type == BodyType::Dynamic) b.colours |= 1u << colour;
}

void unlink(World& world, Pair& pair) {
  if ((pair.flags & kLinked) != 0) {
    if (pair.kind == PairKind::Contact) --world.contactCount;
    for (const uint32_t body : pair.bodies) world.states[body].colours &= ~(1u << pair.colour);
  }
  pair.flags &= ~(kLinked | kTwoSided | kFound);
}

void markStale(World& world, Pair& pair) {
  pair.flags |= kPairStale;
  if (pair.home == kNone)
    markChanged(world, pair.bodies[world.states[pair.bodies[1]].type == BodyType::Static ? 0 : 1]);
}

void reviewPairs(World& world, uint32_t body, uint32_t shape) {
  // A change of type leaves colours on a body that may hold none, so joints let go before any takes a new
  // one.
  if (shape == kNone && world.bodies[body].jointCount > 0) {
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      if (world.pairs[index].kind == PairKind::Joint) unlink(world, world.pairs[index]);
    });
  }
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    if (pair.kind == PairKind::Joint) return;
    if (shape == kNone || pair.shapes[0] == shape || pair.shapes[1] == shape) reviewShapePair(world, index);
  });
  if (shape == kNone && world.bodies[body].jointCount > 0) {
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      if (world.pairs[index].kind == PairKind::Joint) reviewJoint(world, world.pairs[index]);
    });
  }
  if (shape != kNone) {
    world.broadPhase.search(shape);
    return;
  }
  markChanged(world, body);
  for (uint32_t own = world.bodies[body].firstShape; own != kNone; own = world.placements[own].next) {
    world.broadPhase.search(own);
  }
}

bool rehome(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  const BodyState &a = world.states[pair.bodies[0]], &b = world.states[pair.bodies[1]];
  const uint32_t claimA = claimOf(a), claimB = claimOf(b);
  const bool firstOwns = claimA != claimB ? claimA > claimB : pair.bodies[0] > pair.bodies[1];
  const uint32_t slot = firstOwns ? a.slot : b.slot;
  // A step that ran out of memory may have moved a side and not reached the triggers.
  if (slot == kNone && pair.kind == PairKind::Trigger && isDue(world, pair)) pair.flags |= kPairStale;
  if (slot == kNone && (pair.flags & kPairStale) == 0) {
    if (pair.home > 1) leaveHome(world, pair);
    return true;
  }
  const uint32_t block = slot == kNone ? 0 : 1 + slot / kBlockSize;
  const uint32_t home = 2 * block + (pair.kind == PairKind::Trigger || pair.kind == PairKind::Sensed ? 1 : 0);
  if (home == pair.home) return true;
  PairList& list = world.listOf(home);
  if (!list.pairs.reserveMore() || !list.picked.reserve(list.pairs.size() + 1)) return false;
  leaveHome(world, pair);
  pair.home = home;
  pair.homeIndex = list.pairs.size();
  list.pairs.push(index);
  return true;
}

void clearVisitors(World& world) {
  for (uint32_t home = 0; home < 2; ++home) {
    Array<uint32_t>& list = world.listOf(home).pairs;
    for (uint32_t i = list.size(); i-- > 0;) {
      Pair& pair = world.pairs[list[i]];
      if ((pair.flags & kPairStale) == 0) leaveHome(world, pair);
    }
  }
}

}  // namespace scree
