#pragma once

#include "broadphase/broadphase.hpp"
#include "broadphase/pair_set.hpp"
#include "mesh/triangle_memo.hpp"
#include "world/body.hpp"
#include "world/character.hpp"
#include "world/event.hpp"
#include "world/joint.hpp"
#include "world/manifold.hpp"
#include "world/pair.hpp"
#include "world/shape.hpp"
#include "world/vehicle.hpp"

// The data of a scene. A body, shape, pair or joint is an index into parallel arrays of records.
//
// A `...Settings` record is what users set. Its fields are four bytes wide, so that TypeScript reads and
// writes them by offset. The core trusts them: finite, within the limits of constants.hpp, quaternions of
// unit length.
namespace scree {

/// A record with its defaults. Copying it takes less code than setting each field.
template <class Record>
inline constexpr Record kBlank{};

struct SceneSettings {
  Float3 gravity{0.0f, -9.81f, 0.0f};
  /// For a step of up to 1/60 s. A longer step takes more, so that contacts stay as stiff.
  uint32_t substeps = 4;
  /// Slower impacts do not bounce, or a ball would never come to rest. In m/s.
  float bounceThreshold = 1.0f;
  uint32_t sleep = 1;
  uint32_t triggersMeetTriggers = 0;
  /// A pair's events are recorded if a side's layer is in the mask. Enters and exits are recorded together,
  /// under `...Layers`, which must include `...StayLayers`. Contact points are recorded with enters and
  /// stays.
  uint32_t triggerLayers = 0;
  uint32_t triggerStayLayers = 0;
  uint32_t contactLayers = 0;
  uint32_t contactStayLayers = 0;
  /// The `ListenerBit`s for which events are also recorded if a side has them in `Body::listeners`.
  uint32_t bodyListeners = 0;
};

/// All that can change a later result or event. fields/state.cpp lists it, for hashes, snapshots and saves.
/// Single values come first.
struct State {
  SceneSettings settings;
  /// For each layer, the layers that it collides with.
  uint32_t layerMasks[kLayerCount];
  uint32_t stepCount = 0;
  /// Counts the steps in which something is awake, by which shapes take turns. Idle steps must change no
  /// later motion.
  uint32_t turn = 0;
  /// The length of the last step's own substep, in s.
  float lastSubstep = 0.0f;
  /// Until islands are next sought, in s.
  float sleepDelay = 0.0f;
  uint32_t nextBodyId = 0;
  uint32_t nextShapeId = 1;
  uint32_t nextJointId = 1;
  uint32_t nextVehicleId = 1;
  /// The last step's events are `events` up to here. Later ones are exits that wait for the next step.
  uint32_t eventCount = 0;

  Slots bodySlots;
  Array<BodyPose> poses;
  Array<BodyPose> previousPoses;
  Array<BodyMotion> motions;
  Array<BodyStrain> strains;
  Array<BodyHeader> headers;
  Array<Body> bodies;
  Array<BodySettings> bodySettings;
  /// This and the next have room for every body, so that waking and destroying never allocate.
  Array<uint32_t> awake;
  /// Bodies whose pairs or mass the next step must look at first. Some may be gone since.
  Array<uint32_t> changedBodies;
  /// The bodies that the last step moved or put to sleep. Some may be gone, or replaced, since.
  Array<uint32_t> moved;
  /// Sorted, and each listed both ways round.
  Array<Exclusion> exclusions;

  Slots shapeSlots;
  Array<Placement> placements;
  Array<Shape> shapes;
  /// Its proxies and move buffer are state. Its trees are derived from them.
  BroadPhase broadPhase;

  Slots pairSlots;
  Array<Pair> pairs;
  Slots manifoldSlots;
  Array<Manifold> manifolds;
  Slots shortManifoldSlots;
  Array<ShortManifold> shortManifolds;

  Slots jointSlots;
  Array<Joint> joints;

  Slots characterSlots;
  Array<Character> characters;

  Slots vehicleSlots;
  Array<Vehicle> vehicles;
  Slots wheelSlots;
  Array<Wheel> wheels;

  /// Always has room for an exit for each touch, so that destroying never allocates.
  Array<Event> events;
};

/// What follows, bit for bit, from the state. Snapshots copy it, which is quicker; saves leave it out.
struct Derived {
  Array<BodyMass> masses;
  /// The shapes of every pair.
  PairSet pairSet;
  /// Of the active pairs of kind `Contact`.
  uint32_t contactCount = 0;
  /// Until a body has been `continuous`, no step looks for one.
  uint32_t hadContinuous = 0;
  /// The same for a shape that holds a fluid.
  uint32_t hadFluid = 0;
  /// The owner lists, as `Pair::ownerList` and `ownerIndex` give them. Partition 0 holds the pairs with no
  /// awake side that need one test; partition n + 1 is for the awake bodies from n * kPartitionSize.
  Array<Partition> partitions;
  /// Pairs that are `kTouching`, as `Pair::touch` gives them: triggers, then contacts.
  Array<uint32_t> touches[2];
};

/// What no call reads before it has written it.
struct Scratch {
  /// Empty between uses, with room for every body: an island, or the bodies that a search found.
  Array<uint32_t> bodyList;
  /// Of the last step's events, until they are delivered.
  Array<EventPoint> eventPoints;
  /// Sorted, for a query with `QueryFilter::ignoresList`.
  Array<uint32_t> ignoredBodies;
  /// By character. These are read again, but change no result.
  Array<TriangleMemo> triangleMemos;
};

struct World : State, Derived, Scratch {
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// An owner list is numbered by its partition's index times two, plus one for its triggers.
  PairList& listOf(uint32_t ownerList) {
    Partition& partition = partitions[ownerList / 2];
    return (ownerList & 1) != 0 ? partition.triggers : partition.solids;
  }
  [[nodiscard]] uint32_t awakePartitionCount() const {
    return (awake.size() + kPartitionSize - 1) / kPartitionSize;
  }
  /// Whether there is enough awake for threads to pay. Where contacts are few, the number of characters is
  /// taken off: the caller's thread moves them, and would have to fetch each back from another core.
  [[nodiscard]] bool isBusy() const {
    const uint32_t least = 2 * kPartitionSize;
    return awake.size() > least + (contactCount > least ? 0 : characterSlots.liveCount());
  }
};

SCREE_INLINE bool isDynamic(const World& world, uint32_t body) {
  return world.headers[body].type == BodyType::Dynamic;
}

/// Notes a body for the start of the next step.
inline void markChanged(World& world, uint32_t body) {
  uint16_t& flags = world.headers[body].flags;
  if ((flags & kBodyChanged) == 0) world.changedBodies.push(body);
  flags |= kBodyChanged;
}

inline void markMassStale(World& world, uint32_t body) {
  world.headers[body].flags |= kMassStale;
  markChanged(world, body);
}

/// Calls `visit(pairIndex, otherBody)` for each pair of a body. It may destroy the pair that it is given.
template <class Visit>
SCREE_INLINE void forEachPair(const World& world, uint32_t body, const Visit& visit) {
  for (uint32_t end = world.bodies[body].firstEnd; end != kNone;) {
    const Pair& pair = world.pairs[end / 2];
    const uint32_t next = pair.next[end & 1];
    visit(end / 2, pair.bodies[1 - (end & 1)]);
    end = next;
  }
}

/// Of a pair of shapes that has one.
SCREE_SHARED const Manifold& firstManifold(const World& world, const Pair& pair) {
  return pair.isShort != 0 ? reinterpret_cast<const Manifold&>(world.shortManifolds[pair.data])
                           : world.manifolds[pair.data];
}
SCREE_INLINE Manifold& firstManifold(World& world, const Pair& pair) {
  return const_cast<Manifold&>(firstManifold(static_cast<const World&>(world), pair));
}

/// Null after a pair's last.
template <class Store>
SCREE_INLINE auto* nextManifold(Store& world, const Manifold& manifold) {
  return manifold.next != kNone ? &world.manifolds[manifold.next] : nullptr;
}

/// Calls `visit(manifold)` for each manifold of a contact that has points.
template <class Visit>
SCREE_INLINE void forEachManifold(const World& world, const Pair& pair, const Visit& visit) {
  if (pair.data == kNone) return;
  const Manifold* manifold = &firstManifold(world, pair);
  for (; manifold != nullptr && manifold->count > 0; manifold = nextManifold(world, *manifold))
    visit(*manifold);
}

}  // namespace scree
