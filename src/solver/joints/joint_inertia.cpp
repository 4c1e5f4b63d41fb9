#include "solver/joints/joint_inertia.hpp"

namespace scree {
namespace {

/// The least inertia of a jointed body, in units of h² F r.
constexpr float kLeastInertia = 2.0f;
/// And in units of m r². With less, its turning about the anchor would be lost in the rounding of its own
/// spin.
constexpr float kLeastInertiaShare = 1e-5f;

}  // namespace

void addJointInertia(const World& world, uint32_t body, float h, Float4 (&invInertiaRoot)[3]) {
  if (world.bodies[body].jointCount == 0 || !isDynamic(world, body)) return;
  const BodyMass& mass = world.masses[body];
  float least = 0.0f;
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    if (pair.kind != PairKind::Joint) return;
    const Joint& joint = world.joints[pair.data];
    const float reach = length(joint.settings.frames[pair.bodies[1] == body].position - mass.center);
    const float force = minOf(length(joint.force), 1e15f);
    least += reach * (kLeastInertia * h * h * force + kLeastInertiaShare * mass.mass * reach);
  });
  for (Float4& column : invInertiaRoot) {
    const float excess = least * xyz::dot(column, column);
    if (excess > 1.0f) column /= sqrtOf(minOf(excess, kHuge));
  }
}

}  // namespace scree
