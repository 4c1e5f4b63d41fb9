#include "solver/strain.hpp"

namespace scree {
namespace {

/// The mean depth of an island's contacts, as a share of the bodies' thickness. Past the first it is refined,
/// down to the second.
constexpr float kMaxSink = 0.03f, kWantedSink = 0.01f;
/// Refining a large pile is dear, and its sinking is hard to see. Each this many bodies add `kMaxSink`, and
/// what is wanted, once more.
constexpr float kBodiesPerSink = 400.0f;
/// The same two for the buckling number, Σ (F δ / ρ²) · height of the centre of mass / weight. A column of
/// cubes falls at 0.65, and a wall at about 0.9.
constexpr float kMaxBuckling = 0.48f, kWantedBuckling = 0.05f;
/// Buckling is foretold for a load of up to the inverse of this times the one that an island bears.
constexpr float kLeastBorne = 0.5f;
/// An island that moves faster than this, in m/s, is landing or falling, and its loads will not last.
constexpr float kCalmSpeed = 1.5f;
/// An island is refined to at most this many bodies' worth of work, and this many substeps in a step.
constexpr uint32_t kMaxRefinedWork = 6144, kMaxRefinedSubsteps = 256;
/// A refinement that is no longer asked for falls by a quarter this often, in s.
constexpr float kReleaseTime = 0.03f;
/// Joints that would give further than this, in m, are stiffened, by at most this factor in a step.
constexpr float kMaxGive = 0.002f, kJointGrowth = 1.25f;
/// Joints are dear to refine. They are stiffened only under a body that outweighs a jointed one this many
/// times. An island with joints and more bodies than one figure has, such as a heap of ragdolls, is kept from
/// sinking only if its masses differ as much.
constexpr float kHeavyOnJoints = 30.0f;
constexpr uint32_t kMaxFigure = 20;
/// The share of their stiffening that joints lose in a second, unless their load asks for it again.
constexpr float kJointRelease = 0.7f;

/// Zero for what overflowed.
SCREE_INLINE Float4 usable(Float4 x) { return keep(absOf(x) < 1e25f, x); }

}  // namespace

void recordStrain(World& world, BodyRange range, float inverseH) {
  const float gravity = length(world.settings.gravity);
  const Vec3 up = unitOr(kZero - world.settings.gravity, kZero);
  for (uint32_t i = 0; i < range.count; ++i) {
    const uint32_t body = range.indices[i];
    BodyStrain& strain = world.strains[body];
    const Float4 sums = range.bodies[i].strain;
    const float inverseThickness = 1.0f / maxOf(world.bodies[body].thickness, 1e-4f);
    const BodyMass& mass = world.masses[body];
    const float sink = sums[1] * inverseThickness;
    // A sliver of contact is no narrower a base than the body is thick: its other contacts share the moment.
    const float tilt = minOf(sums[2], sink * inverseThickness);
    store4(&strain.load, usable(Float4{sums[0], sink, tilt, mass.mass * gravity * absOf(mass.gravityScale)}));
    const Vec3 gained = toVec3(range.bodies[i].linearVelocity - range.bodies[i].unconstrainedLinear);
    strain.lift = usable(splat(mass.mass * inverseH * dot(up, gained)))[0];
    strain.height = dot(up, world.poses[body].position);
    strain.speedSquared = lengthSquared(world.motions[body].linearVelocity);
  }
}

void IslandStrain::add(const World& world, uint32_t body, const JointLoad* joints) {
  const BodyStrain& own = world.strains[body];
  store4(&sum.load, load4(&sum.load) + load4(&own.load));
  sum.lift += own.lift;
  sum.height += own.weight * own.height;
  sum.speedSquared += own.weight * own.speedSquared;
  greatestLoad = maxOf(greatestLoad, own.load);
  if (own.weight > 0.0f) lowest = minOf(lowest, own.height);
  if (own.refinement > sum.refinement) {
    sum.refinement = own.refinement;
    sum.holdTime = 0.0f;
  }
  if (own.refinement == sum.refinement) sum.holdTime = maxOf(sum.holdTime, own.holdTime);
  sum.jointStiffening = maxOf(sum.jointStiffening, own.jointStiffening);
  sum.crowdTime = maxOf(sum.crowdTime, own.crowdTime);
  if (joints == nullptr) return;
  const float mass = world.masses[body].mass;
  heaviest = maxOf(heaviest, mass);
  lightest = minOf(lightest, mass);
  if (world.bodies[body].jointCount == 0) return;
  lightestJointed = minOf(lightestJointed, mass);
  greatestPull = maxOf(greatestPull, joints->force / mass);
}

// A joint that is made stiffer while it is stretched gains energy. So the stiffening does not follow the load
// up and down, which would make a trampoline of a bridge: it rises early and smoothly, and stays while there
// is any need.
void IslandStrain::stiffenJoints(const SceneSettings& settings, float dt) {
  float& stiffening = sum.jointStiffening;
  const float ratio = heaviest / lightestJointed;
  // A new island has yet to be measured, and its heavy body is taken to hang from the light one.
  const bool isNew = sum.weight == 0.0f && greatestPull == 0.0f;
  const float pull = isNew ? 2.0f * ratio * length(settings.gravity) : greatestPull;
  // Between two links of mass m, each pulled by Σ F = 2 F, a joint gives Σ F / (m ω²).
  const float omega = 2.0f * kPi * kJointHertz * static_cast<float>(settings.substeps);
  const float needed = sqrtOf(pull / kMaxGive) / omega;
  if (ratio > kHeavyOnJoints && needed > 1.0f) {
    // Stiffer than the heavy body needs, a joint would only make blows harder.
    const float wanted = minOf(minOf(2.0f * needed, 0.5f * sqrtOf(ratio)), kMaxRefinement);
    stiffening = maxOf(stiffening, isNew ? wanted : minOf(wanted, kJointGrowth * stiffening));
  } else {
    stiffening = maxOf(1.0f, stiffening * (1.0f - kJointRelease * dt));
  }
  if (stiffening > 1.0f) askForRefinement(sum, stiffening);
}

void IslandStrain::settle(uint32_t bodyCount, const SceneSettings& settings, float dt) {
  const bool refined = sum.refinement > 1;
  if (sum.load > 0.0f && sum.weight > 0.0f &&
      (refined || sum.speedSquared < kCalmSpeed * kCalmSpeed * sum.weight)) {
    // At rest an island is lifted by its weight, and no body bears more than that on each of two sides. The
    // rest is an impact.
    const float borne = maxOf(sum.lift, 0.5f * greatestLoad), lasting = sum.weight / maxOf(sum.weight, borne);
    // A new stack bears less, until its load has spread from the ground up. By then it would sway.
    const float coming = sum.weight / maxOf(kLeastBorne * sum.weight, borne);
    const bool isHeap = hasJoints() && bodyCount > kMaxFigure && heaviest < kHeavyOnJoints * lightest;
    const float sink = isHeap ? 0.0f : lasting * sum.sink / sum.load;
    const float buckling =
        coming * coming * 0.5f * sum.tilt / sum.weight * (sum.height / sum.weight - lowest);
    const float leniency = 1.0f + static_cast<float>(bodyCount) / kBodiesPerSink;
    const float strain = maxOf(sink / (kMaxSink * leniency), buckling / kMaxBuckling);
    // Once refined it stays so a little below the limits, so that it does not flicker about them.
    if (strain > (refined ? 0.8f : 1.0f))
      askForRefinement(
          sum, sqrtOf(maxOf(sink / (kWantedSink * leniency), buckling / (kWantedBuckling * leniency))));
  }
  changed = sum.jointStiffening > 1.0f || sum.crowdTime > 0.0f;
  stiffenJoints(settings, dt);
  changed = changed || sum.refinement > 1;
  if (refined && sum.holdTime <= 0.0f) {
    sum.refinement = sum.refinement * 3 / 4;
    sum.holdTime = kReleaseTime;
  }
  sum.holdTime = sum.refinement > 1 ? maxOf(0.0f, sum.holdTime - dt) : 0.0f;
  sum.crowdTime = maxOf(0.0f, sum.crowdTime - dt);
}

StepOptions IslandStrain::options(uint32_t bodyCount, uint32_t substeps) const {
  StepOptions options{1, sum.jointStiffening, true, sum.crowdTime > 0.0f && !hasJoints()};
  if (sum.refinement <= 1) return options;
  const uint32_t bySize = kMaxRefinedWork / bodyCount, bySubsteps = kMaxRefinedSubsteps / substeps;
  const uint32_t most = bySize < bySubsteps ? bySize : (bySubsteps > 1 ? bySubsteps : 1);
  options.refinement = sum.refinement < most ? sum.refinement : most;
  return options;
}

}  // namespace scree
