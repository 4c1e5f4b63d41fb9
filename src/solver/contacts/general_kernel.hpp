#pragma once

#include "solver/contacts/contact_batch.hpp"

namespace scree {

/// Contacts of any bodies, with `kernel` points: one, two or four.
///
/// Three rows measure the relative velocity at the points' centre, along the normal and the two tangents. A
/// row along d, at the arms r from the centres of mass, has the angular Jacobians j = Lᵀ (r × d), and
///
///   speed = d · (vB − vA) + jB · uB − jA · uA          1 / mass = d · (1/mA + 1/mB) d + jA² + jB²
///
/// With more than one point, three more measure the relative angular velocity, with j = Lᵀ d: tilt about each
/// tangent, and twist about the normal. Friction acts on the tangent and twist rows. Each point's speed is a
/// sum of the normal and tilt rows', so the points are solved in those three numbers, and not in the bodies'
/// twelve.
///
/// In memory the normal rows are followed by `Friction`, side B, side A, and with many points `PatchRows`.
struct GeneralBatch : ContactBatch {
  enum Row : uint8_t { kNormal, kTangent0, kTangent1, kTilt0, kTilt1, kTwist, kRowCount };

  struct Friction {
    Vec3x4 tangents[2];
    /// The tangent rows are solved together. This is their 2 × 2 mass: its diagonal, and the entry off it.
    Float4 mass[2], coupling;
    Float4 impulses[2];
  };
  /// Only as many Jacobians as there are rows have room. In a static contact side A is just its speed along
  /// each row.
  struct Side {
    /// By world axis, and negated on side A.
    Vec3x4 inverseMass;
    Vec3x4 jacobians[kRowCount];
  };
  struct PatchRows {
    Float4 twistMass, twistImpulse;
    /// The points' mean distance from their centre, in m.
    Float4 radius;
    /// For each point in turn: its two arms, then its entries of the inverse mass matrix with each earlier
    /// point. Its speed is that of the normal row, plus each arm times that of a tilt row.
    Float4 numbers[2 * kMaxPoints + kMaxPoints * (kMaxPoints - 1) / 2];

    SCREE_INLINE static constexpr int startOf(int point) { return point * (point + 3) / 2; }
    SCREE_INLINE Float4& arm(int point, int tilt) { return numbers[startOf(point) + tilt]; }
    SCREE_INLINE Float4& coupling(int point, int earlier) { return numbers[startOf(point) + 2 + earlier]; }
  };

  SCREE_INLINE static constexpr int rowsFor(uint32_t points) { return points > 1 ? kRowCount : kTilt0; }
  static constexpr uint32_t bytesFor(uint32_t points, bool bothDynamic) {
    const uint32_t side = (1 + rowsFor(points)) * sizeof(Vec3x4);
    return sizeof(ContactBatch) + points * sizeof(NormalRow) + sizeof(Friction) + side +
           (bothDynamic ? side : rowsFor(points) * sizeof(Float4)) +
           (points > 1 ? (3 + PatchRows::startOf(static_cast<int>(points))) * sizeof(Float4) : 0);
  }

  /// Where the parts of a batch are, found once a pass.
  struct Parts {
    NormalRow* points;
    int count;
    Friction& friction;
    Side &b, &a;
    Float4* surfaceSpeeds;
    PatchRows& patch;

    SCREE_INLINE Parts(ContactBatch& batch, bool bothDynamic, int count)
        : points(batch.points()),
          count(count),
          friction(*reinterpret_cast<Friction*>(points + count)),
          b(*reinterpret_cast<Side*>(&friction + 1)),
          a(*reinterpret_cast<Side*>(b.jacobians + rowsFor(count))),
          surfaceSpeeds(reinterpret_cast<Float4*>(&a)),
          patch(*(bothDynamic ? reinterpret_cast<PatchRows*>(a.jacobians + rowsFor(count))
                              : reinterpret_cast<PatchRows*>(surfaceSpeeds + rowsFor(count)))) {}
    SCREE_INLINE explicit Parts(ContactBatch& batch) : Parts(batch, batch.bothDynamic, batch.kernel) {}

    /// Of one point, given those of the normal and the tilt rows.
    [[nodiscard]] SCREE_INLINE Float4 atPoint(int point, const Vec3x4& rows) const {
      return rows.x + patch.arm(point, 0) * rows.y + patch.arm(point, 1) * rows.z;
    }
  };

  template <bool BothDynamic>
  SCREE_INLINE void solve(const ContactPass& pass) {
    const Parts parts(*this, BothDynamic, kernel);
    Motions<BothDynamic> now;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    const Float4 linearSpeed = dot(normal, now.relativeLinear());
    now.template loadAngular<&SolverBody::angularVelocity>(*this);
    applyLinear<BothDynamic>(parts, normal * solveNormals<BothDynamic, false>(parts, linearSpeed, now, pass));
    now.storeAngularVelocities(*this);
  }

  template <bool BothDynamic>
  SCREE_INLINE void relax(const ContactPass& pass) {
    const Parts parts(*this, BothDynamic, kernel);
    Friction& rows = parts.friction;
    updateSeparations<BothDynamic>(parts, pass.elapsed);
    Motions<BothDynamic> now;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    Vec3x4 linear = now.relativeLinear();
    if (hasExtras) linear += extras().beltVelocity;
    const Vec3x4 linearSpeeds{dot(normal, linear), dot(rows.tangents[0], linear),
                              dot(rows.tangents[1], linear)};
    now.template loadAngular<&SolverBody::angularVelocity>(*this);
    const Float4 normalChange = solveNormals<BothDynamic, true>(parts, linearSpeeds.x, now, pass);

    // Coulomb friction:  |sliding| ≤ μ Σ λ,  |twist| ≤ μ radius Σ λ.
    Float4 limit = parts.points[0].impulse;
    if (parts.count > 1) limit += parts.points[1].impulse;
    if (parts.count > 2) limit += parts.points[2].impulse + parts.points[3].impulse;
    limit *= friction;
    if (parts.count > 1) {
      const Float4 most = limit * parts.patch.radius, held = parts.patch.twistImpulse;
      const Float4 next =
          clampOf(held - parts.patch.twistMass * angularSpeed(parts, kTwist, now), -most, most);
      applyAngular(parts, kTwist, now, next - held);
      parts.patch.twistImpulse = next;
    }
    const Float4 slip0 = linearSpeeds.y + angularSpeed(parts, kTangent0, now);
    const Float4 slip1 = linearSpeeds.z + angularSpeed(parts, kTangent1, now);
    const Float4 wanted0 = rows.impulses[0] - rows.mass[0] * slip0 - rows.coupling * slip1;
    const Float4 wanted1 = rows.impulses[1] - rows.mass[1] * slip1 - rows.coupling * slip0;
    const Float4 scale = coulombScale(wanted0 * wanted0 + wanted1 * wanted1, limit);
    const Float4 change0 = wanted0 * scale - rows.impulses[0], change1 = wanted1 * scale - rows.impulses[1];
    rows.impulses[0] = wanted0 * scale;
    rows.impulses[1] = wanted1 * scale;
    applyAngular(parts, kTangent0, now, change0);
    applyAngular(parts, kTangent1, now, change1);
    now.storeAngularVelocities(*this);
    applyLinear<BothDynamic>(parts,
                             normal * normalChange + rows.tangents[0] * change0 + rows.tangents[1] * change1);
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
  SCREE_INLINE void applyLinear(const Parts& parts, const Vec3x4& impulse) const {
    addToBodies(bodiesB, &SolverBody::linearVelocity, impulse * parts.b.inverseMass);
    if constexpr (BothDynamic)
      addToBodies(bodiesA, &SolverBody::linearVelocity, impulse * parts.a.inverseMass);
  }

  /// s = s₀ + n · (ΔxB − ΔxA) + jB · ΔθB − jA · ΔθA: linear in how the bodies have moved and turned.
  template <bool BothDynamic>
  SCREE_INLINE void updateSeparations(const Parts& parts, Float4 elapsed) const {
    Motions<BothDynamic> moved;
    moved.template loadLinear<&SolverBody::deltaPosition>(*this);
    const Float4 linear = dot(normal, moved.relativeLinear());
    moved.template loadAngular<&SolverBody::deltaRotation>(*this);
    const auto along = [&](int row) {
      return dot(parts.b.jacobians[row], moved.angularB) -
             (BothDynamic ? dot(parts.a.jacobians[row], moved.angularA) : parts.surfaceSpeeds[row] * elapsed);
    };
    const Float4 parted = linear + along(kNormal);
    if (parts.count == 1) {
      parts.points[0].separation = parts.points[0].startSeparation + parted;
      return;
    }
    const Vec3x4 rows{parted, along(kTilt0), along(kTilt1)};
    const auto update = [&](int i) {
      parts.points[i].separation = parts.points[i].startSeparation + parts.atPoint(i, rows);
    };
    update(0);
    update(1);
    if (parts.count == 2) return;
    update(2);
    update(3);
  }

  /// Solves the points, and applies their impulses to the angular velocities. Returns the sum of those
  /// impulses, which the linear velocities have yet to get.
  template <bool BothDynamic, bool Relax>
  SCREE_INLINE Float4 solveNormals(const Parts& parts, Float4 linearSpeed, Motions<BothDynamic>& now,
                                   const ContactPass& pass) {
    const Float4 speed = linearSpeed + angularSpeed(parts, kNormal, now);
    Float4 total;
    if (parts.count == 1) {
      total = solvePoint<BothDynamic, Relax>(*this, speed, pass);
    } else {
      Vec3x4 changes;
      const Float4 tilt0 = angularSpeed(parts, kTilt0, now), tilt1 = angularSpeed(parts, kTilt1, now);
      if (parts.count == 2) {
        solvePatch<2, Relax>(*this, parts.patch, speed, tilt0, tilt1, pass, changes);
      } else {
        solvePatch<kMaxPoints, Relax>(*this, parts.patch, speed, tilt0, tilt1, pass, changes);
      }
      applyAngular(parts, kTilt0, now, changes.y);
      applyAngular(parts, kTilt1, now, changes.z);
      total = changes.x;
    }
    applyAngular(parts, kNormal, now, total);
    return total;
  }

  /// Gauss-Seidel over the points, by their `NormalLaw`. Given the speeds of the normal and tilt rows, it
  /// gives the changes of those rows' impulses. The first point takes more than its share, so the relax pass
  /// goes backward.
  template <int Count, bool Relax>
  [[gnu::noinline]] static void solvePatch(ContactBatch& batch, PatchRows& patch, Float4 normalSpeed,
                                           Float4 tiltSpeed0, Float4 tiltSpeed1, const ContactPass& pass,
                                           Vec3x4& result) {
    NormalRow* points = batch.points();
    // Each point's change of impulse if the others made none, and what a unit of speed takes from that.
    Float4 alone[Count], response[Count], changes[Count];
    SCREE_UNROLL
    for (int i = 0; i < Count; ++i) {
      const NormalRow& point = points[i];
      Float4 speed = normalSpeed + patch.arm(i, 0) * tiltSpeed0 + patch.arm(i, 1) * tiltSpeed1;
      if constexpr (Relax) {
        if (batch.hasRestitution) speed += leaveToBounce(point.separation, speed, pass);
        response[i] = point.mass;
        alone[i] = -point.mass * (speed + maxOf(Float4{}, point.separation) * pass.inverseH);
      } else {
        const NormalLaw law = softLaw(point.separation, batch.massScale, batch.maxPushSpeed, pass);
        response[i] = law.scale * point.mass;
        alone[i] = (law.scale - 1.0f) * point.impulse - response[i] * (speed + law.bias);
      }
      changes[i] = Float4{};
    }
    const auto pointOfTurn = [](int turn) { return Relax ? Count - 1 - turn % Count : turn % Count; };
    int left = batch.iterations;
    SCREE_KEEP_LOOP
    do {
      SCREE_UNROLL
      for (int turn = 0; turn < Count; ++turn) {
        const int i = pointOfTurn(turn);
        // The point just before comes last, so that the rest of the sum need not wait for it.
        Float4 gained{};
        SCREE_UNROLL
        for (int later = 1; later < Count; ++later) {
          const int j = pointOfTurn(turn + later);
          const Float4 term = (j < i ? patch.coupling(i, j) : patch.coupling(j, i)) * changes[j];
          gained = later == 1 ? term : gained + term;
        }
        changes[i] = maxOf(-points[i].impulse, alone[i] - response[i] * gained);
      }
    } while (--left > 0);
    if (batch.hasExtras) {
      SCREE_UNROLL
      for (int i = 0; i < Count; ++i)
        changes[i] = minOf(changes[i], points[i].mass * batch.extras().maxSpeedChange - points[i].impulse);
    }
    Vec3x4 sums{changes[0], changes[0] * patch.arm(0, 0), changes[0] * patch.arm(0, 1)};
    SCREE_UNROLL
    for (int i = 0; i < Count; ++i) {
      points[i].impulse += changes[i];
      if constexpr (Relax) points[i].stepImpulse += points[i].impulse;
      if (i > 0) sums += Vec3x4{changes[i], changes[i] * patch.arm(i, 0), changes[i] * patch.arm(i, 1)};
    }
    result = sums;
  }
};

}  // namespace scree
