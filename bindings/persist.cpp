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

}  // namespace scree::bindings
