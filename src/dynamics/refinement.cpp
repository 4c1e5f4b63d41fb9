#include "dynamics/refinement.hpp"

namespace scree {
namespace {

/// In s. An impact is over sooner, and leaves a load that is measured.
constexpr float kHoldTime = 0.2f, kImpactHoldTime = 0.06f;
/// A body is heavy beside one that it outweighs this many times.
constexpr float kHeavyRatio = 15.0f;
/// How deep a heavy body may plunge into a light one, as a share of that one's thickness. Past the first
/// their island is refined, down to the second.
constexpr float kMaxPlunge = 0.12f, kWantedPlunge = 0.03f;
/// A crowd that has not parted after this long, in s, is wedged, and is treated as other bodies are.
constexpr float kCrowdTime = 5.0f;

uint32_t wholeRefinement(float factor) {
  return static_cast<uint32_t>(minOf(static_cast<float>(kMaxRefinement), factor + 0.999f));
}

void ask(BodyStrain& strain, float factor, float holdTime) {
  // A request for a little less keeps what the island has, since each change shows as a change of its height.
  if (wholeRefinement(1.4f * factor) < strain.refinement) return;
  const uint32_t wanted = wholeRefinement(factor);
  if (wanted > strain.refinement) strain.refinement = wanted;
  strain.holdTime = maxOf(strain.holdTime, holdTime);
}

}  // namespace

void askForRefinement(BodyStrain& strain, float factor) { ask(strain, factor, kHoldTime); }

void foreseeStrain(World& world, const Pair& pair, float dt) {
  const auto [a, b] = pair.bodies;
  const Manifold& manifold = firstManifold(world, pair);
  if (((world.headers[a].flags | world.headers[b].flags) & kBodyPlaced) != 0 &&
      deepestOf(manifold) < -kCrowdDepth)
    world.strains[b].crowdTime = world.strains[a].crowdTime = kCrowdTime;

  const float massA = world.masses[a].mass, massB = world.masses[b].mass;
  const float ratio = massA > massB ? massA / massB : massB / massA;
  if (ratio < kHeavyRatio) return;
  // Stopped at the speed v by a spring of stiffness m / h², a mass M plunges v h √(M / m).
  const uint32_t light = massA > massB ? b : a;
  const float speed = dot(manifold.normal, world.motions[a].linearVelocity - world.motions[b].linearVelocity);
  const float h = minOf(dt, 1.0f / 60.0f) / static_cast<float>(world.settings.substeps);
  const float plunge = speed * h * sqrtOf(ratio) / world.bodies[light].thickness;
  if (!(plunge > kMaxPlunge)) return;
  // With nothing behind it, the light body is simply knocked away.
  bool backed = false;
  forEachPair(world, light, [&](uint32_t index, uint32_t other) {
    backed = backed || ((world.pairs[index].flags & (kActive | kFound)) != 0 && other != a && other != b);
  });
  if (backed) ask(world.strains[light], plunge / kWantedPlunge, kImpactHoldTime);
}

}  // namespace scree
