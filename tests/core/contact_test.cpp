#include <doctest/doctest.h>

#include <vector>

#include "collision/convex.hpp"
#include "collision/grid_contact.hpp"
#include "collision/voxel_contact.hpp"
#include "shape_oracle.hpp"
#include "shapes/piece.hpp"
#include "voxels/edits.hpp"
#include "voxels/grid_body.hpp"

using namespace scree;
using oracle::Dice;
using oracle::Figure;
using oracle::Point;

namespace {

/// A capsule within this angle of lying flat on a box, in rad, is given the flat contact.
constexpr double kCapsuleTilt = 0.1;

Patch collide(const Figure& first, const Figure& second, float* gap = nullptr) {
  Patch patch{};
  const float found =
      collideConvex(first.geometry, first.pose, second.geometry, second.pose, kContactMargin, patch);
  if (gap != nullptr) *gap = found;
  return patch;
}

/// Calls `check(dice, first, second, tidy)` for every pair of kinds, in general and in degenerate poses.
template <class Check>
void forEachPair(int rounds, float reach, const Check& check) {
  Dice dice{2};
  for (const ShapeKind firstKind : oracle::kTargetKinds) {
    for (const ShapeKind secondKind : oracle::kConvexKinds) {
      for (int round = 0; round < rounds; ++round) {
        CAPTURE(firstKind);
        CAPTURE(secondKind);
        CAPTURE(round);
        const bool tidy = round % 2 == 1;
        const Figure first = dice.figure(firstKind, 0.0f, tidy);
        check(dice, first, dice.figure(secondKind, reach, tidy), tidy);
      }
    }
  }
}

/// Boxes that share no more than a thin rim slide past each other by design.
bool onlyShareRim(const Figure& a, const Figure& b) {
  if (a.geometry.kind != ShapeKind::Box || b.geometry.kind != ShapeKind::Box) return false;
  for (const Figure* figure : {&a, &b}) {
    int shallow = 0;
    for (const Point& axis : figure->axes) {
      if (std::max(gapAlong(a, b, axis), gapAlong(b, a, axis)) > -1.01 * kSlop) ++shallow;
    }
    if (shallow >= 2) return true;
  }
  return false;
}

/// A grid, and its cells as boxes.
struct Blocks {
  Grid* grid = create<Grid>();
  Transform pose;
  float size = 1.0f;
  std::vector<Figure> cells;

  ~Blocks() { destroy(grid); }
  void add(const Cell& cell) {
    Change change;
    REQUIRE(setBlock(*grid, cell, 1, change));
    cells.emplace_back(makeBox(Vec3(0.5f * size)), toWorld(pose, Transform{(Vec3(cell) + 0.5f) * size}));
  }
  [[nodiscard]] PatchSet collide(const Figure& convex) const {
    PatchSet contact{};
    collideVoxels(*grid, size, pose, convex.geometry, convex.pose, kContactMargin, kUp, contact);
    return contact;
  }
  /// Where a shape that comes along `direction` first touches, with the normal there.
  bool land(const Figure& convex, const Vec3& direction, CastHit& first) const {
    first.distance = kHuge;
    for (const Figure& cell : cells) {
      CastHit hit;
      if (castConvex(convex.geometry, convex.pose, direction, first.distance, {cell.geometry, cell.pose},
                     hit))
        first = hit;
    }
    return first.distance < kHuge;
  }
};

}  // namespace

TEST_CASE("shallow contacts of every pair of kinds have the right depth, normal and points") {
  forEachPair(2000, 1.5f, [](Dice& dice, const Figure& first, const Figure& start, bool tidy) {
    const Separation way = separationOf(start.geometry, start.pose, first.geometry, first.pose);
    const float wanted = tidy && dice.below(3) == 0 ? 0.0f : dice.range(-0.02f, 0.015f);
    const Figure second(start.geometry,
                        {start.pose.position + way.normal * (wanted - way.gap), start.pose.rotation});
    const double distance = signedDistance(second, first);
    const Patch patch = collide(first, second);
    if (patch.count == 0) {
      REQUIRE((distance > kContactMargin - 1e-4 || onlyShareRim(first, second)));
      return;
    }
    const bool mixed = std::min(first.geometry.kind, second.geometry.kind) == ShapeKind::Capsule &&
                       std::max(first.geometry.kind, second.geometry.kind) == ShapeKind::Box;
    const double slack =
        1e-3 + (mixed ? kCapsuleTilt * (first.geometry.radius + second.geometry.radius) : 0.0);
    // A face is preferred to a slightly better edge, and boxes that are apart are measured along an axis.
    CHECK(deepestOf(patch) < distance + kSlop);
    CHECK(deepestOf(patch) > std::min(distance, 0.0) - kSlop);
    REQUIRE(std::abs(Point(patch.normal).length() - 1) < 1e-5);
    CHECK(gapAlong(second, first, patch.normal) >
          std::min(distance, 0.0) - 2 * kSlop - (mixed ? kCapsuleTilt : 0.0));
    for (uint32_t i = 0; i < patch.count; ++i) {
      const ContactPoint& point = patch.points[i];
      const Point onSecond = second.center + point.position;
      REQUIRE(point.separation <= kContactMargin);
      CHECK(std::abs(second.distanceTo(onSecond)) < slack + std::abs(point.separation));
      CHECK(std::abs(first.distanceTo(onSecond - Point(patch.normal) * point.separation)) <
            slack + std::abs(point.separation) + std::max(distance, 0.0));
    }
  });
}

TEST_CASE(
    "shapes that are far apart have no points, and deep or concentric ones are pushed a short way out") {
  for (const float reach : {0.0f, 2.0f}) {
    forEachPair(400, reach, [](Dice&, const Figure& first, const Figure& second, bool) {
      const double distance = signedDistance(second, first);
      float gap = 0.0f;
      const Patch patch = collide(first, second, &gap);
      if (distance > 0) REQUIRE(gap < distance + 1e-5);
      if (distance > 0.1) REQUIRE(patch.count == 0);
      if (distance > -0.02) return;
      REQUIRE(patch.count > 0);
      CHECK(deepestOf(patch) < 0);
      // A box that lies wholly over a face leaves by it, though another way may be a little shorter.
      CHECK(deepestOf(patch) > 1.1 * distance - kSlop);
      CHECK(gapAlong(second, first, patch.normal) > 1.1 * distance - 2 * kSlop);
    });
  }
}

TEST_CASE("what lies flat is held at both ends or at four corners") {
  const Quat onSide{std::sqrt(0.5f), 0, 0, std::sqrt(0.5f)};
  const Figure log(makeCapsule(0.25f, 1), {{0, 0.25f, 0}, onSide}),
      crate(makeBox(Vec3(0.5f)), {{0, 0.5f, 0}});
  const Figure plane({ShapeKind::Plane}, {}), table(makeBox({2, 1, 2}), {{0, -1, 0}});
  const Figure post(makeBox(Vec3(0.25f)), {{0, -0.25f, 0}}),
      rail(makeCapsule(0.5f, 2), {{0, -0.5f, 0}, onSide});
  const struct {
    const Figure &below, &above;
    uint32_t count;
    float span;
  } cases[] = {{plane, log, 2, 1},      {table, log, 2, 1},      {post, log, 2, 0.25f},
               {rail, log, 2, 1},       {plane, crate, 4, 0.5f}, {table, crate, 4, 0.5f},
               {post, crate, 4, 0.25f}, {rail, crate, 2, 0.5f}};
  for (const auto& [below, above, count, span] : cases) {
    const Patch patch = collide(below, above);
    REQUIRE(patch.count == count);
    CHECK(length(patch.normal - kUp) < 1e-5f);
    Vec3 sum = kZero;
    for (uint32_t i = 0; i < count; ++i) {
      CHECK(absOf(patch.points[i].position.x) == doctest::Approx(span));
      CHECK(absOf(patch.points[i].separation) < 1e-5f);
      sum += patch.points[i].position;
    }
    CHECK(absOf(sum.x) + absOf(sum.z) < 1e-5f);
  }
}

TEST_CASE("a voxel floor with rubble nearby touches every kind of shape as a plane does") {
  Dice dice{3};
  Blocks blocks;
  blocks.size = 0.25f;
  for (int i = 0; i < 32 * 32; ++i) {
    blocks.add({i % 32 - 16, -1, i / 32 - 16});
    if (dice.below(2) == 0) blocks.add({i % 32 - 16, -2, i / 32 - 16});
  }
  for (int round = 0; round < 6000; ++round) {
    CAPTURE(round);
    const Figure start = dice.figure(oracle::kConvexKinds[round % 3], 1.5f, round % 2 == 1);
    const float gap = dice.range(-0.03f, 0.015f);
    Transform pose = start.pose;
    pose.position.y = reachAlong(start.geometry, pose.rotation, kUp) + gap;
    const PatchSet contact = blocks.collide({start.geometry, pose});
    REQUIRE(contact.count == 1);
    CHECK(length(contact.patches[0].normal - kUp) < 1e-4f);
    CHECK(absOf(deepestOf(contact.patches[0]) - gap) < 1e-3f);
  }
}

TEST_CASE("a shape that lands on rubble is held back, by points that lie on it") {
  Dice dice{4};
  int landings = 0;
  for (int world = 0; world < 60; ++world) {
    Blocks blocks;
    blocks.size = world % 2 == 0 ? 1.0f : 0.5f;
    if (world % 3 == 0) blocks.pose = {dice.vector(0.5f), dice.rotation()};
    for (int i = 0; i < 125; ++i) {
      if (dice.below(5) < 2) blocks.add({i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2});
    }
    for (int round = 0; round < 90; ++round) {
      CAPTURE(world);
      CAPTURE(round);
      const bool tidy = round % 2 == 1;
      const Vec3 direction = dice.direction(tidy);
      const Figure near = dice.figure(oracle::kConvexKinds[round % 3], 1.0f, tidy);
      const Figure far(near.geometry, {near.pose.position - direction * 9.0f, near.pose.rotation});
      CastHit hit;
      if (!blocks.land(far, direction, hit) || dot(hit.normal, direction) > -0.3f) continue;
      const Figure convex(far.geometry,
                          {far.pose.position + direction * (hit.distance + 0.01f), far.pose.rotation});
      double deepest = 0;
      bool rimOnly = false;
      for (const Figure& cell : blocks.cells) {
        const float gap = gapBetween(convex.geometry, convex.pose, cell.geometry, cell.pose);
        deepest = std::min<double>(deepest, gap);
        rimOnly = rimOnly || (gap < 0 && onlyShareRim(convex, cell));
      }
      const PatchSet contact = blocks.collide(convex);
      bool held = false;
      for (uint32_t i = 0; i < contact.count; ++i) {
        const Patch& patch = contact.patches[i];
        held = held || deepestOf(patch) < deepest + kSlop;
        // It came in by 1 cm, so no point may be much deeper: that would be a seam's.
        CHECK(deepestOf(patch) > -0.01f - kSlop);
        for (uint32_t j = 0; j < patch.count; ++j) {
          double nearest = 1e9;
          for (const Figure& cell : blocks.cells) {
            nearest = std::min(nearest, cell.distanceTo(convex.center + patch.points[j].position));
          }
          CHECK(nearest < 2 * kContactMargin + kCapsuleTilt * convex.geometry.radius);
        }
      }
      CHECK((held || rimOnly || deepest > -0.002));
      ++landings;
    }
  }
  CHECK(landings > 3000);
}

TEST_CASE("an edge that is pressed into the inner corner of an L of cells is held back") {
  Blocks blocks;
  for (const Cell cell : {Cell(-1, 0, -1), Cell(0, 0, -1), Cell(-1, 0, 0)}) blocks.add(cell);
  REQUIRE((addGridBody(*blocks.grid) && refreshCover(*blocks.grid)));
  const ShapeView piece{{ShapeKind::Voxels, kZero, blocks.size}, blocks.pose, blocks.grid};
  Dice dice{5};
  int pressed = 0;
  for (int round = 0; round < 20000; ++round) {
    // One edge of the beam passes near the L's inner corner at the origin, from any side.
    const Quat rotation = dice.rotation();
    const Vec3 half(0.6f, 0.6f, 2.0f);
    const Figure beam(makeBox(half),
                      {dice.vector(0.12f) - rotate(rotation, {half.x, half.y, 0.0f}), rotation});
    double depth = 0;
    for (const Figure& cell : blocks.cells) depth = std::max(depth, -signedDistance(beam, cell));
    if (depth < 0.02 || depth > 0.08) continue;
    ++pressed;

    // With the cells as the ground, and as a dynamic body.
    PatchSet contacts[2] = {blocks.collide(beam), {}};
    collideGrid({beam.geometry, beam.pose, nullptr}, piece, kZero, kUp, contacts[1]);
    for (const PatchSet& contact : contacts) {
      float deepest = kHuge;
      for (uint32_t i = 0; i < contact.count; ++i) deepest = minOf(deepest, deepestOf(contact.patches[i]));
      CAPTURE(round);
      CAPTURE(&contact - contacts);
      CHECK(deepest < 2 * kSlop - 0.9 * depth);
    }
  }
  CHECK(pressed > 200);
}
