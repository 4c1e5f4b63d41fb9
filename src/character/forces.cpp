#include "character/forces.hpp"

#include "dynamics/bodies.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"

// A character of mass m rides on a point that accelerates downward by a, and so presses on it with F = m (g −
// a). Taking a from the last step as it stands would blow up on anything lighter than the character. So each
// step makes one iteration of the constraint between the two, with K the inverse effective mass of the body
// at that point:
//
//   F ← F + (m (g − a) − F) / (1 + m K)
//
// A free body then falls with the character, and no faster. One that is held up soon bears the whole weight.
namespace scree {
namespace {

/// Of the force, in weights.
constexpr float kMaxLoad = 3.0f;
/// A body may sleep under a force within this share of the weight, at a point that moves less than this, in
/// m.
constexpr float kSettledShare = 0.01f;
constexpr float kSettledDistance = 0.005f;

/// The dynamic body that its last move left it on, or kNone. A teleport since then has taken it off.
uint32_t bearerOf(const World& world, const Character& character) {
  const uint32_t shape = character.ground.shape;
  if (shape >= world.placements.size() || world.bodySettings[character.body].enabled == 0) return kNone;
  const Placement& placement = world.placements[shape];
  const uint32_t body = placement.body;
  const bool bears = body != kNone && placement.id == world.bodies[character.body].ignoredShapeId &&
                     isDynamic(world, body) && world.bodySettings[body].enabled != 0;
  return bears ? body : kNone;
}

/// False if the body has left a character that no longer moves.
bool press(World& world, Character& character, uint32_t body, float dt) {
  const Hit& ground = character.ground;
  const Vec3 center = worldCenter(world, body), down = unitOr(world.settings.gravity, kZero);
  if (length(ground.point - center) > 2.0f * world.masses[body].reach) return false;
  // The weight lies as nearly under its middle as it can. A flat sole touches at whichever corner is lowest.
  const Vec3& middle = world.poses[character.body].position;
  Vec3 point;
  if (!closestPoint(viewOf(world, ground.shape), middle + down * dot(ground.point - middle, down), point))
    return false;
  const Vec3 arm = point - center;

  CharacterLoad& load = character.load;
  BodyMotion& motion = world.motions[body];
  const float gravity = length(world.settings.gravity), mass = character.settings.mass;
  const float weight = minOf(mass * gravity, kMaxMagnitude);
  Vec3 change =
      motion.linearVelocity - load.linearVelocity + cross(motion.angularVelocity - load.angularVelocity, arm);
  if (load.body != body || load.bodyId != world.bodies[body].id) {
    liftWeight(world, character);
    load.body = body;
    load.bodyId = world.bodies[body].id;
    change = kZero;
  }
  load.linearVelocity = motion.linearVelocity;
  load.angularVelocity = motion.angularVelocity;
  if (absOf(load.force - weight) > kSettledShare * weight ||
      length(arm - load.settledArm) > kSettledDistance) {
    load.settledArm = arm;
    wake(world, body);
  }
  if (isSleeping(world, body)) return true;

  const float inverseMass = dot(down * down, world.masses[body].inverseMass) +
                            lengthSquared(unrotate(inertiaFactor(world, body), cross(arm, down)));
  const float wanted = clampOf(mass * (gravity - dot(change, down) / dt), -kHuge, kHuge);
  load.force =
      clampOf(load.force + (wanted - load.force) / (1.0f + mass * inverseMass), 0.0f, kMaxLoad * weight);
  // A steady weight does not keep it awake.
  const float restTime = motion.restTime;
  applyForce(world, body, down * load.force, &point, kZero);
  motion.restTime = restTime;
  return true;
}

/// Contacts see the velocity that it was asked for, and so push as a motor does, with all the force that they
/// may.
void strain(World& world, Character& character, float dt) {
  if ((world.headers[character.body].flags & kBodyWalks) != 0) {
    Float3& velocity = world.motions[character.body].linearVelocity;
    velocity = clampOf(velocity + character.blockedMove / dt, Vec3(-kMaxSpeed), Vec3(kMaxSpeed));
  }
  character.blockedMove = kZero;
}

}  // namespace

void liftWeight(World& world, Character& character) {
  const CharacterLoad& load = character.load;
  if (load.body == kNone) return;
  if (load.body < world.bodies.size() && world.bodies[load.body].id == load.bodyId) wake(world, load.body);
  character.load = {};
}

void applyCharacterForces(World& world, float dt) {
  for (Character& character : world.characters) {
    if (character.blockedMove != kZero) strain(world, character, dt);
    const uint32_t body = character.settings.mass > 0.0f ? bearerOf(world, character) : kNone;
    if (body == kNone || !press(world, character, body, dt)) liftWeight(world, character);
  }
}

}  // namespace scree
