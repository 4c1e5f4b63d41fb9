#include <doctest/doctest.h>

#include <algorithm>

#include "fuzz/driver.hpp"
#include "tasks/pool.hpp"

namespace scree::fuzz {
namespace {

ShapeSettings shapeOf(const Geometry& geometry, bool isTrigger = false) {
  ShapeSettings settings;
  settings.geometry = geometry;
  settings.isTrigger = isTrigger;
  return settings;
}

uint32_t add(Driver& driver, const BodySettings& settings, const Vec3& position, const ShapeSettings& shape) {
  const uint32_t body = driver.addBody(settings, {position});
  driver.addShape(body, shape);
  return body;
}

uint32_t addTerrain(Driver& driver) {
  const uint32_t shape = driver.addShape(driver.addBody({}, {}), shapeOf({ShapeKind::Voxels, kZero, 1.0f}));
  const auto edit = [&](Callback<bool(Grid&, Change&)> call) { driver.editGrid(shape, true, call); };
  edit([](Grid& grid, Change& change) { return fillRange(grid, {{-16, -16, -16}, {16, 0, 16}}, 1, change); });
  edit([](Grid& grid, Change& change) {
    // Walls and a slab, so that one body needs several manifolds.
    const uint8_t corner[] = {0, 1, 3, 2};
    return setRegion(grid, {{0, 0, 0}, {2, 1, 2}}, corner, true, change);
  });
  edit([](Grid& grid, Change& change) {
    const PackedAabb slab{kZero, {1.0f, 0.5f, 1.0f}};
    change.range = grid.bounds;
    return setBlockType(grid, 2, {{{0.1f, 0.5f}, -1.0f, {}}, 1, 0, 1, &slab});
  });
  return shape;
}

void addBodies(Driver& driver) {
  const BodySettings dynamic{.type = BodyType::Dynamic};
  const Geometry kinds[] = {makeSphere(0.5f), makeBox(Vec3(0.5f)), makeCapsule(0.3f, 0.2f)};
  add(driver, {}, {0, -8, 0}, shapeOf({ShapeKind::Plane}));
  add(driver, {}, {-4, 1, 0}, shapeOf(makeBox(Vec3(2.0f)), true));
  add(driver, dynamic, Vec3(0.5f), shapeOf(kinds[1]));
  uint32_t last = kWorldBody;
  for (int i = 0; i < 18; ++i) {
    const uint32_t body =
        add(driver, dynamic, Vec3(Cell(i % 3 - 5, i / 9, i / 3 % 3)) + 0.5f, shapeOf(kinds[i % 3]));
    if (i == 0) driver.addShape(body, shapeOf(makeSphere(1.0f), true));
    if (i < 12) continue;
    JointSettings joint;
    joint.type = static_cast<JointType>(i % 4);
    joint.frames[0].position = last == kWorldBody ? Vec3(-4.5f, 1.5f, 1.5f) : Vec3(1, 0, 0);
    joint.collideConnected = i % 2;
    if (i == 16) joint.breakForce = 1.0f;
    driver.addJoint(last, body, joint);
    last = body;
  }
  const uint32_t bullet =
      add(driver, {.type = BodyType::Dynamic, .continuous = 1}, {-14, 0.5f, 0.5f}, shapeOf(makeSphere(0.1f)));
  if (bullet != kNone) setLinearVelocity(driver.world(), bullet, {200, 0, 0});
  const uint32_t lift =
      add(driver, {.type = BodyType::Kinematic, .sensesContacts = 1}, {8, 0, 8}, shapeOf(kinds[1]));
  if (lift != kNone) moveTo(driver.world(), lift, {{8, 0.2f, 8}});
  add(driver, dynamic, {8, 1, 8}, shapeOf(kinds[0]));
}

/// A kinematic grid that lifts a ball, and `count` more balls, which fill further blocks.
void addLoad(Driver& driver, int count) {
  const uint32_t raft = driver.addBody({.type = BodyType::Kinematic}, {{-10, 0, -10}});
  driver.editGrid(
      driver.addShape(raft, shapeOf({ShapeKind::Voxels, kZero, 0.5f})), true,
      [](Grid& grid, Change& change) { return fillRange(grid, {{-2, 0, -2}, {2, 1, 2}}, 1, change); });
  if (raft != kNone) setLinearVelocity(driver.world(), raft, {0, 1, 0});
  add(driver, {.type = BodyType::Dynamic}, {-10, 1, -10}, shapeOf(makeSphere(0.5f)));
  for (int i = 0; i < count; ++i) {
    add(driver, {.type = BodyType::Dynamic}, Vec3(Cell(i % 20 + 8, 0, i / 20 - 30)) * 0.5f + 0.25f,
        shapeOf(makeSphere(0.25f)));
  }
}

void query(Driver& driver) {
  World& world = driver.world();
  const Ray ray{{-10, 0.5f, 0.5f}, {1, 0, 0}};
  Array<Hit> rays, sweeps, overlaps;
  Array<DebugLine> lines;
  driver.attempt([&] { return raycastAll(world, ray, {}, rays); });
  driver.attempt([&] { return shapeCastAll(world, {ray, makeSphere(0.7f)}, {}, sweeps); });
  driver.attempt([&] { return overlap(world, makeBox(Vec3(9.0f)), {}, {}, overlaps); });
  driver.attempt([&] { return debugLines(*driver.scene, lines); });
}

/// Uses every feature that allocates, and goes on whichever of its calls fail.
void playEverything(Driver& driver, int balls) {
  const uint32_t terrain = addTerrain(driver);
  addBodies(driver);
  addLoad(driver, balls);
  const uint32_t walker = driver.addCharacter(makeCapsule(0.3f, 0.6f), {{-6.5f, 0.95f, 0.5f}});
  for (int step = 0; step < 10; ++step) {
    if (walker != kNone)
      moveCharacter(driver.world(), driver.world().characters[walker], {0.2f, -0.1f, 0.0f});
    driver.step(1.0f / 60.0f);
    if (step == 2) query(driver);
    for (size_t i = 0; step == 2 && i < driver.shapes.size(); i += 3) {
      ShapeSettings settings = driver.world().shapes[driver.shapes[i]].settings;
      if (settings.geometry.kind != ShapeKind::Sphere) continue;
      settings.geometry.radius *= 1.5f;
      settings.isTrigger = i % 2;
      configureShape(driver.world(), driver.shapes[i], settings);
    }
    if (step == 3) {
      driver.editGrid(terrain, true, [](Grid& grid, Change& change) {
        return fillSphere(grid, {-4, 0, 0, 1.5}, 0, nullptr, change);
      });
    }
    for (size_t i = 3; i < driver.bodies.size() && step >= 4; ++i) {
      const uint32_t body = driver.bodies[i];
      BodySettings settings = driver.world().bodySettings[body];
      if (step == 4) putToSleep(driver.world(), body);
      if (step == 5) wake(driver.world(), body);
      if (step == 6 && i % 2 == 0 && !driver.isCharacter(body)) settings.type = BodyType::Static;
      if (step == 7) settings.layer = 1;
      if (step == 6 || step == 7)
        driver.attempt([&] { return configureBody(driver.world(), body, settings); });
    }
    if (step == 8) shiftOrigin(*driver.scene, {100, 0, 0});
  }
}

bool hasMemory() {
  void* block = allocate(16);
  release(block, 16);
  return block != nullptr;
}

void failEachAllocation(int balls) {
  const SceneSettings settings{
      .triggerLayers = kNone, .triggerStayLayers = kNone, .contactLayers = kNone, .contactStayLayers = kNone};
  const size_t before = allocatedBytes();
  struct Cleanup {
    ~Cleanup() {
      failAllocationsAfter(-1);
      stopWorkers();
    }
  } const cleanup;

  int allowed = 0;
  for (bool enough = false; !enough; ++allowed) {
    for (const bool recovers : {true, false}) {
      CAPTURE(allowed);
      CAPTURE(recovers);
      REQUIRE(allocatedBytes() == before);
      failAllocationsAfter(allowed);
      Driver driver(settings);
      if (driver.scene == nullptr) continue;
      driver.starving = true;
      driver.recovers = recovers;
      playEverything(driver, balls);
      enough = !recovers && hasMemory();
      driver.finish();
      if (!enough) continue;
      CHECK(driver.failures == 0);
      CHECK(std::ranges::count(driver.eventCounts, 0u) == 0);
    }
  }
  CHECK(allocatedBytes() == before);
  CHECK(allowed > 100);
}

}  // namespace

TEST_CASE("out of memory at any allocation: the scene stays whole, and nothing leaks") {
  failEachAllocation(0);
}

TEST_CASE("out of memory at any allocation of a scene that two threads share" * doctest::test_suite("long")) {
  useThreads(2);
  failEachAllocation(280);
}

}  // namespace scree::fuzz
