#include "voxels/edits.hpp"
#include "voxels/grid_body.hpp"

namespace scree {
namespace {

constexpr BlockType kDefaultType;

size_t bytesOfTypes(uint32_t boxCount) { return sizeof(BlockTypes) + boxCount * sizeof(PackedAabb); }

}  // namespace

void releaseTypes(BlockTypes* types) {
  if (types != nullptr && --types->references == 0) release(types, bytesOfTypes(types->boxCount));
}

const BlockType& typeOf(const Grid& grid, uint32_t block) {
  return grid.types != nullptr ? grid.types->byBlock[block] : kDefaultType;
}

bool setBlockType(Grid& grid, uint8_t block, BlockType type) {
  assert(block != 0 && type.boxCount <= kMaxBlockBoxes);
  for (uint32_t i = 0; i < type.boxCount; ++i) {
    if (largest(type.boxes[i].min) <= 0.0f && smallest(type.boxes[i].max) >= 1.0f) type.boxCount = 0;
  }
  const uint32_t boxCount =
      (grid.types != nullptr ? grid.types->boxCount : 0) - typeOf(grid, block).boxCount + type.boxCount;
  auto* types = static_cast<BlockTypes*>(allocate(bytesOfTypes(boxCount)));
  if (types == nullptr) return false;
  std::memset(static_cast<void*>(types), 0, sizeof *types);
  types->references = 1;
  types->boxCount = boxCount;
  grid.solid = {};

  auto* boxes = reinterpret_cast<PackedAabb*>(types + 1);
  for (uint32_t each = 0; each < 256; ++each) {
    const BlockType& given = each == block ? type : typeOf(grid, each);
    types->byBlock[each] = given;
    types->byBlock[each].boxes = boxes;
    for (uint32_t i = 0; i < given.boxCount; ++i) *boxes++ = given.boxes[i];
    const auto& [material, density, fluid] = given.properties;
    types->hasMaterials |= maxOf(material.friction, material.restitution) >= 0.0f;
    types->hasFluids |= fluid.isPresent();
    types->parts.addIf(each, given.boxCount > 0);
    types->anchors.addIf(each, given.anchor != 0);
    grid.solid.addIf(each, each != 0 && given.solid != 0 && !fluid.isPresent());
  }
  releaseTypes(grid.types);
  grid.types = types;
  if (grid.body != nullptr) grid.body->stale = grid.bounds;
  return true;
}

}  // namespace scree
