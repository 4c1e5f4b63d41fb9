#include "solver/bodies/integrate.hpp"

namespace scree {

void integratePositions(BodyRange range, const Step& step) {
  const Float4 h = splat(step.h);
  const bool last = step.isLastSubstep();
  for (SolverBody *body = range.bodies, *end = body + range.count; body != end; ++body) {
    if (last) body->strain = Float4{};
    body->deltaPosition += body->linearVelocity * h;
    body->deltaRotation += body->angularVelocity * h;
  }
}

void integrateVelocities(BodyRange range) {
  for (SolverBody *body = range.bodies, *end = body + range.count; body != end; ++body) {
    const Float4 linear = body->linearVelocity, angular = body->angularVelocity;
    const Float4 warmLinear = linear - body->unconstrainedLinear,
                 warmAngular = angular - body->unconstrainedAngular;
    applyExternal(*body, linear, angular);
    body->linearVelocity = body->unconstrainedLinear + warmLinear;
    body->angularVelocity = body->unconstrainedAngular + warmAngular;
  }
}

bool areBallistic(const World& world, BodyRange range) {
  for (uint32_t i = 0; i < range.count; ++i) {
    if ((world.headers[range.indices[i]].flags & (kBodyRound | kBodyForced | kBodyDamped)) != kBodyRound)
      return false;
  }
  return true;
}

void integrateFreely(BodyRange range, const Step& step) {
  const Float4 h = splat(step.h);
  for (SolverBody *body = range.bodies, *end = body + range.count; body != end; ++body) {
    Float4 linear = body->linearVelocity, angular = body->angularVelocity;
    Float4 position = linear * h, rotation = angular * h;
    for (uint32_t substep = 1; substep < step.substeps; ++substep) {
      linear = afterExternal(linear, body->externalLinear);
      angular = afterExternal(angular, body->externalAngular);
      position += linear * h;
      rotation += angular * h;
    }
    body->linearVelocity = body->unconstrainedLinear = linear;
    body->angularVelocity = body->unconstrainedAngular = angular;
    body->deltaPosition = position;
    body->deltaRotation = rotation;
  }
}

}  // namespace scree
