#include "collision/voxel_solid.hpp"

namespace scree {

bool VoxelSolid::isCovered(const CoverBox& box, Float4 point, Float4 normal, Float4 toward) const {
  const float probe = kProbe * cellSize;
  const Float4 face = select(normal > 0.0f, box.half, -box.half);
  const Mask4 onFace =
      (absOf(normal) > 1e-6f) & (absOf(point - face) < probe + minOf(kSlop, 0.1f * cellSize));
  // Drawn towards the other shape, or a floor's point at the foot of a wall would count as covered.
  const Float4 drawn = select(onFace, face, point + 0.2f * (toward - point));
  const Float4 inside = box.center + clampOf(drawn, probe - box.half, box.half - probe);
  const Float4 beyond = box.center + face + select(normal > 0.0f, splat(probe), splat(-probe));
  for (uint32_t axes = laneBits(onFace) & 7; axes != 0; axes &= axes - 1) {
    if (holds(select(axisMask(axes & (0 - axes)), beyond, inside))) return true;
  }
  return false;
}

}  // namespace scree
