#pragma once

#include "solver/contacts/contact_batch.hpp"

namespace scree {

/// Contacts of any bodies, with `kernel` points. Friction acts once, at the points' centre. The rows are two
/// along the tangents, one of twist about the normal, and then a normal row for each point. A row along d, at
/// the arms r from the centres of mass, has the angular Jacobians j = Lᵀ (r × d), and
///
///   speed = d · (vB − vA) + jB · uB − jA · uA          1 / mass = d · (1/mA + 1/mB) d + jA² + jB²
///
/// For the twist row d is zero and j = Lᵀ n.
///
/// In memory the normal rows are followed by `Friction`, by side B, and by side A: a `Side` too, or in a
/// static contact its surface speed along each row.
struct GeneralBatch : ContactBatch {
  static constexpr int kTwistRow = 2, kFirstNormalRow = 3;

  struct Friction {
    /// The part of each normal row's inverse mass that is not from turning.
    Float4 linearInverseMass;
    Vec3x4 tangents[2];
    /// The tangent rows are solved together. This is their 2 × 2 mass: its diagonal, and the entry off it.
    Float4 tangentMass[2], tangentCoupling;
    Float4 twistMass;
    Float4 impulses[3];
  };
  /// Only as many Jacobians as there are rows have room.
  struct Side {
    Vec3x4 inverseMass;
    Vec3x4 jacobians[kFirstNormalRow + kMaxPoints];
  };

  static constexpr uint32_t sideBytes(uint32_t points) {
    return (1 + kFirstNormalRow + points) * sizeof(Vec3x4);
  }
  static constexpr uint32_t bytesFor(uint32_t points, bool bothDynamic) {
    return sizeof(ContactBatch) + points * sizeof(NormalRow) + sizeof(Friction) + sideBytes(points) +
           (bothDynamic ? sideBytes(points) : (kFirstNormalRow + points) * sizeof(Float4));
  }

  /// Where the parts of a batch are, found once a pass.
  struct Parts {
    NormalRow* points;
    int count;
    Friction& friction;
    Side &b, &a;
    Float4* surfaceSpeeds;

    SCREE_INLINE explicit Parts(GeneralBatch& batch)
        : points(batch.points()),
          count(batch.kernel),
          friction(*reinterpret_cast<Friction*>(points + count)),
          b(*reinterpret_cast<Side*>(&friction + 1)),
          a(*reinterpret_cast<Side*>(b.jacobians + kFirstNormalRow + count)),
          surfaceSpeeds(reinterpret_cast<Float4*>(&a)) {}
  };

  template <bool BothDynamic>
  SCREE_INLINE void solve(const SoftContact& soft) {
    const Parts parts(*this);
    Motions<BothDynamic> now = loadVelocities<BothDynamic>();
    solvePoints(parts, now, [&](NormalRow& point, Float4 speed) {
      return solveNormal<BothDynamic>(point, speed, maxPushSpeed, soft);
    });
    storeVelocities(now);
  }

  /// `elapsed` is the time since the step began.
  template <bool BothDynamic>
  SCREE_INLINE void relax(Float4 inverseH, Float4 elapsed) {
    const Parts parts(*this);
    updateSeparations<BothDynamic>(parts, elapsed);
    Motions<BothDynamic> now = loadVelocities<BothDynamic>();
    solvePoints(parts, now, [&](NormalRow& point, Float4 speed) {
      return relaxNormal<BothDynamic>(point, speed, inverseH);
    });
    solveFriction(parts, now);
    storeVelocities(now);
  }

 private:
  /// A row's speed, less that of the dynamic bodies' centres of mass.
  template <bool BothDynamic>
  SCREE_INLINE static Float4 angularSpeed(const Parts& parts, int row, const Motions<BothDynamic>& now) {
    const Float4 second = dot(parts.b.jacobians[row], now.angularB);
    if constexpr (BothDynamic) return second - dot(parts.a.jacobians[row], now.angularA);
    return second - parts.surfaceSpeeds[row];
  }
  template <bool BothDynamic>
  SCREE_INLINE static void applyAngular(const Parts& parts, int row, Motions<BothDynamic>& now,
                                        Float4 impulse) {
    now.angularB += parts.b.jacobians[row] * impulse;
    if constexpr (BothDynamic) now.angularA -= parts.a.jacobians[row] * impulse;
  }
  template <bool BothDynamic>
  SCREE_INLINE static void applyLinear(const Parts& parts, Motions<BothDynamic>& now, const Vec3x4& impulse) {
    now.linearB += impulse * parts.b.inverseMass;
    if constexpr (BothDynamic) now.linearA -= impulse * parts.a.inverseMass;
  }
  template <bool BothDynamic>
  [[nodiscard]] SCREE_INLINE Motions<BothDynamic> loadVelocities() const {
    Motions<BothDynamic> now;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    now.template loadAngular<&SolverBody::angularVelocity>(*this);
    return now;
  }
  template <bool BothDynamic>
  SCREE_INLINE void storeVelocities(const Motions<BothDynamic>& now) const {
    now.storeLinearVelocities(*this);
    now.storeAngularVelocities(*this);
  }

  /// s = s₀ + n · (ΔxB − ΔxA) + jB · ΔθB − jA · ΔθA: linear in how the bodies have moved and turned.
  template <bool BothDynamic>
  SCREE_INLINE void updateSeparations(const Parts& parts, Float4 elapsed) const {
    Motions<BothDynamic> moved;
    moved.template loadLinear<&SolverBody::deltaPosition>(*this);
    moved.template loadAngular<&SolverBody::deltaRotation>(*this);
    const Float4 parted = dot(normal, moved.relativeLinear());
    SCREE_KEEP_LOOP
    for (int i = 0; i < parts.count; ++i) {
      const int row = kFirstNormalRow + i;
      const Float4 first =
          BothDynamic ? dot(parts.a.jacobians[row], moved.angularA) : parts.surfaceSpeeds[row] * elapsed;
      parts.points[i].separation =
          parts.points[i].startSeparation + parted + dot(parts.b.jacobians[row], moved.angularB) - first;
    }
  }

  /// Takes the normal rows in turn. They share the normal, so the linear part of their speeds is one number,
  /// and the linear velocities take the sum of the impulses once, at the end.
  template <bool BothDynamic, class ImpulseFor>
  SCREE_INLINE void solvePoints(const Parts& parts, Motions<BothDynamic>& now, const ImpulseFor& impulseFor) {
    const Float4 linearSpeed = dot(normal, now.relativeLinear());
    Float4 total{};
    SCREE_KEEP_LOOP
    for (int left = iterations * parts.count, i = 0; left > 0; --left, i = i + 1 == parts.count ? 0 : i + 1) {
      const Float4 speed = linearSpeed + parts.friction.linearInverseMass * total +
                           angularSpeed(parts, kFirstNormalRow + i, now);
      const Float4 impulse = impulseFor(parts.points[i], speed);
      applyAngular(parts, kFirstNormalRow + i, now, impulse);
      total += impulse;
    }
    applyLinear(parts, now, normal * total);
  }

  /// With the normal impulses λ at distances ρ from the centre:  |twist| ≤ μ Σ λ ρ,  |sliding| ≤ μ Σ λ.
  template <bool BothDynamic>
  SCREE_INLINE void solveFriction(const Parts& parts, Motions<BothDynamic>& now) {
    Float4 load{}, moment{};
    for (NormalRow *point = parts.points, *end = point + parts.count; point != end; ++point) {
      point->stepImpulse += point->impulse;
      load += point->impulse;
      moment += point->impulse * point->twistRadius;
    }

    Friction& rows = parts.friction;
    if (parts.count > 1) {
      const Float4 limit = friction * moment, held = rows.impulses[kTwistRow];
      const Float4 next = clampOf(held - rows.twistMass * angularSpeed(parts, kTwistRow, now), -limit, limit);
      applyAngular(parts, kTwistRow, now, next - held);
      rows.impulses[kTwistRow] = next;
    }
    const Float4 slip0 = dot(rows.tangents[0], now.relativeLinear()) + angularSpeed(parts, 0, now);
    const Float4 slip1 = dot(rows.tangents[1], now.relativeLinear()) + angularSpeed(parts, 1, now);
    const Float4 wanted0 = rows.impulses[0] - rows.tangentMass[0] * slip0 - rows.tangentCoupling * slip1;
    const Float4 wanted1 = rows.impulses[1] - rows.tangentMass[1] * slip1 - rows.tangentCoupling * slip0;
    const Float4 scale = coulombScale(wanted0 * wanted0 + wanted1 * wanted1, friction * load);
    const Float4 change0 = wanted0 * scale - rows.impulses[0], change1 = wanted1 * scale - rows.impulses[1];
    rows.impulses[0] = wanted0 * scale;
    rows.impulses[1] = wanted1 * scale;
    applyAngular(parts, 0, now, change0);
    applyAngular(parts, 1, now, change1);
    applyLinear(parts, now, rows.tangents[0] * change0 + rows.tangents[1] * change1);
  }
};

}  // namespace scree
