#include "solver/bodies/integrate.hpp"
#include "solver/bodies/speed_limits.hpp"

namespace scree {
namespace {

/// Slower than this is still, in m/s or rad/s.
constexpr float kLeastSpeed = 1e-9f;

SCREE_INLINE Float4 lengthOf(const Vec3x4& v) { return sqrtOf(dot(v, v)); }

/// The poses that four bodies reach when their centres of mass move by `displacement`, and they turn about
/// those by the rotation vector `turn`.
SCREE_INLINE void findPoses(const FourBodies& bodies, const Vec3x4& displacement, const Vec3x4& turn,
                            BodyMove (&moves)[4]) {
  const Vec4x4 before = gather<&BodyPose::rotation>(bodies.poses), after = turned(before, turn);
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

}  // namespace

bool storeBodies(World& world, BodyRange range, const Step& step, EscapedShapes& escapes) {
  escapes.count = 0;
  bool hasResting = false;
  for (uint32_t first = 0; first < range.count; first += 4) {
    const FourBodies bodies(world, range, first);
    // ω = L u, and likewise for the turn.
    const Mat3x4 root = gatherInverseMasses(bodies.solver).invInertiaRoot;
    const Float4 limit = maxAngularSpeed(bodies, step.dt);
    const Vec3x4 linearVelocity = snapped(
        capped(gather<&SolverBody::linearVelocity>(bodies.solver).xyz(), splat(kMaxSpeed)), kLeastSpeed);
    const Vec3x4 angularVelocity = snapped(
        capped(rotate(root, gather<&SolverBody::angularVelocity>(bodies.solver).xyz()), limit), kLeastSpeed);
    const Vec3x4 displacement =
        capped(gather<&SolverBody::deltaPosition>(bodies.solver).xyz(), splat(kMaxSpeed * step.dt));
    const Vec3x4 turn = snapped(
        capped(rotate(root, gather<&SolverBody::deltaRotation>(bodies.solver).xyz()), limit * step.dt),
        1e-12f);
    BodyMove moves[4];
    findPoses(bodies, displacement, turn, moves);

    // Resting counts the push out of an overlap too, which moves a body without giving it speed.
    const Float4 reach = gather<&BodyMass::reach>(bodies.masses);
    const Float4 distance = lengthOf(displacement), arc = lengthOf(turn) * reach;
    const Float4 speed = maxOf((distance + arc) * (0.5f / step.dt),
                               lengthOf(linearVelocity) + lengthOf(angularVelocity) * reach);
    const Mask4 slow = speed < gather<&BodyMass::sleepSpeed>(bodies.masses);
    const Float4 rested = minOf(gather<&BodyMotion::restTime>(bodies.motions) + step.dt, splat(kTimeToSleep));
    const Float4 restTime = world.settings.sleep != 0 ? keep(slow, rested) : Float4{};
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
