#include "dynamics/mass.hpp"
#include "math/functions.hpp"
#include "solver/bodies/integrate.hpp"
#include "solver/bodies/speed_limits.hpp"
#include "solver/joints/joint_inertia.hpp"

namespace scree {
namespace {

/// The gyroscopic torque: Euler's equations, u̇x = cx uy uz and so on, over one step by the implicit midpoint
/// rule. The length of the scaled angular velocity is the energy, so restoring it makes up for the few
/// rounds.
SCREE_INLINE Vec3x4 precess(const Vec3x4& start, const Vec3x4& coefficients, float dt) {
  const Vec3x4 rates = coefficients * splat(0.5f * dt);
  Vec3x4 middle = start;
  SCREE_KEEP_LOOP
  for (int round = 0; round < 3; ++round) middle = start + gyroscopicChange(middle, rates);
  const Vec3x4 end = middle + (middle - start);
  const Float4 squared = dot(end, end);
  return end * select(squared > 1e-30f, sqrtOf(dot(start, start) / squared), splat(1.0f));
}

/// Replaces L in the given lanes, whose bodies have one or two axes of rotation locked.
[[gnu::noinline]] Mat3x4 withLockedAxes(const World& world, BodyRange range, uint32_t first, uint32_t lanes,
                                        Mat3x4 root) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint32_t lane = __builtin_ctz(lanes);
    const Mat3 locked = inertiaFactor(world, range.indexAt(first + lane));
    setLane(root.x, lane, locked[0]);
    setLane(root.y, lane, locked[1]);
    setLane(root.z, lane, locked[2]);
  }
  return root;
}

struct Damping {
  Float4 linear, angular;
};

/// The factors of one substep, exp(−damping · h).
[[gnu::noinline]] Damping dampingOf(const World& world, BodyRange range, uint32_t first, float h) {
  Damping damping{splat(1.0f), splat(1.0f)};
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const BodySettings& settings = world.bodySettings[range.indexAt(first + lane)];
    if (settings.type != BodyType::Dynamic) continue;
    damping.linear[lane] = decay(settings.linearDamping * h);
    damping.angular[lane] = decay(settings.angularDamping * h);
  }
  return damping;
}

/// L = R diag(1 / √moments), where R turns the principal axes into the world's. Where all three moments are
/// equal any axes are principal, and taking the world's makes L a plain number.
SCREE_INLINE Mat3x4 invInertiaRootOf(const FourBodies& bodies, const Vec3x4& scale, Mask4 uneven) {
  if (laneBits(uneven) == 0)
    return {{scale.x, Float4{}, Float4{}}, {Float4{}, scale.y, Float4{}}, {Float4{}, Float4{}, scale.z}};
  const Vec4x4 q =
      compose(gather<&BodyPose::rotation>(bodies.poses), gather<&BodyMass::principalAxes>(bodies.masses));
  const Mat3x4 axes = toMatrix({keep(uneven, q.x), keep(uneven, q.y), keep(uneven, q.z), q.w});
  return {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
}

}  // namespace

void loadBodies(World& world, BodyRange range, const Step& step) {
  for (uint32_t first = 0; first < range.count; first += 4) {
    const FourBodies bodies(world, range, first);
    const Vec3x4 inertiaScale = gather<&BodyMass::inertiaScale>(bodies.masses);
    const Mask4 uneven = (inertiaScale.x != inertiaScale.y) | (inertiaScale.y != inertiaScale.z);
    Mat3x4 root = invInertiaRootOf(bodies, inertiaScale, uneven);
    if (const uint32_t lanes = bodies.lanesWith(kPartlyLocked); lanes != 0)
      root = withLockedAxes(world, range, first, lanes, root);
    if (world.jointSlots.liveCount() != 0) root = withJointInertia(world, range, first, step.h, root);
    const auto [inverseMass, gravityScale] =
        gather<&BodyMass::inverseMass, &BodyMass::gravityScale>(bodies.masses);
    scatterInverseMasses(bodies.solver, {root, inverseMass});

    // u = L⁻¹ ω. The columns of L are orthogonal, and that of a locked axis is zero.
    const Vec3x4 angularVelocity =
        capped(gather<&BodyMotion::angularVelocity>(bodies.motions), maxAngularSpeed(bodies, step.dt));
    Vec3x4 scaled = unrotate(root, angularVelocity) * Vec3x4{reciprocalOrZero(dot(root.x, root.x)),
                                                             reciprocalOrZero(dot(root.y, root.y)),
                                                             reciprocalOrZero(dot(root.z, root.z))};
    if (laneBits(uneven) != 0)
      scaled = precess(scaled, gather<&BodyMass::gyroscopic>(bodies.masses), step.dt);

    // What one substep adds:  Δv = h (g + F / m),  Δu = h Lᵀ τ.
    const Vec3x4 gravity = splat(world.settings.gravity * step.h) * gravityScale;
    Vec3x4 linear{keep(inverseMass.x > 0.0f, gravity.x), keep(inverseMass.y > 0.0f, gravity.y),
                  keep(inverseMass.z > 0.0f, gravity.z)};
    Vec3x4 angular{};
    if (bodies.lanesWith(kBodyForced) != 0) {
      linear += gather<&BodyMotion::force>(bodies.motions) * inverseMass * splat(step.h);
      angular = unrotate(root, gather<&BodyMotion::torque>(bodies.motions)) * splat(step.h);
      const Vec3x4 gained = rotate(root, angular);
      angular = keep(dot(gained, gained) < 1e37f, angular * capScale(dot(gained, gained), splat(1e4f)));
    }
    linear = capped(linear, splat(2.0f * kMaxSpeed));
    const Damping damping = bodies.lanesWith(kBodyDamped) != 0 ? dampingOf(world, range, first, step.h)
                                                               : Damping{splat(1.0f), splat(1.0f)};
    scatter<&SolverBody::externalLinear>(bodies.solver, Vec4x4{linear.x, linear.y, linear.z, damping.linear});
    scatter<&SolverBody::externalAngular>(bodies.solver,
                                          Vec4x4{angular.x, angular.y, angular.z, damping.angular});
    const Vec4x4 byBody = transpose(scaled.x, scaled.y, scaled.z, Float4{});
    const Float4 start[4] = {byBody.x, byBody.y, byBody.z, byBody.w};
    for (int lane = 0; lane < 4; ++lane) {
      SolverBody& body = *bodies.solver[lane];
      applyExternal(body, load4(&bodies.motions[lane]->linearVelocity), start[lane]);
      body.deltaPosition = body.deltaRotation = body.strain = Float4{};
      body.linearVelocity = body.unconstrainedLinear;
      body.angularVelocity = body.unconstrainedAngular;
    }
  }
}

}  // namespace scree
