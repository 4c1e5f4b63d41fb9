#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "convex/distance.hpp"
#include "dice.hpp"
#include "stage.hpp"
#include "voxels/edits.hpp"

namespace scree {
namespace {

Quat anyRotation(Dice& dice) {
  const Vec3 axis = dice.vector(-1.0f, 1.0f);
  return normalized(Quat(dice.real(0.1f, 1.0f), axis.x, axis.y, axis.z));
}

TEST_CASE("a compound's inertia is that of a cloud of points that fills it") {
  Dice dice(1);
  const Stage stage(kZero);
  World& world = stage.scene->world;
  const uint32_t body = addBody(world, {.type = BodyType::Dynamic}, {});
  std::vector<Vec3> points;
  constexpr float kPitch = 0.02f;
  for (const Geometry& part : {makeBox({0.5f, 0.2f, 0.3f}), makeCapsule(0.2f, 0.4f), makeSphere(0.3f)}) {
    const Transform local{dice.vector(-1.0f, 1.0f), anyRotation(dice)};
    REQUIRE(addShape(world, body, {.geometry = part, .local = local, .material = {}}) != kNone);
    for (int i = 0; i < 64 * 64 * 64; ++i) {
      const Vec3 point = (Vec3(Cell(i % 64, i / 64 % 64, i / 4096)) - 31.5f) * kPitch;
      if (length(maxOf(absOf(point) - part.half, kZero)) <= part.radius)
        points.push_back(toWorld(local, point));
    }
  }
  const BodyMass& mass = currentMass(world, body);
  const float each = 1000.0f * kPitch * kPitch * kPitch;
  CHECK(mass.mass == doctest::Approx(each * static_cast<float>(points.size())).epsilon(0.01));
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 spin = alongAxis(axis, 1.0f);
    Vec3 expected = kZero;
    for (const Vec3& point : points)
      expected += each * cross(point - mass.center, cross(spin, point - mass.center));
    CHECK(length(stage.moment(body, spin) - expected) < 0.015f * length(expected));
  }
}

TEST_CASE("a body tumbling about its middle axis flips, and keeps its energy and momentum") {
  const Stage stage(kZero);
  World& world = stage.scene->world;
  const uint32_t body = stage.add(BodyType::Dynamic, makeBox({0.1f, 0.3f, 0.6f}), {});
  setAngularVelocity(world, body, {0.01f, 5.0f, 0.01f});
  const Float3& spin = world.motions[body].angularVelocity;
  const Vec3 momentum = stage.moment(body, spin);
  const float energy = dot(momentum, spin);
  float lowest = 1.0f;
  for (int i = 0; i < 1200; ++i) {
    stage.run(1);
    lowest = minOf(lowest, rotate(world.poses[body].rotation, kUp).y);
    REQUIRE(dot(stage.moment(body, spin), spin) == doctest::Approx(energy).epsilon(1e-3));
    REQUIRE(length(stage.moment(body, spin) - momentum) < 0.05f * length(momentum));
  }
  CHECK(lowest < -0.99f);
}

TEST_CASE("a crowd that collides in empty space keeps its momentum and gains no energy") {
  Dice dice(2);
  const Stage stage(kZero);
  World& world = stage.scene->world;
  const Geometry kinds[] = {makeBox({0.4f, 0.3f, 0.2f}), makeSphere(0.35f), makeCapsule(0.2f, 0.3f)};
  for (int i = 0; i < 216; ++i) {
    const Vec3 position = (Vec3(Cell(i % 6, i / 6 % 6, i / 36)) - 2.5f) * 1.2f;
    const uint32_t body = stage.add(BodyType::Dynamic, kinds[i % 3], {position, anyRotation(dice)});
    setLinearVelocity(world, body, dice.vector(0.0f, 1.0f) - position);
  }
  const auto totals = [&](Vec3& momentum) {
    float energy = 0.0f;
    momentum = kZero;
    for (const uint32_t body : world.awake) {
      const BodyMotion& motion = world.motions[body];
      const Vec3 own = currentMass(world, body).mass * motion.linearVelocity;
      momentum += own;
      energy += dot(own, motion.linearVelocity) +
                dot(stage.moment(body, motion.angularVelocity), motion.angularVelocity);
    }
    return energy;
  };
  Vec3 before = kZero, after = kZero;
  const float energy = totals(before);
  stage.run(120);
  CHECK(totals(after) < 0.5f * energy);
  CHECK(length(after - before) < 1e-4f * length(before));
}

TEST_CASE("in a swarm every two shapes that touch have a pair, and only contacts have manifolds") {
  Dice dice(3);
  const Stage stage(kZero);
  World& world = stage.scene->world;
  for (int i = 0; i < 64; ++i) {
    const float size = dice.real(0.05f, 0.5f);
    const Geometry kinds[] = {makeSphere(size), makeCapsule(size, 0.2f), makeSphere(size),
                              makeBox(Vec3(size))};
    const Vec3 position = (Vec3(Cell(i % 4, i / 4 % 4, i / 16)) - 1.5f) * 1.8f;
    const uint32_t body = stage.add(BodyType::Dynamic, kinds[i % 4], {position, anyRotation(dice)});
    setLinearVelocity(world, body, dice.vector(-1.0f, 1.0f) - 2.0f * position);
  }
  int touching = 0;
  for (int i = 0; i < 120; ++i) {
    stage.run(1);
    REQUIRE(world.manifoldSlots.liveCount() + world.shortManifoldSlots.liveCount() == world.contactCount);
    for (uint32_t a = 0; a < world.placements.size(); ++a) {
      for (uint32_t b = 0; b < a; ++b) {
        const Placement &first = world.placements[a], &second = world.placements[b];
        if (gapBetween(first.geometry, first.pose, second.geometry, second.pose) > 0.0f) continue;
        REQUIRE(world.pairSet.contains(a, b));
        ++touching;
      }
    }
  }
  CHECK(touching > 100);
}

TEST_CASE(
    "a shape that tumbles through a turning trigger touches it in just the steps in which they overlap") {
  Dice dice(5);
  const Geometry kinds[] = {makeSphere(0.3f), makeCapsule(0.2f, 0.5f), makeBox({0.2f, 0.6f, 0.3f}),
                            makeCone(0.3f, 0.4f)};
  const Geometry zones[] = {makeSphere(2.0f), makeCapsule(1.0f, 2.0f), makeBox({3.0f, 1.0f, 2.0f}),
                            Geometry{ShapeKind::Plane}};
  int exits = 0;
  for (int round = 0; round < 160; ++round) {
    CAPTURE(round);
    const Stage stage(kZero);
    World& world = stage.scene->world;
    const Geometry &shape = kinds[round % 4], &zone = zones[round / 4 % 4];
    const uint32_t trigger =
        addBody(world, {.type = isBounded(zone) ? BodyType::Kinematic : BodyType::Static},
                {kZero, anyRotation(dice)});
    REQUIRE(addShape(world, trigger, {.geometry = zone, .local = {}, .material = {}, .isTrigger = 1}) !=
            kNone);
    if (isBounded(zone) && round >= 80) setAngularVelocity(world, trigger, dice.vector(-1.0f, 1.0f));
    const uint32_t body = stage.add(BodyType::Dynamic, shape, {dice.vector(-1.0f, 1.0f), anyRotation(dice)});
    setLinearVelocity(world, body, dice.vector(-2.0f, 2.0f));
    setAngularVelocity(world, body, dice.vector(-3.0f, 3.0f));
    bool wasInside = false;
    for (int i = 0; i < 120; ++i) {
      stage.run(1);
      const float gap = gapBetween(shape, world.placements[1].pose, zone, world.placements[0].pose);
      const bool isInside = !world.touches[0].empty();
      if (std::abs(gap) > 1e-5f) REQUIRE(isInside == (gap < 0.0f));
      exits += wasInside && !isInside ? 1 : 0;
      wasInside = isInside;
    }
  }
  CHECK(exits > 80);
}

TEST_CASE("shapes whose bounds overlap at a corner are a pair only if they can reach that") {
  for (const bool round : {true, false}) {
    const Stage stage(kZero);
    const Geometry geometry = round ? makeSphere(0.5f) : makeBox(Vec3(0.5f));
    stage.add(BodyType::Dynamic, geometry, {});
    stage.add(BodyType::Dynamic, geometry, {Vec3(1.03f), kIdentity});
    stage.run(1);
    CHECK(stage.scene->world.pairSet.size() == (round ? 0 : 1));
  }
}

TEST_CASE("a body that falls on the ground never sinks in by more than the slop") {
  Dice dice(3);
  for (int round = 0; round < 60; ++round) {
    const Stage stage({0.0f, -9.81f, 0.0f});
    stage.add(BodyType::Static, makeBox({10.0f, 1.0f, 10.0f}), {{0.0f, -1.0f, 0.0f}, kIdentity});
    const Geometry geometry = round % 2 == 0 ? makeSphere(0.5f) : makeBox(Vec3(0.5f));
    const uint32_t body =
        stage.add(BodyType::Dynamic, geometry, {{0.0f, dice.real(1.0f, 20.0f), 0.0f}, kIdentity});
    for (int i = 0; i < 150; ++i) {
      stage.run(1);
      REQUIRE(stage.scene->world.poses[body].position.y > 0.5f - kSlop);
    }
  }
}

TEST_CASE("dynamic bodies at rest have a contact only if they touch") {
  for (const float gap : {0.9f * kSlop, 1.1f * kSlop, 0.9f * kContactMargin}) {
    const Stage stage(kZero);
    stage.add(BodyType::Dynamic, makeBox(Vec3(0.5f)), {});
    stage.add(BodyType::Dynamic, makeSphere(0.5f), {{1.0f + gap, 0.0f, 0.0f}, kIdentity});
    stage.run(2);
    CHECK(stage.scene->world.contactCount == (gap < kSlop ? 1 : 0));
  }
}

TEST_CASE(
    "a dynamic body that closes on another by less than the margin in a step is caught at the surface") {
  // Drops of up to 6 cm, which end at 1.1 m/s; runs at that speed; and turns whose tip is as fast as the
  // drop.
  enum Way : uint8_t { kFalls, kRuns, kTurns };
  for (const Way way : {kFalls, kRuns, kTurns}) {
    for (int millimetres = 1; millimetres <= 60; ++millimetres) {
      CAPTURE(way);
      CAPTURE(millimetres);
      const Stage stage(way == kFalls ? Vec3(0.0f, -9.81f, 0.0f) : kZero);
      World& world = stage.scene->world;
      const float height = 0.001f * static_cast<float>(millimetres), speed = std::sqrt(2.0f * 9.81f * height);
      const Geometry slab = makeBox({2.0f, 0.5f, 2.0f}), plank = makeBox({1.0f, 0.1f, 0.2f});
      stage.add(BodyType::Static, slab, {{0.0f, -1.5f, 0.0f}, kIdentity});
      const uint32_t lower = stage.add(BodyType::Dynamic, slab, {{0.0f, -0.5f, 0.0f}, kIdentity});
      const uint32_t upper = stage.add(BodyType::Dynamic, plank, {{0.0f, 0.1f + height, 0.0f}, kIdentity});
      if (way == kRuns) setLinearVelocity(world, upper, {0.0f, -1.1f, 0.0f});
      if (way == kTurns) setAngularVelocity(world, upper, {0.0f, 0.0f, speed});
      float least = kHuge;
      for (int i = 0; i < 20; ++i) {
        stage.run(1);
        least = minOf(
            least, gapBetween(slab, world.poses[lower].transform(), plank, world.poses[upper].transform()));
      }
      CHECK(std::abs(least) < 1e-3f);
    }
  }
}

TEST_CASE("a ball rolls over a floor of separate boxes as over one") {
  const Stage stage({0.0f, -9.81f, 0.0f});
  World& world = stage.scene->world;
  for (int i = 0; i < 40 * 14; ++i) {
    stage.add(BodyType::Static, makeBox(Vec3(0.5f)),
              {Vec3(Cell(i % 40 - 2, 0, i / 40 - 2)) - 0.5f * kUp, kIdentity});
  }
  const uint32_t ball = stage.add(BodyType::Dynamic, makeSphere(0.5f), {0.5f * kUp, kIdentity});
  const Vec3 velocity(8.0f, 0.0f, 2.0f);
  setLinearVelocity(world, ball, velocity);
  setAngularVelocity(world, ball, 2.0f * cross(kUp, velocity));
  for (int i = 0; i < 200; ++i) {
    stage.run(1);
    REQUIRE(world.poses[ball].position.y < 0.5f + kSlop);
  }
  CHECK(length(world.motions[ball].linearVelocity - velocity) < 0.01f * length(velocity));
}

uint32_t addTower(const Stage& stage, int height) {
  uint32_t top = stage.add(BodyType::Static, {ShapeKind::Plane, kZero, 0.0f}, {});
  for (int i = 0; i < height; ++i) {
    top =
        stage.add(BodyType::Dynamic, makeBox(Vec3(0.5f)), {(static_cast<float>(i) + 0.5f) * kUp, kIdentity});
  }
  return top;
}

TEST_CASE("a tower stays at rest while the length of the step changes") {
  Dice dice(4);
  const Stage stage({0.0f, -9.81f, 0.0f});
  const uint32_t top = addTower(stage, 10);
  stage.run(600);
  for (int i = 0; i < 600; ++i) {
    REQUIRE(step(*stage.scene, 1.0f / dice.real(40.0f, 200.0f)));
    REQUIRE(length(stage.scene->world.motions[top].linearVelocity) < 0.02f);
  }
}

TEST_CASE("twice the substeps hold up a tower of 20 boxes") {
  const Stage stage({0.0f, -9.81f, 0.0f});
  stage.scene->world.settings.substeps = 8;
  const uint32_t top = addTower(stage, 20);
  stage.run(1200);
  CHECK(length(stage.scene->world.poses[top].position - 19.5f * kUp) < 0.05f);
}

TEST_CASE("a box stays in its place on a floor that is teleported up a little each step") {
  const Stage stage({0.0f, -9.81f, 0.0f});
  World& world = stage.scene->world;
  const uint32_t floor = stage.add(BodyType::Kinematic, makeBox({3.0f, 0.5f, 3.0f}), {});
  const uint32_t box = stage.add(BodyType::Dynamic, makeBox(Vec3(0.5f)), {kUp, kIdentity});
  for (int i = 1; i <= 120; ++i) {
    teleport(world, floor, {static_cast<float>(i) * kStep * kUp, kIdentity});
    stage.run(1);
  }
  CHECK(length(world.poses[box].position - 3.0f * kUp) < 0.05f);
}

TEST_CASE("a body buried in a cell that stands on the ground comes out sideways, not into the ground") {
  for (const Geometry& geometry : {makeSphere(0.15f), makeBox(Vec3(0.15f))}) {
    const Stage stage({0.0f, -9.81f, 0.0f});
    World& world = stage.scene->world;
    stage.add(BodyType::Static, {ShapeKind::Plane, kZero, 0.0f}, {});
    const uint32_t voxels =
        world.bodies[stage.add(BodyType::Static, {ShapeKind::Voxels, kZero, 1.0f}, {})].firstShape;
    Change change;
    REQUIRE(setBlock(*ownGrid(world, voxels), Cell(0), 1, change));
    gridEdited(world, voxels, change.range, true);
    const uint32_t body = stage.add(BodyType::Dynamic, geometry, {{0.6f, 0.15f, 0.5f}, kIdentity});
    stage.run(120);
    CHECK(world.poses[body].position.x > 1.15f - kSlop);
    CHECK(std::abs(world.poses[body].position.y - 0.15f) < kSlop);
  }
}

TEST_CASE("a body with more neighbours than there are colours bears them all") {
  const Stage stage({0.0f, -9.81f, 0.0f});
  stage.add(BodyType::Static, makeBox({10.0f, 1.0f, 10.0f}), {{0.0f, -1.0f, 0.0f}, kIdentity});
  stage.add(BodyType::Dynamic, makeBox({5.0f, 0.25f, 5.0f}), {{0.0f, 0.25f, 0.0f}, kIdentity});
  std::vector<uint32_t> cargo;
  for (int i = 0; i < 81; ++i) {
    const Vec3 position = Vec3(Cell(i % 9 - 4, 0, i / 9 - 4)) + Vec3(0.0f, 0.8f, 0.0f);
    cargo.push_back(stage.add(BodyType::Dynamic, i % 2 == 0 ? makeBox(Vec3(0.3f)) : makeSphere(0.3f),
                              {position, kIdentity}));
  }
  stage.run(120);
  for (const uint32_t body : cargo) CHECK(std::abs(stage.scene->world.poses[body].position.y - 0.8f) < 2e-3f);
}

}  // namespace
}  // namespace scree
