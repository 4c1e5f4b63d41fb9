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
/// An island that moves faster than this, in m/s, is landing or falling, and its loads will not last.
constexpr float kCalmSpeed = 1.5f;
/// An island is refined to at most this many bodies' worth of work, and this many substeps in a step.
constexpr uint32_t kMaxRefinedWork = 6144, kMaxRefinedSubsteps = 512;
/// A refinement that is no longer asked for falls by a quarter this often, in s.
constexpr float kReleaseTime = 0.03f;
/// The share of their stiffening that joints lose in a second, unless their load asks for it again.
constexpr float kJointRelease = 0.7f;

/// Zero for what overflowed.
float usable(float x) { return absOf(x) < 1e25f ? x : 0.0f; }

}  // namespace

void recordStrain(World& world, BodyRange range, const Constraint* constraints, float inverseH) {
  for (const Constraint* each = world.jointSlots.liveCount() != 0 ? constraints : nullptr; each != nullptr;
       each = each->next) {
    if (!isJointKernel(each->kernel)) continue;
    const float strain = static_cast<const Joint*>(each->record)->strain;
    if (!(strain > 1.0f)) continue;
    // Of two dynamic bodies the later one owns their pair, and so is one of `range`.
    const uint32_t body = world.awake[each->dynamicSide()],
                   other = each->linksBodies() ? world.awake[each->first] : body;
    float& stiffening = world.strains[body > other ? body : other].jointStiffening;
    stiffening = clampOf(sqrtOf(strain), stiffening, kMaxRefinement);
  }
  const float gravity = length(world.settings.gravity);
  const Vec3 up = unitOr(kZero - world.settings.gravity, kZero);
  for (uint32_t i = 0; i < range.count; ++i) {
    const uint32_t body = range.indices[i];
    BodyStrain& strain = world.strains[body];
    const Float4 sums = range.bodies[i].strain;
    const float inverseThickness = 1.0f / maxOf(world.bodies[body].thickness, 1e-4f);
    const BodyMass& mass = world.masses[body];
    strain.load = usable(sums[0]);
    strain.sink = usable(sums[1] * inverseThickness);
    // A sliver of contact is no narrower a base than the body is thick: its other contacts share the moment.
    strain.tilt = usable(minOf(sums[2], strain.sink * inverseThickness));
    strain.weight = usable(mass.mass * gravity * absOf(mass.gravityScale));
    const Vec3 gained = toVec3(range.bodies[i].linearVelocity - range.bodies[i].unconstrainedLinear);
    strain.lift = usable(mass.mass * inverseH * dot(up, gained));
    strain.height = dot(up, world.poses[body].position);
    strain.speedSquared = lengthSquared(world.motions[body].linearVelocity);
  }
}

void IslandStrain::add(const World& world, uint32_t body) {
  const BodyStrain& own = world.strains[body];
  sum.load += own.load;
  sum.sink += own.sink;
  sum.tilt += own.tilt;
  sum.weight += own.weight;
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
  if (world.jointSlots.liveCount() != 0) hasJoints = hasJoints || world.bodies[body].jointCount != 0;
}

void IslandStrain::settle(uint32_t bodyCount, float dt) {
  const bool refined = sum.refinement > 1;
  if (sum.load > 0.0f && sum.weight > 0.0f &&
      (refined || sum.speedSquared < kCalmSpeed * kCalmSpeed * sum.weight)) {
    // At rest an island is lifted by its weight, and no body bears more than that on each of two sides. The
    // rest is an impact.
    const float lasting = sum.weight / maxOf(sum.weight, maxOf(sum.lift, 0.5f * greatestLoad));
    const float sink = lasting * sum.sink / sum.load;
    const float buckling =
        lasting * lasting * 0.5f * sum.tilt / sum.weight * (sum.height / sum.weight - lowest);
    const float leniency = 1.0f + static_cast<float>(bodyCount) / kBodiesPerSink;
    const float strain = maxOf(sink / (kMaxSink * leniency), buckling / kMaxBuckling);
    // Once refined it stays so a little below the limits, so that it does not flicker about them.
    if (strain > (refined ? 0.8f : 1.0f))
      askForRefinement(
          sum, sqrtOf(maxOf(sink / (kWantedSink * leniency), buckling / (kWantedBuckling * leniency))));
  }
  // A joint that is made stiffer at once while it is stretched is a catapult. So joints do not follow the
  // whole numbers of the refinement, but their own load, smoothly.
  if (sum.jointStiffening > 1.0f) askForRefinement(sum, sum.jointStiffening);
  changed = sum.refinement > 1 || sum.jointStiffening > 1.0f || sum.crowdTime > 0.0f;
  if (refined && sum.holdTime <= 0.0f) {
    sum.refinement = sum.refinement * 3 / 4;
    sum.holdTime = kReleaseTime;
  }
  sum.holdTime = sum.refinement > 1 ? maxOf(0.0f, sum.holdTime - dt) : 0.0f;
  sum.jointStiffening = maxOf(1.0f, sum.jointStiffening * (1.0f - kJointRelease * dt));
  sum.crowdTime = maxOf(0.0f, sum.crowdTime - dt);
}

StepOptions IslandStrain::options(uint32_t bodyCount, uint32_t substeps) const {
  StepOptions options{1, sum.jointStiffening, true, sum.crowdTime > 0.0f && !hasJoints};
  if (sum.refinement <= 1) return options;
  const uint32_t bySize = kMaxRefinedWork / bodyCount, bySubsteps = kMaxRefinedSubsteps / substeps;
  const uint32_t most = bySize < bySubsteps ? bySize : (bySubsteps > 1 ? bySubsteps : 1);
  options.refinement = sum.refinement < most ? sum.refinement : most;
  return options;
}

}  // namespace scree
