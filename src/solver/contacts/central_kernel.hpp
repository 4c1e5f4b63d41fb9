#pragma once

#include "solver/contacts/contact_batch.hpp"

namespace scree {

/// Contacts of one point whose normal turns neither body: each is a sphere around its centre of mass, or
/// cannot turn. Masses and angular Jacobians are then plain numbers, and friction is the same in every
/// direction, so it needs no tangents. With k = radius / √inertia and the scaled angular velocities u:
///
///   normal speed = n · (vB − vA)                              mass = 1 / (1/mA + 1/mB)
///   slip = the rest of (vB − vA) + n × (kA uA + kB uB)        mass = 1 / (1/mA + 1/mB + kA² + kB²)
///   a friction impulse P adds k (P × n) to each u
struct CentralBatch : ContactBatch {
  NormalRow point;
  /// k, by side and lane.
  float scaledRadii[2][4];
  Float4 frictionMass;
  Vec3x4 frictionImpulse;

  /// `parted` is how far the centres of mass have moved apart along the normal.
  SCREE_INLINE void updateSeparations(Float4 parted) { point.separation = point.startSeparation + parted; }

  /// Takes the velocity of B's centre of mass against A's, and its part along the normal. Returns the linear
  /// impulse, which the bodies have yet to get.
  SCREE_INLINE Vec3x4 iterate(const Vec3x4& velocity, Float4 speed, const ContactPass& pass, bool relax) {
    const Vec3x4 push = normal * solvePoint(*this, point, speed, pass, relax);
    if (!relax) return push;
    point.stepImpulse += point.impulse;
    Vec3x4 slip = velocity - normal * speed;
    if (canRotate) slip += cross(normal, rollingOf(&SolverBody::angularVelocity));
    const Vec3x4 wanted = frictionImpulse - slip * frictionMass;
    const Vec3x4 next = wanted * coulombScale(dot(wanted, wanted), friction * point.impulse);
    const Vec3x4 change = next - frictionImpulse;
    frictionImpulse = next;
    if (canRotate) applyAngular(change);
    return push + change;
  }

  /// kA uA + kB uB
  [[nodiscard]] SCREE_INLINE Vec3x4 rollingOf(SolverBodyField field) const {
    const auto of = [&](int lane) {
      return bodiesA[lane]->*field * scaledRadii[0][lane] + bodiesB[lane]->*field * scaledRadii[1][lane];
    };
    return transpose(of(0), of(1), of(2), of(3)).xyz();
  }
  /// Of a friction impulse.
  SCREE_INLINE void applyAngular(const Vec3x4& impulse) const {
    const ByLane axes(cross(impulse, normal));
    addToEach(bodiesB, &SolverBody::angularVelocity,
              [&](int lane) { return axes[lane] * scaledRadii[1][lane]; });
    if (!bothDynamic) return;
    addToEach(bodiesA, &SolverBody::angularVelocity,
              [&](int lane) { return axes[lane] * scaledRadii[0][lane]; });
  }
};

}  // namespace scree
