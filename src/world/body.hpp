#pragma once

#include "math/vector.hpp"

// A body is an index into parallel arrays of these records. Those that the solver loads as SIMD lanes are
// laid out in groups of 16 bytes.
namespace scree {

/// The static body that joints to the world hold on to. It has no shapes.
inline constexpr uint32_t kWorldBody = 0;

enum class BodyType : uint32_t { Static, Kinematic, Dynamic };

struct BodySettings {
  BodyType type = BodyType::Static;
  uint32_t enabled = 1;
  uint32_t layer = 0;
  /// Zero takes it from the shapes that are not triggers, or 1 kg without any.
  float mass = 0.0f;
  /// With `hasInertia`: the moments about the body's own axes, where zero locks that axis.
  uint32_t hasInertia = 0;
  Float3 inertia = kZero;
  uint32_t hasCenterOfMass = 0;
  Float3 centerOfMass = kZero;
  float linearDamping = 0.0f;
  float angularDamping = 0.0f;
  float gravityScale = 1.0f;
  /// World axes: position x, y, z are 1, 2, 4, and rotation 8, 16, 32.
  uint32_t locks = 0;
  uint32_t continuous = 0;
  /// Kinematic: also report contacts with static and kinematic bodies.
  uint32_t sensesContacts = 0;
  /// In rad/s, beside the step's own cap. May be infinite, as may the next.
  float maxAngularSpeed = __builtin_inff();
  float maxDepenetrationSpeed = kMaxPushSpeed;
  /// It may sleep while its farthest point is slower than this, in m/s.
  float sleepSpeed = 0.05f;
};

struct alignas(16) BodyPose {
  Float3 position = kZero;
  /// In `World::previousPoses`: the step that moved the body away from this pose.
  uint32_t step = kNone;
  Quat rotation = kIdentity;

  [[nodiscard]] SCREE_INLINE Transform transform() const { return {position, rotation}; }
};

struct alignas(16) BodyMotion {
  /// Of the centre of mass.
  Float3 linearVelocity = kZero;
  /// How long it has been slow enough to sleep, in s.
  float restTime = 0.0f;
  Float3 angularVelocity = kZero;
  /// An upper bound on how far any point of its surface moved in the last step, in m.
  float travel = 0.0f;
  /// Act over the next step.
  Float3 force = kZero;
  float unused0 = 0.0f;
  Float3 torque = kZero;
  float unused1 = 0.0f;
};

/// How hard a body was pressed in the last step, and what its island does about it. See solver/strain.hpp.
struct BodyStrain {
  /// Sums over its contacts, each with the force F and the depth δ that F gives at the scene's own substep:
  /// Σ F, Σ F δ / thickness, and over the flat ones of radius ρ, Σ F δ / ρ².
  float load = 0.0f, sink = 0.0f, tilt = 0.0f;
  /// Its weight, and the sum of its constraints' forces against gravity, in N.
  float weight = 0.0f, lift = 0.0f;
  /// In m against gravity, and in m²/s².
  float height = 0.0f, speedSquared = 0.0f;
  /// Its island takes this many times the scene's substeps, for at least `holdTime` more, in s.
  uint32_t refinement = 1;
  float holdTime = 0.0f;
  /// Its island's joints have this many times their usual frequency.
  float jointStiffening = 1.0f;
  /// Since it was placed deep inside another body: for how much longer its island may count as a crowd, in s.
  float crowdTime = 0.0f;
  /// Its velocity halfway through its rest, against which the end of that is checked.
  Float3 restVelocity = kZero;
};

/// Derived from a body's settings and shapes.
struct alignas(16) BodyMass {
  /// By world axis: zero where locked, and unless dynamic.
  Float3 inverseMass = kZero;
  float gravityScale = 0.0f;
  /// The square roots of the inverse principal moments.
  Float3 inertiaScale = kZero;
  /// From the centre of mass to the farthest point, in m.
  float reach = 0.0f;
  /// Turns the principal axes into the body's.
  Quat principalAxes = kIdentity;
  /// The centre of mass, in the body's frame.
  Float3 center = kZero;
  /// In rad/s.
  float maxAngularSpeed = 0.0f;
  /// The coefficients of Euler's equations for the scaled spin; zero for spheres and cubes.
  Float3 gyroscopic = kZero;
  float sleepSpeed = 0.0f;
  Float3 inertia = kZero;
  float mass = 0.0f;
  /// In the body's frame: the axis of a barrel or a wheel, about which it may turn far. Else zero.
  Float3 spinAxis = kZero;
  /// How far it may turn in one step, in rad, where that is more than contacts usually allow. Else zero.
  float freeTurn = 0.0f;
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

/// The flags that follow from other state, or last only as long as a call. Saves hold the others by their
/// values.
inline constexpr uint16_t kDerivedBodyFlags = kBodyAlive | kBodyChanged | kMassStale | kBodyRound |
                                              kBodyUpright | kPartlyLocked | kBodyDamped | kBodyVisited |
                                              kBodyRestless | kContinuous;

/// What every pair reads of its bodies, kept small.
struct BodyHeader {
  /// All its travel so far, in µm, wrapping around.
  uint32_t odometer = 0;
  /// Its index in `World::awake`, or kNone.
  uint32_t awakeIndex = kNone;
  /// The colours that its pairs hold, a bit each.
  uint32_t colours = 0;
  uint16_t flags = 0;
  BodyType type : 8 {};
  uint8_t layer : 7 = 0;
  /// It has one shape, whose centre is its centre of mass. Contacts then need none of its other records.
  bool isPlain : 1 = false;
};

struct Body {
  /// The public id: counts up from 1, in the order of creation. The world's body has 0.
  uint32_t id = 0;
  uint32_t firstShape = kNone;
  uint32_t lastShape = kNone;
  /// Its pairs, as ends: a pair's index times two, plus this body's side in it.
  uint32_t firstEnd = kNone;
  /// Its shapes have changed since the last step, and all its pairs are marked for a new test.
  uint32_t reshaped = 0;
  uint32_t jointCount = 0;
  /// The `ListenerBit`s of the listeners to this body alone.
  uint32_t listeners = 0;
  /// The smallest inner radius of its shapes, in m.
  float thickness = kHuge;
  /// Kinematic: the id of a shape with which it has no contact, or zero. A character ignores what it stands
  /// on.
  uint32_t ignoredShapeId = 0;
  /// Where `moveTo` takes it. While `kBodyPlaced`, and without `kHasTarget`: where the last step left it.
  Transform target;
  /// Kinematic: it pushes with a bounded force, as a character does, and with no more than `maxPushForce`, in
  /// N.
  uint32_t limitsPush = 0;
  float maxPushForce = __builtin_inff();
};

/// Two bodies that pass through each other, whatever their layers.
struct Exclusion {
  uint32_t body, other;
};

}  // namespace scree
