#include "dynamics/pairs.hpp"

#include <utility>

#include "dynamics/events.hpp"
#include "dynamics/exclusions.hpp"
#include "dynamics/fluids.hpp"
#include "dynamics/joints.hpp"
#include "dynamics/manifolds.hpp"
#include "dynamics/pair_ends.hpp"
#include "dynamics/sleep.hpp"

namespace scree {
namespace {

/// Takes a listed pair to the active or the other side of its list, if it is not there.
void sortInList(World& world, Pair& pair, bool active) {
  if (pair.ownerList == kNone) return;
  PairList& list = world.listOf(pair.ownerList);
  if ((pair.ownerIndex < list.activeCount) == active) return;
  const uint32_t border = active ? list.activeCount++ : --list.activeCount;
  world.pairs[list.pairs[border]].ownerIndex = pair.ownerIndex;
  std::swap(list.pairs[border], list.pairs[pair.ownerIndex]);
  pair.ownerIndex = border;
}

void leaveOwnerList(World& world, Pair& pair) {
  if (pair.ownerList == kNone) return;
  sortInList(world, pair, false);
  Array<uint32_t>& list = world.listOf(pair.ownerList).pairs;
  list[pair.ownerIndex] = list.back();
  world.pairs[list.pop()].ownerIndex = pair.ownerIndex;
  pair.ownerList = kNone;
}

uint32_t takePair(World& world, PairKind kind, uint32_t body0, uint32_t body1, uint32_t shape0 = kNone,
                  uint32_t shape1 = kNone) {
  const uint32_t index = world.pairSlots.take(world.pairs);
  Pair& pair = world.pairs[index];
  pair = {};
  pair.bodies[0] = body0;
  pair.bodies[1] = body1;
  pair.kind = kind;
  pair.flags = kPairStale | kMaterialStale;
  pair.shapes[0] = shape0;
  pair.shapes[1] = shape1;
  pair.data = pair.ownerList = kNone;
  attach(world, index);
  return index;
}

void countJoint(World& world, const Pair& pair, int change) {
  for (const uint32_t body : pair.bodies) {
    world.bodies[body].jointCount += change;
    markMassStale(world, body);
  }
}

/// Which side's partition tests a pair: an awake dynamic one before an awake kinematic one.
uint32_t claimOf(const BodyHeader& header) {
  return header.awakeIndex == kNone ? 0 : static_cast<uint32_t>(header.type);
}

void reviewShapePair(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  if (pair.kind == PairKind::Wheel) {
    // The next step casts it again.
    for (const uint32_t body : pair.bodies) wake(world, body);
    return removePair(world, index);
  }
  uint32_t shapes[2] = {pair.shapes[0], pair.shapes[1]};
  const Array<Proxy>& proxies = world.broadPhase.proxies;
  const bool enabled =
      proxies[shapes[0]].type != ProxyType::None && proxies[shapes[1]].type != ProxyType::None;
  const PairKind kind = enabled ? classify(world, shapes) : PairKind::Free;
  const bool swapped = shapes[0] != pair.shapes[0];
  const bool bothDynamic = isDynamic(world, pair.bodies[0]) && isDynamic(world, pair.bodies[1]);
  const bool active = (pair.flags & kActive) != 0;
  if (kind != pair.kind || swapped || (active && bothDynamic != ((pair.flags & kBothDynamic) != 0))) {
    const bool loaded = bearsLoad(world, pair);
    deactivate(world, pair);
    for (const uint32_t body : pair.bodies) {
      if (loaded && isDynamic(world, body)) wake(world, body);
    }
    // A contact that goes on under other body types keeps its enter.
    if (kind == PairKind::Free || kind == PairKind::Trigger || pair.kind == PairKind::Trigger) {
      removePair(world, index);
      return;
    }
    leaveOwnerList(world, pair);
    pair.kind = kind;
    if (swapped) {
      detach(world, index);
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
  const BodyType typeA = world.headers[a.body].type, typeB = world.headers[b.body].type;
  if (((world.layerMasks[a.layer] >> b.layer) & 1) == 0) return PairKind::Free;
  if (typeA == BodyType::Static && typeB == BodyType::Static) return PairKind::Free;
  // Of the shapes that are not convex, only a dynamic grid meets the others.
  if (!isConvex(a.geometry) && !isConvex(b.geometry) && typeA != BodyType::Dynamic &&
      typeB != BodyType::Dynamic)
    return PairKind::Free;
  if (areExcluded(world, a.body, b.body)) return PairKind::Free;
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
    if (rankOf(a.geometry) != rankOf(b.geometry)) swap = rankOf(a.geometry) < rankOf(b.geometry);
    if (dynamicA != dynamicB) swap = dynamicA;
    if (joinedWithoutContact(world, swap ? b.body : a.body, swap ? a.body : b.body)) return PairKind::Free;
  }
  if (swap) std::swap(shapes[0], shapes[1]);
  return kind;
}

bool reservePairs(World& world, uint32_t count) {
  return world.pairSlots.reserve(count, world.pairs) && world.pairSet.reserveMore(count);
}

bool addShapePair(World& world, uint32_t shapeA, uint32_t shapeB) {
  uint32_t shapes[2] = {shapeA, shapeB};
  const PairKind kind = classify(world, shapes);
  const uint32_t index = takePair(world, kind, world.placements[shapes[0]].body,
                                  world.placements[shapes[1]].body, shapes[0], shapes[1]);
  Pair& pair = world.pairs[index];
  world.pairSet.insert(shapeA, shapeB);
  // A fluid has come to a body that may be asleep.
  for (const uint32_t body : pair.bodies) {
    if (bearsLoad(world, pair)) wake(world, body);
  }
  if (assignOwner(world, index)) return true;
  markStale(world, pair);
  return false;
}

uint32_t addJointPair(World& world, uint32_t body0, uint32_t body1, uint32_t joint) {
  const uint32_t index = takePair(world, PairKind::Joint, body0, body1);
  Pair& pair = world.pairs[index];
  pair.flags = 0;
  pair.kernel = kernelOf(world.joints[joint].settings);
  pair.data = joint;
  countJoint(world, pair, 1);
  return index;
}

bool canAct(const World& world, const Pair& joint) {
  const bool enabled =
      world.bodySettings[joint.bodies[0]].enabled != 0 && world.bodySettings[joint.bodies[1]].enabled != 0;
  return enabled && (isDynamic(world, joint.bodies[0]) || isDynamic(world, joint.bodies[1]));
}

bool addWheelPair(World& world, uint32_t groundShape, uint32_t chassis, uint32_t wheel) {
  if (!world.pairSlots.reserve(1, world.pairs)) return false;
  const uint32_t ground = world.placements[groundShape].body;
  if (isSleeping(world, ground)) wake(world, ground);
  const uint32_t index = world.wheels[wheel].pair =
      takePair(world, PairKind::Wheel, ground, chassis, groundShape);
  Pair& pair = world.pairs[index];
  pair.flags = 0;
  pair.kernel = kWheelKernel;
  pair.data = wheel;
  activate(world, pair);
  markChanged(world, chassis);
  return true;
}

void reviewJoint(World& world, Pair& pair) {
  deactivate(world, pair);
  if (canAct(world, pair)) activate(world, pair);
  for (const uint32_t body : pair.bodies) {
    if (isDynamic(world, body)) wake(world, body);
  }
}

bool joinedWithoutContact(const World& world, uint32_t bodyA, uint32_t bodyB) {
  if (world.joints.empty()) return false;
  uint32_t jointsLeft[2] = {world.bodies[bodyA].jointCount, world.bodies[bodyB].jointCount};
  if (jointsLeft[0] == 0 || jointsLeft[1] == 0) return false;
  bool joined = false;
  walkPairsOfBoth(world, bodyA, bodyB, [&](uint32_t index, uint32_t turn, bool isBetween) {
    const Pair& pair = world.pairs[index];
    if (pair.kind != PairKind::Joint) return true;
    joined = isBetween && world.joints[pair.data].settings.collideConnected == 0;
    return !joined && --jointsLeft[turn] > 0;
  });
  return joined;
}

void removePair(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  deactivate(world, pair);
  if ((pair.flags & kTouching) != 0) endTouch(world, pair);
  leaveOwnerList(world, pair);
  detach(world, index);
  if (pair.kind == PairKind::Joint) {
    Joint& joint = world.joints[pair.data];
    joint.pair = kNone;
    if (joint.broken == 0) joint.bodies[0] = joint.bodies[1] = kNone;
    countJoint(world, pair, -1);
  } else if (pair.kind == PairKind::Wheel) {
    world.wheels[pair.data].pair = kNone;
  } else {
    world.pairSet.remove(pair.shapes[0], pair.shapes[1]);
    removeManifolds(world, pair);
  }
  pair.kind = PairKind::Free;
  world.pairSlots.give(index);
}

void activate(World& world, Pair& pair) {
  BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
  const bool bothDynamic = a.type == BodyType::Dynamic && b.type == BodyType::Dynamic;
  pair.flags |= bothDynamic ? kActive | kBothDynamic : kActive;
  sortInList(world, pair, true);
  if (pair.kind == PairKind::Contact) ++world.contactCount;
  // Contacts with what cannot be pushed are solved with their one body's partition, and need no colour.
  pair.colour = kOverflowColour;
  if (!bothDynamic && isShapePair(pair.kind)) return;
  const uint32_t colour = __builtin_ctz(~(a.colours | b.colours));
  if (colour == kOverflowColour) return;
  pair.colour = static_cast<uint8_t>(colour);
  if (a.type == BodyType::Dynamic) a.colours |= 1u << colour;
  if (b.type == BodyType::Dynamic) b.colours |= 1u << colour;
}

void deactivate(World& world, Pair& pair) {
  if ((pair.flags & kActive) != 0) {
    sortInList(world, pair, false);
    if (pair.kind == PairKind::Contact) --world.contactCount;
    for (const uint32_t body : pair.bodies) world.headers[body].colours &= ~(1u << pair.colour);
  }
  pair.flags &= ~(kActive | kBothDynamic | kFound);
}

void markStale(World& world, Pair& pair) {
  if (pair.kind == PairKind::Wheel) return;
  pair.flags |= kPairStale;
  if (pair.ownerList == kNone)
    markChanged(world, pair.bodies[world.headers[pair.bodies[1]].type == BodyType::Static ? 0 : 1]);
}

void reviewPairs(World& world, uint32_t body, uint32_t shape) {
  if (shape != kNone) {
    forEachPairOfShape(world, shape,
                       [&](uint32_t index, uint32_t /*other*/) { reviewShapePair(world, index); });
    world.broadPhase.bufferMove(shape);
    return;
  }
  // A change of type leaves colours on a body that may hold none, so joints let go before any takes a new
  // one.
  if (world.bodies[body].jointCount > 0) {
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      if (world.pairs[index].kind == PairKind::Joint) deactivate(world, world.pairs[index]);
    });
  }
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    if (world.pairs[index].kind != PairKind::Joint) reviewShapePair(world, index);
  });
  if (world.bodies[body].jointCount > 0) {
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      if (world.pairs[index].kind == PairKind::Joint) reviewJoint(world, world.pairs[index]);
    });
  }
  markChanged(world, body);
  for (uint32_t own = world.bodies[body].firstShape; own != kNone; own = world.placements[own].next) {
    world.broadPhase.bufferMove(own);
  }
}

uint32_t ownerListOf(const World& world, const Pair& pair) {
  const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
  const uint32_t claimA = claimOf(a), claimB = claimOf(b);
  const bool firstOwns = claimA != claimB ? claimA > claimB : pair.bodies[0] > pair.bodies[1];
  const uint32_t awakeIndex = firstOwns ? a.awakeIndex : b.awakeIndex;
  const uint32_t partition = awakeIndex == kNone ? 0 : 1 + awakeIndex / kPartitionSize;
  return 2 * partition + (pair.kind == PairKind::Trigger || pair.kind == PairKind::Sensed ? 1 : 0);
}

bool assignOwner(World& world, uint32_t index) {
  Pair& pair = world.pairs[index];
  const uint32_t ownerList = ownerListOf(world, pair);
  const bool asleep = ownerList < 2;
  // A step that ran out of memory may have moved a side and not reached the triggers.
  if (asleep && pair.kind == PairKind::Trigger && isDue(world.headers.data(), pair)) pair.flags |= kPairStale;
  if (asleep && (pair.flags & kPairStale) == 0) {
    if (pair.ownerList > 1) leaveOwnerList(world, pair);
    return true;
  }
  if (ownerList == pair.ownerList) return true;
  PairList& list = world.listOf(ownerList);
  if (!list.pairs.reserveMore() || !list.picked.reserve(list.pairs.size() + 1)) return false;
  leaveOwnerList(world, pair);
  pair.ownerList = ownerList;
  pair.ownerIndex = list.pairs.size();
  list.pairs.push(index);
  sortInList(world, pair, (pair.flags & kActive) != 0);
  return true;
}

void clearOneOffTests(World& world) {
  for (uint32_t ownerList = 0; ownerList < 2; ++ownerList) {
    Array<uint32_t>& list = world.listOf(ownerList).pairs;
    for (uint32_t i = list.size(); i-- > 0;) {
      Pair& pair = world.pairs[list[i]];
      if ((pair.flags & kPairStale) == 0) leaveOwnerList(world, pair);
    }
  }
}

}  // namespace scree
