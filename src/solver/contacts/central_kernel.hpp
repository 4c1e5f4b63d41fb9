#pragma once

#include "solver/contacts/contact_row.hpp"

namespace scree {

/// Contacts of one point whose normal turns neither body: each is a sphere around its centre of mass, or
/// cannot turn. Masses and levers are then plain numbers, and friction is the same in every direction.
struct CentralRow : ContactRow {
  struct Side {
    Float4 inverseMass;
    /// The radius times the square root of the inverse inertia.
    Float4 lever;
  };

  PointLine point;
  Side b;
  union {
    Side a;
    /// The velocity at the point of a first side that cannot be pushed.
    Vec3x4 drift;
  };
  Float4 slideMass;
  Vec3x4 frictionImpulse;

  template <bool Two>
  SCREE_INLINE void solve(const Pass& pass) {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    push(now, normal * solveNormal<Two>(point, dot(normal, slide(now)), maxPush, pass));
  }

  template <bool Two>
  SCREE_INLINE void relax(Float4 inverseH, Float4 elapsed) {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::deltaPosition>(*this);
    Float4 moved = dot(normal, now.relative());
    if constexpr (!Two) moved -= dot(normal, drift) * elapsed;
    point.separation = point.startSeparation + moved;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    const Float4 speed = dot(normal, slide(now));
    Vec3x4 slip = slide(now) - normal * speed;
    const Float4 impulse = relaxNormal<Two>(point, speed, inverseH);
    point.stepImpulse += point.impulse;
    if (spins) {
      now.template loadAngular<&SolverBody::angularVelocity>(*this);
      Vec3x4 rolling = now.angularB * b.lever;
      if constexpr (Two) rolling += now.angularA * a.lever;
      slip += cross(normal, rolling);
    }
    const Vec3x4 wanted = frictionImpulse - slip * slideMass;
    const Vec3x4 next = wanted * coulombScale(dot(wanted, wanted), friction * point.impulse);
    const Vec3x4 change = next - frictionImpulse;
    frictionImpulse = next;
    push(now, change + normal * impulse);
    if (!spins) return;
    const Vec3x4 axis = cross(change, normal);
    now.angularB += axis * b.lever;
    if constexpr (Two) now.angularA += axis * a.lever;
    now.storeSpins(*this);
  }

 private:
  /// The relative velocity at the point, but for turning.
  template <bool Two>
  [[nodiscard]] SCREE_INLINE Vec3x4 slide(const Motions<Two>& motions) const {
    if constexpr (Two) return motions.relative();
    return motions.relative() - drift;
  }
  template <bool Two>
  SCREE_INLINE void push(Motions<Two>& now, const Vec3x4& impulse) const {
    now.linearB += impulse * b.inverseMass;
    if constexpr (Two) now.linearA -= impulse * a.inverseMass;
    now.storeVelocities(*this);
  }
};

}  // namespace scree
