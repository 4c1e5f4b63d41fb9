#pragma once

#include "solver/contacts/contact_batch.hpp"

namespace scree {

/// Contacts of any bodies, with `kernel` points: one to four.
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
/// In memory the normal rows are followed by `Rows`, of which only the part that the points need has room.
struct GeneralBatch : ContactBatch {
  enum Row : uint8_t { kNormal, kTangent0, kTangent1, kTilt0, kTilt1, kTwist, kRowCount };

  /// One of many points. Its speed is that of the normal row, plus each arm times that of a tilt row.
  struct Lever {
    Float4 arms[2];
    /// What a unit of its impulse adds to the speeds of those three rows.
    Vec3x4 response;

    [[nodiscard]] SCREE_INLINE Float4 speedOf(const Vec3x4& rows) const {
      return rows.x + arms[0] * rows.y + arms[1] * rows.z;
    }
  };
  struct Rows {
    Vec3x4 tangents[2];
    /// The tangent rows are solved together. This is their 2 × 2 mass: its diagonal, and the entry off it.
    Float4 tangentMasses[2], coupling;
    Float4 tangentImpulses[2];
    /// By row and side. Those of A have no value unless `bothMove`.
    Vec3x4 jacobians[kRowCount][2];
    Float4 twistMass, twistImpulse;
    /// The points' mean distance from their centre, in m.
    Float4 radius;
    Lever levers[kMaxPoints];
  };

  static constexpr uint32_t bytesFor(uint32_t points) {
    return sizeof(ContactBatch) + points * sizeof(NormalRow) +
           (points > 1 ? offsetof(Rows, levers) + points * sizeof(Lever) : offsetof(Rows, jacobians[kTilt0]));
  }
  SCREE_INLINE static Rows& rowsOf(ContactBatch& batch) {
    return *reinterpret_cast<Rows*>(batch.points() + batch.kernel);
  }

  /// s = s₀ + n · (ΔxB − ΔxA) + jB · ΔθB − jA · ΔθA: linear in how the bodies have moved and turned. `parted`
  /// is the first of those terms.
  SCREE_INLINE void updateSeparations(Float4 parted) {
    const Spins turns(*this, &SolverBody::deltaRotation);
    parted += turns.along(kNormal);
    NormalRow* point = points();
    if (kernel == 1) {
      point->separation = point->startSeparation + parted;
      return;
    }
    const Vec3x4 moved{parted, turns.along(kTilt0), turns.along(kTilt1)};
    const Lever* lever = turns.rows.levers;
    do {
      point->separation = point->startSeparation + (lever++)->speedOf(moved);
    } while (++point != static_cast<void*>(&turns.rows));
  }

  /// Takes the velocity of B's centre of mass against A's, and its part along the normal. Returns the linear
  /// impulse, which the bodies have yet to get.
  SCREE_INLINE Vec3x4 iterate(const Vec3x4& velocity, Float4 speed, const ContactPass& pass, bool relax) {
    Spins spins(*this, &SolverBody::angularVelocity);
    speed += spins.along(kNormal);
    Float4 push;
    if (kernel == 1) {
      push = solvePoint(*this, *points(), speed, pass, relax);
    } else {
      Vec3x4 impulses;
      const Vec3x4 speeds{speed, spins.along(kTilt0), spins.along(kTilt1)};
      if (iterations == 1 && !hasExtras && !(relax && hasRestitution)) {
        impulses = relax ? solvePatchOnce<true>(speeds, pass) : solvePatchOnce<false>(speeds, pass);
      } else {
        solvePatch(speeds.x, speeds.y, speeds.z, pass, relax, impulses);
      }
      spins.apply(kTilt0, impulses.y);
      spins.apply(kTilt1, impulses.z);
      push = impulses.x;
    }
    spins.apply(kNormal, push);
    Vec3x4 impulse = normal * push;
    if (relax) impulse += solveFriction(spins, velocity);
    scatter<&SolverBody::angularVelocity>(bodiesB, spins.b);
    if (bothDynamic) scatter<&SolverBody::angularVelocity>(bodiesA, spins.a);
    return impulse;
  }

 private:
  /// Iterations over the points end early with one that changes their speeds by less than this, in m/s.
  static constexpr float kSettledPatchSpeed = 1e-4f;

  /// The angular velocities of the bodies, or their turns since the step began.
  struct Spins {
    Rows& rows;
    bool bothMove, bothDynamic;
    Vec3x4 a{}, b{};

    SCREE_INLINE Spins(ContactBatch& batch, SolverBodyField field)
        : rows(rowsOf(batch)), bothMove(batch.bothMove), bothDynamic(batch.bothDynamic) {
      const auto addressOf = [field](const SolverBody& body) { return &(body.*field); };
      b = gatherFrom(batch.bodiesB, addressOf).xyz();
      if (bothMove) a = gatherFrom(batch.bodiesA, addressOf).xyz();
    }
    /// Their part of a row's speed.
    [[nodiscard]] SCREE_INLINE Float4 along(Row row) const {
      const Float4 second = dot(rows.jacobians[row][1], b);
      return bothMove ? second - dot(rows.jacobians[row][0], a) : second;
    }
    SCREE_INLINE void apply(Row row, Float4 impulse) {
      b += rows.jacobians[row][1] * impulse;
      if (bothDynamic) a -= rows.jacobians[row][0] * impulse;
    }
  };

  /// Gauss-Seidel over the points. The first takes more than its share, so the relax pass goes backward.
  /// Given the speeds of the normal and tilt rows, it gives the changes of those rows' impulses. As a
  /// function of its own, it has all the registers.
  [[gnu::noinline]] void solvePatch(Float4 speed, Float4 tiltSpeed0, Float4 tiltSpeed1,
                                    const ContactPass& pass, bool relax, Vec3x4& result) {
    Vec3x4 speeds{speed, tiltSpeed0, tiltSpeed1}, impulses{};
    const int count = kernel, first = relax ? count - 1 : 0, stride = relax ? -1 : 1;
    int left = iterations;
    // `speeds` lags by one point, whose change comes in through the coupling of the two points instead. That
    // halves the chain of dependent operations.
    const Vec3x4* lastResponse = &rowsOf(*this).levers->response;
    Float4 change{};
    // Until the end, `result` holds the speeds before the last iteration.
    if (left > 1) result = speeds;
    for (;;) {
      NormalRow *point = points() + first, *const end = point + stride * count;
      const Lever* lever = rowsOf(*this).levers + first;
      do {
        const Float4 lagging = lever->speedOf(speeds), coupling = lever->speedOf(*lastResponse),
                     last = change;
        speeds += *lastResponse * last;
        const auto less = [&](Float4 x, Float4 k) { return (x - k * lagging) - k * coupling * last; };
        change = solvePointWith(*this, *point, less, pass, relax);
        impulses += Vec3x4{change, change * lever->arms[0], change * lever->arms[1]};
        lastResponse = &lever->response;
        lever += stride;
      } while ((point += stride) != end);
      if (--left == 0) break;
      const Vec3x4 now = speeds + *lastResponse * change, moved = now - result;
      const Float4 most = absOf(moved.x) + (absOf(moved.y) + absOf(moved.z)) * rowsOf(*this).radius;
      if (laneBits(most > kSettledPatchSpeed) == 0) break;
      result = now;
    }
    result = impulses;
  }

  /// The usual case of `solvePatch`, as straight code: one iteration, with no extras and no bounce. With
  /// q = (1, arm 0, arm 1), a point's speed is  q · speeds + Σ (q · response) Δλ  over the points before it.
  template <bool kRelax>
  SCREE_INLINE Vec3x4 solvePatchOnce(const Vec3x4& speeds, const ContactPass& pass) {
    constexpr int kStride = kRelax ? -1 : 1;
    const int count = kernel, first = kRelax ? count - 1 : 0;
    NormalRow* const firstPoint = points() + first;
    const Lever* const firstLever = rowsOf(*this).levers + first;
    Vec3x4 impulses;
    Float4 changes[kMaxPoints];
    SCREE_UNROLL
    for (int turn = 0; turn < int{kMaxPoints}; ++turn) {
      if (turn > 1 && turn == count) break;
      const Lever& lever = firstLever[turn * kStride];
      const auto couplingTo = [&](int other) __attribute__((always_inline)) {
        return lever.speedOf(firstLever[other * kStride].response);
      };
      Float4 lagging = lever.speedOf(speeds);
      SCREE_UNROLL
      for (int other = 0; other < turn - 1; ++other) lagging += couplingTo(other) * changes[other];
      const auto less = [&](Float4 x, Float4 k) __attribute__((always_inline)) {
        return turn == 0 ? x - k * lagging : (x - k * lagging) - k * couplingTo(turn - 1) * changes[turn - 1];
      };
      const Float4 change = changes[turn] =
          solvePointWith(*this, firstPoint[turn * kStride], less, pass, kRelax);
      const Vec3x4 own{change, change * lever.arms[0], change * lever.arms[1]};
      impulses = turn == 0 ? own : impulses + own;
    }
    return impulses;
  }

  /// Coulomb friction:  |sliding| ≤ μ Σ λ,  |twist| ≤ μ radius Σ λ.  Returns the linear impulse.
  SCREE_INLINE Vec3x4 solveFriction(Spins& spins, const Vec3x4& velocity) {
    Rows& rows = spins.rows;
    Float4 limit{};
    NormalRow* point = points();
    do {
      point->stepImpulse += point->impulse;
      limit += point->impulse;
    } while (++point != static_cast<void*>(&rows));
    limit *= friction;
    if (kernel > 1) {
      const Float4 most = limit * rows.radius, held = rows.twistImpulse;
      rows.twistImpulse = clampOf(held - rows.twistMass * spins.along(kTwist), -most, most);
      spins.apply(kTwist, rows.twistImpulse - held);
    }
    const Float4 slip0 = dot(rows.tangents[0], velocity) + spins.along(kTangent0);
    const Float4 slip1 = dot(rows.tangents[1], velocity) + spins.along(kTangent1);
    const Float4 held0 = rows.tangentImpulses[0], held1 = rows.tangentImpulses[1];
    const Float4 wanted0 = held0 - rows.tangentMasses[0] * slip0 - rows.coupling * slip1;
    const Float4 wanted1 = held1 - rows.tangentMasses[1] * slip1 - rows.coupling * slip0;
    const Float4 squared = wanted0 * wanted0 + wanted1 * wanted1;
    // In a stack all four stick, and need not wait for the root and the division.
    const Float4 scale = laneBits(squared > limit * limit) == 0 ? splat(1.0f) : coulombScale(squared, limit);
    const Float4 change0 = (rows.tangentImpulses[0] = wanted0 * scale) - held0;
    const Float4 change1 = (rows.tangentImpulses[1] = wanted1 * scale) - held1;
    spins.apply(kTangent0, change0);
    spins.apply(kTangent1, change1);
    return rows.tangents[0] * change0 + rows.tangents[1] * change1;
  }
};

}  // namespace scree
