#include "persist/rebuild.hpp"

#include "core/sort.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/voxel_bodies.hpp"
#include "shapes/storage.hpp"

namespace scree {
namespace {

/// Fills `order` with the indices in use, in the order of their ids. False unless those differ and are below
/// `nextId`.
bool sortByIds(const Slots& slots, uint32_t nextId, const Callback<uint32_t(uint32_t)>& idOf,
               Array<uint32_t>& order, ByteReader& in) {
  order.clear();
  if (!order.reserve(slots.liveCount())) return in.runOutOfMemory();
  for (uint32_t index = 0; index < slots.bound(); ++index) {
    if (slots.isLive(index)) order.push(index);
  }
  sort(order.data(), order.size(), [&](uint32_t a, uint32_t b) { return idOf(a) < idOf(b); });
  for (uint32_t i = 0; i < order.size(); ++i) {
    if (idOf(order[i]) >= (i + 1 < order.size() ? idOf(order[i + 1]) : nextId))
      return in.refuse("an id is given twice");
  }
  return true;
}

bool rebuildBodies(World& world, ByteReader& in) {
  const uint32_t bound = world.bodySlots.bound();
  if (!world.bodySlots.isLive(kWorldBody) || world.bodySettings[kWorldBody].type != BodyType::Static ||
      world.bodies[kWorldBody].id != 0 || bound > kMaxBodies || world.settings.substeps == 0)
    return in.refuse("the scene's own settings are wrong");
  if (!world.masses.extend(bound) || !world.awake.reserve(bound) || !world.changedBodies.reserve(bound) ||
      !world.bodyList.reserve(bound) || !world.partitions.extend(2 + bound / kPartitionSize)) {
    return in.runOutOfMemory();
  }
  Array<uint32_t> order;
  if (!sortByIds(
          world.bodySlots, world.nextBodyId, [&](uint32_t body) { return world.bodies[body].id; }, order, in))
    return false;
  for (const uint32_t body : order) {
    BodyHeader& header = world.headers[body];
    header.flags |= kBodyAlive;
    header.type = world.bodySettings[body].type;
    header.layer = static_cast<uint8_t>(world.bodySettings[body].layer);
    markMassStale(world, body);
    if (header.awakeIndex != kNone) world.awake.push(kNone);
  }
  for (const uint32_t body : order) {
    const uint32_t place = world.headers[body].awakeIndex;
    if (place == kNone) continue;
    if (place >= world.awake.size() || world.awake[place] != kNone)
      return in.refuse("the awake list is wrong");
    world.awake[place] = body;
  }
  return true;
}

/// A body's shapes are listed in the order of their creation.
bool rebuildShapes(World& world, ByteReader& in) {
  BroadPhase& broadPhase = world.broadPhase;
  const uint32_t bound = world.shapeSlots.bound();
  if (!broadPhase.moveBuffer.reserve(bound) || !broadPhase.pendingRefits.reserve(bound))
    return in.runOutOfMemory();
  Array<uint32_t> order;
  if (!sortByIds(
          world.shapeSlots, world.nextShapeId, [&](uint32_t shape) { return world.placements[shape].id; },
          order, in))
    return false;
  for (const uint32_t shape : order) {
    const ShapeSettings settings = world.shapes[shape].settings;
    const uint32_t body = world.placements[shape].body;
    if (body == kWorldBody || world.placements[shape].id == 0 ||
        (isDynamic(world, body) && !mayBeDynamic(settings.geometry)))
      return in.refuse("a shape is on a collider that cannot have it");
    if (!reserveProxies(world, settings.geometry, world.headers[body].type, 1)) return in.runOutOfMemory();
    appendShape(world, shape, settings);
  }
  for (uint32_t body = 0; body < world.bodySlots.bound(); ++body) {
    if (!world.bodySlots.isLive(body) || !isDynamic(world, body)) continue;
    if (!setGridsDynamic(world, body, true) || !refreshCovers(world, body)) return in.runOutOfMemory();
  }
  return true;
}

bool checkJoints(const World& world, ByteReader& in) {
  Array<uint32_t> order;
  if (!sortByIds(
          world.jointSlots, world.nextJointId, [&](uint32_t joint) { return world.joints[joint].id; }, order,
          in))
    return false;
  for (const uint32_t index : order) {
    const uint32_t* bodies = world.joints[index].bodies;
    if ((bodies[0] == kNone) != (bodies[1] == kNone) || (bodies[0] == bodies[1] && bodies[0] != kNone))
      return in.refuse("a joint's colliders are wrong");
  }
  return true;
}

bool checkCharacters(const World& world, ByteReader& in) {
  Array<uint32_t> order;
  const auto idOf = [&](uint32_t character) { return world.bodies[world.characters[character].body].id; };
  if (!sortByIds(world.characterSlots, world.nextBodyId, idOf, order, in)) return false;
  for (const uint32_t index : order) {
    const uint32_t body = world.characters[index].body, shape = world.bodies[body].firstShape;
    if (world.headers[body].type != BodyType::Kinematic ||
        (shape != kNone && !isRoundedBox(world.placements[shape].geometry)))
      return in.refuse("a character's collider is wrong");
  }
  return true;
}

bool checkVehicles(const World& world, ByteReader& in) {
  Array<uint32_t> order;
  const auto chassisIdOf = [&](uint32_t vehicle) { return world.bodies[world.vehicles[vehicle].chassis].id; };
  const auto idOf = [&](uint32_t vehicle) { return world.vehicles[vehicle].id; };
  if (!sortByIds(world.vehicleSlots, world.nextBodyId, chassisIdOf, order, in) ||
      !sortByIds(world.vehicleSlots, world.nextVehicleId, idOf, order, in))
    return false;
  uint32_t listed = 0;
  bool sound = true;
  for (const uint32_t index : order) {
    const Vehicle& vehicle = world.vehicles[index];
    uint32_t wheel = vehicle.firstWheel, count = 0;
    for (; wheel != kNone && count < kMaxWheels && world.wheels[wheel].vehicle == index; ++count)
      wheel = world.wheels[wheel].next;
    sound = sound && wheel == kNone && count == vehicle.wheelCount && vehicle.chassis != kWorldBody;
    listed += count;
  }
  return (sound && listed == world.wheelSlots.liveCount()) || in.refuse("a vehicle's wheels are wrong");
}

}  // namespace

bool rebuildObjects(World& world, ByteReader& in) {
  return rebuildBodies(world, in) && rebuildShapes(world, in) && checkJoints(world, in) &&
         checkCharacters(world, in) && checkVehicles(world, in);
}

bool startWithoutCaches(World& world, ByteReader& in) {
  if (!world.pairSlots.reserve(world.jointSlots.liveCount(), world.pairs)) return in.runOutOfMemory();
  for (uint32_t index = 0; index < world.jointSlots.bound(); ++index) {
    Joint& joint = world.joints[index];
    if (!holdsBodies(joint)) continue;
    joint.pair = addJointPair(world, joint.bodies[0], joint.bodies[1], index);
    if (canAct(world, world.pairs[joint.pair])) activate(world, world.pairs[joint.pair]);
  }
  return true;
}

void finishRebuild(World& world) {
  for (uint32_t body = 0; body < world.bodySlots.bound(); ++body) {
    if (!world.bodySlots.isLive(body)) continue;
    currentMass(world, body);
    if ((world.headers[body].flags & kContinuous) != 0) world.hadContinuous = 1;
  }
}

}  // namespace scree
