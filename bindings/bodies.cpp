#include "calls.hpp"

namespace scree::bindings {

uint32_t addBody(Scene& scene) { return scree::addBody(scene.world, exchange.body, exchange.pose); }

uint32_t configureBody(Scene& scene, uint32_t body) {
  return scree::configureBody(scene.world, body, exchange.body) ? 0 : kNone;
}

void removeBody(Scene& scene, uint32_t body) { removeAndRelease(scene, scree::removeBody, body); }

bool moveTo(Scene& scene, uint32_t body) {
  if (scene.world.bodySettings[body].type != BodyType::Kinematic) return false;
  scree::moveTo(scene.world, body, exchange.pose);
  return true;
}

void teleport(Scene& scene, uint32_t body) { scree::teleport(scene.world, body, exchange.pose); }

void setVelocity(Scene& scene, uint32_t body, bool angular) {
  (angular ? setAngularVelocity : setLinearVelocity)(scene.world, body, exchange.vector);
}

void getPointVelocity(Scene& scene, uint32_t body) {
  exchange.vector = pointVelocity(scene.world, body, exchange.point);
}

void push(Scene& scene, uint32_t body, Push kind) {
  const bool angular = kind == Push::Torque || kind == Push::AngularImpulse;
  const bool atPoint = kind == Push::ForceAtPoint || kind == Push::ImpulseAtPoint;
  const auto apply = kind < Push::Impulse ? applyForce : applyImpulse;
  const Vec3 vector = exchange.vector, point = exchange.point;
  apply(scene.world, body, angular ? kZero : vector, atPoint ? &point : nullptr, angular ? vector : kZero);
}

bool isSleeping(Scene& scene, uint32_t body) { return scree::isSleeping(scene.world, body); }

void setSleeping(Scene& scene, uint32_t body, bool sleeping) {
  (sleeping ? putToSleep : wake)(scene.world, body);
}

}  // namespace scree::bindings
