#include "vehicle/wheel_contacts.hpp"

#include "dynamics/exclusions.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "dynamics/surfaces.hpp"
#include "query/pieces.hpp"
#include "shapes/wheel_cast.hpp"
#include "tasks/pool.hpp"
#include "vehicle/vehicle.hpp"

namespace scree {
namespace {

/// On ground of this friction or more a tyre has all its grip.
constexpr float kFullGripFriction = 0.6f;
/// The furthest that a falling wheel looks past its travel, in m.
constexpr float kMaxLookAhead = 10.0f;
/// From this many vehicles on, their casts take longer than waking the workers.
constexpr uint32_t kMinSharedVehicles = 256;

struct Probe {
  WheelCast cast;
  Aabb bounds;
  /// The highest rest so far, on `shape`.
  WheelHit hit;
  uint32_t shape;
};

SCREE_INLINE Vec3 velocityAt(const World& world, uint32_t body, const Vec3& point) {
  const BodyMotion& motion = world.motions[body];
  return motion.linearVelocity + cross(motion.angularVelocity, point - worldCenter(world, body));
}

bool isRunning(const World& world, const Vehicle& vehicle) {
  return vehicle.chassis != kNone && isDynamic(world, vehicle.chassis) &&
         world.headers[vehicle.chassis].awakeIndex != kNone;
}

/// The cast goes past the travel by as far as the strut sinks in this step, so that a landing is not missed.
Probe probeOf(const World& world, uint32_t chassis, const Wheel& wheel, float dt) {
  const WheelSettings& settings = wheel.settings;
  const Transform frame = toWorld(world.poses[chassis].transform(), steeredFrame(wheel));
  const float sink = -dot(velocityAt(world, chassis, frame.position), rotate(frame.rotation, kUp)) * dt;
  const float reach = settings.travel + kContactMargin + clampOf(sink, 0.0f, kMaxLookAhead);
  const WheelCast cast{frame, settings.radius, 0.5f * settings.width, reach};
  return {cast, cast.bounds(), {}, kNone};
}

/// The solver follows the ground as a plane through the step. The hub goes over an edge on a circle, whose
/// tangent would throw a fast wheel far higher than the edge is. So the slope is that of the chord to where
/// the step ends. `advance` is how far the hub moves along the wheel's z in the step.
float slopeOverStep(const WheelHit& hit, float radius, float advance) {
  const float side = signOf(hit.normal.z), tangent = absOf(hit.normal.z), approach = -side * advance;
  if (tangent <= side * hit.faceSlope || approach < 0.01f * radius) return hit.normal.z;
  const float height = radius / sqrtOf(1.0f + tangent * tangent);
  const float gapAfter = maxOf(0.0f, height * tangent - approach);
  const float chord = (sqrtOf(maxOf(0.0f, radius * radius - gapAfter * gapAfter)) - height) / approach;
  return side * minOf(tangent, maxOf(chord, side * hit.faceSlope));
}

float groundFriction(const World& world, const Hit& ground) {
  const ShapeSettings& settings = world.shapes[ground.shape].settings;
  const Grid* grid = gridOf(settings.geometry);
  const float own =
      grid != nullptr ? blockMaterial(*grid, static_cast<uint8_t>(ground.block)).friction : -1.0f;
  return own >= 0.0f ? own : settings.material.friction;
}

void touchDown(const World& world, uint32_t chassis, const Probe& probe, float dt, Wheel& wheel) {
  const WheelHit& hit = probe.hit;
  const Placement& placement = world.placements[probe.shape];
  const Vec3& top = probe.cast.frame.position;
  const Mat3 axes = toMatrix(probe.cast.frame.rotation);
  const float radius = wheel.settings.radius;
  wheel.length = hit.length;
  Hit& ground = wheel.ground;
  ground.shape = probe.shape;
  ground.id = placement.id;
  ground.distance = maxOf(hit.length, 0.0f);
  ground.point = top + rotate(axes, hit.point);
  ground.normal = rotate(axes, hit.normal) / length(hit.normal) + 0.0f;
  setPart(hit.part, ground);

  Vec3 normal = hit.normal;
  if (normal.z != hit.faceSlope) {
    const Vec3 velocity =
        velocityAt(world, chassis, ground.point) - velocityAt(world, placement.body, ground.point);
    normal.z = slopeOverStep(hit, radius, dot(velocity, axes[2]) * dt);
  }
  // The forces act midway between the rims. At the true point they would jump from rim to rim as the chassis
  // rolls.
  const float radial = 1.0f / sqrtOf(1.0f + normal.z * normal.z);
  const Vec3 tread(0.0f, -hit.length - radius * radial, -radius * radial * normal.z);
  WheelContact& contact = wheel.contact;
  contact.arm = (top - worldCenter(world, chassis)) + rotate(axes, tread);
  contact.cosine = 1.0f / length(normal);
  contact.normal = rotate(axes, normal * contact.cosine);
  contact.forward = rotate(axes, Vec3(0.0f, normal.z, -1.0f) * radial);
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

void spinFreely(Wheel& wheel, float carriedMass, float dt) {
  const float radius = wheel.settings.radius;
  const float spinPerTorque = dt / (kWheelMassShare * carriedMass * radius * radius);
  const float limit = kMaxSpeed / radius;
  // The torque first meets the brake, and what is left of the brake slows the wheel.
  const float driven = wheel.spin + clampOf(wheel.controls.torque * spinPerTorque, -kHuge, kHuge);
  const float speed = clampOf(absOf(driven) - wheel.controls.brake * spinPerTorque, 0.0f, limit);
  wheel.spin = signOf(driven) * speed + 0.0f;
  wheel.angle = wrappedAngle(wheel.angle + wheel.spin * dt);
}

/// Writes only to the vehicle's own wheels.
void castWheels(World& world, const Vehicle& vehicle, float dt) {
  const uint32_t chassis = vehicle.chassis;
  union Probes {
    Probes() {}  // NOLINT(modernize-use-equals-default): leaves the items unwritten
    Probe items[kMaxWheels];
  } storage;
  Probe* probes = storage.items;
  uint32_t count = 0;
  Aabb bounds{Vec3(kHuge), Vec3(-kHuge)};
  forEachWheel(world, vehicle, [&](const Wheel& wheel, uint32_t /*index*/) {
    probes[count] = probeOf(world, chassis, wheel, dt);
    bounds = merged(bounds, probes[count++].bounds);
  });

  world.broadPhase.overlap(bounds, world.layerMasks[world.headers[chassis].layer], [&](uint32_t shape) {
    const Placement& placement = world.placements[shape];
    if (placement.isTrigger || placement.body == chassis || areExcluded(world, chassis, placement.body) ||
        joinedWithoutContact(world, chassis, placement.body))
      return;
    const Proxy& proxy = world.broadPhase.proxies[shape];
    for (Probe* probe = probes; probe != probes + count; ++probe) {
      WheelHit hit;
      if (!overlaps(probe->bounds, {proxy.min, proxy.max}) ||
          !castWheel(probe->cast, viewOf(world, shape), hit))
        continue;
      // The trees give shapes in no fixed order, so a tie goes by id.
      const bool tied = hit.length == probe->hit.length;
      if (tied ? placement.id > world.placements[probe->shape].id : hit.length > probe->hit.length) continue;
      probe->hit = hit;
      probe->shape = shape;
    }
  });

  const Probe* probe = probes;
  forEachWheel(world, vehicle, [&](Wheel& wheel, uint32_t /*index*/) {
    if (probe->shape != kNone) {
      touchDown(world, chassis, *probe, dt, wheel);
    } else {
      clearContact(wheel);
      spinFreely(wheel, world.masses[chassis].mass / static_cast<float>(vehicle.wheelCount), dt);
    }
    ++probe;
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
