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
  struct Side {
    Float4 inverseMass;
    /// k
    Float4 scaledRadius;
  };

  NormalRow point;
  Side b;
  union {
    Side a;
    /// Of a static contact: A's velocity at the point.
    Vec3x4 surfaceVelocity;
  };
  Float4 frictionMass;
  Vec3x4 frictionImpulse;

  template <bool BothDynamic>
  SCREE_INLINE void solve(const ContactPass& pass) {
    Motions<BothDynamic> now;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    const Float4 speed = dot(normal, relativeVelocity(now));
    applyLinear(now, normal * solvePoint<BothDynamic, false>(*this, speed, pass));
  }

  template <bool BothDynamic>
  SCREE_INLINE void relax(const ContactPass& pass) {
    Motions<BothDynamic> now;
    now.template loadLinear<&SolverBody::deltaPosition>(*this);
    Float4 parted = dot(normal, now.relativeLinear());
    if constexpr (!BothDynamic) parted -= dot(normal, surfaceVelocity) * pass.elapsed;
    point.separation = point.startSeparation + parted;

    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    const Float4 speed = dot(normal, relativeVelocity(now));
    Vec3x4 slip = relativeVelocity(now) - normal * speed;
    const Float4 impulse = solvePoint<BothDynamic, true>(*this, speed, pass);
    if (hasExtras) slip += extras().beltVelocity;
    if (canRotate) {
      now.template loadAngular<&SolverBody::angularVelocity>(*this);
      Vec3x4 rolling = now.angularB * b.scaledRadius;
      if constexpr (BothDynamic) rolling += now.angularA * a.scaledRadius;
      slip += cross(normal, rolling);
    }
    const Vec3x4 wanted = frictionImpulse - slip * frictionMass;
    const Vec3x4 next = wanted * coulombScale(dot(wanted, wanted), friction * point.impulse);
    const Vec3x4 change = next - frictionImpulse;
    frictionImpulse = next;
    applyLinear(now, change + normal * impulse);
    if (!canRotate) return;
    const Vec3x4 axis = cross(change, normal);
    now.angularB += axis * b.scaledRadius;
    if constexpr (BothDynamic) now.angularA += axis * a.scaledRadius;
    now.storeAngularVelocities(*this);
  }

 private:
  /// At the point, but for the dynamic bodies' turning.
  template <bool BothDynamic>
  [[nodiscard]] SCREE_INLINE Vec3x4 relativeVelocity(const Motions<BothDynamic>& now) const {
    if constexpr (BothDynamic) return now.relativeLinear();
    return now.relativeLinear() - surfaceVelocity;
  }
  template <bool BothDynamic>
  SCREE_INLINE void applyLinear(Motions<BothDynamic>& now, const Vec3x4& impulse) const {
    now.linearB += impulse * b.inverseMass;
    if constexpr (BothDynamic) now.linearA -= impulse * a.inverseMass;
    now.storeLinearVelocities(*this);
  }
};

}  // namespace scree
