#pragma once

#include "dynamics/refinement.hpp"
#include "solver/bodies/body_range.hpp"
#include "solver/joints/joint_inertia.hpp"
#include "solver/step.hpp"

// How many substeps an island needs.
//
// An iteration passes an impulse on by one body, so a contact can only act as a spring of stiffness about m /
// h², where m is the mass of its lighter side. A heavy load sinks into it, and a tall stack of such springs
// buckles. More substeps are the one cure with no side effect, and stiffen with their square. So each step
// measures how far the contacts would give at the scene's own substep, and only the islands that need more
// pay for them.
namespace scree {

/// A larger island always keeps the scene's own substep.
inline constexpr uint32_t kMaxStrainedIsland = 2048;

/// Writes the bodies' `BodyStrain`, once their constraints are stored. Where strain is not measured it stays
/// as it was: when such a body next joins an island, that is at worst refined for a moment without need.
void recordStrain(World& world, BodyRange range, float inverseH);

/// The strain of an island, from that of its bodies.
class IslandStrain {
 public:
  /// `joints` is null if the scene has none awake.
  void add(const World& world, uint32_t body, const JointLoad* joints);
  /// Once all are added: decides on the refinement, and lets `dt` pass.
  void settle(uint32_t bodyCount, const SceneSettings& settings, float dt);

  /// What it needs, as far as its size and the number of the step's own substeps allow.
  [[nodiscard]] StepOptions options(uint32_t bodyCount, uint32_t substeps) const;
  /// Whether it has or had anything to `remember` in its bodies.
  [[nodiscard]] bool hasHistory() const { return changed; }
  void remember(BodyStrain& body) const {
    body.refinement = sum.refinement;
    body.jointStiffening = sum.jointStiffening;
    body.holdTime = sum.holdTime;
    body.crowdTime = body.crowdTime > 0.0f ? sum.crowdTime : 0.0f;
  }

 private:
  /// The sums of the loads, with the height and the speed weighted by weight, and the greatest of the rest.
  BodyStrain sum;
  float greatestLoad = 0.0f, lowest = kHuge;
  /// Where joints are awake: the greatest and the least mass, and of the jointed bodies the least mass and
  /// the most Σ F / m.
  float heaviest = 0.0f, lightest = kHuge, lightestJointed = kHuge, greatestPull = 0.0f;
  bool changed = false;

  void stiffenJoints(const SceneSettings& settings, float dt);
  [[nodiscard]] bool hasJoints() const { return lightestJointed < kHuge; }
};

}  // namespace scree
