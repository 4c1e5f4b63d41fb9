#pragma once

#include "solver/contact_rows.hpp"

namespace scree {

/// Contacts of any bodies, with `kernel` points. Friction acts at the points' centre: two rows across the normal
/// and one about it.
template <bool Two>
struct GeneralRow : RowHeader {
  /// A row's scaled levers. A first side that cannot be pushed has its speed along the row instead.
  struct Levers {
    Vec3x4 b;
    std::conditional_t<Two, Vec3x4, Float4> a;
  };
  struct Point {
    Levers levers;
    NormalRow row;
    /// From the centre of friction.
    Float4 distance;
  };

  Vec3x4 normal, inverseMassB;
  [[no_unique_address]] Only<Two, Vec3x4> inverseMassA;
  /// The part of each point's inverse mass that is not from turning.
  Float4 linearShare;
  Float4 maxPush;
  Vec3x4 tangents[2];
  Levers slideLevers[2], twistLevers;
  /// The inverse of the 2 x 2 matrix of the sliding rows: its diagonal, and the entry off it.
  Float4 slideMass[2], slideCoupling;
  Float4 twistMass, friction;
  Float4 slideImpulse[2], twistImpulse;

  static constexpr uint8_t kImpactRounds = 6;

  static constexpr uint32_t bytesFor(uint32_t points) { return sizeof(GeneralRow) + points * sizeof(Point); }

  SCREE_INLINE void prepare([[maybe_unused]] const Step& step) {
    const Vec4x4 head = gatherAt(manifolds, 0);
    const Mask4 counts = bitsOf(head.w);
    normal = head.xyz();
    Sides sides;
    sides.b = gatherMasses(bodiesB);
    Vec3x4 inverseMass = inverseMassB = sides.b.inverseMass;
    if constexpr (Two) {
      sides.offset = gatherAt(manifolds, offsetof(Manifold, offset)).xyz();
      sides.a = gatherMasses(bodiesA);
      inverseMass += inverseMassA = sides.a.inverseMass;
    } else {
      sides.carried = isCarried(*this);
      if (sides.carried) gatherCarriers(*this, step, sides.a);
    }
    linearShare = dot(normal, normal * inverseMass);
    const Vec4x4 material = gatherAt(manifolds, offsetof(Manifold, friction));
    bouncy = laneBits(material.z > 0.0f) != 0;
    maxPush = material.w;

    Motions<Two> start;
    start.template loadLinear<&SolverBody::shift>(*this);
    start.template loadAngular<&SolverBody::turn>(*this);
    const Float4 closing = dot(normal, start.relative());
    const Vec4x4 stored = gatherAt(manifolds, offsetof(Manifold, impulses));
    const Float4 impulses[kMaxPoints] = {stored.x, stored.y, stored.z, stored.w};
    Vec3x4 anchors[kMaxPoints], center{};
    Float4 weights{};
    Mask4 impacts{};
    for (int i = 0; i < kernel; ++i) {
      const Mask4 present = counts > i;
      const Vec4x4 source = gatherAt(manifolds, kPointsOffset + i * sizeof(ContactPoint));
      Point& point = points()[i];
      anchors[i] = keep(present, source.xyz());
      const Float4 separation = keep(present, source.w);
      point.levers = leversAt(sides, anchors[i], normal);
      const Float4 mass = keep(present, reciprocalOrZero(linearShare + shareOf(point.levers, point.levers)));
      point.row = {mass, separation, keep(present, impulses[i]), separation, Float4{}, -closing - turning(point.levers, start)};
      // Points that are still apart have little say in where friction acts.
      const Float4 weight = keep(present, clampOf(1.0f - separation * (1.0f / kSlop), splat(0.01f), splat(1.0f)));
      center += anchors[i] * weight;
      weights += weight;
      impacts += present & (point.row.approach > kBounceThreshold);
    }
    // Taken once each in turn, the points of a box that lands flat would send it off spinning.
    rounds = laneBits(impacts < -1) != 0 ? kImpactRounds : 1;
    center = center * (1.0f / weights);
    for (int i = 0; i < kernel; ++i) {
      const Vec3x4 spoke = anchors[i] - center;
      points()[i].distance = keep(counts > 1, sqrtOf(dot(spoke, spoke)));
    }
    prepareFriction(sides, center, inverseMass);
    const Float4 slip0 = dot(tangents[0], start.relative()) + turning(slideLevers[0], start);
    const Float4 slip1 = dot(tangents[1], start.relative()) + turning(slideLevers[1], start);
    friction = frictionAt(material, slip0 * slip0 + slip1 * slip1);
    const Vec4x4 held = gatherAt(manifolds, offsetof(Manifold, frictionImpulse));
    slideImpulse[0] = dot(held.xyz(), tangents[0]);
    slideImpulse[1] = dot(held.xyz(), tangents[1]);
    twistImpulse = keep(counts > 1, held.w);

    Motions<Two> now = load();
    Float4 total{};
    for (int i = 0; i < kernel; ++i) {
      turn(now, points()[i].levers, points()[i].row.impulse);
      total += points()[i].row.impulse;
    }
    turn(now, slideLevers[0], slideImpulse[0]);
    turn(now, slideLevers[1], slideImpulse[1]);
    turn(now, twistLevers, twistImpulse);
    push(now, normal * total + tangents[0] * slideImpulse[0] + tangents[1] * slideImpulse[1]);
    save(now);
  }

  SCREE_INLINE void solve(const Pass& pass) {
    Motions<Two> now = load();
    solvePoints(now, [&](Point& point, Float4 speed) { return solveNormal(point.row, speed, maxPush, pass); });
    save(now);
  }

  SCREE_INLINE void relax(const Pass& pass) {
    {
      Motions<Two> moved;
      moved.template loadLinear<&SolverBody::shift>(*this);
      moved.template loadAngular<&SolverBody::turn>(*this);
      const Float4 shift = dot(normal, moved.relative());
#pragma GCC unroll 1
      for (Point *point = points(), *end = point + kernel; point != end; ++point) {
        const Float4 separation = point->row.startSeparation + shift + dot(point->levers.b, moved.angularB);
        if constexpr (Two) {
          point->row.separation = separation - dot(point->levers.a, moved.angularA);
        } else {
          point->row.separation = separation - point->levers.a * pass.elapsed;
        }
      }
    }
    Motions<Two> now = load();
    solvePoints(now, [&](Point& point, Float4 speed) { return relaxNormal(point.row, speed, pass); });
    Float4 load{}, moment{};
#pragma GCC unroll 1
    for (Point *point = points(), *end = point + kernel; point != end; ++point) {
      point->row.stepImpulse += point->row.impulse;
      load += point->row.impulse;
      moment += point->row.impulse * point->distance;
    }
    if (kernel > 1) {
      const Float4 limit = friction * moment;
      const Float4 next = clampOf(twistImpulse - twistMass * turning(twistLevers, now), -limit, limit);
      turn(now, twistLevers, next - twistImpulse);
      twistImpulse = next;
    }
    const Float4 slip0 = dot(tangents[0], now.relative()) + turning(slideLevers[0], now);
    const Float4 slip1 = dot(tangents[1], now.relative()) + turning(slideLevers[1], now);
    const Float4 wanted0 = slideImpulse[0] - slideMass[0] * slip0 - slideCoupling * slip1;
    const Float4 wanted1 = slideImpulse[1] - slideMass[1] * slip1 - slideCoupling * slip0;
    const Float4 scale = coulombScale(wanted0 * wanted0 + wanted1 * wanted1, friction * load);
    const Float4 change0 = wanted0 * scale - slideImpulse[0], change1 = wanted1 * scale - slideImpulse[1];
    slideImpulse[0] = wanted0 * scale;
    slideImpulse[1] = wanted1 * scale;
    turn(now, slideLevers[0], change0);
    turn(now, slideLevers[1], change1);
    push(now, tangents[0] * change0 + tangents[1] * change1);
    save(now);
  }

  SCREE_INLINE void store() {
    const Vec3x4 sliding = snapped(tangents[0] * slideImpulse[0] + tangents[1] * slideImpulse[1], kLeastImpulse);
    scatterAt(manifolds, offsetof(Manifold, frictionImpulse),
              {sliding.x, sliding.y, sliding.z, snapped(twistImpulse, kLeastImpulse)});
#pragma GCC unroll 1
    for (int i = 0; i < kernel; ++i) {
      const NormalRow& row = points()[i].row;
      const Float4 impulse = sound(snapped(row.impulse, kLeastImpulse));
      const Float4 separation = sound(row.separation), stepImpulse = sound(row.stepImpulse);
      for (int lane = 0; lane < 4; ++lane) {
        manifolds[lane]->patch.points[i].separation = separation[lane];
        manifolds[lane]->impulses[i] = impulse[lane];
        manifolds[lane]->stepImpulses[i] = stepImpulse[lane];
      }
    }
  }

  SCREE_INLINE void bounce(const Step& step) {
    Motions<Two> now = load();
    const Float4 restitution = gatherAt(manifolds, offsetof(Manifold, friction)).z;
    const Float4 pull = closingPull<Two>(*this, normal, step);
    rounds = static_cast<uint8_t>(rounds > 1 ? 2 * rounds : 1);
    solvePoints(now, [&](Point& point, Float4 speed) { return bounceNormal(point.row, speed, restitution, pull); });
    save(now);
    for (int i = 0; i < 4 * kernel; ++i) manifolds[i % 4]->stepImpulses[i / 4] = sound(points()[i / 4].row.stepImpulse)[i % 4];
  }

 private:
  struct Sides {
    std::conditional_t<Two, Masses, Carriers> a;
    Masses b;
    [[no_unique_address]] Only<Two, Vec3x4> offset;
    [[no_unique_address]] Only<!Two, bool> carried;
  };

  SCREE_INLINE Point* points() { return reinterpret_cast<Point*>(this + 1); }

  SCREE_INLINE static Levers leversAt(const Sides& sides, const Vec3x4& anchor, const Vec3x4& direction) {
    const Vec3x4 b = unrotate(sides.b.factor, cross(anchor, direction));
    if constexpr (Two) {
      return {b, unrotate(sides.a.factor, cross(anchor + sides.offset, direction))};
    } else {
      if (!sides.carried) return {b, Float4{}};
      return {b, dot(direction, sides.a.velocity) + dot(cross(anchor, direction), sides.a.spin)};
    }
  }
  SCREE_INLINE static Float4 shareOf(const Levers& first, const Levers& second) {
    if constexpr (Two) return dot(first.b, second.b) + dot(first.a, second.a);
    return dot(first.b, second.b);
  }
  /// A row's speed, less that of the centres of mass.
  SCREE_INLINE static Float4 turning(const Levers& levers, const Motions<Two>& motions) {
    if constexpr (Two) {
      return dot(levers.b, motions.angularB) - dot(levers.a, motions.angularA);
    } else {
      return dot(levers.b, motions.angularB) - levers.a;
    }
  }
  SCREE_INLINE static void turn(Motions<Two>& now, const Levers& levers, Float4 impulse) {
    now.angularB += levers.b * impulse;
    if constexpr (Two) now.angularA -= levers.a * impulse;
  }
  SCREE_INLINE void push(Motions<Two>& now, const Vec3x4& impulse) const {
    now.linearB += impulse * inverseMassB;
    if constexpr (Two) now.linearA -= impulse * inverseMassA;
  }
  [[nodiscard]] SCREE_INLINE Motions<Two> load() const {
    Motions<Two> now;
    now.template loadLinear<&SolverBody::velocity>(*this);
    now.template loadAngular<&SolverBody::spin>(*this);
    return now;
  }
  SCREE_INLINE void save(const Motions<Two>& now) const {
    now.storeVelocities(*this);
    now.storeSpins(*this);
  }

  /// Takes the points in turn. They share the normal, so the centres' part of their speed is one number.
  template <class Impulse>
  SCREE_INLINE void solvePoints(Motions<Two>& now, const Impulse& impulseFor) {
    const Float4 closing = dot(normal, now.relative());
    Float4 total{};
    int left = rounds;
#pragma GCC unroll 1
    do {
#pragma GCC unroll 1
      for (Point *point = points(), *end = point + kernel; point != end; ++point) {
        const Float4 impulse = impulseFor(*point, closing + linearShare * total + turning(point->levers, now));
        turn(now, point->levers, impulse);
        total += impulse;
      }
    } while (--left > 0);
    push(now, normal * total);
  }

  SCREE_INLINE void prepareFriction(const Sides& sides, const Vec3x4& center, const Vec3x4& inverseMass) {
    // Duff and others' basis, which has no branch and is exact for a normal along y.
    const Float4 sign = select(normal.y < 0.0f, splat(-1.0f), splat(1.0f));
    const Float4 scale = -1.0f / (sign + normal.y), skew = normal.z * normal.x * scale;
    tangents[0] = {sign * skew, -sign * normal.z, 1.0f + sign * normal.z * normal.z * scale};
    tangents[1] = {sign + normal.x * normal.x * scale, -normal.x, skew};
    Float4 diagonal[2];
#pragma GCC unroll 1
    for (int i = 0; i < 2; ++i) {
      slideLevers[i] = leversAt(sides, center, tangents[i]);
      diagonal[i] = dot(tangents[i], tangents[i] * inverseMass) + shareOf(slideLevers[i], slideLevers[i]);
    }
    // Locked axes can leave the matrix singular. A trace of give on the diagonal keeps it invertible.
    const Float4 unit = reciprocalOrZero(diagonal[0] + diagonal[1]);
    const Float4 first = diagonal[0] * unit + 1e-5f, second = diagonal[1] * unit + 1e-5f;
    const Float4 coupling = (dot(tangents[0], tangents[1] * inverseMass) + shareOf(slideLevers[0], slideLevers[1])) * unit;
    const Float4 inverse = unit / (first * second - coupling * coupling);
    slideMass[0] = keep(first > 2e-5f, second * inverse);
    slideMass[1] = keep(second > 2e-5f, first * inverse);
    slideCoupling = -coupling * inverse;

    twistLevers.b = unrotate(sides.b.factor, normal);
    if constexpr (Two) {
      twistLevers.a = unrotate(sides.a.factor, normal);
    } else {
      twistLevers.a = sides.carried ? dot(sides.a.spin, normal) : Float4{};
    }
    twistMass = reciprocalOrZero(shareOf(twistLevers, twistLevers));
  }
};

}  // namespace scree
