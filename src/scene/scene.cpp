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

void hashShapes(const World& world, uint32_t body, Hasher& hasher) {
  for (uint32_t index = world.bodies[body].firstShape; index != kNone; index = world.placements[index].next) {
    const Shape& shape = world.shapes[index];
    ShapeSettings settings = shape.settings;
    settings.geometry.resource = kNoResource;
    hasher.add(&settings, sizeof settings);
    if (const Grid* grid = gridOf(shape.settings.geometry)) hashGrid(*grid, hasher);
  }
}

void hashPair(const World& world, const Pair& pair, Hasher& hasher) {
  hasher.add(pair.colour);
  if (pair.kind == PairKind::Joint) {
    const Joint& joint = world.joints[pair.data];
    hasher.add(&joint.settings, sizeof joint.settings);
    hasher.add(&joint.angle, sizeof joint.angle);
    hasher.add(joint.impulses, sizeof joint.impulses);
    return;
  }
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    hasher.add(&manifold.patch, offsetof(Patch, points) + manifold.patch.count * sizeof(ContactPoint));
    hasher.add(&manifold.frictionImpulse, 4 * sizeof(float));
    hasher.add(manifold.impulses, manifold.patch.count * sizeof(float));
  });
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

void shiftOrigin(Scene& scene, const Vec3& offset) {
  World& world = scene.world;
  const auto shift = [&](Vec3& position) {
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

uint64_t stateHash(Scene& scene) {
  const World& world = scene.world;
  Hasher hasher;
  // Who listens changes nothing, so the masks of events are left out.
  hasher.add(&world.settings, offsetof(SceneSettings, triggerLayers));
  hasher.add(world.layerMasks, sizeof world.layerMasks);
  hasher.add(&world.sleepDelay, sizeof world.sleepDelay);
  forEachBody(world, [&](uint32_t body) {
    const Transform pose = world.poses[body].transform();
    const BodyMotion& motion = world.motions[body];
    const uint32_t orders = world.headers[body].flags & (kHasTarget | kSteered | kBodyWalks);
    hasher.add(&pose, sizeof pose);
    hasher.add(&motion, offsetof(BodyMotion, travel));
    hasher.add(&motion.force, 2 * sizeof(Float4));
    hasher.add(orders | (world.headers[body].awakeIndex != kNone ? 1 : 0));
    if ((orders & kHasTarget) != 0) hasher.add(&world.bodies[body].target, sizeof(Transform));
    hasher.add(world.bodies[body].groundId);
    hasher.add(&world.bodySettings[body], sizeof(BodySettings));
    hashShapes(world, body, hasher);
  });
  for (const Pair& pair : world.pairs) {
    if (pair.kind != PairKind::Free && (pair.flags & kActive) != 0) hashPair(world, pair, hasher);
  }
  return hasher.state;
}

}  // namespace scree
