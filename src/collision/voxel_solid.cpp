#include "collision/voxel_solid.hpp"

namespace scree {
namespace {

/// A covered point is in a notch if it is this much deeper than any legal one, in m.
constexpr float kNotchDepth = 0.4f * kSlop;

}  // namespace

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

void noteCovered(PatchSet& covered, Vec3 normal, const ContactPoint& point) {
  if (point.separation < -kNotchDepth && covered.count < kMaxPatches)
    covered.patches[covered.count++] = {normal, 1, {point}};
}

void addNotches(PatchSet& contact, PatchSet& covered, const Geometry& convex) {
  if (covered.count == 0) return;
  float deepest = 0.0f;
  for (uint32_t i = 0; i < contact.count; ++i) deepest = minOf(deepest, deepestOf(contact.patches[i]));
  for (Patch* patch = covered.patches; patch != covered.patches + covered.count; ++patch) {
    float& separation = patch->points[0].separation;
    if (separation > deepest - kNotchDepth) continue;
    separation += kSlop;
    addPatch(contact, *patch, convex);
  }
}

}  // namespace scree
