#include <doctest/doctest.h>

#include "dynamics/exclusions.hpp"
#include "fuzz/calls.hpp"
#include "fuzz/grids.hpp"
#include "fuzz/oracle.hpp"
#include "fuzz/surfaces.hpp"
#include "fuzz/vehicles.hpp"
#include "shapes/storage.hpp"

namespace scree::fuzz {
namespace {

/// Past this many, a body goes for each that comes.
constexpr size_t kUsualBodies = 40;

bool canBeDynamic(const Driver& driver, uint32_t body) {
  const World& world = driver.world();
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    if (!mayBeDynamic(world.placements[shape].geometry)) return false;
  }
  return true;
}

void addShapeTo(Driver& driver, Values& values, uint32_t body) {
  if (body == kNone || driver.isCharacter(body)) return;
  if (driver.world().headers[body].type != BodyType::Dynamic && values.oneIn(4))
    return addSurface(driver, values, body);
  ShapeSettings settings;
  settings.geometry = values.convex();
  if (!isDynamic(driver.world(), body) && values.oneIn(9)) {
    settings.geometry = {ShapeKind::Plane};
  } else if (values.oneIn(isDynamic(driver.world(), body) ? 8 : 4)) {
    settings.geometry = {ShapeKind::Voxels, kZero, values.among({0.25f, 0.5f, 1.0f})};
  }
  if (values.oneIn(2)) values.vary(settings);
  const uint32_t shape = driver.addShape(body, settings);
  if (ownsGrid(settings.geometry)) driver.paint(shape, {.range = {{-2, -2, -2}, {3, 0, 2}}, .block = 1});
}

void addBody(Driver& driver, Values& values) {
  if (driver.bodies.size() > kUsualBodies) driver.removeBody(pick(values, driver.bodies));
  BodySettings settings;
  settings.type = values.oneIn(3) ? values.among({BodyType::Static, BodyType::Kinematic}) : BodyType::Dynamic;
  if (values.oneIn(2)) values.vary(settings);
  const uint32_t body = driver.addBody(settings, values.pose());
  for (int count = values.among({0, 1, 1, 1, 1, 1, 2, 4}); count > 0; --count)
    addShapeTo(driver, values, body);
}

void configureBody(Driver& driver, Values& values, uint32_t body) {
  BodySettings settings = driver.world().bodySettings[body];
  values.vary(settings);
  if (values.oneIn(4) && !driver.isCharacter(body)) {
    settings.type = static_cast<BodyType>(values.between(0, canBeDynamic(driver, body) ? 3 : 2));
  }
  driver.attempt([&] { return scree::configureBody(driver.world(), body, settings); });
}

/// Near where the body is, or anywhere.
Transform nextPose(const Driver& driver, Values& values, uint32_t body) {
  if (values.oneIn(3)) return values.pose();
  const Transform pose = driver.world().poses[body].transform();
  const Vec3 near = pose.position + (values.oneIn(5) ? kZero : values.vector(-0.2f, 0.2f));
  return {clampOf(near, Vec3(-kMaxCoordinate), Vec3(kMaxCoordinate)),
          values.oneIn(4) ? values.rotation() : pose.rotation};
}

void push(Driver& driver, Values& values, uint32_t body) {
  const Vec3 point = values.position(), amount = values.signedVector(2e4f, kMaxMagnitude);
  const int kind = values.between(0, 3);
  const auto apply = values.oneIn(2) ? applyForce : applyImpulse;
  apply(driver.world(), body, kind == 2 ? kZero : amount, kind == 1 ? &point : nullptr,
        kind == 2 ? amount : kZero);
}

void addJoint(Driver& driver, Values& values, uint32_t body) {
  if (driver.joints.size() > kUsualBodies / 2) driver.removeJoint(pick(values, driver.joints));
  uint32_t sides[2] = {body, values.oneIn(4) ? kWorldBody : pick(values, driver.bodies)};
  if (sides[0] == sides[1]) return;
  if (values.oneIn(2)) std::swap(sides[0], sides[1]);
  JointSettings settings;
  settings.type = static_cast<JointType>(values.between(0, static_cast<int>(JointType::Grab) + 1));
  const Transform anchor = nextPose(driver, values, body);
  for (int side = 0; side < 2; ++side) {
    settings.frames[side] = toLocal(driver.world().poses[sides[side]].transform(), anchor);
  }
  if (settings.type == JointType::Spring) settings.lower = settings.upper = 1.0f;
  values.vary(settings);
  driver.addJoint(sides[0], sides[1], settings);
}

void changeJoint(Driver& driver, Values& values) {
  if (driver.joints.empty()) return;
  const uint32_t joint = pick(values, driver.joints);
  JointSettings settings = driver.world().joints[joint].settings;
  values.vary(settings);
  if (values.oneIn(3)) {
    driver.removeJoint(joint);
  } else {
    configureJoint(driver.world(), joint, settings);
  }
}

void changeShape(Driver& driver, Values& values) {
  if (driver.shapes.empty()) return;
  const uint32_t shape = pick(values, driver.shapes);
  ShapeSettings settings = driver.world().shapes[shape].settings;
  values.vary(settings);
  if (driver.isCharacter(driver.world().placements[shape].body)) settings.geometry = values.roundedBox();
  if (values.oneIn(4)) {
    driver.removeShape(shape);
  } else {
    configureShape(driver.world(), shape, settings);
  }
}

void useCharacter(Driver& driver, Values& values) {
  if (driver.characters.empty() || (driver.characters.size() < 4 && values.oneIn(10))) {
    const Vec3 up = values.oneIn(4) ? unitOr(values.direction(), kUp) : kUp;
    const Geometry convex = values.roundedBox();
    driver.addCharacter(convex, {values.position(), uprightRotation(up)});
    return;
  }
  const uint32_t index = pick(values, driver.characters);
  Character& character = driver.world().characters[index];
  CharacterSettings settings = character.settings;
  if (values.oneIn(6)) values.vary(settings);
  configureCharacter(driver.world(), index, settings);
  if (values.oneIn(10)) static_cast<void>(resizeCharacter(driver.world(), character, values.roundedBox()));
  const Vec3 wish = values.signedVector(values.oneIn(8) ? 6.0f : 0.3f, kMaxSize) - 0.1f * kUp;
  REQUIRE(moveCharacter(driver.world(), character, wish) < 8);
  REQUIRE(character.hitCount <= kMaxMoveHits);
  for (uint32_t i = 0; i < character.hitCount; ++i) {
    REQUIRE((isFinite(character.hits[i].point) && isFinite(character.hits[i].normal)));
  }
}

void configureScene(Driver& driver, Values& values) {
  SceneSettings settings = driver.world().settings;
  if (!driver.pairsEvents) {
    settings.triggerLayers = values.among({0u, 1u, kNone});
    settings.contactLayers = values.among({0u, 1u, kNone});
    settings.triggerStayLayers &= settings.triggerLayers;
    settings.contactStayLayers &= settings.contactLayers;
  }
  values.vary(settings);
  scree::configureScene(*driver.scene, settings);
}

/// Makes a call on a body into a call on some body.
template <void (*Make)(Driver&, Values&, uint32_t)>
void onBody(Driver& driver, Values& values) {
  if (!driver.bodies.empty()) Make(driver, values, pick(values, driver.bodies));
}

void removeBody(Driver& driver, Values& /*values*/, uint32_t body) { driver.removeBody(body); }

void place(Driver& driver, Values& values, uint32_t body) {
  const Transform pose = nextPose(driver, values, body);
  const bool steers = driver.world().headers[body].type == BodyType::Kinematic && !values.oneIn(4);
  (steers ? moveTo : teleport)(driver.world(), body, pose);
}

void setVelocity(Driver& driver, Values& values, uint32_t body) {
  const Vec3 velocity = values.signedVector(values.among({0.0f, 3.0f, 3.0f, 80.0f}), kMaxMagnitude);
  (values.oneIn(2) ? setLinearVelocity : setAngularVelocity)(driver.world(), body, velocity);
}

void setSleeping(Driver& driver, Values& values, uint32_t body) {
  (values.oneIn(3) ? wake : putToSleep)(driver.world(), body);
}

void setPairCollision(Driver& driver, Values& values, uint32_t body) {
  const uint32_t other = pick(values, driver.bodies);
  if (other != body) static_cast<void>(scree::setPairCollision(driver.world(), body, other, values.oneIn(3)));
}

void setLayerCollision(Driver& driver, Values& values) {
  const uint32_t one = values.among({0, 1, 2, 31}), other = values.among({0, 1, 2, 31});
  scree::setLayerCollision(*driver.scene, one, other, !values.oneIn(3));
}

void shiftOrigin(Driver& driver, Values& values) {
  scree::shiftOrigin(*driver.scene, values.signedVector(0.5f, kMaxCoordinate));
}

void step(Driver& driver, Values& values) {
  // Now and then long enough in peace for bodies to fall asleep.
  for (int count = values.oneIn(60) ? 30 : 1; count > 0; --count) {
    const float dt = values.timeStep();
    if (driver.comparesSteps && !driver.starving) {
      stepAndCompare(driver, dt);
    } else {
      driver.step(dt);
    }
  }
}

constexpr Call kChanges[] = {
    {"step", 30, step},
    {"addBody", 16, addBody},
    {"removeBody", 4, onBody<removeBody>},
    {"configureBody", 12, onBody<configureBody>},
    {"place", 16, onBody<place>},
    {"setVelocity", 8, onBody<setVelocity>},
    {"push", 8, onBody<push>},
    {"setSleeping", 10, onBody<setSleeping>},
    {"addShape", 4, onBody<addShapeTo>},
    {"changeShape", 12, changeShape},
    {"addJoint", 5, onBody<addJoint>},
    {"changeJoint", 5, changeJoint},
    {"editGrid", 14, editGrid},
    {"splitGrid", 4, splitGrid},
    {"explode", 2, explode},
    {"useVehicle", 8, useVehicle},
    {"editHeights", 4, editHeights},
    {"useCharacter", 16, useCharacter},
    {"configureScene", 2, configureScene},
    {"setLayerCollision", 2, setLayerCollision},
    {"setPairCollision", 2, onBody<setPairCollision>},
    {"shiftOrigin", 1, shiftOrigin},
};

}  // namespace

std::span<const Call> changes() { return kChanges; }

void furnish(Driver& driver, Values& values, bool crowd) {
  ShapeSettings settings;
  settings.geometry = {ShapeKind::Voxels, kZero, 1.0f};
  const uint32_t floor = driver.addShape(driver.addBody({}, {}), settings);
  driver.paint(floor, {.range = {{-20, -2, -20}, {20, 0, 20}}, .block = 1});
  for (int i = 0; crowd && i < 420; ++i) {
    settings.geometry = values.among({makeSphere(0.5f), makeBox(Vec3(0.5f)), makeCapsule(0.3f, 0.25f)});
    settings.isTrigger = values.oneIn(20);
    const Vec3 position =
        1.02f * Vec3(Cell(i % 14 - 7, i / 196, i / 14 % 14 - 7)) + values.vector(0.49f, 0.52f);
    const uint32_t body =
        driver.addBody({.type = BodyType::Dynamic, .continuous = values.oneIn(20)}, {position});
    driver.addShape(body, settings);
    if (body != kNone && values.oneIn(12)) addJoint(driver, values, body);
  }
}

}  // namespace scree::fuzz
