#include "dynamics/mass.hpp"
#include "math/functions.hpp"
#include "solver/bodies/integrate.hpp"
#include "solver/bodies/rotation.hpp"
#include "solver/bodies/speed_limits.hpp"

namespace scree {
namespace {

/// The gyroscopic torque: Euler's equations over one step, by the implicit midpoint rule. The length of the
/// scaled angular velocity is the energy, so restoring it makes up for the few rounds.
SCREE_INLINE Float4 precess(Float4 start, Float4 coefficients, float dt) {
  const Float4 rates = coefficients * (0.5f * dt);
  Float4 middle = start;
  SCREE_UNROLL
  for (int round = 0; round < 3; ++round) middle = start + gyroscopicChange(middle, rates);
  const Float4 end = middle + (middle - start);
  return end * sqrtOf((xyz::dot(start, start) + 1e-30f) / (xyz::dot(end, end) + 1e-30f));
}

/// L = axes diag(scale), where the axes are orthonormal and the scale is 1 / √moments, or zero about an axis
/// that is locked.
struct InertiaRoot {
  Mat3 axes;
  Float4 scale;
};

[[gnu::noinline]] InertiaRoot lockedInertiaRoot(const World& world, uint32_t index) {
  InertiaRoot root{inertiaFactor(world, index), Float4{}};
  for (int axis = 0; axis < 3; ++axis) {
    const float size = laneAt(root.scale, axis) = length(root.axes[axis]);
    root.axes[axis] /= size + 1e-30f;
  }
  return root;
}

/// Adds what few bodies have to `externalLinear` and `externalAngular`. One substep gives Δv = h F / m and
/// Δu = h Lᵀ τ.
[[gnu::noinline]] void addForcesAndDamping(const World& world, uint32_t index, float h, SolverBody& body) {
  const BodyMotion& motion = world.motions[index];
  const uint32_t flags = world.headers[index].flags;
  Float4 linear = body.externalLinear, angular{};
  if ((flags & kBodyForced) != 0) {
    linear += load4(&motion.force) * body.inverseMass * h;
    for (int axis = 0; axis < 3; ++axis)
      laneAt(angular, axis) = xyz::dot(body.invInertiaRoot[axis], load4(&motion.torque)) * h;
    angular = capped(angular, body.unscaled(angular), 1e4f);
  }
  linear = capped(linear, linear, 2.0f * kMaxSpeed);
  linear[3] = angular[3] = 1.0f;
  if ((flags & kBodyDamped) != 0 && isDynamic(world, index)) {
    linear[3] = decay(world.bodySettings[index].linearDamping * h);
    angular[3] = decay(world.bodySettings[index].angularDamping * h);
  }
  body.externalLinear = linear;
  body.externalAngular = angular;
}

}  // namespace

void loadBodies(const World& world, BodyRange range, const JointLoad* jointLoads, const Step& step) {
  const BodyMass* const masses = world.masses.data();
  const BodyMotion* const motions = world.motions.data();
  const BodyHeader* const headers = world.headers.data();
  const Float4 gravity = toFloat4(world.settings.gravity), h = splat(step.h);
  const Float4 undamped{0.0f, 0.0f, 0.0f, 1.0f};
  const uint32_t* indices = range.indices;
  for (SolverBody *body = range.bodies, *const end = body + range.count; body != end; ++body) {
    const uint32_t index = *indices++, flags = headers[index].flags;
    const BodyMass& mass = masses[index];
    const BodyMotion& motion = motions[index];
    Float4 spin = load4(&motion.angularVelocity);
    if (const Float4 safe = minOf(splat(mass.maxAngularSpeed), splat(step.carefulSpin));
        !(xyz::dot(spin, spin) <= (safe * safe)[0]))
      spin = capped(spin, spin, maxAngularSpeed(world, index, step.dt));

    // Where all three moments are equal any axes are principal, and taking the world's makes L a plain
    // number.
    InertiaRoot root{Mat3(1.0f), load4(&mass.inertiaScale)};
    const bool uneven = (laneBits(root.scale != splatLane<0>(root.scale)) & 7) != 0;
    if (uneven || (flags & kPartlyLocked) != 0) {
      if ((flags & kPartlyLocked) != 0) {
        root = lockedInertiaRoot(world, index);
      } else {
        root.axes = axesOf(world.poses[index].rotation * mass.principalAxes);
      }
      const Vec3x4 rows =
          transpose(root.axes[0].lanes(), root.axes[1].lanes(), root.axes[2].lanes(), spin).xyz();
      spin = dot(rows, splat(toVec3(spin)));
    }
    if (jointLoads != nullptr) {
      const float least = leastInertiaOf(jointLoads[headers[index].awakeIndex], step.h);
      root.scale = minOf(root.scale, 1.0f / sqrtOf(splat(least)));
    }
    const Float4 inverseMass = load4(&mass.inverseMass);
    const auto column = [&](int axis, Float4 scale) {
      return toVec3(root.axes[axis].lanes() * scale).lanes(inverseMass[axis]);
    };
    body->invInertiaRoot[0] = column(0, splatLane<0>(root.scale));
    body->invInertiaRoot[1] = column(1, splatLane<1>(root.scale));
    body->invInertiaRoot[2] = column(2, splatLane<2>(root.scale));
    body->inverseMass = toVec3(inverseMass).lanes(root.scale[0]);
    // u = L⁻¹ ω.
    spin = keep(root.scale > 1e-15f, spin / root.scale);
    if (uneven) spin = precess(spin, load4(&mass.gyroscopic), step.dt);

    const Float4 fall = keep(inverseMass > 0.0f, gravity * (h * mass.gravityScale));
    body->externalLinear = shuffle<0, 1, 2, 7>(fall, undamped);
    body->externalAngular = undamped;
    body->deltaPosition = body->deltaRotation = Float4{};
    if ((flags & (kBodyForced | kBodyDamped)) != 0 || laneBits(absOf(fall) < kMaxSpeed) != 15)
      addForcesAndDamping(world, index, step.h, *body);
    applyExternal(*body, load4(&motion.linearVelocity), spin);
    body->linearVelocity = body->unconstrainedLinear;
    body->angularVelocity = body->unconstrainedAngular;
  }
}

}  // namespace scree
