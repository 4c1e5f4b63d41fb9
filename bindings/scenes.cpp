#include "calls.hpp"

namespace scree::bindings {

Scene* createScene() { return scree::createScene(exchange.scene); }

void configureScene(Scene& scene) { scree::configureScene(scene, exchange.scene); }

void destroyScene(Scene& scene) {
  destroy(&scene);
  foundHits.reset();
}

uint32_t getLayerMask(Scene& scene, uint32_t layer) { return scene.world.layerMasks[layer]; }

void setLayerCollision(Scene& scene, uint32_t layerA, uint32_t layerB, bool collide) {
  scree::setLayerCollision(scene, layerA, layerB, collide);
}

uint32_t step(Scene& scene) { return scree::step(scene, maxOf(exchange.number, kMinStep)) ? 0 : kNone; }

void shiftOrigin(Scene& scene) { scree::shiftOrigin(scene, exchange.point); }

void readPoses(Scene& scene, uint32_t first, uint32_t count, bool asMatrices) {
  const uint32_t* bodies = static_cast<const uint32_t*>(stage) + kPoseRunWords + first;
  const auto read = asMatrices ? scree::readMatrices : scree::readPoses;
  read(scene, bodies, count, exchange.number, static_cast<float*>(stage));
}

void hashState(Scene& scene) {
  const uint64_t hash = stateHash(scene.world);
  exchange.hash[0] = static_cast<uint32_t>(hash >> 32);
  exchange.hash[1] = static_cast<uint32_t>(hash);
}

uint32_t listDebugLines(Scene& scene) {
  if (debugLines(scene, foundLines)) return publish(foundLines);
  foundLines.reset();
  return kNone;
}

}  // namespace scree::bindings
