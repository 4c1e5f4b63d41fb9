#include <doctest/doctest.h>

#include "collision/convex.hpp"
#include "collision/general.hpp"
#include "collision/patch_set.hpp"
#include "convex/general.hpp"
#include "shapes/piece.hpp"
#include "solid_oracle.hpp"

using namespace scree;
using oracle::Dice;
using oracle::HeldHull;
using oracle::Point;
using oracle::Solid;

namespace {

constexpr ShapeKind kKinds[] = {ShapeKind::Sphere,   ShapeKind::Capsule, ShapeKind::Box,
                                ShapeKind::Cylinder, ShapeKind::Cone,    ShapeKind::Hull};

/// Calls `check(dice, convex, other, tidy)` for every pair that has a cylinder, a cone, a hull or a triangle,
/// in general and in degenerate poses.
template <class Check>
void forEachPair(int rounds, float reach, const Check& check) {
  Dice dice{3};
  for (int kind = 0; kind < 6; ++kind) {
    for (int otherKind = kind < 3 ? 3 : 0; otherKind < 7; ++otherKind) {
      for (int round = 0; round < rounds; ++round) {
        CAPTURE(kind);
        CAPTURE(otherKind);
        CAPTURE(round);
        const bool tidy = round % 2 == 1;
        const Solid convex = rollSolid(dice, kKinds[kind], round % 20 == 1 ? 0.0f : reach, tidy);
        check(dice, convex,
              otherKind < 6 ? rollSolid(dice, kKinds[otherKind], 0, tidy) : rollTriangle(dice, tidy), tidy);
      }
    }
  }
}

Piece pieceOf(const Triangle& triangle) {
  Piece piece;
  piece.triangleIndex = 0;
  piece.triangle = triangle;
  return piece;
}

Piece pieceOf(const Solid& solid) {
  return solid.isTriangle() ? pieceOf(solid.triangle()) : Piece{solid.geometry(), solid.pose()};
}

Separation separate(const Solid& convex, const Solid& other) {
  // Not by `separationOf`, which gives a box only a lower bound on its distance from a triangle.
  if (other.isTriangle())
    return proximityOf(convex.geometry(), convex.pose(), other.triangle(), other.triangle().normal, kHuge)
        .separation;
  return separationOf(convex.geometry(), convex.pose(), pieceOf(other));
}

float collide(const Solid& first, const Solid& second, const Vec3& guess, Patch& patch) {
  if (!first.isTriangle())
    return collideConvex(first.geometry(), first.pose(), second.geometry(), second.pose(), kContactMargin,
                         patch, guess);
  const Triangle near = first.triangle().relativeTo(second.pose().position);
  const Vec3 face = near.normal * signOf(-dot(near.normal, near.corners[0]));
  return collideGeneral(Core(near), Core(second.geometry(), kZero, toMatrix(second.pose().rotation)), face,
                        false, kContactMargin, patch);
}

/// A point on both shapes, and a plane through it that parts them and that the motion closes on, prove a
/// first hit. Returns whether it hit from outside.
bool checkCast(const Solid& convex, const Vec3& direction, const Solid& target) {
  constexpr float kLimit = 8.0f;
  CastHit hit;
  if (!castConvex(convex.geometry(), convex.pose(), direction, kLimit, pieceOf(target), hit)) {
    CHECK(oracle::minimum(0, kLimit, [&](double distance) {
            return separate(convex.moved(direction * static_cast<float>(distance)), target).gap;
          }) > -5e-5);
    return false;
  }
  if (hit.inside) {
    CHECK(separate(convex, target).gap < 0);
    return false;
  }
  const Solid arrived = convex.moved(direction * hit.distance);
  CHECK(dot(direction, hit.normal) <= 1e-5f);
  CHECK(std::abs(gapAlong(arrived, target, hit.normal)) < 1e-4);
  CHECK(std::abs(target.distanceTo(hit.point)) < 1e-4);
  CHECK(std::abs(arrived.distanceTo(hit.point)) < 1e-4);
  return true;
}

/// Clouds of the sorts that break hull builders: on a lattice, flat, in a line, repeated, on a sphere, and
/// far from their origin.
std::vector<Vec3> rollCloud(Dice& dice) {
  const uint32_t style = dice.below(5), count = 1 + dice.below(dice.below(4) == 0 ? 600 : 20);
  Vec3 scale(std::pow(10.0f, dice.range(-4, 4)));
  for (int axis = 0; axis < 3; ++axis) {
    if (dice.below(4) == 0) at(scale, axis) *= dice.below(2) == 0 ? 0.0f : std::pow(10.0f, dice.range(-8, 0));
  }
  const Transform frame{dice.vector(dice.below(3) == 0 ? std::pow(10.0f, dice.range(-2, 5)) : 0.0f),
                        dice.rotation(dice.below(2) == 0)};
  std::vector<Vec3> cloud;
  for (uint32_t i = 0; i < count; ++i) {
    Vec3 point = style < 2 ? dice.vector(0.6f, style == 0) : dice.direction();
    if (style == 3) point = unitOr({point.x, 0, point.z}, kZero) + kUp * signOf(point.y);
    if (style == 4) point = point / largest(absOf(point)) + dice.vector(3e-5f);
    cloud.push_back(i > 0 && dice.below(8) == 0 ? cloud[dice.below(i)] : toWorld(frame, point * scale));
  }
  return cloud;
}

void checkHull(Dice& dice) {
  const std::vector<Vec3> cloud = rollCloud(dice);
  const uint32_t budget = dice.below(2) == 0 ? kMaxHullVertices : 4 + dice.below(60);
  const HeldHull hull(cloud, budget);
  REQUIRE(hull.index != kNoResource);
  REQUIRE(hull->vertices.size() <= budget);
  REQUIRE(hull->volume > 0);
  REQUIRE(hull->innerRadius > 0);
  // It reaches as far as the cloud in every direction, and no further than by its thickening.
  const double size = hull->outerRadius, rounding = 1e-6 * length(hull->centroid);
  for (int round = 0; round < 20; ++round) {
    const Vec3 direction = dice.direction(round % 2 == 0);
    double expected = -1e300;
    for (const Vec3& point : cloud)
      expected = std::max(expected, (Point(point) - hull->centroid).dot(direction));
    const double reach = reachAlong(makeHull(hull.index, Vec3(1.0f)), kIdentity, direction);
    if (cloud.size() * 8 <= budget) CHECK(reach > expected - 3e-3 * size - rounding);
    CHECK(reach < expected + 0.03 * size + 4e-4 + rounding);
  }
  // The triangles close the surface: each edge is used once in each direction.
  std::vector<int> uses(kMaxHullVertices * kMaxHullVertices);
  for (uint32_t i = 0; i < hull->triangles.size(); ++i)
    ++uses[hull->triangles[i] * kMaxHullVertices + hull->triangles[i - i % 3 + (i + 1) % 3]];
  for (uint32_t i = 0; i < hull->triangles.size(); ++i)
    REQUIRE(uses[hull->triangles[i - i % 3 + (i + 1) % 3] * kMaxHullVertices + hull->triangles[i]] == 1);
  // Rays hit it, and a box rests against it.
  const Geometry geometry = makeHull(hull.index, Vec3(1.0f));
  const Vec3 direction = dice.direction();
  const float away = 3.0f * hull->outerRadius + 1e-3f;
  CastHit hit;
  REQUIRE(castRay(direction * -away, direction, kHuge, geometry, {}, hit));
  Patch patch;
  const float gap = collideConvex(geometry, {}, makeBox(Vec3(0.5f * hull->outerRadius)),
                                  {hit.point, dice.rotation()}, kContactMargin, patch);
  REQUIRE(gap <= 0.0f);

  ByteWriter writer;
  writeHull(*hull.operator->(), writer);
  const bool damaged = dice.below(2) == 0;
  if (damaged) writer.bytes[dice.below(writer.bytes.size())] ^= static_cast<uint8_t>(1 + dice.below(255));
  ByteReader reader{writer.bytes.begin(), writer.bytes.end()};
  const uint32_t copy = readHull(reader);
  REQUIRE((copy == kNoResource) == (reader.fault != nullptr));
  if (!damaged) REQUIRE(resourceAt<Hull>(copy).covariance[0] == hull->covariance[0]);
  releaseResource(copy);
}

}  // namespace

TEST_CASE("the separation of hulls, cylinders, cones and triangles is their distance or depth") {
  forEachPair(200, 1.5f, [](Dice& dice, const Solid& convex, const Solid& other, bool) {
    const Separation found = separate(convex, other);
    REQUIRE(std::abs(Point(found.normal).length() - 1) < 1e-5);
    CHECK(std::abs(gapAlong(convex, other, found.normal) - found.gap) < 5e-5);
    // A deep overlap of round shapes has many normals that are nearly as good.
    CHECK(found.gap > searchGap(dice, convex, other) - 5e-5 + 0.02 * minOf(found.gap, 0.0f));
  });
}

TEST_CASE("a thin shape that is apart does not touch once it is shrunk, even if the guess points away") {
  const Triangle floor = triangleOf({-3, 0, -3}, {0, 0, 3}, {3, 0, -3});
  const Geometry disc = makeCylinder(0.3f, 0.002f);
  for (int millimetres = 0; millimetres < 60; ++millimetres) {
    CAPTURE(millimetres);
    const Geometry shrunk = inflated(disc, -0.001f * static_cast<float>(millimetres));
    CHECK(proximityOf(shrunk, {{0, 0.0405f, 0}, kIdentity}, floor, -kUp, kHuge).separation.gap > 0.0f);
  }
}

TEST_CASE("a cast among hulls, cylinders, cones and triangles stops at the first contact") {
  int hits = 0;
  forEachPair(100, 3.0f, [&](Dice& dice, const Solid& convex, const Solid& target, bool tidy) {
    hits += checkCast(convex, unitOr(dice.vector(1.0f, tidy) - convex.pose().position, -kUp), target) ? 1 : 0;
  });
  CHECK(hits > 1500);
}

TEST_CASE("rays and nearest points find the surface of hulls, cylinders and cones") {
  Dice dice{4};
  int hits = 0;
  for (int round = 0; round < 6000; ++round) {
    CAPTURE(round);
    const bool tidy = round % 2 == 1;
    const Solid target = rollSolid(dice, kKinds[3 + round % 3], 0.5f, tidy);
    const Vec3 origin = dice.vector(2.0f, tidy);
    const Solid point{{makeSphere(0), {origin}}, {}, {}, {}};
    hits +=
        checkCast(point, tidy ? dice.direction(true) : unitOr(dice.vector(1) - origin, kUp), target) ? 1 : 0;
    const Vec3 nearest = nearestPoint(pieceOf(target), origin);
    if (target.distanceTo(origin) < -1e-5) CHECK(nearest == origin);
    CHECK(target.distanceTo(nearest) < 5e-5);
    CHECK(std::abs(length(nearest - origin) - std::max(target.distanceTo(origin), 0.0)) < 5e-5);
  }
  CHECK(hits > 800);
}

TEST_CASE("a ray along the join of two stacked shapes hits their side, but not if it starts on the top") {
  std::vector<Vec3> corners;
  corners.reserve(8);
  for (int i = 0; i < 8; ++i) corners.emplace_back((i & 1) - 0.5f, (i >> 1 & 1) - 0.5f, (i >> 2) - 0.5f);
  const HeldHull cube(corners);
  for (const Geometry& shape : {makeCylinder(0.5f, 0.5f), makeHull(cube.index, Vec3(1.0f))}) {
    CastHit hit;
    for (const float height : {0.5f, 1.5f}) {
      REQUIRE(castRay({-4, 1, 0}, {1, 0, 0}, kHuge, shape, {{0, height, 0}}, hit));
      CHECK(hit.distance == doctest::Approx(3.5));
      CHECK(length(hit.normal - Vec3(-1, 0, 0)) < 1e-5f);
    }
    CHECK(!castRay({0.1f, 0.5f, 0}, {1, 0, 0}, kHuge, shape, {}, hit));
  }
}

TEST_CASE("a shape that lands flat touches under the middle of its face") {
  const Piece floors[] = {{Geometry{ShapeKind::Plane}, {}},
                          {makeBox({9, 1, 9}), {{0, -1, 0}}},
                          pieceOf(triangleOf({-9, 0, -9}, {-9, 0, 20}, {20, 0, -9}))};
  for (const Geometry& shape : {makeBox(Vec3(0.5f)), makeCylinder(0.5f, 0.5f), makeCone(0.5f, 0.5f)}) {
    for (const Piece& floor : floors) {
      CastHit hit;
      REQUIRE(castConvex(shape, {{1, 3, 2}}, -kUp, kHuge, floor, hit));
      CHECK(length(hit.point - Vec3(1, 0, 2)) < 1e-5f);
    }
  }
}

TEST_CASE("contacts of hulls, cylinders, cones and triangles have the right depth, normal and points") {
  forEachPair(200, 1.5f, [](Dice& dice, const Solid& start, const Solid& first, bool tidy) {
    const Separation way = separate(start, first);
    const float wanted = tidy && dice.below(3) == 0 ? 0.0f : dice.range(-0.015f, 0.015f);
    const Solid second = start.moved(way.normal * (wanted - way.gap));
    const float distance = separate(second, first).gap;
    Patch patch;
    const Vec3 guess = dice.below(2) == 0 ? kZero : unitOr(way.normal + dice.vector(0.1f), kUp);
    CHECK(collide(first, second, guess, patch) < maxOf(distance, 0.0f) + 1e-4f);
    // What shares only a rim with a box slides past it.
    if (patch.count == 0 &&
        (first.geometry().kind == ShapeKind::Box || second.geometry().kind == ShapeKind::Box))
      return;
    REQUIRE(patch.count > 0);
    CHECK(deepestOf(patch) < distance + 0.2f * kSlop);
    // Near a sharp corner it may keep to a way out that is a little longer than the shortest.
    CHECK(deepestOf(patch) > distance - (distance > 0.0f ? 0.2f : 3.0f) * kSlop);
    CHECK(gapAlong(second, first, patch.normal) > distance - (distance > 0.0f ? 0.2f : 3.0f) * kSlop);
    for (uint32_t i = 0; i < patch.count; ++i) {
      const ContactPoint& point = patch.points[i];
      const Point onSecond = second.figure.center + point.position;
      REQUIRE(point.separation <= kContactMargin);
      const double slack = 2 * kSlop + 0.5 * std::abs(point.separation);
      CHECK(std::abs(second.distanceTo(onSecond)) < slack);
      CHECK(std::abs(first.distanceTo(onSecond - Point(patch.normal) * point.separation)) < slack);
    }
  });
}

TEST_CASE("deep and concentric overlaps of hulls, cylinders and cones are pushed a short way out") {
  forEachPair(60, 0.5f, [](Dice&, const Solid& second, const Solid& first, bool) {
    const float distance = separate(second, first).gap;
    if (distance > -0.05f) return;
    Patch patch;
    collide(first, second, kZero, patch);
    REQUIRE(patch.count > 0);
    CHECK(deepestOf(patch) < 0.5f * distance);
    CHECK(gapAlong(second, first, patch.normal) > 1.1 * distance - 0.1);
  });
}

TEST_CASE("a cylinder is held at four points on its cap and two on its side, and holds a box at its rim") {
  const Quat onSide{std::sqrt(0.5f), 0, 0, std::sqrt(0.5f)};
  const Geometry barrel = makeCylinder(0.3f, 0.5f);
  for (const Geometry& floor : {Geometry{ShapeKind::Plane}, makeBox({5e5f, 1, 5e5f}), makeCylinder(10, 1)}) {
    const Transform under{{0, -floor.half.y, 0}};
    Patch patch;
    collideConvex(floor, under, barrel, {{2, 0.5f, 1}}, kContactMargin, patch);
    CHECK(patch.count == 4);
    CHECK(patch.normal == kUp);
    collideConvex(floor, under, barrel, {{2, 0.3f, 1}, onSide}, kContactMargin, patch);
    CHECK(patch.count == 2);
    CHECK(patch.normal == kUp);
    collideConvex(floor, under, makeBox(Vec3(0.2f)), {{8.9f, 0.2f, 3.7f}}, kContactMargin, patch);
    CHECK(patch.count == 4);
  }
}

TEST_CASE("the radii of a cylinder or a cone are its least and its greatest reach") {
  for (const float half : {0.01f, 0.3f, 1.0f, 8.0f}) {
    for (const Geometry& shape : {makeCylinder(0.5f, half), makeCone(0.5f, half)}) {
      float least = kHuge, greatest = 0;
      for (int i = 0; i <= 100'000; ++i) {
        const float angle = kPi * static_cast<float>(i) / 100'000;
        const float reach = reachAlong(shape, kIdentity, {std::sin(angle), std::cos(angle), 0});
        least = std::min(least, reach);
        greatest = std::max(greatest, reach);
      }
      CHECK(innerRadius(shape) / least == doctest::Approx(1).epsilon(1e-3));
      CHECK(outerRadius(shape) / greatest == doctest::Approx(1).epsilon(1e-3));
    }
  }
}

TEST_CASE("the hull builder takes any cloud, and gives its memory back") {
  const size_t before = allocatedBytes();
  Dice dice{5};
  for (int round = 0; round < 400; ++round) {
    CAPTURE(round);
    checkHull(dice);
  }
  CHECK(allocatedBytes() == before);
}

TEST_CASE("the hull builder survives running out of memory at each allocation") {
  const std::vector<Vec3> sheet{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {0.5f, 0, 0}};
  const size_t before = allocatedBytes();
  for (int allowed = 0, built = 0; built == 0; ++allowed) {
    failAllocationsAfter(allowed);
    built = static_cast<int>(HeldHull(sheet).index);
    failAllocationsAfter(-1);
    if (built != 0) CHECK(allocatedBytes() == before);
  }
}

TEST_CASE("the hull builder takes many more clouds" * doctest::test_suite("long")) {
  Dice dice{6};
  for (int round = 0; round < 10000; ++round) {
    CAPTURE(round);
    checkHull(dice);
  }
}
