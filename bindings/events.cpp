#include "dynamics/events.hpp"

#include "calls.hpp"
#include "dynamics/exclusions.hpp"
#include "query/touching.hpp"

namespace scree::bindings {

void setBodyListeners(Scene& scene, uint32_t body, uint32_t listeners, bool add) {
  scree::setBodyListeners(scene.world, body,
                          add ? scene.world.bodies[body].listeners | listeners : listeners);
}

uint32_t announceTouches(Scene& scene, uint32_t count, bool repeat) {
  const auto* bodies = count == kNone ? nullptr : static_cast<const uint32_t*>(stage);
  return scree::announceTouches(scene.world, bodies, count, repeat) ? 0 : kNone;
}

uint32_t listContacts(Scene& scene, uint32_t body) {
  return scree::listContacts(scene.world, body, foundHits) ? publish(foundHits) : kNone;
}

uint32_t listOverlaps(Scene& scene, uint32_t shape) {
  return scree::listOverlaps(scene.world, shape, foundHits) ? publish(foundHits) : kNone;
}

bool getPairCollision(Scene& scene, uint32_t bodyA, uint32_t bodyB) {
  return !areExcluded(scene.world, bodyA, bodyB);
}

uint32_t setPairCollision(Scene& scene, uint32_t bodyA, uint32_t bodyB, bool collide) {
  return scree::setPairCollision(scene.world, bodyA, bodyB, collide) ? 0 : kNone;
}

}  // namespace scree::bindings
