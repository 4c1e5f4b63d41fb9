#include "fuzz/values.hpp"

#include <cmath>

#include "convex/hull_builder.hpp"
#include "shapes/shape.hpp"

namespace scree::fuzz {
namespace {

constexpr float kInfinity = __builtin_inff();
/// The API's limit for gravity, friction, ratios and angles.
constexpr float kMaxFactor = 1e6f;

}  // namespace

float Values::amount(float low, float high, float least, float most) {
  if (!isExtreme()) return real(low, high);
  if (oneIn(2)) return oneIn(2) ? least : most;
  const float top = minOf(most, 3e38f);
  return clampOf(std::ldexp(top, -between(0, oneIn(4) ? 200 : 64)), least, most);
}

float Values::signedAmount(float usual, float most) {
  const float size = amount(0.0f, usual, 0.0f, most);
  return oneIn(2) ? size : -size;
}

Vec3 Values::signedVector(float usual, float most) {
  return {signedAmount(usual, most), signedAmount(usual, most), signedAmount(usual, most)};
}

Vec3 Values::position() {
  if (oneIn(4)) return 0.5f * Vec3(cellIn({{-4, 0, -4}, {5, 6, 5}}));
  return signedVector(4.0f, kMaxCoordinate - 2.0f) + Vec3(0.0f, 2.0f, 0.0f);
}

Vec3 Values::direction() {
  const Vec3 any = oneIn(3) ? Vec3(cellIn({Cell(-1), Cell(2)})) : signedVector(1.0f, 1e18f);
  return largest(absOf(any)) > 1e-30f ? any : -kUp;
}

Quat Values::rotation() {
  if (oneIn(2)) return kIdentity;
  const Vec3 axis = oneIn(3) ? Vec3(cellIn({Cell(-1), Cell(2)})) : signedVector(1.0f, 1.0f);
  const float w = among({1.0f, -1.0f, 0.3f, dot(axis, axis) > 0.1f ? 0.0f : 1.0f});
  return normalized({w, axis.x, axis.y, axis.z});
}

Values::Values(uint32_t seed, int rarity) : Dice(seed), rarity(rarity) {
  // A point, a line, a sheet and some solids.
  for (const uint32_t count : {1, 2, 3, 5, 9, 30}) {
    std::vector<Float3> points(count);
    for (Float3& point : points)
      point = count == 9 ? 0.5f * Vec3(cellIn({Cell(-1), Cell(2)})) : vector(-0.8f, 0.8f);
    hulls.emplace_back(new uint32_t(createHull(points.data(), count, 64)), [](const uint32_t* index) {
      releaseResource(*index);
      delete index;
    });
  }
}

Geometry Values::convex() {
  if (!oneIn(3)) return roundedBox();
  const auto size = [this] { return oneIn(3) ? 0.5f : amount(0.05f, 1.2f, 0.0f, 0.5f * kMaxSize); };
  const auto scale = [this] { return amount(0.3f, 1.5f, kMinScale, kMaxScale) * (oneIn(4) ? -1.0f : 1.0f); };
  const Vec3 sizes{size(), size(), 0.0f}, scales{scale(), scale(), scale()};
  const Geometry hull = makeHull(*hulls[between(0, static_cast<int>(hulls.size()))], scales);
  return among({makeCylinder(sizes.x, sizes.y), makeCone(sizes.x, sizes.y), hull, hull});
}

Geometry Values::roundedBox() {
  const auto size = [this] { return oneIn(3) ? 0.5f : amount(0.05f, 1.2f, 0.0f, 0.5f * kMaxSize); };
  const Vec3 sizes{size(), size(), size()};
  return among({makeSphere(sizes.x), makeBox(sizes), makeCapsule(sizes.x, sizes.y)});
}

Fluid Values::fluid() {
  return {amount(0.0f, 3000.0f, 0.0f, kMaxMagnitude), amount(0.0f, 5.0f, 0.0f, kMaxMagnitude),
          signedVector(3.0f, kMaxSpeed)};
}

float Values::timeStep() { return oneIn(8) ? amount(0.002f, 0.06f, kMinStep, kMaxStep) : 1.0f / 60.0f; }

void Values::vary(BodySettings& settings) {
  const auto changes = [this] { return oneIn(10); };
  const auto moment = [this] { return oneIn(6) ? 0.0f : amount(1.0f, 500.0f, 0.0f, kMaxMagnitude); };
  if (changes()) settings.enabled = !oneIn(3);
  if (changes()) settings.layer = among({0, 1, 2, 31});
  if (changes()) settings.mass = oneIn(3) ? 0.0f : amount(0.1f, 5000.0f, kMinMass, kMaxMass);
  if (changes()) {
    settings.hasInertia = oneIn(2);
    settings.inertia = {moment(), moment(), moment()};
  }
  if (changes()) {
    settings.hasCenterOfMass = oneIn(2);
    settings.centerOfMass = signedVector(1.0f, kMaxSize);
  }
  if (changes()) settings.linearDamping = amount(0.0f, 5.0f, 0.0f, kMaxMagnitude);
  if (changes()) settings.angularDamping = amount(0.0f, 5.0f, 0.0f, kMaxMagnitude);
  if (changes()) settings.gravityScale = signedAmount(2.0f, kMaxFactor);
  if (changes()) settings.locks = among({0, 56, 56, between(0, 64)});
  if (changes()) settings.continuous = !oneIn(3);
  if (changes()) settings.sensesContacts = !oneIn(3);
  if (changes()) settings.maxAngularSpeed = amount(0.0f, 50.0f, 0.0f, kInfinity);
  if (changes()) settings.maxDepenetrationSpeed = amount(0.0f, 10.0f, 0.0f, kInfinity);
  if (changes()) settings.sleepSpeed = amount(0.0f, 8.0f, 0.0f, kMaxMagnitude);
}

void Values::vary(ShapeSettings& settings) {
  const auto changes = [this] { return oneIn(6); };
  Material& material = settings.material;
  if (changes() && isConvex(settings.geometry)) settings.geometry = convex();
  if (changes() && settings.geometry.kind == ShapeKind::Voxels) {
    settings.geometry.radius = oneIn(2) ? 0.5f : amount(0.2f, 2.0f, 1e-3f, 1e3f);
  }
  if (changes()) settings.local.position = signedVector(1.0f, kMaxSize);
  if (changes()) settings.local.rotation = rotation();
  if (changes()) material.friction = amount(0.0f, 1.5f, 0.0f, kMaxFactor);
  if (changes()) material.staticFriction = amount(0.0f, 1.5f, 0.0f, kMaxFactor);
  if (changes()) material.restitution = amount(0.0f, 1.0f, 0.0f, 100.0f);
  if (changes()) material.frictionCombine = static_cast<Combine>(between(0, 4));
  if (changes()) material.restitutionCombine = static_cast<Combine>(between(0, 4));
  if (changes()) settings.rollingResistance = amount(0.0f, 0.5f, 0.0f, kMaxFactor);
  if (changes()) settings.surfaceVelocity = signedVector(3.0f, kMaxSpeed);
  if (changes()) settings.density = amount(10.0f, 8000.0f, 0.0f, kMaxMagnitude);
  if (changes()) settings.isTrigger = settings.isTrigger == 0;
  if (settings.isTrigger != 0 && mayHoldFluid(settings.geometry) && oneIn(2)) settings.fluid = fluid();
}

void Values::vary(JointDrive& drive) {
  drive.enabled = !oneIn(4);
  drive.frequency = amount(0.0f, 30.0f, 0.0f, kMaxFactor);
  drive.dampingRatio = amount(0.0f, 2.0f, 0.0f, kMaxFactor);
  drive.maxForce = amount(0.0f, 1e5f, 0.0f, kInfinity);
  drive.target = signedAmount(3.0f, kMaxFactor);
  drive.velocity = signedAmount(3.0f, kMaxFactor);
}

void Values::varyRange(float& lower, float& upper, float most) {
  const float one = signedAmount(2.0f, most), other = oneIn(3) ? one : signedAmount(2.0f, most);
  const bool free = oneIn(4);
  lower = free ? -kInfinity : minOf(one, other);
  upper = free ? kInfinity : maxOf(one, other);
}

void Values::varyMotion(JointSettings& settings) {
  if (settings.type != JointType::Fixed && settings.type != JointType::Spring && oneIn(3))
    vary(settings.drives[0]);
  if (settings.type == JointType::Ball) {
    if (oneIn(3)) varyRange(settings.lower, settings.upper, kPi);
    if (oneIn(3)) {
      const bool free = oneIn(4);
      for (float& limit : settings.swingLimits) limit = free ? kInfinity : amount(0.0f, 2.0f, 0.0f, kPi);
    }
    if (oneIn(4)) settings.friction = amount(0.0f, 100.0f, 0.0f, kMaxMagnitude);
    if (oneIn(3)) settings.targetRotation = rotation();
    if (oneIn(3)) settings.targetSpin = signedVector(3.0f, kMaxFactor);
  } else if (settings.type == JointType::Slider) {
    if (oneIn(2)) varyRange(settings.lower, settings.upper, kMaxFactor);
    if (oneIn(2)) settings.motorSpeed = signedAmount(5.0f, kMaxFactor);
    if (oneIn(2)) settings.maxMotorForce = amount(0.0f, 1e5f, 0.0f, kInfinity);
  } else if (settings.type == JointType::Generic) {
    for (int axis = 0; axis < kJointAxes; ++axis) {
      if (oneIn(3)) varyRange(settings.lowerLimits[axis], settings.upperLimits[axis], kMaxFactor);
      if (oneIn(4)) vary(settings.drives[axis]);
    }
  } else if (settings.type == JointType::Grab && oneIn(2)) {
    settings.holdsRotation = oneIn(2);
    settings.loadScale = amount(1.0f, 100.0f, 1.0f, 1e4f);
  }
}

void Values::vary(JointSettings& settings) {
  const auto changes = [this] { return oneIn(5); };
  for (int side = 0; side < 2; ++side) {
    if (oneIn(8)) settings.frames[side] = {signedVector(1.0f, kMaxCoordinate), rotation()};
    if (oneIn(8)) settings.inverseMassScales[side] = amount(0.2f, 5.0f, 1.0f / kMaxFactor, kMaxFactor);
    if (oneIn(8)) settings.inverseInertiaScales[side] = amount(0.2f, 5.0f, 1.0f / kMaxFactor, kMaxFactor);
  }
  if (changes()) settings.breakForce = amount(0.0f, 1e5f, 0.0f, kInfinity);
  if (changes()) settings.breakTorque = amount(0.0f, 1e5f, 0.0f, kInfinity);
  if (changes()) settings.collideConnected = oneIn(2);
  if (settings.type == JointType::Spring && oneIn(2)) {
    settings.lower = amount(0.0f, 2.0f, 0.0f, kMaxCoordinate);
    settings.upper = oneIn(2) ? settings.lower : amount(0.0f, 4.0f, 0.0f, kInfinity);
  }
  varyMotion(settings);
  if (settings.type != JointType::Hinge && settings.type != JointType::Spring) return;
  if (changes()) settings.stiffness = amount(0.0f, 1e5f, 0.0f, kMaxMagnitude);
  if (changes()) settings.damping = amount(0.0f, 1e3f, 0.0f, kMaxMagnitude);
  if (settings.type != JointType::Hinge) return;
  if (oneIn(2)) {
    const float one = signedAmount(5.0f, kMaxFactor), other = oneIn(4) ? one : signedAmount(5.0f, kMaxFactor);
    settings.lower = minOf(one, other);
    settings.upper = maxOf(one, other);
  }
  if (oneIn(2)) {
    settings.motorSpeed = signedAmount(10.0f, kMaxFactor);
    settings.maxMotorForce = amount(0.0f, 1e4f, 0.0f, kInfinity);
  }
  if (changes()) settings.gearRatio = signedAmount(3.0f, kMaxFactor);
  if (changes()) settings.freeSpin = oneIn(2);
}

void Values::vary(CharacterSettings& settings) {
  const auto changes = [this] { return oneIn(4); };
  if (changes()) settings.stepHeight = amount(0.0f, 1.2f, 0.0f, kMaxSize);
  if (changes()) settings.snapDistance = amount(0.0f, 1.0f, 0.0f, kMaxSize);
  if (changes()) settings.skinWidth = amount(0.0f, 0.1f, 0.0f, kMaxSize);
  if (changes()) settings.maxSlope = amount(0.0f, 1.5f, 0.0f, 0.5f * kPi);
  if (changes()) settings.mass = amount(0.0f, 200.0f, 0.0f, kMaxMass);
  if (changes()) settings.maxPushForce = amount(0.0f, 2000.0f, 0.0f, __builtin_inff());
  if (changes()) settings.keepOnLedge = oneIn(2);
  if (changes()) settings.slideOnSteepSlopes = oneIn(2);
  if (changes()) settings.blockMask = among({kNone, 1u, 6u});
}

void Values::vary(SceneSettings& settings) {
  const auto changes = [this] { return oneIn(4); };
  if (changes()) settings.gravity = among({kZero, Vec3(0.0f, -9.81f, 0.0f), signedVector(15.0f, kMaxFactor)});
  if (changes()) settings.bounceThreshold = amount(0.0f, 2.0f, 0.0f, kInfinity);
  if (changes()) settings.substeps = isExtreme() ? kMaxSubsteps : between(1, 6);
  if (changes()) settings.sleep = !oneIn(3);
  if (changes()) settings.triggersMeetTriggers = oneIn(2);
  if (changes()) settings.triggerStayLayers = settings.triggerLayers & among({0u, 1u, kNone});
  if (changes()) settings.contactStayLayers = settings.contactLayers & among({0u, 1u, kNone});
}

QueryFilter Values::filter() {
  QueryFilter filter;
  if (oneIn(4)) filter.layerMask = among({0u, 1u, 6u});
  filter.includeTriggers = oneIn(2);
  filter.hasBlocks = oneIn(4);
  filter.blocks.bits[0] = between(0, 32);
  return filter;
}

}  // namespace scree::fuzz
