#include "scene/scene.hpp"

#include "dynamics/events.hpp"
#include "dynamics/pairs.hpp"

namespace scree {
namespace {

template <class Visit>
void forEachBody(const World& world, const Visit& visit) {
  for (uint32_t body = kWorldBody + 1; body < world.headers.size(); ++body) {
    if ((world.headers[body].flags & kBodyAlive) != 0) visit(body);
  }
}

}  // namespace

Scene* createScene(const SceneSettings& settings) {
  auto* scene = create<Scene>();
  if (scene == nullptr) return nullptr;
  scene->world.settings = settings;
  if (addBody(scene->world, {}, {}) == kWorldBody) return scene;
  destroy(scene);
  return nullptr;
}

void configureScene(Scene& scene, const SceneSettings& settings) {
  World& world = scene.world;
  const SceneSettings old = world.settings;
  world.settings = settings;
  forgetUnheardContacts(world);
  const bool wakes = old.gravity != settings.gravity || (old.sleep != 0 && settings.sleep == 0);
  const bool refilters = old.triggersMeetTriggers != settings.triggersMeetTriggers;
  if (!wakes && !refilters) return;
  forEachBody(world, [&](uint32_t body) {
    if (wakes) wake(world, body);
    if (refilters) reviewPairs(world, body, kNone);
  });
}

void setLayerCollision(Scene& scene, uint32_t layerA, uint32_t layerB, bool collide) {
  World& world = scene.world;
  if ((((world.layerMasks[layerA] >> layerB) & 1) != 0) == collide) return;
  world.layerMasks[layerA] ^= 1u << layerB;
  if (layerA != layerB) world.layerMasks[layerB] ^= 1u << layerA;
  forEachBody(world, [&](uint32_t body) {
    if (world.headers[body].layer == layerA) reviewPairs(world, body, kNone);
  });
}

void shiftOrigin(Scene& scene, Vec3 offset) {
  World& world = scene.world;
  const auto shift = [&](Float3& position) {
    position = clampOf(position - offset, Vec3(-kMaxCoordinate), Vec3(kMaxCoordinate));
  };
  forEachBody(world, [&](uint32_t body) {
    shift(world.poses[body].position);
    shift(world.previousPoses[body].position);
    shift(world.bodies[body].target.position);
    placeShapes(world, body);
  });
  forEachPair(world, kWorldBody, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    shift(world.joints[pair.data].settings.frames[pair.bodies[0] == kWorldBody ? 0 : 1].position);
  });
  for (Wheel& wheel : world.wheels) {
    if (wheel.ground.shape != kNone) shift(wheel.ground.point);
  }
  for (Character& character : world.characters) {
    if (character.ground.shape != kNone) shift(character.ground.point);
    for (uint32_t hit = 0; hit < character.hitCount; ++hit) shift(character.hits[hit].point);
  }
}

const SceneStats& currentStats(Scene& scene) {
  scene.timedStepsLeft = kTimedSteps;
  const World& world = scene.world;
  scene.stats.colliders = world.bodySlots.liveCount() - 1;
  scene.stats.awake = world.awake.size();
  scene.stats.contacts = world.contactCount;
  return scene.stats;
}

}  // namespace scree
