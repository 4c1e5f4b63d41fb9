#include "voxels/edits.hpp"

namespace scree {

BlockMaterial blockMaterial(const Grid& grid, uint8_t block) {
  return grid.types != nullptr ? grid.types->byBlock[block].material : BlockMaterial{};
}

bool setBlockType(Grid& grid, uint8_t block, const BlockSettings& settings) {
  assert(block != 0 && settings.boxCount <= kMaxBlockBoxes);
  uint32_t count = settings.boxCount;
  for (uint32_t i = 0; i < settings.boxCount; ++i) {
    if (largest(settings.boxes[i].min) <= 0.0f && smallest(settings.boxes[i].max) >= 1.0f) count = 0;
  }
  Array<Aabb> boxes;
  if (!boxes.resize(count)) return false;
  if (grid.types == nullptr) grid.types = create<BlockTypes>();
  if (grid.types == nullptr) return false;

  for (uint32_t i = 0; i < count; ++i) boxes[i] = settings.boxes[i];
  BlockType& type = grid.types->byBlock[block];
  type.boxes.swap(boxes);
  type.material = settings.material;
  grid.solid.remove(block);
  grid.parts.remove(block);
  if (settings.solid) grid.solid.add(block);
  if (count > 0) grid.parts.add(block);
  grid.hasMaterials = false;
  for (const BlockType& each : grid.types->byBlock) {
    grid.hasMaterials |= maxOf(each.material.friction, each.material.restitution) >= 0.0f;
  }
  return true;
}

}  // namespace scree
