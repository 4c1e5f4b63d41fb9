#pragma once

#include "broadphase/broadphase.hpp"
#include "broadphase/pair_set.hpp"
#include "collision/manifold.hpp"
#include "dynamics/settings.hpp"
#include "voxels/grid.hpp"

// The state of a scene. A body, shape, pair or joint is an index into parallel arrays of components.
// Components that the solver loads as lanes are rows of 16 bytes.
namespace scree {

/// The static body that joints to the world hold on to. It has no shapes.
inline constexpr uint32_t kWorldBody = 0;
/// Awake bodies are worked on in blocks of this many, one thread to a block, whatever the thread count.
inline constexpr uint32_t kBlockSize = 128;
/// The last colour takes the pairs that fit no other, and is solved on one thread.
inline constexpr uint32_t kColourCount = 24;

struct alignas(16) BodyPose {
  Vec3 position = kZero;
  /// In `World::previousPoses`: the step that moved the body away from this pose.
  uint32_t step = kNone;
  Quat rotation = kIdentity;

  [[nodiscard]] SCREE_INLINE Transform transform() const { return {position, rotation}; }
};

struct alignas(16) BodyMotion {
  /// Of the centre of mass.
  Vec3 linearVelocity = kZero;
  /// How long it has been slow enough to sleep, in s.
  float restTime = 0.0f;
  Vec3 angularVelocity = kZero;
  /// An upper bound on how far any point of its surface moved in the last step, in m.
  float travel = 0.0f;
  /// Act over the next step.
  Vec3 force = kZero;
  float unused0 = 0.0f;
  Vec3 torque = kZero;
  float unused1 = 0.0f;
};

/// Derived from a body's settings and shapes.
struct alignas(16) BodyMass {
  /// By world axis: zero where locked, and unless dynamic.
  Vec3 inverseMass = kZero;
  float gravityScale = 0.0f;
  /// The square roots of the inverse principal moments.
  Vec3 inertiaScale = kZero;
  /// From the centre of mass to the farthest point, in m.
  float reach = 0.0f;
  /// Turns the principal axes into the body's.
  Quat principalAxes = kIdentity;
  /// The centre of mass, in the body's frame.
  Vec3 center = kZero;
  /// In rad/s. Negated for a body that may turn far in one step: a sphere, a jointed or a kinematic one.
  float maxAngularSpeed = 0.0f;
  /// The coefficients of Euler's equations for the scaled spin; zero for spheres and cubes.
  Vec3 gyroscopic = kZero;
  float sleepSpeed = 0.0f;
  Vec3 inertia = kZero;
  float mass = 0.0f;
};

enum BodyFlag : uint16_t {
  kBodyAlive = 1 << 0,
  /// In `World::changedBodies`.
  kBodyChanged = 1 << 1,
  kMassStale = 1 << 2,
  /// Made or teleported since the last step.
  kBodyPlaced = 1 << 3,
  /// Kinematic: `Body::target` is where the next step takes it.
  kHasTarget = 1 << 4,
  /// Kinematic: its velocity came from a target, and ends with the step.
  kSteered = 1 << 5,
  /// A character's: it is at its pose already, and its previous pose is where it was at the last step.
  kBodyWalks = 1 << 6,
  /// One sphere around the centre of mass, with no locks: turning changes nothing for contacts.
  kBodyRound = 1 << 7,
  /// Dynamic, free to move on every axis, and cannot turn.
  kBodyUpright = 1 << 8,
  /// One or two world axes of rotation are locked.
  kPartlyLocked = 1 << 9,
  kBodyDamped = 1 << 10,
  /// Marks for the search for islands.
  kBodyVisited = 1 << 11,
  kBodyRestless = 1 << 12,
  /// The last step moved it far enough to pass through something thin.
  kBodyFast = 1 << 13,
  /// A force or torque waits for the next step.
  kBodyForced = 1 << 14,
  /// Dynamic, and swept against moving bodies too.
  kContinuous = 1 << 15,
};

/// What every pair reads of its bodies, kept small.
struct BodyState {
  /// All its travel so far, in µm, wrapping around.
  uint32_t odometer = 0;
  /// Its index in `World::awake`, or kNone.
  uint32_t slot = kNone;
  /// The colours that its pairs hold, a bit each.
  uint32_t colours = 0;
  uint16_t flags = 0;
  BodyType type : 8 {};
  uint8_t layer = 0;
};

struct Body {
  uint32_t firstShape = kNone;
  uint32_t lastShape = kNone;
  /// Its pairs, as ends: a pair's index times two, plus this body's side in it.
  uint32_t firstEnd = kNone;
  uint32_t jointCount = 0;
  /// The smallest inner radius of its shapes, in m.
  float thickness = kHuge;
  /// A character's: the id of the shape that it stands on, or zero. It has no contact with that, so as not to
  /// press it.
  uint32_t groundId = 0;
  /// Where `moveTo` takes it. While `kBodyPlaced`, and without `kHasTarget`: where the last step left it.
  Transform target;
  /// It is a character's.
  bool hasWalked = false;
};

/// What contacts and queries read of a shape, in one cache line.
struct alignas(16) Placement {
  Geometry geometry;
  Transform pose;
  /// kNone once the shape is gone.
  uint32_t body = kNone;
  /// The public id: counts up from 1 and is never used twice in a scene.
  uint32_t id = 0;
  /// The body's next shape.
  uint32_t next = kNone;
  uint8_t layer = 0;
  bool isTrigger = false;
  /// Its local pose is not the identity.
  bool offset = false;
  /// It has restitution.
  bool bouncy = false;
};

struct Shape {
  ShapeSettings settings;
  /// The body's previous shape.
  uint32_t previous = kNone;
  /// Owned. Null unless the shape is voxels.
  Grid* grid = nullptr;
};

enum class PairKind : uint8_t {
  Free,
  /// Solid shapes with a dynamic body as side 1.
  Contact,
  /// Solid shapes of which neither is dynamic: reported, never solved.
  Sensed,
  /// Side 0 is a trigger.
  Trigger,
  Joint,
};

/// How the solver treats a pair. Values 1 to 4 are the general contact kernel with that many points.
enum Kernel : uint8_t {
  /// One point whose normal turns neither body: spheres, and bodies that cannot turn.
  kCentralKernel = 0,
  kJointKernel = 5,
  kKernelCount = 6,
  /// The manifolds of a pair with voxels each have their own point count.
  kPerManifold = kKernelCount,
};

enum PairFlag : uint8_t {
  /// It has contact points or is a joint: the solver sees it, and it joins islands.
  kLinked = 1 << 0,
  /// Both sides are dynamic.
  kTwoSided = 1 << 1,
  /// It must be tested again, whatever the odometers say.
  kPairStale = 1 << 2,
  /// A trigger overlaps, or a contact's enter was recorded: it is in `World::touches`.
  kTouching = 1 << 3,
  /// Its fat bounds have parted.
  kParted = 1 << 4,
  /// What the last test found. The step's serial part brings `kLinked` or `kTouching` in line.
  kFound = 1 << 5,
  /// It found more manifolds than it has room for.
  kNeedsRoom = 1 << 6,
  /// Its materials must be mixed again.
  kMaterialStale = 1 << 7,
};

/// Two shapes whose fat bounds overlap, or two joined bodies.
struct alignas(16) Pair {
  uint32_t bodies[2];
  /// It needs no new test until its bodies' odometers add up to this.
  uint32_t deadline;
  PairKind kind;
  uint8_t flags;
  uint8_t colour;
  uint8_t kernel;
  uint32_t shapes[2];
  /// Its first manifold, or its joint.
  uint32_t data;
  /// Its index in `World::touches`.
  uint32_t touch;
  /// The list that holds it, and where. See `World::listOf`.
  uint32_t home, homeIndex;
  /// Neighbours among each body's ends.
  uint32_t next[2], previous[2];
  /// The layers of both sides when it began to touch.
  uint32_t heardLayers;
};

inline constexpr uint32_t kJointRows = 7;

struct Joint {
  JointSettings settings;
  /// kNone once it is broken or a body is gone.
  uint32_t pair = kNone;
  /// A hinge's angle, counted on past whole turns, in rad.
  float angle = 0.0f;
  /// On side 1 over the last step, about the anchor.
  Vec3 force = kZero;
  Vec3 torque = kZero;
  /// Over the last substep, for warm starting.
  float impulses[kJointRows] = {};
};

/// Pairs that one thread tests.
struct PairList {
  Array<uint32_t> pairs;
  /// Has room for them all. After a test: those that leave something for the step's serial part to do.
  Array<uint32_t> picked;

  /// Fills `picked` with the pairs that `wanted(index)` accepts. With no branch on that, the loads of many
  /// pairs are under way at once.
  template <class Wanted>
  SCREE_INLINE void pick(const Wanted& wanted) {
    uint32_t* to = picked.data();
    for (const uint32_t index : pairs) {
      *to = index;
      to += wanted(index) ? 1 : 0;
    }
    picked.setSize(static_cast<uint32_t>(to - picked.data()));
  }
};

/// The pairs that belong to `kBlockSize` neighbours in `World::awake`.
struct alignas(16) Block {
  /// Contacts and joints, tested before the solver.
  PairList solids;
  /// Triggers and sensed contacts, tested after it.
  PairList triggers;
};

enum class EventType : uint32_t {
  TriggerEnter,
  TriggerStay,
  TriggerExit,
  ContactEnter,
  ContactStay,
  ContactExit,
  JointBreak,
};

struct Event {
  EventType type;
  /// Indices, which a new shape may have taken by now, and ids, which tell. The trigger is first.
  /// A broken joint's index is `shapes[0]`.
  uint32_t shapes[2];
  uint32_t ids[2];
  /// The layers of both sides at the enter, a bit each.
  uint32_t layers;
  /// In `World::eventPoints`.
  uint32_t firstPoint, pointCount;
};

struct EventPoint {
  Vec3 position;
  /// From the first shape to the second.
  Vec3 normal;
  float impulse, separation;
};

struct World {
  SceneSettings settings;
  /// For each layer, the layers that it collides with.
  uint32_t layerMasks[kLayerCount];
  uint32_t stepCount = 0;
  /// The length of the substep that stored impulses are for, in s.
  float lastSubstep = 0.0f;

  Slots bodySlots;
  Array<BodyPose> poses;
  Array<BodyPose> previousPoses;
  Array<BodyMotion> motions;
  Array<BodyMass> masses;
  Array<BodyState> states;
  Array<Body> bodies;
  Array<BodySettings> bodySettings;
  /// These three have room for every body, so that waking and destroying never allocate.
  Array<uint32_t> awake;
  /// Bodies whose pairs or mass the next step must look at first. Some may be gone since.
  Array<uint32_t> changedBodies;
  Array<uint32_t> island;
  /// Until islands are next sought, in s.
  float sleepDelay = 0.0f;

  Slots shapeSlots;
  Array<Placement> placements;
  Array<Shape> shapes;
  uint32_t nextShapeId = 1;
  BroadPhase broadPhase;

  Slots pairSlots;
  Array<Pair> pairs;
  PairSet pairSet;
  Slots manifoldSlots;
  Array<Manifold> manifolds;
  Slots jointSlots;
  Array<Joint> joints;
  uint32_t contactCount = 0;

  /// Block 0 holds pairs with no awake side that need one test; block n + 1 is for awake slots from n *
  /// kBlockSize.
  Array<Block> blocks;

  /// Pairs that are `kTouching`: triggers, then contacts.
  Array<uint32_t> touches[2];
  /// Always has room for an exit for each touch, so that destroying never allocates.
  Array<Event> events;
  Array<EventPoint> eventPoints;

  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// A home is a block's index times two, plus one for its triggers.
  PairList& listOf(uint32_t home) {
    return (home & 1) != 0 ? blocks[home / 2].triggers : blocks[home / 2].solids;
  }
  [[nodiscard]] uint32_t awakeBlockCount() const { return (awake.size() + kBlockSize - 1) / kBlockSize; }
  /// Whether there is enough awake for threads to pay.
  [[nodiscard]] bool isBusy() const { return awake.size() > 2 * kBlockSize; }
};

SCREE_INLINE bool isDynamic(const World& world, uint32_t body) {
  return world.states[body].type == BodyType::Dynamic;
}

/// Notes a body for the start of the next step.
inline void markChanged(World& world, uint32_t body) {
  uint16_t& flags = world.states[body].flags;
  if ((flags & kBodyChanged) == 0) world.changedBodies.push(body);
  flags |= kBodyChanged;
}

inline void markMassStale(World& world, uint32_t body) {
  world.states[body].flags |= kMassStale;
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

/// Calls `visit(manifold)` for each manifold of a contact that has points.
template <class Store, class Visit>
SCREE_INLINE void forEachManifold(Store& world, const Pair& pair, const Visit& visit) {
  for (uint32_t index = pair.data; index != kNone && world.manifolds[index].patch.count > 0;
       index = world.manifolds[index].next) {
    visit(world.manifolds[index]);
  }
}

}  // namespace scree
