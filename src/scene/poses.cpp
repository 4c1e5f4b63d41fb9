#include "scene/scene.hpp"

namespace scree {
namespace {

struct Blend {
  Float4 position, rotation;
};

SCREE_INLINE float sumOf(Float4 v) { return (v[0] + v[1]) + (v[2] + v[3]); }

SCREE_INLINE Blend blend(const World& world, uint32_t body, float alpha) {
  const Mask4 space{-1, -1, -1, 0};
  const BodyPose& pose = world.poses[body];
  const Blend now{keep(space, load4(&pose.position)), load4(&pose.rotation)};
  if (alpha >= 1.0f) return now;
  const BodyPose& previous = world.previousPoses[body];
  if (previous.step != world.stepCount) return now;
  const Blend before{keep(space, load4(&previous.position)), load4(&previous.rotation)};
  if (alpha <= 0.0f) return before;
  const Float4 rotation = before.rotation * ((1.0f - alpha) * signOf(sumOf(before.rotation * now.rotation))) +
                          now.rotation * alpha;
  return {before.position + (now.position - before.position) * alpha,
          rotation / sqrtOf(sumOf(rotation * rotation))};
}

}  // namespace

void readPoses(const Scene& scene, const uint32_t* bodies, uint32_t count, float alpha, float* out) {
  for (uint32_t i = 0; i < count; ++i, out += 7) {
    const Blend pose = blend(scene.world, bodies[i], alpha);
    store4(out, pose.position);
    store4(out + 3, pose.rotation);
  }
}

void readMatrices(const Scene& scene, const uint32_t* bodies, uint32_t count, float alpha, float* out) {
  for (uint32_t i = 0; i < count; ++i, out += 16) {
    const auto [position, q] = blend(scene.world, bodies[i], alpha);
    const Mat3 axes = toMatrix(Quat(q[3], q[0], q[1], q[2]));
    store4(out, toFloat4(axes[0]));
    store4(out + 4, toFloat4(axes[1]));
    store4(out + 8, toFloat4(axes[2]));
    store4(out + 12, toFloat4(toVec3(position), 1.0f));
  }
}

}  // namespace scree
