#include "dynamics/sleep.hpp"
#include "solver/bodies/integrate.hpp"
#include "solver/bodies/speed_limits.hpp"

namespace scree {
namespace {

/// Slower than this is still, in m/s or rad/s.
constexpr float kLeastSpeed = 1e-9f;

SCREE_INLINE Float4 lengthOf(const Vec3x4& v) { return sqrtOf(dot(v, v)); }

/// The same rotation as a vector no longer than π, which is as far as `turned` holds.
SCREE_INLINE Vec3x4 withinHalfTurn(const Vec3x4& turn) {
  const Mask4 far = dot(turn, turn) > kPi * kPi;
  if (laneBits(far) == 0) return turn;
  // Adding and taking away 1.5 × 2²³ rounds to a whole number.
  const Float4 turns = lengthOf(turn) * (0.5f / kPi), whole = (turns + 12582912.0f) - 12582912.0f;
  return turn * select(far, 1.0f - whole / turns, splat(1.0f));
}

/// The poses that four bodies reach when their centres of mass move by `displacement`, and they turn about
/// those by the rotation vector `turn`.
SCREE_INLINE void findPoses(const FourBodies& bodies, const Vec3x4& displacement, const Vec3x4& turn,
                            BodyMove (&moves)[4]) {
  const Vec4x4 before = gather<&BodyPose::rotation>(bodies.poses),
               after = turned(before, withinHalfTurn(turn));
  const Vec3x4 center = gather<&BodyMass::center>(bodies.masses);
  Vec3x4 position = gather<&BodyPose::position>(bodies.poses) + displacement;
  if (laneBits(dot(center, center) > 0.0f) != 0)
    position += rotate(toMatrix(before), center) - rotate(toMatrix(after), center);
  const Float4 edge = splat(kMaxCoordinate);
  BodyMove* const four[4] = {moves, moves + 1, moves + 2, moves + 3};
  scatter<&BodyMove::position, &BodyMove::distance>(
      four,
      {clampOf(position.x, -edge, edge), clampOf(position.y, -edge, edge), clampOf(position.z, -edge, edge)},
      lengthOf(displacement));
  scatter<&BodyMove::rotation>(four, Vec4x4{snapped(after.x, 1e-15f), snapped(after.y, 1e-15f),
                                            snapped(after.z, 1e-15f), snapped(after.w, 1e-15f)});
}

/// Of four bodies, in world axes: the angular velocity at the end of the step, and the rotation vector of the
/// step.
struct Rotation {
  Vec3x4 velocity, turn;
};

/// `loadBodies` gave each body the angular velocity that Euler's equations reach by the end of the step, and
/// the substeps turned it with that. A body in free flight keeps its angular momentum only if it turns with
/// that of the middle of the step, and takes its axes along. `rates` is half a step of its gyroscopic
/// coefficients, or zero.
[[gnu::noinline]] void tumble(const Mat3x4& root, const Vec3x4& scaled, const Vec3x4& rates, float dt,
                              Rotation& rotation) {
  const Vec3x4 middle = scaled - gyroscopicChange(scaled, rates);
  const Mask4 tumbles = dot(rates, rates) > 0.0f;
  // The series does not hold for a body that spins much faster than the step.
  const Mask4 holds = tumbles & (dot(rotation.turn, rotation.turn) < 1.0f);
  rotation.turn -= keep(holds, rotate(root, gyroscopicChange(middle, rates)) * splat(dt));
  const Vec4x4 q = turned({Float4{}, Float4{}, Float4{}, splat(1.0f)}, keep(holds, rotation.turn));
  // A quaternion (v, w) moves r by w t + v × t, where t = 2 v × r.
  const Vec3x4 t = cross(q.xyz(), rotation.velocity + rotation.velocity);
  rotation.velocity += t * q.w + cross(q.xyz(), t);
}

[[gnu::cold, gnu::noinline]] Float4 checkRests(World& world, BodyRange range, uint32_t first, uint32_t lanes,
                                               const Vec3x4& velocity, Float4 restTime) {
  const Float4 reached = restTime;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (first + lane >= range.count) {
      restTime[lane] = restTime[lane - 1];
    } else if (((lanes >> lane) & 1) != 0) {
      restTime[lane] = checkRest(world, range.indices[first + lane],
                                 {velocity.x[lane], velocity.y[lane], velocity.z[lane]}, reached[lane]);
    }
  }
  return restTime;
}

}  // namespace

bool storeBodies(World& world, BodyRange range, const Step& step, EscapedShapes& escapes) {
  bool hasResting = false;
  for (uint32_t first = 0; first < range.count; first += 4) {
    const FourBodies bodies(world, range, first);
    // ω = L u, and likewise for the turn.
    const Mat3x4 root = gatherInverseMasses(bodies.solver).invInertiaRoot;
    const Float4 limit = maxAngularSpeed(bodies, step.dt);
    const Vec3x4 linearVelocity = snapped(
        capped(gather<&SolverBody::linearVelocity>(bodies.solver).xyz(), splat(kMaxSpeed)), kLeastSpeed);
    const Vec3x4 scaled = gather<&SolverBody::angularVelocity>(bodies.solver).xyz();
    Rotation rotation{rotate(root, scaled),
                      rotate(root, gather<&SolverBody::deltaRotation>(bodies.solver).xyz())};
    if (const Vec3x4 gyroscopic = gather<&BodyMass::gyroscopic>(bodies.masses);
        laneBits(dot(gyroscopic, gyroscopic) > 0.0f) != 0) {
      const Vec3x4 gained = scaled - gather<&SolverBody::unconstrainedAngular>(bodies.solver).xyz();
      const Mask4 tumbles =
          (dot(gained, gained) == 0.0f) & (dot(gyroscopic, gyroscopic) * dot(scaled, scaled) > 0.0f);
      if (laneBits(tumbles) != 0)
        tumble(root, scaled, keep(tumbles, gyroscopic * splat(0.5f * step.dt)), step.dt, rotation);
    }
    const Vec3x4 angularVelocity = snapped(capped(rotation.velocity, limit), kLeastSpeed);
    const Vec3x4 displacement =
        capped(gather<&SolverBody::deltaPosition>(bodies.solver).xyz(), splat(kMaxSpeed * step.dt));
    const Vec3x4 turn = snapped(capped(rotation.turn, limit * step.dt), 1e-12f);
    BodyMove moves[4];
    findPoses(bodies, displacement, turn, moves);

    // Resting counts the push out of an overlap too, which moves a body without giving it speed.
    const Float4 reach = gather<&BodyMass::reach>(bodies.masses);
    const Float4 distance = lengthOf(displacement), arc = lengthOf(turn) * reach;
    const Float4 speed = maxOf((distance + arc) * (0.5f / step.dt),
                               lengthOf(linearVelocity) + lengthOf(angularVelocity) * reach);
    const Mask4 slow = speed < gather<&BodyMass::sleepSpeed>(bodies.masses);
    const Float4 before = gather<&BodyMotion::restTime>(bodies.motions);
    Float4 restTime =
        world.settings.sleep != 0 ? keep(slow, minOf(before + step.dt, splat(kTimeToSleep))) : Float4{};
    const auto reaches = [&](float time) { return (before < time) & (restTime >= time); };
    if (const uint32_t lanes = laneBits(reaches(0.5f * kTimeToSleep) | reaches(kTimeToSleep)); lanes != 0)
      restTime = checkRests(world, range, first, lanes, linearVelocity, restTime);
    hasResting |= laneBits(restTime >= kTimeToSleep) != 0;
    const Float4 travel = distance + keep((bodies.flags & int32_t{kBodyRound}) == 0, arc);
    scatter<&BodyMotion::linearVelocity, &BodyMotion::restTime>(bodies.motions, linearVelocity, restTime);
    scatter<&BodyMotion::angularVelocity, &BodyMotion::travel>(bodies.motions, angularVelocity, travel);

    const uint32_t count = range.count - first < 4 ? range.count - first : 4;
    moveBodies(world, range.indices + first, moves, count, step.dt, escapes);
  }
  return hasResting;
}

}  // namespace scree
