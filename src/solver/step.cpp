#include "solver/step.hpp"

#include "solver/bodies/speed_limits.hpp"

namespace scree {
namespace {

/// After a very short step the forces are mostly noise. A step over this many times as long takes only a
/// part.
constexpr float kMaxStepGrowth = 8.0f;

/// The most that a contact of a refined island pushes, in m/s. Its bias rate is so high that an overlap which
/// came from anything but a load would be thrown apart.
constexpr float kRefinedPushSpeed = 0.5f;
/// The same in a crowd, where `separateCrowd` does the rest and gives no speed.
constexpr float kCrowdPushSpeed = 0.1f;

/// With ω = 2π hertz and damping ratio ζ:  biasRate = ω / (2ζ + hω),  massScale = c / (1 + c),  c = hω (2ζ +
/// hω). A row of mass m then has the stiffness m c biasRate / h, which is m ω².
Softness softness(float hertz, float dampingRatio, float h) {
  const float omega = 2.0f * kPi * hertz, a = 2.0f * dampingRatio + h * omega, c = h * omega * a;
  return {omega / a, c / (1.0f + c)};
}

}  // namespace

Step stepOf(const World& world, float dt, const StepOptions& options) {
  const uint32_t refinement = options.refinement;
  const auto setting = static_cast<float>(world.settings.substeps), n = static_cast<float>(refinement);
  const auto substeps = static_cast<uint32_t>(setting * clampOf(60.0f * dt, 1.0f, 30.0f) + 0.75f);
  const float h = dt / static_cast<float>(substeps);
  Step step{};
  step.substeps = substeps * refinement;
  step.refinement = refinement;
  step.dt = dt;
  step.h = h / n;
  step.inverseH = 1.0f / step.h;
  step.warmStartScale =
      step.h * (world.lastSubstep > 0.0f ? minOf(1.0f, kMaxStepGrowth * world.lastSubstep / h) : 1.0f);
  // A step shorter than 1/60 s is no stiffer, so that what rests does not rise and sink with the frame rate.
  const float rate = minOf(60.0f * setting, 1.0f / h);
  // Stiffer than an eighth of the substep rate, the points of a contact fight each other. One point alone can
  // take more.
  const float hertz = 0.125f * rate * n;
  step.general = softness(hertz, 10.0f, step.h);
  step.central = softness(1.35f * hertz, 10.0f, step.h);
  step.staticContact = softness(2.0f * hertz, 5.0f, step.h);
  // Stiffened joints bear a heavy load, which their usual damping would leave swinging.
  const float stiffening = minOf(options.jointStiffening, n);
  step.joint = softness(kJointHertz / 60.0f * rate * stiffening, 2.0f * stiffening * stiffening, step.h);
  if (options.measuresStrain)
    step.compliance = n * n * step.general.impulseScale() / (step.general.massScale * step.general.biasRate);
  step.carefulSpin = carefulTurn(dt) / dt;
  step.bounceThreshold = world.settings.bounceThreshold;
  step.maxPushSpeed =
      options.crowded ? kCrowdPushSpeed : (refinement > 1 ? kRefinedPushSpeed : kMaxPushSpeed);
  return step;
}

}  // namespace scree
