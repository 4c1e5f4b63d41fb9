#pragma once

#include <cstdint>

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

/// What every constraint needs to know of the step that is under way.
struct Step {
  /// The lengths of the step and of one substep, in s.
  float dt, h, inverseH;
  /// Converts the last step's impulses to substeps of this step's length.
  float warmStartScale;
  uint32_t substeps;
  /// Which substep is under way.
  uint32_t substep;
  /// For general and central contacts between two dynamic bodies, for static contacts, and for joints.
  Softness general, central, staticContact, joint;

  [[nodiscard]] bool isLastSubstep() const { return substep + 1 == substeps; }
};

}  // namespace scree
