#include "calls.hpp"

namespace scree::bindings {

Character* createCharacter() { return create<Character>(); }

void configureCharacter(Character& character, uint32_t body) {
  character.settings = exchange.character;
  character.body = body;
}

void destroyCharacter(Character& character) { destroy(&character); }

void standUpright() { exchange.pose.rotation = uprightRotation(exchange.vector); }

void getUp(Scene& scene, uint32_t body) { exchange.vector = rotate(scene.world.poses[body].rotation, kUp); }

uint32_t moveCharacter(Scene& scene, Character& character) {
  return scree::moveCharacter(scene.world, character, exchange.vector);
}

bool resizeCharacter(Scene& scene, Character& character) {
  return scree::resizeCharacter(scene.world, character, exchange.shape.geometry);
}

void shiftCharacter(Character& character) {
  character.ground.point -= exchange.point;
  for (uint32_t index = 0; index < character.hitCount; ++index) character.hits[index].point -= exchange.point;
}

}  // namespace scree::bindings
