#pragma once

#include "world/world.hpp"

namespace scree {

/// Makes a constraint row a spring and damper (Catto, "Soft Constraints"). For a row of effective mass m,
/// position error C, speed v and accumulated impulse λ, one iteration applies
///
///   Δλ = −massScale · m · (v + biasRate · C) − impulseScale · λ
struct Softness {
  /// The share of the position error that is corrected per second.
  float biasRate;
  float massScale;

  [[nodiscard]] float impulseScale() const { return 1.0f - massScale; }
};

/// The frequency of joints for each of the scene's `substeps`, in Hz: a quarter of the rate of substeps.
inline constexpr float kJointHertz = 15.0f;

/// What every constraint needs to know of the step that is under way. Strained islands have their own, with
/// more substeps.
struct Step {
  /// The lengths of the step and of one substep, in s.
  float dt, h, inverseH;
  /// Constraints keep their impulses between steps as forces: times `inverseH`. This turns those back into
  /// impulses.
  float warmStartScale;
  uint32_t substeps;
  /// Which substep is under way.
  uint32_t substep;
  /// How many substeps it takes for each of the scene's own.
  uint32_t refinement;
  /// For general and central contacts between two dynamic bodies, for static contacts, and for joints.
  Softness general, central, staticContact, joint;
  /// A contact point of mass m and impulse λ would be `compliance` · λ / m deep at the scene's own substep.
  /// Zero where strain is not measured.
  float compliance;
  /// In rad/s. Only a body's own setting limits a spin that is slower than this.
  float carefulSpin;
  /// In m/s. `maxPushSpeed` bounds that of every contact.
  float bounceThreshold, maxPushSpeed;

  [[nodiscard]] bool isLastSubstep() const { return substep + 1 == substeps; }
};

/// How an island's step differs from the scene's own.
struct StepOptions {
  /// It takes this many times the substeps, and its contacts have this many times the frequency.
  uint32_t refinement = 1;
  /// Its joints have this many times the frequency, as far as `refinement` allows.
  float jointStiffening = 1.0f;
  bool measuresStrain = false;
  /// Some of its bodies were placed deep inside each other, and have yet to part.
  bool crowded = false;
};

[[nodiscard]] Step stepOf(const World& world, float dt, const StepOptions& options);

}  // namespace scree
