#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "convex/distance.hpp"
#include "dice.hpp"
#include "dynamics/pairs.hpp"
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

TEST_CASE("a body that stops dead gives up the bounds that reached ahead of it") {
  const Stage stage(kZero);
  World& world = stage.scene->world;
  const uint32_t body = stage.add(BodyType::Dynamic, makeSphere(0.5f), {});
  const Proxy& proxy = world.broadPhase.proxies[world.bodies[body].firstShape];
  setLinearVelocity(world, body, {12.0f, 0.0f, 0.0f});
  stage.run(1);
  REQUIRE(proxy.max.x - proxy.min.x > 2.0f);
  setLinearVelocity(world, body, kZero);
  stage.run(20);
  CHECK(proxy.max.x - proxy.min.x < 1.3f);
}

TEST_CASE("bodies that are let go together take turns to leave their bounds, whichever way is down") {
  constexpr uint32_t kCount = 960;
  for (const Vec3& down : {Vec3(0.0f, -1.0f, 0.0f), Vec3(0.0f, 0.0f, 1.0f)}) {
    const Stage stage(down * 9.81f);
    for (uint32_t i = 0; i < kCount; ++i)
      stage.add(BodyType::Dynamic, makeSphere(0.5f), {{2.0f * static_cast<float>(i), 0.0f, 0.0f}, kIdentity});
    const Array<Proxy>& proxies = stage.scene->world.broadPhase.proxies;
    for (int step = 0; step < 30; ++step) {
      const std::vector<Proxy> before(proxies.begin(), proxies.end());
      stage.run(1);
      uint32_t escapes = 0;
      for (uint32_t shape = 0; shape < kCount; ++shape)
        escapes += Vec3(proxies[shape].min) != Vec3(before[shape].min) ? 1 : 0;
      // In a steady fall each has a turn in six steps.
      CHECK(escapes < kCount / 4);
    }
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

TEST_CASE("two bodies in heaps get their contact late, and are still caught at the surface") {
  for (const int neighbours : {3, 4}) {
    for (int centimetres = 3; centimetres <= 110; ++centimetres) {
      CAPTURE(neighbours);
      CAPTURE(centimetres);
      const Stage stage(kZero);
      World& world = stage.scene->world;
      const float speed = 0.01f * static_cast<float>(centimetres);
      // Two balls 6 cm apart, each in a ring of small ones. One ring runs at the other.
      uint32_t balls[2];
      for (int side = 0; side < 2; ++side) {
        const Vec3 center(side == 0 ? 0.0f : 1.06f, 0.0f, 0.0f),
            velocity(side == 0 ? speed : 0.0f, 0.0f, 0.0f);
        balls[side] = stage.add(BodyType::Dynamic, makeSphere(0.5f), {center, kIdentity});
        setLinearVelocity(world, balls[side], velocity);
        for (int i = 0; i < neighbours; ++i) {
          const Vec3 offset = alongAxis(1 + i / 2, i % 2 == 0 ? 0.55f : -0.55f);
          setLinearVelocity(
              world, stage.add(BodyType::Dynamic, makeSphere(0.05f), {center + offset, kIdentity}), velocity);
        }
      }
      const auto gap = [&] {
        return world.poses[balls[1]].position.x - world.poses[balls[0]].position.x - 1.0f;
      };
      const auto haveContact = [&] {
        bool found = false;
        forEachPair(world, balls[0], [&](uint32_t pair, uint32_t other) {
          found = found || (other == balls[1] && (world.pairs[pair].flags & kActive) != 0);
        });
        return found;
      };
      float before = 0.0f;
      while (!haveContact()) {
        before = gap();
        REQUIRE(before > -kSlop);
        stage.run(1);
      }
      const float margin = neighbours < 4 ? kContactMargin : minOf(kContactMargin, kSlop + speed * kStep);
      CHECK(before < margin + 1e-4f);
      CHECK(before > margin - speed * kStep - 1e-4f);
      CHECK(gap() > -1e-4f);
    }
  }
}

TEST_CASE("a body at rest near another is caught at its surface when it is launched, at any speed") {
  for (const float speed : {1.5f, 30.0f}) {
    for (const float gap : {0.006f, 0.012f, 0.019f}) {
      const Stage stage(kZero);
      World& world = stage.scene->world;
      const uint32_t ball = stage.add(BodyType::Dynamic, makeSphere(0.1f), {});
      const uint32_t box =
          stage.add(BodyType::Dynamic, makeBox(Vec3(0.5f)), {{0.6f + gap, 0.0f, 0.0f}, kIdentity});
      stage.run(5);
      setLinearVelocity(world, ball, {speed, 0.0f, 0.0f});
      stage.run(1);
      CHECK(std::abs(world.poses[box].position.x - world.poses[ball].position.x - 0.6f) < 1e-3f);
    }
  }
}

TEST_CASE("a body that walks out of a trigger has left it, though it is then moved to where it stands") {
  const Stage stage(kZero);
  World& world = stage.scene->world;
  const uint32_t zone = addBody(world, {}, {});
  REQUIRE(addShape(world, zone,
                   {.geometry = makeBox(Vec3(1.0f)), .local = {}, .material = {}, .isTrigger = 1}) != kNone);
  const uint32_t body = stage.add(BodyType::Kinematic, makeSphere(0.3f), {});
  walkTo(world, body, {0.9f, 0.0f, 0.0f}, 0);
  stage.run(2);
  REQUIRE(world.touches[0].size() == 1);
  walkTo(world, body, {1.31f, 0.0f, 0.0f}, 0);
  moveTo(world, body, {{1.311f, 0.0f, 0.0f}, kIdentity});
  stage.run(1);
  CHECK(world.touches[0].empty());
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
