#include "solver/bodies/speed_limits.hpp"

namespace scree {

Float4 capped(Float4 v, Float4 measure, float limit) {
  const float size = xyz::length(measure);
  if (size <= limit) return v;
  return size < 1e18f ? v * (limit / size) : Float4{};
}

float maxAngularSpeed(const World& world, uint32_t body, float dt) {
  const BodyMass& mass = world.masses[body];
  const float careful = carefulTurn(dt);
  const float axial =
      dt * dot(rotate(world.poses[body].rotation, mass.spinAxis), world.motions[body].angularVelocity);
  const float turn = minOf(kMaxTurn, sqrtOf(careful * careful + axial * axial));
  return minOf(mass.maxAngularSpeed, maxOf(mass.freeTurn, turn) / dt);
}

Float4 limitStep(const World& world, uint32_t body, float dt, BodyStep& step) {
  const float spin = maxAngularSpeed(world, body, dt);
  float lengths[4] = {kMaxSpeed, spin, kMaxSpeed * dt, spin * dt};
  auto* vectors = reinterpret_cast<Float4*>(&step);
  for (int i = 0; i < 4; ++i)
    lengths[i] = xyz::length(vectors[i] = capped(vectors[i], vectors[i], lengths[i]));
  const float turns = lengths[3] * (0.5f / kPi);
  if (turns > 0.5f) step.turn *= 1.0f - floorOf(turns + 0.5f) / turns;
  return load4(lengths);
}

}  // namespace scree
