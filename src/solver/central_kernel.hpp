#pragma once

#include "solver/contact_rows.hpp"

namespace scree {

/// Contacts of one point whose normal turns neither body: each is a sphere around its centre of mass, or cannot turn.
/// Masses and levers are then plain numbers, and friction is the same in every direction.
template <bool Two>
struct CentralRow : RowHeader {
  Vec3x4 normal;
  Float4 inverseMassB;
  [[no_unique_address]] Only<Two, Float4> inverseMassA;
  /// The first side's velocity at the point.
  [[no_unique_address]] Only<!Two, Vec3x4> drift;
  Float4 maxPush;
  NormalRow point;
  /// The radius times the square root of the inverse inertia.
  Float4 leverB;
  [[no_unique_address]] Only<Two, Float4> leverA;
  Float4 friction, slideMass;
  Vec3x4 frictionImpulse;

  SCREE_INLINE void prepare([[maybe_unused]] const Step& step) {
    normal = gatherAt(manifolds, 0).xyz();
    const Vec4x4 anchor = gatherAt(manifolds, kPointsOffset);
    const Vec4x4 material = gatherAt(manifolds, offsetof(Manifold, friction));
    const Vec4x4 massB = gatherAt(bodiesB, offsetof(SolverBody, factor));
    inverseMassB = massB.w;
    leverB = -massB.x * dot(anchor.xyz(), normal);
    Float4 inverseMass = inverseMassB, levers = leverB * leverB;
    if constexpr (Two) {
      const Vec4x4 massA = gatherAt(bodiesA, offsetof(SolverBody, factor));
      inverseMassA = massA.w;
      leverA = massA.x * dot(anchor.xyz() + gatherAt(manifolds, offsetof(Manifold, offset)).xyz(), normal);
      inverseMass += inverseMassA;
      levers += leverA * leverA;
    } else if (isCarried(*this)) {
      Carriers carried;
      gatherCarriers(*this, step, carried);
      drift = carried.velocity + cross(carried.spin, anchor.xyz());
    } else {
      drift = Vec3x4{};
    }
    spins = laneBits(levers > 0.0f) != 0;
    bouncy = laneBits(material.z > 0.0f) != 0;
    slideMass = 1.0f / (inverseMass + levers);
    maxPush = material.w;

    Motions<Two> start;
    start.template loadLinear<&SolverBody::shift>(*this);
    const Float4 speed = dot(normal, slide(start));
    Vec3x4 slip = slide(start) - normal * speed;
    friction = material.x;
    if (laneBits(material.x != material.y) != 0) {
      start.template loadAngular<&SolverBody::turn>(*this);
      slip += roll(start);
      friction = frictionAt(material, dot(slip, slip));
    }
    const Float4 impulse{manifolds[0]->impulses[0], manifolds[1]->impulses[0], manifolds[2]->impulses[0],
                         manifolds[3]->impulses[0]};
    point = {1.0f / inverseMass, anchor.w, impulse, anchor.w, Float4{}, -speed};
    frictionImpulse = gatherAt(manifolds, offsetof(Manifold, frictionImpulse)).xyz();
    frictionImpulse -= normal * dot(frictionImpulse, normal);

    Motions<Two> now;
    now.template loadLinear<&SolverBody::velocity>(*this);
    push(now, frictionImpulse + normal * impulse);
    if (!spins) return;
    now.template loadAngular<&SolverBody::spin>(*this);
    turn(now, frictionImpulse);
  }

  SCREE_INLINE void solve(const Pass& pass) {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::velocity>(*this);
    push(now, normal * solveNormal(point, dot(normal, slide(now)), maxPush, pass));
  }

  SCREE_INLINE void relax(const Pass& pass) {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::shift>(*this);
    Float4 moved = dot(normal, now.relative());
    if constexpr (!Two) moved -= dot(normal, drift) * pass.elapsed;
    now.template loadLinear<&SolverBody::velocity>(*this);
    const Float4 speed = dot(normal, slide(now));
    Vec3x4 slip = slide(now) - normal * speed;
    point.separation = point.startSeparation + moved;
    const Float4 impulse = relaxNormal(point, speed, pass);
    point.stepImpulse += point.impulse;
    if (spins) {
      now.template loadAngular<&SolverBody::spin>(*this);
      slip += roll(now);
    }
    const Vec3x4 wanted = frictionImpulse - slip * slideMass;
    const Vec3x4 next = wanted * coulombScale(dot(wanted, wanted), friction * point.impulse);
    const Vec3x4 change = next - frictionImpulse;
    frictionImpulse = next;
    push(now, change + normal * impulse);
    if (spins) turn(now, change);
  }

  SCREE_INLINE void store() const {
    const Vec3x4 sliding = snapped(frictionImpulse, kLeastImpulse);
    scatterAt(manifolds, offsetof(Manifold, frictionImpulse), {sliding.x, sliding.y, sliding.z, Float4{}});
    const Float4 impulse = sound(snapped(point.impulse, kLeastImpulse));
    const Float4 separation = sound(point.separation), stepImpulse = sound(point.stepImpulse);
    for (int lane = 0; lane < 4; ++lane) {
      manifolds[lane]->patch.points[0].separation = separation[lane];
      manifolds[lane]->impulses[0] = impulse[lane];
      manifolds[lane]->stepImpulses[0] = stepImpulse[lane];
    }
  }

  SCREE_INLINE void bounce(const Step& step) {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::velocity>(*this);
    const Float4 restitution = gatherAt(manifolds, offsetof(Manifold, friction)).z;
    push(now, normal * bounceNormal(point, dot(normal, slide(now)), restitution, closingPull<Two>(*this, normal, step)));
    for (int lane = 0; lane < 4; ++lane) manifolds[lane]->stepImpulses[0] = sound(point.stepImpulse)[lane];
  }

 private:
  /// The relative velocity at the point, from moving and from turning.
  [[nodiscard]] SCREE_INLINE Vec3x4 slide(const Motions<Two>& motions) const {
    if constexpr (Two) {
      return motions.relative();
    } else {
      return motions.relative() - drift;
    }
  }
  [[nodiscard]] SCREE_INLINE Vec3x4 roll(const Motions<Two>& motions) const {
    Vec3x4 sum = motions.angularB * leverB;
    if constexpr (Two) sum += motions.angularA * leverA;
    return cross(normal, sum);
  }
  SCREE_INLINE void push(Motions<Two>& now, const Vec3x4& impulse) const {
    now.linearB += impulse * inverseMassB;
    if constexpr (Two) now.linearA -= impulse * inverseMassA;
    now.storeVelocities(*this);
  }
  SCREE_INLINE void turn(Motions<Two>& now, const Vec3x4& impulse) const {
    const Vec3x4 axis = cross(impulse, normal);
    now.angularB += axis * leverB;
    if constexpr (Two) now.angularA += axis * leverA;
    now.storeSpins(*this);
  }
};

}  // namespace scree
