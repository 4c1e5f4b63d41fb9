// Faults that the fuzzer found, each in a scene of its own.
#include <doctest/doctest.h>

#include "fuzz/calls.hpp"
#include "fuzz/oracle.hpp"
#include "fuzz/values.hpp"
#include "vehicle/vehicle.hpp"

namespace scree::fuzz {
namespace {

constexpr float kFrame = 1.0f / 60.0f;
constexpr SceneSettings kListening{
    .triggerLayers = kNone, .triggerStayLayers = kNone, .contactLayers = kNone, .contactStayLayers = kNone};

ShapeSettings shapeOf(const Geometry& geometry) {
  ShapeSettings settings;
  settings.geometry = geometry;
  return settings;
}

void addCells(Driver& driver, std::initializer_list<CellRange> ranges) {
  const uint32_t shape = driver.addShape(driver.addBody({}, {}), shapeOf({ShapeKind::Voxels, kZero, 1.0f}));
  for (const CellRange& range : ranges) {
    driver.editGrid(shape, true,
                    [&](Grid& grid, Change& change) { return fillRange(grid, range, 1, change); });
  }
}

}  // namespace

TEST_CASE("faults: impulses that overflow reach neither an event nor the next step") {
  uint32_t stays = 0;
  for (uint32_t seed = 0; seed < 150; ++seed) {
    Values values(seed, 2);
    Driver driver(kListening);
    driver.addShape(driver.addBody({}, {}), shapeOf({ShapeKind::Plane}));
    for (int i = 0; i < 6; ++i) {
      BodySettings settings{.type = BodyType::Dynamic, .mass = values.among({kMinMass, 1.0f, kMaxMass})};
      ShapeSettings shape = shapeOf(values.convex());
      for (int round = 0; round < 6; ++round) {
        values.vary(settings);
        values.vary(shape);
      }
      const uint32_t body = driver.addBody(settings, {values.vector(-1, 1), values.rotation()});
      driver.addShape(body, shape);
      JointSettings joint;
      joint.type = static_cast<JointType>(i % 4);
      for (int round = 0; round < 6; ++round) values.vary(joint);
      driver.addJoint(body - 1, body, joint);
      setLinearVelocity(driver.world(), body, values.vector(-100, 100));
    }
    for (int step = 0; step < 5; ++step) driver.step(kFrame);
    driver.check();
    stays += driver.eventCounts[static_cast<int>(EventType::ContactStay)];
  }
  CHECK(stays > 200);
}

TEST_CASE("faults: a scene can be saved and loaded after a spring has run away within a step") {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Values values(seed, 2);
    Driver driver(kListening);
    for (int i = 0; i < 4; ++i) {
      const BodySettings settings{.type = BodyType::Dynamic,
                                  .mass = values.among({kMinMass, 1.0f, kMaxMass})};
      const uint32_t body = driver.addBody(settings, {values.vector(-1, 1), values.rotation()});
      driver.addShape(body, shapeOf(values.convex()));
      JointSettings joint;
      joint.type = JointType::Spring;
      for (int round = 0; round < 6; ++round) values.vary(joint);
      driver.addJoint(body - 1, body, joint);
      joint.type = static_cast<JointType>(i % 4);
      joint.lower = joint.upper = 0.0f;
      values.vary(joint);
      driver.addJoint(body - 1, body, joint);
    }
    driver.step(values.among({kFrame, kMaxStep}));
    rollBack(driver, values);
  }
}

TEST_CASE("faults: a scene can be saved and loaded with the smallest wheel on an edge") {
  uint32_t grounded = 0;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Values values(seed, 2);
    Driver driver(kListening);
    World& world = driver.world();
    const Vec3 place = values.vector(-1, 1) * values.among({1.0f, 1e3f, 1e5f});
    driver.addShape(driver.addBody({}, {place, values.rotation()}), shapeOf(values.convex()));
    const uint32_t chassis = driver.addBody({.type = BodyType::Dynamic}, {place + 1.5f * kUp, kIdentity});
    const uint32_t vehicle = addVehicle(world, chassis, 8);
    for (int i = 0; i < 8; ++i)
      addWheel(world, vehicle,
               {.position = values.vector(-0.6f, 0.6f),
                .radius = kMinWheelRadius,
                .width = values.among({0.0f, 1.0f, 1000.0f}),
                .travel = values.among({3.0f, 1000.0f})});
    REQUIRE(step(*driver.scene, kFrame));
    for (const Wheel& wheel : world.wheels) grounded += wheel.grounded;
    driver.vehicles.push_back(vehicle);
    rollBack(driver, values);
  }
  CHECK(grounded > 300);
}

TEST_CASE("faults: a ray that only grazes the bounds of a tree ends") {
  Values values(1, 0);
  Driver driver({});
  const uint32_t corner = driver.addShape(driver.addBody({}, {}), shapeOf(makeBox(Vec3(0.5f))));
  driver.addShape(driver.addBody({}, {Vec3(-20.0f)}), shapeOf(makeSphere(0.5f)));
  const Vec3 edge = driver.world().broadPhase.proxies[corner].max * Vec3(1, 1, 0);
  int hits = 0;
  for (int i = 0; i < 20000; ++i) {
    const Vec3 direction = unitOr({values.real(0.1f, 1), -values.real(0.1f, 1), 0.0f}, kUp);
    Hit hit;
    hits += raycast(driver.world(), {edge - direction * values.real(0, 50), direction}, {}, hit);
  }
  CHECK(hits == 0);
}

TEST_CASE("faults: a thin body that is sunk to just under its centre rises out of a voxel floor") {
  for (const Geometry& geometry : {makeBox({0.1f, 1.2f, 0.1f}), makeCapsule(0.1f, 1.1f)}) {
    Driver driver({});
    addCells(driver, {{{-8, -4, -8}, {8, 0, 8}}});
    const uint32_t body = driver.addBody({.type = BodyType::Dynamic, .locks = 56}, {{0.15f, 0.2f, 0.5f}});
    driver.addShape(body, shapeOf(geometry));
    const Float3& position = driver.world().poses[body].position;
    for (int step = 0; step < 90; ++step) {
      stepAndCompare(driver, kFrame);
      REQUIRE(position.y >= 0.2f);
    }
    CHECK(length(position - Vec3(0.15f, 1.2f, 0.5f)) < 0.01f);
  }
}

TEST_CASE("faults: a body that is sunk into both faces of a voxel corner has a contact") {
  Values values(2, 0);
  for (int i = 0; i < 1500; ++i) {
    Driver driver({});
    addCells(driver, {{{-4, -4, -4}, {4, 4, 0}}, {{-4, 0, -4}, {4, 4, 4}}});
    const Vec3 position(values.real(0, 1), -values.real(0, 0.3f), values.real(0, 0.3f));
    const uint32_t body = driver.addBody({.type = BodyType::Dynamic}, {position, values.rotation()});
    driver.addShape(body, shapeOf(values.convex()));
    stepAndCompare(driver, kFrame);
  }
}

TEST_CASE("faults: a trigger that a body left in a step that ran out of memory has its exit") {
  int failures = 0;
  for (int allowed = 0; allowed < 40; ++allowed) {
    Driver driver(kListening);
    ShapeSettings trigger = shapeOf(makeSphere(0.5f));
    trigger.isTrigger = 1;
    driver.addShape(driver.addBody({}, {}), trigger);
    const uint32_t body = driver.addBody({.type = BodyType::Kinematic}, {});
    driver.addShape(body, shapeOf(makeSphere(0.5f)));
    // Where it goes, so many pairs begin that the step needs memory after the move.
    for (int i = 0; i < 200; ++i) driver.addShape(driver.addBody({}, {{5, 0, 0}}), trigger);
    driver.step(kFrame);
    moveTo(driver.world(), body, {{5, 0, 0}});
    driver.starving = driver.recovers = true;
    failAllocationsAfter(allowed);
    driver.step(kFrame);
    failAllocationsAfter(-1);
    if (driver.failures == 0 || driver.world().poses[body].position.x == 0.0f) continue;
    ++failures;
    driver.step(kFrame);
    stepAndCompare(driver, kFrame);
    CHECK(driver.eventCounts[static_cast<int>(EventType::TriggerExit)] == 1);
  }
  CHECK(failures > 0);
}

}  // namespace scree::fuzz
