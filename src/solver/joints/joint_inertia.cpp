#include "solver/joints/joint_inertia.hpp"

namespace scree {
namespace {

/// The least inertia of a jointed body, in units of h² F r.
constexpr float kLeastInertia = 2.0f;
/// And in units of m r². With less, its turning about the anchor would be lost in the rounding of its own
/// spin.
constexpr float kLeastInertiaShare = 1e-5f;

}  // namespace

Mat3x4 withJointInertia(const World& world, BodyRange range, uint32_t first, float h,
                        const Mat3x4& invInertiaRoot) {
  float least[4] = {};
  SCREE_KEEP_LOOP
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const uint32_t body = range.indexAt(first + lane);
    if (world.bodies[body].jointCount == 0 || !isDynamic(world, body)) continue;
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      const Pair& pair = world.pairs[index];
      if (pair.kind != PairKind::Joint) return;
      const Joint& joint = world.joints[pair.data];
      const Vec3 arm = joint.settings.frames[pair.bodies[1] == body].position - world.masses[body].center;
      const float force = sqrtOf(minOf(lengthSquared(joint.force), kHuge)), reach = length(arm);
      least[lane] +=
          reach * (kLeastInertia * h * h * force + kLeastInertiaShare * world.masses[body].mass * reach);
    });
  }
  const auto heavier = [&](const Vec3x4& axis) {
    return axis * (1.0f / sqrtOf(clampOf(load4(least) * dot(axis, axis), splat(1.0f), splat(kHuge))));
  };
  return {heavier(invInertiaRoot.x), heavier(invInertiaRoot.y), heavier(invInertiaRoot.z)};
}

}  // namespace scree
