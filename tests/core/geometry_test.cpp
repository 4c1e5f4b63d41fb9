#include <doctest/doctest.h>

#include "shape_oracle.hpp"
#include "shapes/piece.hpp"

using namespace scree;
using oracle::Dice;
using oracle::Figure;
using oracle::Point;

namespace {

/// Calls `check(dice, convex, other, tidy)` for every pair of kinds, in general and in degenerate poses.
template <class Check>
void forEachPair(int rounds, float reach, const Check& check) {
  Dice dice{1};
  for (const ShapeKind kind : oracle::kConvexKinds) {
    for (const ShapeKind otherKind : oracle::kTargetKinds) {
      for (int round = 0; round < rounds; ++round) {
        CAPTURE(kind);
        CAPTURE(otherKind);
        CAPTURE(round);
        const bool tidy = round % 2 == 1;
        const Figure convex = dice.figure(kind, round % 50 == 1 ? 0.0f : reach, tidy);
        check(dice, convex, dice.figure(otherKind, round % 50 == 1 ? 0.0f : 0.5f, tidy), tidy);
      }
    }
  }
}

/// A point on both shapes, and a plane through it that parts them and that the motion closes on, prove a
/// first hit.
void requireFirstContact(const Figure& convex, const Point& direction, const Figure& target,
                         const CastHit& hit, double tolerance) {
  const Figure arrived = convex.moved(direction * hit.distance);
  REQUIRE(std::abs(Point(hit.normal).length() - 1) < 1e-5);
  REQUIRE(direction.dot(hit.normal) <= 1e-5);
  REQUIRE(std::abs(oracle::gapAlong(arrived, target, hit.normal)) < tolerance);
  REQUIRE(std::abs(target.distanceTo(hit.point)) < tolerance);
  REQUIRE(std::abs(arrived.distanceTo(hit.point)) < tolerance);
}

/// Returns whether it hit from outside.
bool checkCast(const Figure& convex, const Vec3& direction, float limit, const Figure& target,
               double tolerance) {
  CastHit hit;
  if (!castConvex(convex.geometry, convex.pose, direction, limit, {target.geometry, target.pose}, hit)) {
    REQUIRE(oracle::minimum(0, limit, [&](double distance) {
              return signedDistance(convex.moved(Point(direction) * distance), target);
            }) > -tolerance);
    return false;
  }
  const double start = signedDistance(convex, target);
  if (hit.inside) {
    REQUIRE(start < 0);
    REQUIRE(hit.distance == 0);
    REQUIRE(hit.normal == -direction);
    return false;
  }
  REQUIRE(start > -tolerance);
  REQUIRE(hit.distance <= limit);
  requireFirstContact(convex, direction, target, hit, tolerance);
  return true;
}

}  // namespace

TEST_CASE("the separation of every pair of kinds is their distance or depth") {
  forEachPair(1500, 2.0f, [](Dice&, const Figure& convex, const Figure& other, bool) {
    const Separation found = separationOf(convex.geometry, convex.pose, other.geometry, other.pose);
    const double expected = signedDistance(convex, other);
    REQUIRE(std::abs(gapAlong(convex, other, found.normal) - found.gap) < 1e-4);
    if (expected > 1e-5 && convex.geometry.kind == ShapeKind::Box && other.geometry.kind == ShapeKind::Box) {
      REQUIRE(found.gap > 0);
      REQUIRE(found.gap < expected + 1e-5);
    } else {
      REQUIRE(std::abs(found.gap - expected) < 1e-5);
    }
  });
}

TEST_CASE("a cast of every pair of kinds stops at the first contact") {
  int hits = 0;
  forEachPair(500, 3.0f, [&](Dice& dice, const Figure& convex, const Figure& target, bool tidy) {
    const Vec3 direction = unitOr(dice.vector(1.0f, tidy) - convex.pose.position, -kUp);
    if (checkCast(convex, tidy && dice.below(2) == 0 ? dice.direction(true) : direction, 4.0f, target, 5e-5))
      ++hits;
  });
  CHECK(hits > 2000);
}

TEST_CASE("a ray stops at the first surface of every kind") {
  int hits = 0;
  forEachPair(1500, 3.0f, [&](Dice& dice, const Figure& from, const Figure& target, bool tidy) {
    const Vec3 direction = tidy ? dice.direction(true) : unitOr(dice.vector(1.0f) - from.pose.position, kUp);
    if (checkCast({makeSphere(0), from.pose}, direction, 5.0f, target, 2e-5)) ++hits;
  });
  CHECK(hits > 4000);
}

TEST_CASE("casts hold when one shape is ten thousand times the other") {
  int hits = 0;
  forEachPair(100, 0.0f, [&](Dice& dice, const Figure& a, const Figure& b, bool) {
    const float scale = dice.below(2) == 0 ? 0.01f : 100.0f;
    const auto scaled = [](const Geometry& g, float by) {
      return Geometry{g.kind, g.half * by, g.radius * by};
    };
    const Vec3 direction = dice.direction();
    const Figure convex(scaled(a.geometry, scale), {direction * -250.0f, a.pose.rotation});
    if (checkCast(convex, direction, 300.0f, {scaled(b.geometry, 1.0f / scale), b.pose}, 2e-3)) ++hits;
  });
  CHECK(hits > 1000);
}

TEST_CASE("a shape that touches another misses it going along or away, and hits at once going in") {
  forEachPair(200, 0.0f, [](Dice& dice, const Figure& convex, const Figure& other, bool tidy) {
    if (other.geometry.kind < ShapeKind::Box) return;
    const Vec3 normal = rotate(other.pose.rotation, kUp),
               along = rotate(other.pose.rotation, Vec3(0.6f, 0, 0.8f));
    const Geometry floor = other.isPlane() ? other.geometry : makeBox({3, other.geometry.half.y, 3});
    const Geometry shape = dice.below(4) == 0 ? makeSphere(0) : convex.geometry;
    const Quat rotation = tidy ? other.pose.rotation : convex.pose.rotation;
    const Transform pose{other.pose.position + normal * (floor.half.y + reachAlong(shape, rotation, normal)),
                         rotation};
    CastHit hit;
    REQUIRE(!castConvex(shape, pose, along, kHuge, {floor, other.pose}, hit));
    REQUIRE(!castConvex(shape, pose, normal, kHuge, {floor, other.pose}, hit));
    REQUIRE(castConvex(shape, pose, unitOr(along - normal, kUp), kHuge, {floor, other.pose}, hit));
    REQUIRE(!hit.inside);
    REQUIRE(hit.distance < 1e-5f);
    REQUIRE(length(hit.normal - normal) < 1e-4f);
  });
}

TEST_CASE("crossed edges meet where they cross") {
  const float sine = std::sin(kPi / 8), cosine = std::cos(kPi / 8);
  CastHit hit;
  REQUIRE(castConvex(makeBox({2, 0.5f, 0.5f}), {{0.3f, 5, 0.7f}, {cosine, sine, 0, 0}}, -kUp, kHuge,
                     {makeBox({0.5f, 0.5f, 2}), {kZero, {cosine, 0, 0, sine}}}, hit));
  CHECK(hit.distance == doctest::Approx(5 - std::sqrt(2.0)));
  CHECK(length(hit.point - Vec3(0, std::sqrt(0.5f), 0.7f)) < 1e-5f);
  CHECK(length(hit.normal - kUp) < 1e-5f);
}

TEST_CASE("a box of no thickness stops rays and shapes") {
  for (const Geometry& shape : {makeSphere(0), makeSphere(0.5f), makeBox(Vec3(0.5f)), makeCapsule(0, 0.5f)}) {
    CastHit hit;
    REQUIRE(castConvex(shape, {{0.1f, 3, 0.2f}}, -kUp, kHuge, {makeBox({1, 0, 1}), {}}, hit));
    CHECK(hit.distance == doctest::Approx(3 - shape.half.y - shape.radius));
    CHECK(hit.normal == kUp);
  }
}

TEST_CASE("the nearest point of every kind is on it, at its distance") {
  forEachPair(300, 2.0f, [](Dice&, const Figure& from, const Figure& other, bool) {
    const Vec3 point = nearestPoint({other.geometry, other.pose}, from.pose.position);
    const double distance = other.distanceTo(from.center);
    if (distance < -1e-6) REQUIRE(point == from.pose.position);
    REQUIRE(other.distanceTo(point) < 1e-5);
    REQUIRE(std::abs((from.center - point).length() - std::max(distance, 0.0)) < 1e-5);
  });
}
