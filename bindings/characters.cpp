#include "calls.hpp"

namespace scree::bindings {

uint32_t addCharacter(Scene& scene, uint32_t body) {
  return scree::addCharacter(scene.world, body, exchange.character);
}

void configureCharacter(Scene& scene, uint32_t character) {
  scree::configureCharacter(scene.world, character, exchange.character);
}

void removeCharacter(Scene& scene, uint32_t character) { scree::removeCharacter(scene.world, character); }

void standUpright() { exchange.pose.rotation = uprightRotation(exchange.vector); }

void getUp(Scene& scene, uint32_t body) { exchange.vector = rotate(scene.world.poses[body].rotation, kUp); }

uint32_t moveCharacter(Scene& scene, uint32_t character) {
  return scree::moveCharacter(scene.world, scene.world.characters[character], exchange.vector);
}

bool resizeCharacter(Scene& scene, uint32_t character) {
  return scree::resizeCharacter(scene.world, scene.world.characters[character], exchange.shape.geometry);
}

}  // namespace scree::bindings
