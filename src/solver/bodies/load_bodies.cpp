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
  for (int round = 0; round < 3; ++round) middle = start + gyroscopicChange(middle, rates);
  const Float4 end = middle + (middle - start);
  return end * sqrtOf((xyz::dot(start, start) + 1e-30f) / (xyz::dot(end, end) + 1e-30f));
}

/// L = R diag(1 / √moments), where R turns the principal axes into the world's. Where all three moments are
/// equal any axes are principal, and taking the world's makes L a plain number.
SCREE_INLINE void findInvInertiaRoot(const World& world, uint32_t index, bool uneven, Float4 (&root)[3]) {
  const BodyMass& mass = world.masses[index];
  const Float4 scale = load4(&mass.inertiaScale);
  root[0] = keep(Mask4{-1, 0, 0, 0}, scale);
  root[1] = keep(Mask4{0, -1, 0, 0}, scale);
  root[2] = keep(Mask4{0, 0, -1, 0}, scale);
  if ((world.headers[index].flags & kPartlyLocked) != 0) {
    const Mat3 locked = inertiaFactor(world, index);
    for (int axis = 0; axis < 3; ++axis) root[axis] = toFloat4(locked[axis]);
  } else if (uneven) {
    const Quat axes = world.poses[index].rotation * mass.principalAxes;
    for (Float4& column : root) column = rotated(axes.lanes(), column);
  }
}

}  // namespace

void loadBody(const World& world, uint32_t index, float leastInertia, const Step& step, SolverBody& body) {
  const BodyMass& mass = world.masses[index];
  const BodyMotion& motion = world.motions[index];
  const uint32_t flags = world.headers[index].flags;
  const Float4 scale = load4(&mass.inertiaScale), inverseMass = keepXyz(load4(&mass.inverseMass));
  const bool uneven = (laneBits(scale != splatLane<0>(scale)) & 7) != 0;
  Float4(&root)[3] = body.invInertiaRoot;
  findInvInertiaRoot(world, index, uneven, root);
  for (int axis = 0; axis < 3 && leastInertia > 0.0f; ++axis) {
    const float shortfall = leastInertia * xyz::dot(root[axis], root[axis]);
    if (shortfall > 1.0f) root[axis] /= sqrtOf(minOf(shortfall, kHuge));
  }
  const Vec3x4 rows = transpose(root[0], root[1], root[2], Float4{}).xyz();
  const auto transposed = [&](Float4 v) {
    return rows.x * splatLane<0>(v) + rows.y * splatLane<1>(v) + rows.z * splatLane<2>(v);
  };
  body.inverseMass = shuffle<0, 1, 2, 4>(inverseMass, rows.x);
  SCREE_UNROLL
  for (int axis = 0; axis < 3; ++axis) reinterpret_cast<float*>(root + axis)[3] = mass.inverseMass[axis];

  // u = L⁻¹ ω. The columns of L are orthogonal, and that of a locked axis is zero.
  Float4 spin = load4(&motion.angularVelocity);
  if (const float safe = minOf(mass.maxAngularSpeed, step.carefulSpin);
      !(xyz::dot(spin, spin) <= safe * safe))
    spin = capped(spin, spin, maxAngularSpeed(world, index, step.dt));
  spin = transposed(spin) * reciprocalOrZero(dot(rows, rows));
  if (uneven) spin = precess(spin, load4(&mass.gyroscopic), step.dt);

  // What one substep adds:  Δv = h (g + F / m),  Δu = h Lᵀ τ.
  Float4 linear =
      keep(inverseMass > 0.0f, toFloat4(world.settings.gravity) * splat(step.h * mass.gravityScale));
  Float4 angular{};
  if ((flags & kBodyForced) != 0) {
    linear += load4(&motion.force) * inverseMass * step.h;
    angular = transposed(load4(&motion.torque)) * step.h;
    angular = capped(angular, body.unscaled(angular), 1e4f);
  }
  if (laneBits(absOf(linear) < kMaxSpeed) != 15) linear = capped(linear, linear, 2.0f * kMaxSpeed);
  linear[3] = angular[3] = 1.0f;
  if ((flags & kBodyDamped) != 0 && isDynamic(world, index)) {
    linear[3] = decay(world.bodySettings[index].linearDamping * step.h);
    angular[3] = decay(world.bodySettings[index].angularDamping * step.h);
  }
  body.externalLinear = linear;
  body.externalAngular = angular;
  applyExternal(body, load4(&motion.linearVelocity), spin);
  body.linearVelocity = body.unconstrainedLinear;
  body.angularVelocity = body.unconstrainedAngular;
  body.deltaPosition = body.deltaRotation = Float4{};
}

}  // namespace scree
