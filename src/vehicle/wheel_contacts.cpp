#include "vehicle/wheel_contacts.hpp"

#include "dynamics/exclusions.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "dynamics/surfaces.hpp"
#include "solver/wheels/wheel_kernel.hpp"
#include "tasks/pool.hpp"
#include "vehicle/vehicle.hpp"
#include "vehicle/wheel_cast.hpp"

namespace scree {
namespace {

/// On ground of this friction or more a tyre has all its grip.
constexpr float kFullGripFriction = 0.6f;
/// The furthest that a falling wheel looks past its travel, in m.
constexpr float kMaxLookAhead = 10.0f;
/// From this many vehicles on, their casts take longer than waking the workers.
constexpr uint32_t kMinSharedVehicles = 256;
/// Of a normal at an edge, which is level where the edge is as high as the hub.
constexpr float kMaxSlope = 10.0f;
/// A tread whose slope is this near to that of a face lies on the face, and not on its edge.
constexpr float kSlopeTolerance = 0.01f;

[[gnu::noinline]] Vec3 velocityAt(const World& world, uint32_t body, Vec3 point) {
  const BodyMotion& motion = world.motions[body];
  return motion.linearVelocity + cross(motion.angularVelocity, point - worldCenter(world, body));
}

bool isRunning(const World& world, const Vehicle& vehicle) {
  return vehicle.chassis != kNone && isDynamic(world, vehicle.chassis) &&
         world.headers[vehicle.chassis].awakeIndex != kNone;
}

/// The solver follows the ground as a plane through the step. The hub goes over an edge on a circle, whose
/// tangent would throw a fast wheel far higher than the edge is. So the slope is that of the chord to where
/// the step ends. `advance` is how far the hub moves along the wheel's z in the step, in radii.
float slopeOverStep(float slope, float faceSlope, float advance) {
  const float side = signOf(slope), tangent = absOf(slope), approach = -side * advance;
  if (tangent <= side * faceSlope || approach < 0.01f) return slope;
  const float height = 1.0f / sqrtOf(1.0f + tangent * tangent);
  const float gapAfter = maxOf(0.0f, height * tangent - approach);
  const float chord = (sqrtOf(1.0f - gapAfter * gapAfter) - height) / approach;
  return side * minOf(tangent, maxOf(chord, side * faceSlope));
}

float groundFriction(const World& world, const Hit& ground) {
  const ShapeSettings& settings = world.shapes[ground.shape].settings;
  const Grid* grid = gridOf(settings.geometry);
  const float own =
      grid != nullptr ? blockMaterial(*grid, static_cast<uint8_t>(ground.block)).friction : -1.0f;
  return own >= 0.0f ? own : settings.material.friction;
}

void touchDown(const World& world, uint32_t chassis, Vec3 center, const WheelCast& cast, float dt,
               Wheel& wheel) {
  const Vec3 top = cast.frame.position;
  const Mat3& axes = cast.axes;
  const float radius = wheel.settings.radius;
  // The way that the ground pushes, scaled to a y of 1. Across the axle it points at the hub.
  Vec3 normal = cast.face;
  // The cast's tolerance can put the point outside a tiny wheel.
  const float slope =
      clampOf(cast.point.z, -radius, radius) / minOf(cast.point.y + cast.length, -radius / kMaxSlope);
  const bool onEdge = absOf(slope - normal.z) > kSlopeTolerance;
  if (onEdge) normal.z = slope;
  Hit& ground = wheel.ground;
  wheel.length = cast.length;
  ground.distance = maxOf(cast.length, 0.0f);
  describeHit(world, cast.piece, top, rotate(axes, cast.point), unitOr(rotate(axes, normal), kUp), ground);
  if (onEdge) {
    const Vec3 velocity = velocityAt(world, chassis, ground.point) -
                          velocityAt(world, world.placements[ground.shape].body, ground.point);
    normal.z = slopeOverStep(slope, cast.face.z, unrotate(axes, velocity).z * dt / radius);
  }
  // The forces act midway between the rims. At the true point they would jump from rim to rim as the chassis
  // rolls.
  const Vec3 radial = unitOr({0.0f, 1.0f, normal.z}, kUp);
  WheelContact& contact = wheel.contact;
  contact.arm = (top - center) - rotate(axes, kUp * cast.length + radial * radius);
  contact.cosine = 1.0f / length(normal);
  contact.normal = rotate(axes, normal * contact.cosine);
  contact.forward = rotate(axes, Vec3(0.0f, radial.z, -radial.y));
  contact.surfaceVelocity = surfaceVelocityOf(world, ground.shape);
  contact.surfaceVelocity -= contact.normal * dot(contact.surfaceVelocity, contact.normal);
  contact.friction = wheel.settings.grip * minOf(1.0f, groundFriction(world, ground) / kFullGripFriction);
}

void clearContact(Wheel& wheel) {
  wheel.ground.shape = kNone;
  wheel.grounded = 0;
  wheel.length = wheel.settings.travel;
  wheel.load = wheel.slip = 0.0f;
  for (float& impulse : wheel.impulses) impulse = 0.0f;
}

void spinFreely(Wheel& wheel, float mass, float dt) {
  const float radius = wheel.settings.radius;
  const float spinPerTorque = dt / (kWheelMassShare * mass * radius * radius);
  const float limit = kMaxSpeed / radius;
  // The torque first meets the brake, and what is left of the brake slows the wheel.
  const float driven = wheel.spin + clampOf(wheel.controls.torque * spinPerTorque, -kHuge, kHuge);
  const float speed = clampOf(absOf(driven) - wheel.controls.brake * spinPerTorque, 0.0f, limit);
  wheel.spin = signOf(driven) * speed + 0.0f;
  wheel.angle = wrappedAngle(wheel.angle + wheel.spin * dt);
}

/// The cast goes past the travel by as far as the strut sinks in this step, so that a landing is not missed.
WheelCast beginCast(const World& world, uint32_t chassis, const Wheel& wheel, float dt) {
  const Transform frame = toWorld(world.poses[chassis].transform(), steeredFrame(wheel));
  const float sink = -unrotate(frame.rotation, velocityAt(world, chassis, frame.position)).y * dt;
  return {world, frame, wheel.settings,
          wheel.settings.travel + kContactMargin + clampOf(sink, 0.0f, kMaxLookAhead)};
}

/// One search of the broad phase serves all wheels. It writes only to them.
void castWheels(World& world, const Vehicle& vehicle, float dt) {
  const uint32_t chassis = vehicle.chassis;
  alignas(WheelCast) char room[kMaxWheels * sizeof(WheelCast)];
  auto* const casts = reinterpret_cast<WheelCast*>(room);
  const Vec3 center = worldCenter(world, chassis);
  uint32_t count = 0;
  Aabb whole{Vec3(kHuge), Vec3(-kHuge)};
  forEachWheel(world, vehicle, [&](const Wheel& wheel, uint32_t /*index*/) {
    whole = merged(whole, (new (casts + count++) WheelCast(beginCast(world, chassis, wheel, dt)))->bounds);
  });

  QueryFilter filter;
  filter.layerMask = world.layerMasks[world.headers[chassis].layer];
  filter.ignoredBody = chassis;
  forEachShape(world, whole, filter, [&](uint32_t shape) {
    const Proxy& proxy = world.broadPhase.proxies[shape];
    if (areExcluded(world, chassis, proxy.body) || joinedWithoutContact(world, chassis, proxy.body)) return;
    for (uint32_t i = 0; i < count; ++i) {
      if (overlaps(casts[i].bounds, proxy.bounds())) casts[i].lowerOnto(shape);
    }
  });

  const WheelCast* cast = casts;
  forEachWheel(world, vehicle, [&](Wheel& wheel, uint32_t /*index*/) {
    if (cast->piece.shape != kNone) {
      touchDown(world, chassis, center, *cast, dt, wheel);
    } else {
      clearContact(wheel);
      spinFreely(wheel, carriedMass(world, vehicle), dt);
    }
    ++cast;
  });
}

/// Gives a wheel the pair that its cast asks for.
bool pairWithGround(World& world, uint32_t chassis, uint32_t index) {
  const Wheel& wheel = world.wheels[index];
  const uint32_t ground = wheel.ground.shape;
  if (ground == (wheel.pair != kNone ? world.pairs[wheel.pair].shapes[0] : kNone)) return true;
  if (wheel.pair != kNone) removePair(world, wheel.pair);
  return ground == kNone || addWheelPair(world, ground, chassis, index);
}

}  // namespace

bool updateWheelContacts(World& world, float dt) {
  // Waking the ground of one vehicle can wake another, which was not cast. So the running ones are listed
  // first.
  Array<uint32_t>& running = world.bodyList;
  for (uint32_t index = 0; index < world.vehicles.size(); ++index) {
    const Vehicle& vehicle = world.vehicles[index];
    if (isRunning(world, vehicle)) {
      running.push(index);
      continue;
    }
    forEachWheel(world, vehicle, [&](Wheel& wheel, uint32_t /*index*/) {
      wheel.spin = wheel.slip = 0.0f;
      if (wheel.pair == kNone) clearContact(wheel);
    });
  }
  if (running.empty()) return true;

  world.broadPhase.refresh();
  parallelFor(running.size(), running.size() >= kMinSharedVehicles,
              [&](uint32_t i) { castWheels(world, world.vehicles[running[i]], dt); });

  bool roomy = true;
  for (const uint32_t index : running) {
    const Vehicle& vehicle = world.vehicles[index];
    forEachWheel(world, vehicle, [&](const Wheel& wheel, uint32_t wheelIndex) {
      roomy = pairWithGround(world, vehicle.chassis, wheelIndex) && roomy;
      if (absOf(wheel.controls.torque) > wheel.controls.brake) wake(world, vehicle.chassis);
    });
  }
  running.clear();
  return roomy;
}

}  // namespace scree
