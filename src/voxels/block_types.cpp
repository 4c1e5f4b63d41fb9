#include "voxels/edits.hpp"
#include "voxels/grid_body.hpp"

namespace scree {
namespace {

/// Gives the grid types that it shares with no other.
bool ownTypes(Grid& grid) {
  if (grid.types != nullptr && grid.types->references == 1) return true;
  auto* types = create<BlockTypes>();
  if (types == nullptr) return false;
  if (grid.types != nullptr) {
    types->anchors = grid.types->anchors;
    for (uint32_t block = 1; block < 256; ++block) {
      types->byBlock[block].properties = grid.types->byBlock[block].properties;
      if (types->byBlock[block].boxes.assign(grid.types->byBlock[block].boxes)) continue;
      destroy(types);
      return false;
    }
  }
  releaseTypes(grid.types);
  grid.types = types;
  return true;
}

}  // namespace

void releaseTypes(BlockTypes* types) {
  if (types != nullptr && --types->references == 0) destroy(types);
}

BlockMaterial blockMaterial(const Grid& grid, uint8_t block) {
  return grid.types != nullptr ? grid.types->byBlock[block].properties.material : BlockMaterial{};
}

bool setBlockType(Grid& grid, uint8_t block, const BlockSettings& settings) {
  assert(block != 0 && settings.boxCount <= kMaxBlockBoxes);
  uint32_t count = settings.boxCount;
  for (uint32_t i = 0; i < settings.boxCount; ++i) {
    if (largest(settings.boxes[i].min) <= 0.0f && smallest(settings.boxes[i].max) >= 1.0f) count = 0;
  }
  Array<Aabb> boxes;
  if (!boxes.resize(count) || !ownTypes(grid)) return false;

  for (uint32_t i = 0; i < count; ++i) boxes[i] = {settings.boxes[i].min, settings.boxes[i].max};
  BlockTypes& types = *grid.types;
  types.byBlock[block].boxes.swap(boxes);
  types.byBlock[block].properties = {settings.material, settings.density, settings.fluid};
  types.anchors.set(block, settings.anchor);
  grid.solid.set(block, settings.solid && !settings.fluid.isPresent());
  grid.parts.set(block, count > 0);
  grid.hasMaterials = types.hasFluids = false;
  for (const BlockType& type : types.byBlock) {
    const BlockProperties& each = type.properties;
    grid.hasMaterials |= maxOf(each.material.friction, each.material.restitution) >= 0.0f;
    types.hasFluids |= each.fluid.isPresent();
  }
  if (grid.body != nullptr) grid.body->markStale(grid.bounds);
  return true;
}

}  // namespace scree
