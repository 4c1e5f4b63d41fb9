#pragma once

#include "solver/batch.hpp"

// What the two contact kernels share. The normal points from body A to body B, a row's speed is B's less A's,
// and its impulse acts on B and, negated, on A.
//
// In a static contact A is static or kinematic. It takes no impulse, and only lends its velocity.
namespace scree {

/// The row that keeps one contact point from penetrating: speed ≥ 0, impulse ≥ 0.
struct NormalRow {
  /// The effective mass, in kg. Zero in a lane whose manifold has no such point.
  Float4 mass;
  /// Now, in m; negative where the shapes overlap.
  Float4 separation;
  /// Accumulated over this substep, in N s.
  Float4 impulse;
  Float4 startSeparation;
  /// The sum over the substeps so far, which events report.
  Float4 stepImpulse;
};

/// What few contacts have. It is at the end of a batch that `hasExtras`, all of whose lanes do.
struct ContactExtras {
  /// Of conveyor belts: what they add to the slip.
  Vec3x4 beltVelocity;
  /// Rolling resistance: the most torque for each unit of normal force, in m; the inertia that it meets; and
  /// its accumulated impulse on B.
  Float4 rollingArm, rollingMass;
  Vec3x4 rollingImpulse;
  /// Where A has a limited push, a normal row's impulse is at most its mass times this, in m/s, or what A
  /// would give if it stood still. Else it is vast.
  Float4 maxSpeedChange;
  /// A's own speed along the normal.
  Float4 pushSpeed;
};

/// Its normal rows follow it at once, and then what its kernel needs.
struct ContactBatch : BatchHeader {
  /// Of its `Softness`, as is `biasRate`.
  Float4 massScale;
  Vec3x4 normal;
  /// Minus the fastest that the bias pushes an overlap apart, in m/s.
  Float4 leastBias;
  /// The coefficient for this step: static or sliding.
  Float4 friction;

  SCREE_INLINE NormalRow* points() { return reinterpret_cast<NormalRow*>(this + 1); }
  [[nodiscard]] SCREE_INLINE int pointCount() const { return kernel == kCentralKernel ? 1 : kernel; }
  SCREE_INLINE ContactExtras& extras() {
    return reinterpret_cast<ContactExtras*>(reinterpret_cast<Float4*>(this) + size)[-1];
  }
};

/// What a pass needs of its `Step`, in all four lanes.
struct ContactPass {
  Float4 inverseH;
  /// The speed below which a point will bounce.
  Float4 bounceSpeed;
};

/// With separation s, speed v, mass m and accumulated impulse λ, a normal row's next impulse is
///
///   λ ← max(0, scale · (λ − m (v + bias)))
///
///                         scale        bias
///   s > 0, speculative    1            s / h            the gap may close within the substep
///   s ≤ 0, solve pass     massScale    biasRate · s     the overlap is pushed out softly
///   s ≤ 0, relax pass     1            0                which takes back the speed that that gave
///
/// Returns the change of λ. `less(x, k)` is x − k v. The speed comes in last and by the shortest way, since a
/// point waits for that of the one before.
template <class Less>
SCREE_INLINE Float4 solvePointWith(ContactBatch& batch, NormalRow& point, const Less& less,
                                   const ContactPass& pass, bool relax) {
  const Float4 separation = point.separation, impulse = point.impulse;
  const Mask4 apart = separation > 0.0f;
  Float4 response = point.mass, change;
  if (relax) {
    Float4 bias = separation * pass.inverseH;
    // This pass brakes a point that would close its gap in the next substep. One that is to bounce there
    // must keep its speed.
    if (batch.hasRestitution) [[unlikely]]
      bias += keep(less(pass.bounceSpeed, splat(1.0f)) > 0.0f, splat(4.0f * kMaxSpeed));
    change = Float4{} - response * keep(apart, bias);
  } else {
    const Float4 scale = maxOf(batch.massScale, keep(apart, splat(1.0f)));
    const Float4 bias = separation * maxOf(splat(batch.biasRate), keep(apart, pass.inverseH));
    change = scale * (impulse - response * maxOf(bias, batch.leastBias)) - impulse;
    response *= scale;
  }
  change = maxOf(Float4{} - impulse, less(change, response));
  if (batch.hasExtras) [[unlikely]] {
    const Float4 stop = less(Float4{} - point.mass * batch.extras().pushSpeed, point.mass);
    change = minOf(change, maxOf(point.mass * batch.extras().maxSpeedChange - impulse, stop));
  }
  point.impulse = impulse + change;
  return change;
}

SCREE_INLINE Float4 solvePoint(ContactBatch& batch, NormalRow& point, Float4 speed, const ContactPass& pass,
                               bool relax) {
  return solvePointWith(batch, point, [speed](Float4 x, Float4 k) { return x - k * speed; }, pass, relax);
}

/// A linear field of B less that of A.
SCREE_INLINE Vec3x4 relativeOf(const BatchHeader& batch, SolverBodyField field) {
  const auto of = [&](int lane) { return batch.bodiesB[lane]->*field - batch.bodiesA[lane]->*field; };
  return transpose(of(0), of(1), of(2), of(3)).xyz();
}

/// Adds `changeOf(lane)` to one vector of four bodies. A body that lanes repeat gets it once.
template <class ChangeOf>
SCREE_INLINE void addToEach(SolverBody* const (&bodies)[4], SolverBodyField field, const ChangeOf& changeOf) {
  Float4 &a = bodies[0]->*field, &b = bodies[1]->*field, &c = bodies[2]->*field, &d = bodies[3]->*field;
  const Vec4x4 sums{a + changeOf(0), b + changeOf(1), c + changeOf(2), d + changeOf(3)};
  a = sums.x;
  b = sums.y;
  c = sums.z;
  d = sums.w;
}

/// Four vectors, each in a `Float4` of its own.
struct ByLane {
  Float4 vectors[4];

  SCREE_INLINE explicit ByLane(const Vec3x4& v) {
    const Vec4x4 turned = transpose(v.x, v.y, v.z, v.z);
    std::memcpy(vectors, &turned, sizeof vectors);
  }
  SCREE_INLINE Float4 operator[](int lane) const { return vectors[lane]; }
};

SCREE_INLINE void applyLinear(const BatchHeader& batch, const Vec3x4& impulse) {
  const ByLane impulses(impulse);
  addToEach(batch.bodiesB, &SolverBody::linearVelocity,
            [&](int lane) { return impulses[lane] * batch.bodiesB[lane]->inverseMass; });
  if (!batch.bothDynamic) return;
  addToEach(batch.bodiesA, &SolverBody::linearVelocity,
            [&](int lane) { return -(impulses[lane] * batch.bodiesA[lane]->inverseMass); });
}

/// What scales a friction impulse of this squared size back to the Coulomb limit, μ times the normal impulse.
SCREE_INLINE Float4 coulombScale(Float4 squared, Float4 limit) {
  return minOf(splat(1.0f), limit / sqrtOf(squared + 1e-36f));
}

/// Zero for what overflowed, so that it reaches neither an event nor the next step.
SCREE_INLINE Float4 finiteOrZero(Float4 x) { return keep(absOf(x) < kHuge, x); }

}  // namespace scree
