#include "fuzz/driver.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "dynamics/voxel_bodies.hpp"
#include "tasks/pool.hpp"
#include "vehicle/vehicle.hpp"
#include "voxels/grid_body.hpp"

namespace scree::fuzz {

bool isFinite(const Vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

void useThreads(uint32_t count) {
  for (uint32_t ready = readyWorkers(); ready + 1 < count; ++ready) {
    REQUIRE(startWorker());
    while (readyWorkers() == ready) std::this_thread::yield();
  }
  setActiveWorkers(count - 1);
}

Driver::~Driver() { destroy(scene); }

void Driver::noteFailure() {
  REQUIRE_MESSAGE(starving, "a call failed with memory to spare");
  ++failures;
  if (recovers) failAllocationsAfter(-1);
  check();
}

bool Driver::attempt(Callback<bool()> call) {
  const uint64_t before = starving ? stateHash(scene->world) : 0;
  if (call()) return true;
  noteFailure();
  REQUIRE_MESSAGE(stateHash(scene->world) == before, "a call that failed changed the scene");
  return false;
}

uint32_t Driver::addBody(const BodySettings& settings, const Transform& pose) {
  uint32_t body = kNone;
  if (attempt([&] { return (body = scree::addBody(world(), settings, pose)) != kNone; }))
    bodies.push_back(body);
  return body;
}

uint32_t Driver::addShape(uint32_t body, const ShapeSettings& settings) {
  uint32_t shape = kNone;
  if (body != kNone && attempt([&] { return (shape = scree::addShape(world(), body, settings)) != kNone; })) {
    shapes.push_back(shape);
  }
  return shape;
}

uint32_t Driver::addJoint(uint32_t body0, uint32_t body1, const JointSettings& settings) {
  uint32_t joint = kNone;
  if (body0 != kNone && body1 != kNone &&
      attempt([&] { return (joint = scree::addJoint(world(), body0, body1, settings)) != kNone; })) {
    joints.push_back(joint);
  }
  return joint;
}

uint32_t Driver::addCharacter(const Geometry& convex, const Transform& pose) {
  const uint32_t body = addBody({.type = BodyType::Kinematic}, pose);
  if (body == kNone) return kNone;
  ShapeSettings settings;
  settings.geometry = convex;
  uint32_t character = kNone;
  if (addShape(body, settings) != kNone &&
      attempt([&] { return (character = scree::addCharacter(world(), body, {})) != kNone; })) {
    characters.push_back(character);
  } else {
    removeBody(body);
  }
  return character;
}

bool Driver::isCharacter(uint32_t body) const {
  return std::ranges::any_of(characters,
                             [&](uint32_t each) { return world().characters[each].body == body; });
}

void Driver::removeBody(uint32_t body) {
  std::erase_if(shapes, [&](uint32_t shape) { return world().placements[shape].body == body; });
  std::erase_if(characters, [&](uint32_t character) {
    if (world().characters[character].body != body) return false;
    removeCharacter(world(), character);
    return true;
  });
  std::erase_if(vehicles, [&](uint32_t vehicle) {
    if (world().vehicles[vehicle].chassis != body) return false;
    removeVehicle(world(), vehicle);
    return true;
  });
  // As the API does: a broken joint would not learn that its body is gone.
  std::erase_if(joints, [&](uint32_t index) {
    const Joint& joint = world().joints[index];
    const bool goes = joint.broken != 0 && (joint.bodies[0] == body || joint.bodies[1] == body);
    if (goes) scree::removeJoint(world(), index);
    return goes;
  });
  std::erase(bodies, body);
  scree::removeBody(world(), body);
}

void Driver::removeShape(uint32_t shape) {
  std::erase(shapes, shape);
  scree::removeShape(world(), shape);
}

void Driver::removeJoint(uint32_t joint) {
  std::erase(joints, joint);
  scree::removeJoint(world(), joint);
}

void Driver::editGrid(uint32_t shape, bool wakes, Callback<bool(Grid&, Change&)> edit) {
  Change change;
  const auto apply = [&](Grid& grid) { return edit(grid, change); };
  if (shape != kNone) attempt([&] { return scree::editGrid(world(), shape, wakes, change, apply); });
}

void Driver::paint(uint32_t shape, Brush brush) {
  if (shape == kNone) return;
  const Grid& old = *gridOf(world().placements[shape].geometry);
  CellRange filled = brush.region = brush.range;
  if (old.body != nullptr && brush.canFill() && !filled.empty()) {
    if (!old.bounds.empty()) include(filled, old.bounds);
    if (!fitsDynamicGrid(filled)) return;
  }
  editGrid(shape, brush.marks, [&](Grid& grid, Change& change) { return scree::paint(grid, brush, change); });
}

void Driver::follow(const Event& event) {
  const auto type = static_cast<uint32_t>(event.type);
  ++eventCounts.at(type);
  if (event.type == EventType::JointBreak) return;
  REQUIRE(event.firstPoint + event.pointCount <= (event.pointCount > 0 ? world().eventPoints.size() : kNone));
  for (uint32_t i = 0; i < event.pointCount; ++i) {
    const EventPoint& point = world().eventPoints[event.firstPoint + i];
    REQUIRE_MESSAGE((isFinite(point.position) && isFinite({point.impulse, point.separation, 0.0f})),
                    "a contact point is not finite");
    REQUIRE(std::abs(length(point.normal) - 1.0f) < 1e-2f);
  }
  if (!pairsEvents) return;
  const std::array<uint32_t, 3> pair{type / 3, event.ids[0], event.ids[1]};
  if (type % 3 == 0) REQUIRE_MESSAGE(entered.insert(pair).second, "a second enter");
  if (type % 3 == 1) REQUIRE_MESSAGE(entered.contains(pair), "a stay with no enter");
  if (type % 3 == 2) REQUIRE_MESSAGE(entered.erase(pair) == 1, "an exit with no enter");
}

void Driver::step(float dt) {
  if (!scree::step(*scene, dt)) noteFailure();
  for (uint32_t i = 0; i < world().eventCount; ++i) follow(world().events[i]);
}

void Driver::check() const {
  for (const uint32_t body : bodies) {
    const BodyPose& pose = world().poses[body];
    const BodyMotion& motion = world().motions[body];
    const Quat& q = pose.rotation;
    const bool placed =
        isFinite(pose.position) && std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1.0f) < 1e-3f;
    if (!placed) FAIL("the pose of body ", body, " is not finite, or its rotation not of unit length");
    if (!isFinite(motion.linearVelocity) || !isFinite(motion.angularVelocity)) {
      FAIL("the velocity of body ", body, " is not finite");
    }
  }
  for (const uint32_t index : joints) {
    const Joint& joint = world().joints[index];
    if (!isFinite(joint.force) || !isFinite(joint.torque) || !std::isfinite(joint.angle)) {
      FAIL("the load or angle of joint ", index, " is not finite");
    }
  }
  for (const Wheel& wheel : world().wheels) {
    if (wheel.vehicle != kNone &&
        !(isFinite({wheel.spin, wheel.load, wheel.slip}) && std::isfinite(wheel.length)))
      FAIL("a wheel's state is not finite");
  }
  if (const char* broken = validate(world())) FAIL(doctest::String(broken));
  if (const char* broken = validateDerived(world())) FAIL(doctest::String(broken));
}

void Driver::finish() {
  failAllocationsAfter(-1);
  starving = false;
  step(1.0f / 60.0f);
  check();
  // Destroying needs no memory.
  failAllocationsAfter(0);
  while (!bodies.empty()) removeBody(bodies[bodies.size() / 2]);
  while (!joints.empty()) removeJoint(joints.back());
  failAllocationsAfter(-1);
  check();
  step(1.0f / 60.0f);
  check();
  if (pairsEvents) REQUIRE_MESSAGE(entered.empty(), "an enter with no exit");
}

}  // namespace scree::fuzz
