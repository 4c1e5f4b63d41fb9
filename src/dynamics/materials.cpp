#include "dynamics/materials.hpp"

#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"

namespace scree {
namespace {

/// The cosine between two normals that press against each other.
constexpr float kOpposed = -0.8f;

Float4 combine(Float4 a, Float4 b, Combine ruleA, Combine ruleB) {
  const Float4 byRule[] = {0.5f * (a + b), minOf(a, b), a * b, maxOf(a, b)};
  return byRule[static_cast<uint32_t>(ruleA > ruleB ? ruleA : ruleB)];
}

/// Friction, static friction and restitution. With a `point` of `patch`, they are those of the part under it.
Float4 coefficientsOf(const World& world, const Pair& pair, uint32_t side, const Patch& patch,
                      const ContactPoint* point) {
  const Material& material = world.shapes[pair.shapes[side]].settings.material;
  Float4 values{material.friction,
                material.staticFriction < 0.0f ? material.friction : material.staticFriction,
                material.restitution, 0.0f};
  if (point == nullptr || !hasPartMaterials(world, pair.shapes[side])) return values;
  // From the centre of mass, since a grid's own origin may lie outside it.
  const Vec3 center = worldCenter(world, pair.bodies[1]);
  const Vec3 arm = point->position + (world.placements[pair.shapes[1]].pose.position - center);
  const BlockMaterial part =
      materialAt(viewOf(world, pair.shapes[side]), center, patch.normal * (side == 0 ? 1.0f : -1.0f), arm,
                 side == 0 ? point->separation : 0.0f);
  const Float4 own{part.friction, part.friction, part.restitution, 0.0f};
  return select(own >= 0.0f, own, values);
}

Float4 mixAt(const World& world, const Pair& pair, const Patch& patch, const ContactPoint* point) {
  const Material &a = world.shapes[pair.shapes[0]].settings.material,
                 &b = world.shapes[pair.shapes[1]].settings.material;
  const Float4 first = coefficientsOf(world, pair, 0, patch, point),
               second = coefficientsOf(world, pair, 1, patch, point);
  return shuffle<0, 1, 6, 7>(combine(first, second, a.frictionCombine, b.frictionCombine),
                             combine(first, second, a.restitutionCombine, b.restitutionCombine));
}

}  // namespace

bool hasPartMaterials(const World& world, uint32_t shape) {
  return isComposite(world.placements[shape].geometry) && hasMaterials(viewOf(world, shape));
}

void releaseJams(World& world, Pair& pair, const PatchSet& contact) {
  const Patch *const patches = contact.patches, *const end = patches + contact.count;
  Manifold* manifold = &firstManifold(world, pair);
  for (const Patch* patch = patches; patch != end; ++patch, manifold = nextManifold(world, *manifold)) {
    for (const Patch* other = patches; other != end; ++other) {
      if (dot(patch->normal, other->normal) > kOpposed || deepestOf(*other) > -kJamDepth) continue;
      manifold->friction = manifold->staticFriction = 0.0f;
      pair.flags |= kMaterialStale;
    }
  }
}

void mixMaterials(World& world, Pair& pair, const PatchSet& contact) {
  float pushSpeed = kMaxPushSpeed;
  bool varies = false;
  for (uint32_t side = 0; side < 2; ++side) {
    const BodySettings& settings = world.bodySettings[pair.bodies[side]];
    if (settings.type == BodyType::Dynamic) pushSpeed = minOf(pushSpeed, settings.maxDepenetrationSpeed);
    varies = varies || hasPartMaterials(world, pair.shapes[side]);
  }
  pair.flags = varies ? pair.flags | kMaterialStale : pair.flags & ~kMaterialStale;

  uint32_t number = 0;
  for (Manifold* manifold = &firstManifold(world, pair); manifold != nullptr;
       manifold = nextManifold(world, *manifold), ++number) {
    if (varies && number == contact.count) return;
    // Where the mix varies, a manifold takes the mean over its points.
    const Patch& patch = contact.patches[varies ? number : 0];
    const uint32_t samples = varies ? patch.count : 1;
    Float4 sum{};
    for (uint32_t i = 0; i < samples; ++i)
      sum += mixAt(world, pair, patch, varies ? patch.points + i : nullptr);
    store4(&manifold->friction, minOf(sum / static_cast<float>(samples), splat(kMaxFactor)));
    manifold->maxPushSpeed = pushSpeed;
  }
}

}  // namespace scree
