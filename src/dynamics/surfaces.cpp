#include "dynamics/surfaces.hpp"

namespace scree {

bool hasSurface(const World& world, const Pair& pair) {
  bool found = false;
  for (const uint32_t shape : pair.shapes) {
    const ShapeSettings& settings = world.shapes[shape].settings;
    found = found || settings.rollingResistance > 0.0f || settings.surfaceVelocity != kZero;
  }
  return found;
}

Vec3 surfaceVelocityOf(const World& world, uint32_t shape) {
  return rotate(world.placements[shape].pose.rotation, world.shapes[shape].settings.surfaceVelocity);
}

// The greater coefficient times the radius of the contact, where 1/r = 1/r₀ + 1/r₁. Between two shapes that
// are not round, the thinner body rolls on its inner radius.
float rollingArmOf(const World& world, const Pair& pair) {
  float resistance = 0.0f, curvature = 0.0f, thickness = kMaxSize;
  for (const uint32_t shape : pair.shapes) {
    const Placement& placement = world.placements[shape];
    resistance = maxOf(resistance, world.shapes[shape].settings.rollingResistance);
    if (isAxisymmetric(placement.geometry))
      curvature += 1.0f / maxOf(reachAlong(placement.geometry, kIdentity, {1.0f, 0.0f, 0.0f}), 1e-6f);
    if (isDynamic(world, placement.body))
      thickness = minOf(thickness, world.bodies[placement.body].thickness);
  }
  return resistance * (curvature > 0.0f ? 1.0f / curvature : thickness);
}

}  // namespace scree
