#include "calls.hpp"

namespace scree::bindings {

Exchange exchange;
void* stage = nullptr;
Array<Hit> foundHits;
Array<DebugLine> foundLines;
Array<uint8_t> savedBytes;

namespace {

alignas(16) uint8_t smallStage[kStageBytes];
uint32_t largeStageBytes = 0;

const void* find(Scene& scene, Part part, uint32_t index) {
  World& world = scene.world;
  switch (part) {
    case Part::Poses:
      return &world.poses;
    case Part::Motions:
      return &world.motions;
    case Part::Characters:
      return &world.characters;
    case Part::Vehicles:
      return &world.vehicles;
    case Part::Wheels:
      return &world.wheels;
    case Part::Moved:
      return &scene.world.moved;
    case Part::Events:
      return &world.events;
    case Part::EventPoints:
      return &world.eventPoints;
    case Part::EventCount:
      return &scene.world.eventCount;
    case Part::SceneSettings:
      return &world.settings;
    case Part::Stats:
      return &currentStats(scene);
    case Part::BodySettings:
      return &world.bodySettings[index];
    case Part::Mass:
      return &currentMass(world, index);
    case Part::ShapeSettings:
      return &world.shapes[index].settings;
    case Part::Placement:
      return &world.placements[index];
    case Part::Joint:
      return &world.joints[index];
  }
  return nullptr;
}

}  // namespace

uint32_t locateExchange() { return addressOf(&exchange); }

uint32_t liveBytes() { return allocatedBytes(); }

uint32_t openStage(uint32_t bytes) {
  closeStage();
  stage = bytes <= kStageBytes ? smallStage : allocate(bytes);
  if (stage == nullptr) return kNone;
  if (bytes > kStageBytes) largeStageBytes = bytes;
  return addressOf(stage);
}

void closeStage() {
  if (largeStageBytes != 0) release(stage, largeStageBytes);
  largeStageBytes = 0;
  foundLines.reset();
  savedBytes.reset();
}

uint32_t locate(Scene& scene, Part part, uint32_t index) { return addressOf(find(scene, part, index)); }

}  // namespace scree::bindings
