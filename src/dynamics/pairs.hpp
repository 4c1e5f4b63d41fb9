#pragma once

#include "world/world.hpp"

// The life of pairs. Only making one and listing it can run out of memory.
namespace scree {

/// What two enabled shapes are to each other, or `Free` if nothing. Puts them in the order that the kind asks
/// for.
[[nodiscard]] PairKind classify(const World& world, uint32_t (&shapes)[2]);

[[nodiscard]] bool reservePairs(World& world, uint32_t count);
/// Makes the pair of two shapes that `classify` accepts, in reserved room. False if it could not be listed.
[[nodiscard]] bool addShapePair(World& world, uint32_t shapeA, uint32_t shapeB);
/// In reserved room. `reviewJoint` sets it to work.
[[nodiscard]] uint32_t addJointPair(World& world, uint32_t body0, uint32_t body1, uint32_t joint);
/// Whether the types and settings of a joint's bodies let it act.
[[nodiscard]] bool canAct(const World& world, const Pair& joint);
/// Of a wheel of an awake chassis. It is active at once, and wakes the ground.
[[nodiscard]] bool addWheelPair(World& world, uint32_t groundShape, uint32_t chassis, uint32_t wheel);
/// Hands a joint to the solver if its bodies' types and settings let it act, and wakes them.
void reviewJoint(World& world, Pair& pair);
/// Whether a joint keeps the two bodies from colliding.
[[nodiscard]] bool joinedWithoutContact(const World& world, uint32_t bodyA, uint32_t bodyB);
/// Records its exit, if it owes one. Wakes nothing.
void removePair(World& world, uint32_t pair);

/// Hands a pair to the solver, with a colour if it needs one, or takes it back.
void activate(World& world, Pair& pair);
void deactivate(World& world, Pair& pair);

/// Has the next step test a pair, even if neither side is awake.
void markStale(World& world, Pair& pair);
/// After a change to what a body is, or to one of its shapes (else kNone): ends the pairs that no longer
/// belong, with the sleepers that leaned on them woken, and brings the others up to date.
void reviewPairs(World& world, uint32_t body, uint32_t shape);

/// The list of the partition that should test a pair. With no awake side that is partition 0.
[[nodiscard]] uint32_t ownerListOf(const World& world, const Pair& pair);
/// Moves a pair to the list of the partition that should test it. On failure it stays where it was.
[[nodiscard]] bool assignOwner(World& world, uint32_t pair);
/// Empties the lists of partition 0, once their pairs have had their one test.
void clearOneOffTests(World& world);

/// Whether two shapes can touch before either leaves its fat bounds. A sphere or a capsule cannot reach the
/// corners of those: its core stays inside them by its radius. With r the sum of the radii and g the gap
/// between the bounds on each axis, the cores are at least |max(g + r, 0)| apart, and they touch at r.
SCREE_INLINE bool mayMeet(const World& world, uint32_t shapeA, uint32_t shapeB) {
  const Proxy &a = world.broadPhase.proxies[shapeA], &b = world.broadPhase.proxies[shapeB];
  const Placement &first = world.placements[shapeA], &second = world.placements[shapeB];
  const auto radiusOf = [](const Geometry& geometry) {
    return isRoundedBox(geometry) ? geometry.radius : 0.0f;
  };
  // A bounce is looked for beyond the fat bounds, and a fluid goes by the bounds of what it holds.
  const bool keepsCorners = first.bouncy || second.bouncy || first.isTrigger || second.isTrigger;
  const float radii = keepsCorners ? 0.0f : radiusOf(first.geometry) + radiusOf(second.geometry);
  const Float4 gaps =
      maxOf(keepXyz(load4(&a.min)) - keepXyz(load4(&b.max)), keepXyz(load4(&b.min)) - keepXyz(load4(&a.max)));
  const Float4 apart = maxOf(gaps + radii, Float4{});
  return xyz::dot(apart, apart) <= radii * radii;
}

/// Whether its bodies have moved enough for the pair to need a test.
SCREE_INLINE bool isDue(const BodyHeader* headers, const Pair& pair) {
  const uint32_t left = pair.deadline - headers[pair.bodies[0]].odometer - headers[pair.bodies[1]].odometer;
  return (static_cast<int32_t>(left) < 0 ? kPairStale : pair.flags & kPairStale) != 0;
}

/// After a move that a body's odometer has missed: runs that on past the longest wait.
SCREE_INLINE void makePairsDue(BodyHeader& body) { body.odometer += 1'000'001; }

/// Spares the pair a test until its bodies have travelled `distance` between them, or 1 m.
SCREE_INLINE void postpone(const World& world, Pair& pair, float distance) {
  pair.deadline = world.headers[pair.bodies[0]].odometer + world.headers[pair.bodies[1]].odometer +
                  static_cast<uint32_t>(wholeOf(clampOf(distance, 0.0f, 1.0f) * 1e6f));
}

}  // namespace scree
