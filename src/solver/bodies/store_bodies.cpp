#include "dynamics/body_motion.hpp"
#include "dynamics/sleep.hpp"
#include "solver/bodies/integrate.hpp"
#include "solver/bodies/rotation.hpp"
#include "solver/bodies/speed_limits.hpp"

namespace scree {
namespace {

/// Slower than this is still, in m/s or rad/s.
constexpr float kLeastSpeed = 1e-9f;

/// `loadBodies` gave the body the angular velocity that Euler's equations reach by the end of the step, and
/// the substeps turned it with that. A body in free flight keeps its angular momentum only if it turns with
/// that of the middle of the step, and takes its axes along. `rates` is a step of its gyroscopic
/// coefficients.
SCREE_INLINE void tumble(const SolverBody& body, Float4 rates, float dt, BodyStep& move) {
  const Float4 scaled = body.angularVelocity, change = gyroscopicChange(scaled, 0.5f * rates);
  // The series does not hold for a body that spins much faster than the step.
  if (!(xyz::dot(move.turn, move.turn) < 1.0f)) return;
  move.turn -= body.unscaled(gyroscopicChange(scaled - change, rates)) * (0.5f * dt);
  move.angularVelocity = xyz::rotated(turned(kIdentity.lanes(), move.turn), move.angularVelocity);
}

SCREE_INLINE BodyStep solvedStep(const SolverBody& body, const BodyMass& mass, float dt) {
  BodyStep move{body.linearVelocity, body.unscaled(body.angularVelocity), body.deltaPosition,
                body.unscaled(body.deltaRotation)};
  const Float4 gyroscopic = keepXyz(load4(&mass.gyroscopic));
  if (laneBits(gyroscopic != 0.0f) != 0 &&
      (laneBits(body.angularVelocity != body.unconstrainedAngular) & 7) == 0)
    tumble(body, gyroscopic * dt, dt, move);
  return move;
}

/// The step of a ball that feels only gravity, which adds `fall` in each substep. Within its limits of speed
/// and spin it rounds as a `SolverBody` does, so that its path does not depend on the other bodies of its
/// group.
SCREE_INLINE BodyStep flight(const BodyMotion& motion, const BodyMass& mass, Float4 fall, const Step& step) {
  const Float4 h = splat(step.h), scale = splat(mass.inertiaScale.x);
  const Float4 spin = keep(scale > 1e-15f, keepXyz(load4(&motion.angularVelocity)) / scale);
  Float4 velocity = keepXyz(load4(&motion.linearVelocity)), displacement{}, turn{};
  uint32_t left = step.substeps;
  do {
    velocity += fall;
    displacement += velocity * h;
    turn += spin * h;
  } while (--left > 0);
  return {velocity, spin * scale, displacement, turn * scale};
}

/// Moves a body's centre of mass, and turns it about that.
SCREE_INLINE void advancePose(BodyPose& pose, const BodyMass& mass, const BodyStep& move, bool turns) {
  Float4 position = keepXyz(load4(&pose.position)) + move.displacement;
  // Left as it is when nothing turns, since normalising again can move the last bit.
  if (turns) {
    const Float4 center = keepXyz(load4(&mass.center)), before = pose.rotation.lanes();
    const Float4 after = snapped(turned(before, snapped(move.turn, 1e-12f)), 1e-15f);
    store4(&pose.rotation, after);
    if (laneBits(center != 0.0f) != 0) position += xyz::rotated(before, center) - xyz::rotated(after, center);
  }
  store4(&pose.position, keepXyz(clampOf(position, splat(-kMaxCoordinate), splat(kMaxCoordinate))));
}

/// How long a body has been slow, after a step that leaves it at `speed`.
SCREE_INLINE float restTimeOf(World& world, uint32_t index, float speed, Float4 velocity, float dt) {
  if (world.settings.sleep == 0 || !(speed < world.masses[index].sleepSpeed)) return 0.0f;
  const float before = world.motions[index].restTime, after = minOf(before + dt, kTimeToSleep);
  const float mark = before < 0.5f * kTimeToSleep ? 0.5f * kTimeToSleep : kTimeToSleep;
  return before < mark && after >= mark ? checkRest(world, index, toVec3(velocity), after) : after;
}

}  // namespace

bool storeBodies(World& world, BodyRange range, const Step& step, bool ballistic) {
  const float dt = step.dt, rate = 0.5f / dt;
  bool hasResting = false;
  const Float4 gravity = toFloat4(world.settings.gravity);
  const Float4 times{1.0f, 1.0f, dt, dt};
  for (uint32_t i = 0; i < range.count; ++i) {
    const uint32_t index = range.indices[i];
    const BodyMass& mass = world.masses[index];
    BodyMotion& motion = world.motions[index];
    BodyStep move = ballistic ? flight(motion, mass, gravity * (step.h * mass.gravityScale), step)
                              : solvedStep(range.bodies[i], mass, dt);

    const Vec3x4 vectors =
        transpose(move.linearVelocity, move.angularVelocity, move.displacement, move.turn).xyz();
    Float4 lengths = sqrtOf(dot(vectors, vectors));
    const float spin = minOf(mass.maxAngularSpeed, step.carefulSpin);
    if (laneBits(lengths <= Float4{kMaxSpeed, spin, kMaxSpeed, spin} * times) != 15)
      lengths = limitStep(world, index, dt, move);

    // Resting counts the push out of an overlap too, which moves a body without giving it speed.
    const float distance = lengths[2], arc = lengths[3] * mass.reach;
    const float speed = maxOf((distance + arc) * rate, lengths[0] + lengths[1] * mass.reach);
    const float restTime = restTimeOf(world, index, speed, move.linearVelocity, dt);
    hasResting |= restTime >= kTimeToSleep;
    BodyHeader& header = world.headers[index];
    store4(&motion.linearVelocity, snapped(move.linearVelocity, kLeastSpeed));
    store4(&motion.angularVelocity, snapped(move.angularVelocity, kLeastSpeed));
    motion.restTime = restTime;
    motion.travel = (header.flags & kBodyRound) != 0 ? distance : distance + arc;

    const bool steered = (header.flags & kSteered) != 0;
    if (!steered) {
      BodyPose& pose = world.poses[index];
      (world.previousPoses[index] = pose).step = world.stepCount;
      advancePose(pose, mass, move, lengths[3] > 1e-12f);
    }
    noteMove(world, index, steered ? arriveAtTarget(world, index) : distance);
  }
  return hasResting;
}

}  // namespace scree
