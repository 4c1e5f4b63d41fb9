#include "calls.hpp"
#include "persist/save.hpp"

namespace scree::bindings {

Snapshot* createSnapshot() { return create<Snapshot>(); }

void destroySnapshot(Snapshot& snapshot) { destroy(&snapshot); }

uint32_t takeSnapshot(Scene& scene, Snapshot& snapshot) {
  return scree::takeSnapshot(scene.world, snapshot) ? snapshot.bytes.size() : kNone;
}

uint32_t restoreSnapshot(Scene& scene, Snapshot& snapshot) {
  return scree::restoreSnapshot(scene.world, snapshot) ? 0 : kNone;
}

uint32_t saveScene(Scene& scene, uint32_t userBytes) {
  ByteWriter out;
  if (!saveWorld(scene.world, {static_cast<const uint8_t*>(stage), userBytes}, out)) return kNone;
  savedBytes.swap(out.bytes);
  return publish(savedBytes);
}

Scene* loadScene(uint32_t size) {
  const auto* bytes = static_cast<const uint8_t*>(stage);
  ByteReader in{bytes, bytes + size};
  UserBytes user;
  auto* scene = create<Scene>();
  if (scene == nullptr) in.runOutOfMemory();
  const bool loaded = scene != nullptr && loadWorld(scene->world, in, user);
  exchange.load = {addressOf(in.outOfMemory ? nullptr : in.fault), addressOf(in.place), addressOf(user.data),
                   user.size};
  if (loaded) return scene;
  destroy(scene);
  return nullptr;
}

uint32_t describeObject(Scene& scene, ObjectKind kind, uint32_t index) {
  const World& world = scene.world;
  const Slots* const slots[] = {&world.bodySlots, &world.shapeSlots, &world.jointSlots, &world.characterSlots,
                                &world.vehicleSlots};
  const Slots& own = *slots[static_cast<uint32_t>(kind)];
  if (index >= own.bound()) return kNone;
  if (!own.isLive(index) || (kind == ObjectKind::Body && index == kWorldBody)) return 0;
  ObjectInfo& object = exchange.object;
  switch (kind) {
    case ObjectKind::Body:
      object = {world.bodies[index].id, {index, kNone}};
      break;
    case ObjectKind::Shape:
      object = {world.placements[index].id, {world.placements[index].body, kNone}};
      break;
    case ObjectKind::Joint:
      object = {world.joints[index].id, {world.joints[index].bodies[1], world.joints[index].bodies[0]}};
      break;
    case ObjectKind::Character:
      object = {world.bodies[world.characters[index].body].id, {world.characters[index].body, kNone}};
      break;
    case ObjectKind::Vehicle:
      object = {world.vehicles[index].id, {world.vehicles[index].chassis, kNone}};
      break;
  }
  return 1;
}

}  // namespace scree::bindings
