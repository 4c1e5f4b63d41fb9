#include "dynamics/body_motion.hpp"
#include "dynamics/surfaces.hpp"
#include "solver/contacts/contacts.hpp"

// Conveyor belts, rolling resistance and limited pushes.
namespace scree {
namespace {

/// The most that a limited push speeds a body up, in m/s²: enough for a row of a dozen crates.
constexpr float kLimitedPushAcceleration = 80.0f;
/// A push that points further below the level than this sine presses a body onto the ground.
constexpr float kMinPressSine = 0.1f;

[[gnu::noinline]] Mat3x4 invInertiaRootOf(const ContactBatch& batch, int side) {
  return gatherInverseMasses(batch.bodies(side)).invInertiaRoot;
}

/// Gives B an angular impulse, and A its opposite:  u += Lᵀ impulse.
[[gnu::noinline]] void applyRolling(const ContactBatch& batch, const Vec3x4& impulse) {
  for (int side = batch.bothDynamic ? 0 : 1; side < 2; ++side) {
    const Vec3x4 change = unrotate(invInertiaRootOf(batch, side), impulse);
    addToBodies(batch.bodies(side), &SolverBody::angularVelocity, change * splat(side == 0 ? -1.0f : 1.0f));
  }
}

}  // namespace

void prepareExtras(ContactBatch& batch, const World& world, const Step& step) {
  ContactExtras& extras = batch.extras() = ContactExtras{};
  extras.maxSpeedChange = splat(kMaxMagnitude);
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const Manifold& manifold = *batch.manifolds[lane];
    const Pair& pair = world.pairs[manifold.pair];
    if (pair.hasSurface == 0) continue;
    const Vec3 belt = surfaceVelocityOf(world, pair.shapes[1]) - surfaceVelocityOf(world, pair.shapes[0]);
    setLane(extras.beltVelocity, lane, belt - manifold.normal * dot(belt, manifold.normal));
    extras.rollingArm[lane] = rollingArmOf(world, pair);
    if (extras.rollingArm[lane] == 0.0f) continue;
    // One number for all three axes. That of the easiest axis can never overshoot.
    float inverseInertia = 0.0f;
    for (const uint32_t body : pair.bodies) {
      const float root = isDynamic(world, body) ? largest(world.masses[body].inertiaScale) : 0.0f;
      inverseInertia += root * root;
    }
    extras.rollingMass[lane] = inverseInertia > 1e-30f ? 1.0f / inverseInertia : 0.0f;
    setLane(extras.rollingImpulse, lane, manifold.rollingTorque * step.warmStartScale);
  }
  applyRolling(batch, extras.rollingImpulse);
}

// A side with a limited push stops what runs into it, but pushes on with a bounded force: it would else ram a
// crate into a wall, from where that shoots out. What is deep inside it gets the full force. Where it pushes
// downward it has no friction, which would wedge a ball between it and the floor. Nor has a level push of a
// given force, as that would pin the body down.
void limitPushes(ContactBatch& batch, const World& world, const Step& step) {
  Float4 mass{};
  for (int i = 0; i < batch.pointCount(); ++i) mass += batch.points()[i].mass;
  for (int lane = 0; lane < 4; ++lane) {
    const Manifold& manifold = *batch.manifolds[lane];
    const uint32_t pusher = world.pairs[manifold.pair].bodies[0];
    if (!pushesWithLimitedForce(world, pusher)) continue;
    const Vec3& normal = manifold.normal;
    const float maxImpulse = world.bodies[pusher].maxPushForce * step.h;
    if (dot(normal, unitOr(world.settings.gravity, kZero)) >
        (maxImpulse < kHuge ? -kMinPressSine : kMinPressSine))
      batch.friction[lane] = 0.0f;
    if (deepestOf(manifold) <= -2.0f * kContactMargin) continue;
    batch.extras().maxSpeedChange[lane] =
        minOf(kLimitedPushAcceleration * step.h, maxImpulse / maxOf(mass[lane], 1e-20f));
    batch.extras().pushSpeed[lane] = dot(normal, world.motions[pusher].linearVelocity);
  }
}

// An angular impulse against the relative angular velocity, of at most the rolling arm times the normal
// impulse.
void resistRolling(ContactBatch& batch) {
  ContactExtras& extras = batch.extras();
  if (laneBits(extras.rollingArm > 0.0f) == 0) return;
  Vec3x4 relative{};
  for (int side = 0; side < 2; ++side) {
    relative += rotate(invInertiaRootOf(batch, side),
                       gather<&SolverBody::angularVelocity>(batch.bodies(side)).xyz()) *
                splat(side == 0 ? -1.0f : 1.0f);
  }
  Float4 load{};
  for (int i = 0; i < batch.pointCount(); ++i) load += batch.points()[i].impulse;
  const Vec3x4 wanted = extras.rollingImpulse - relative * extras.rollingMass;
  const Vec3x4 next = wanted * coulombScale(dot(wanted, wanted), extras.rollingArm * load);
  applyRolling(batch, next - extras.rollingImpulse);
  extras.rollingImpulse = next;
}

}  // namespace scree
