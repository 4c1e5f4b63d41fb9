#pragma once

#include "solver/contacts/contact_row.hpp"

namespace scree {

/// Contacts of any bodies, with `kernel` points. Friction acts at the points' centre. The lines are two
/// across the normal, one about it, and then one for each point. In memory the points are followed by the
/// friction, by the second side, and by the first: a `Side` too, or else its speed along each line.
struct GeneralRow : ContactRow {
  static constexpr int kTwistLine = 2, kFirstPointLine = 3;

  struct Friction {
    /// The part of each point's inverse mass that is not from turning.
    Float4 linearShare;
    Vec3x4 tangents[2];
    /// The inverse of the 2 x 2 matrix of the sliding lines: its diagonal, and the entry off it.
    Float4 slideMass[2], slideCoupling;
    Float4 twistMass;
    Float4 impulses[3];
  };
  /// Only as many levers as there are lines have room.
  struct Side {
    Vec3x4 inverseMass;
    Vec3x4 levers[kFirstPointLine + kMaxPoints];
  };

  static constexpr uint32_t sideBytes(uint32_t points) {
    return (1 + kFirstPointLine + points) * sizeof(Vec3x4);
  }
  static constexpr uint32_t bytesFor(uint32_t points, bool twoSided) {
    return sizeof(ContactRow) + points * sizeof(PointLine) + sizeof(Friction) + sideBytes(points) +
           (twoSided ? sideBytes(points) : (kFirstPointLine + points) * sizeof(Float4));
  }

  /// Where the parts of a row are, found once a pass.
  struct Parts {
    PointLine* points;
    int count;
    Friction& friction;
    Side &b, &a;
    Float4* drifts;

    SCREE_INLINE explicit Parts(GeneralRow& row)
        : points(row.points()),
          count(row.kernel),
          friction(*reinterpret_cast<Friction*>(points + count)),
          b(*reinterpret_cast<Side*>(&friction + 1)),
          a(*reinterpret_cast<Side*>(b.levers + kFirstPointLine + count)),
          drifts(reinterpret_cast<Float4*>(&a)) {}
  };

  template <bool Two>
  SCREE_INLINE void solve(const Pass& pass) {
    const Parts parts(*this);
    Motions<Two> now = load<Two>();
    const Float4 total = solvePoints(parts, now, [&](PointLine& point, Float4 speed) {
      return solveNormal<Two>(point, speed, maxPush, pass);
    });
    push(parts, now, normal * total);
    save(now);
  }

  template <bool Two>
  SCREE_INLINE void relax(Float4 inverseH, Float4 elapsed) {
    const Parts parts(*this);
    follow<Two>(parts, elapsed);
    Motions<Two> now = load<Two>();
    const Float4 total = solvePoints(
        parts, now, [&](PointLine& point, Float4 speed) { return relaxNormal<Two>(point, speed, inverseH); });
    push(parts, now, normal * total);
    Float4 weight{}, moment{};
    for (PointLine *point = parts.points, *end = point + parts.count; point != end; ++point) {
      point->stepImpulse += point->impulse;
      weight += point->impulse;
      moment += point->impulse * point->distance;
    }

    Friction& lines = parts.friction;
    if (parts.count > 1) {
      const Float4 limit = friction * moment, held = lines.impulses[kTwistLine];
      const Float4 next = clampOf(held - lines.twistMass * turning(parts, kTwistLine, now), -limit, limit);
      turn(parts, kTwistLine, now, next - held);
      lines.impulses[kTwistLine] = next;
    }
    const Float4 slip0 = dot(lines.tangents[0], now.relative()) + turning(parts, 0, now);
    const Float4 slip1 = dot(lines.tangents[1], now.relative()) + turning(parts, 1, now);
    const Float4 wanted0 = lines.impulses[0] - lines.slideMass[0] * slip0 - lines.slideCoupling * slip1;
    const Float4 wanted1 = lines.impulses[1] - lines.slideMass[1] * slip1 - lines.slideCoupling * slip0;
    const Float4 scale = coulombScale(wanted0 * wanted0 + wanted1 * wanted1, friction * weight);
    const Float4 change0 = wanted0 * scale - lines.impulses[0], change1 = wanted1 * scale - lines.impulses[1];
    lines.impulses[0] = wanted0 * scale;
    lines.impulses[1] = wanted1 * scale;
    turn(parts, 0, now, change0);
    turn(parts, 1, now, change1);
    push(parts, now, lines.tangents[0] * change0 + lines.tangents[1] * change1);
    save(now);
  }

 private:
  /// A line's speed, less that of the centres of mass.
  template <bool Two>
  SCREE_INLINE static Float4 turning(const Parts& parts, int line, const Motions<Two>& motions) {
    const Float4 second = dot(parts.b.levers[line], motions.angularB);
    if constexpr (Two) return second - dot(parts.a.levers[line], motions.angularA);
    return second - parts.drifts[line];
  }
  template <bool Two>
  SCREE_INLINE static void turn(const Parts& parts, int line, Motions<Two>& now, Float4 impulse) {
    now.angularB += parts.b.levers[line] * impulse;
    if constexpr (Two) now.angularA -= parts.a.levers[line] * impulse;
  }
  template <bool Two>
  SCREE_INLINE static void push(const Parts& parts, Motions<Two>& now, const Vec3x4& impulse) {
    now.linearB += impulse * parts.b.inverseMass;
    if constexpr (Two) now.linearA -= impulse * parts.a.inverseMass;
  }
  template <bool Two>
  [[nodiscard]] SCREE_INLINE Motions<Two> load() const {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::linearVelocity>(*this);
    now.template loadAngular<&SolverBody::angularVelocity>(*this);
    return now;
  }
  template <bool Two>
  SCREE_INLINE void save(const Motions<Two>& now) const {
    now.storeVelocities(*this);
    now.storeSpins(*this);
  }

  /// Brings the separations up to date with how the bodies have moved, taken as linear in their turn.
  template <bool Two>
  SCREE_INLINE void follow(const Parts& parts, Float4 elapsed) const {
    Motions<Two> moved;
    moved.template loadLinear<&SolverBody::deltaPosition>(*this);
    moved.template loadAngular<&SolverBody::deltaRotation>(*this);
    const Float4 shift = dot(normal, moved.relative());
    SCREE_KEEP_LOOP
    for (int i = 0; i < parts.count; ++i) {
      const int line = kFirstPointLine + i;
      const Float4 first = Two ? dot(parts.a.levers[line], moved.angularA) : parts.drifts[line] * elapsed;
      parts.points[i].separation =
          parts.points[i].startSeparation + shift + dot(parts.b.levers[line], moved.angularB) - first;
    }
  }

  /// Takes the points in turn, and returns the sum of their impulses, which the centres have yet to get.
  /// The points share the normal, so the centres' part of their speed is one number.
  template <bool Two, class Impulse>
  SCREE_INLINE Float4 solvePoints(const Parts& parts, Motions<Two>& now, const Impulse& impulseFor) {
    const Float4 closing = dot(normal, now.relative());
    Float4 total{};
    SCREE_KEEP_LOOP
    for (int left = rounds * parts.count, i = 0; left > 0; --left, i = i + 1 == parts.count ? 0 : i + 1) {
      const Float4 speed =
          closing + parts.friction.linearShare * total + turning(parts, kFirstPointLine + i, now);
      const Float4 impulse = impulseFor(parts.points[i], speed);
      turn(parts, kFirstPointLine + i, now, impulse);
      total += impulse;
    }
    return total;
  }
};

}  // namespace scree
