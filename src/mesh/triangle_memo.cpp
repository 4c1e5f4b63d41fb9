#include "mesh/triangle_memo.hpp"

namespace scree {
namespace {

/// Of the lattice, in m.
constexpr float kSpacing = 0.5f;

}  // namespace

void TriangleMemo::walk(const Surface& surface, const SurfaceSearch& search, const BatchVisitor& visit) {
  // The centre moves by up to half a spacing. The half extents are rounded up to quarters of one, and grow by
  // two.
  const Float4 point = floorOf(search.center.lanes() / kSpacing + 0.5f) * kSpacing;
  const Float4 size = (floorOf(search.half.lanes() * (4.0f / kSpacing)) + 3.0f) * (kSpacing / 4.0f);
  const Float4 scale = surface.scale.lanes();
  const Mask4 differs = (point != lastCenter) | (size != lastHalf) | (scale != lastScale);
  if ((laneBits(differs) & 7) != 0 || surface.mesh->hash != lastMesh) {
    lastCenter = point;
    lastHalf = size;
    lastScale = scale;
    lastMesh = surface.mesh->hash;
    count = 0;
    scree::walk(surface, {toVec3(point), toVec3(size)}, [this](const TriangleBatch& batch) {
      if (++count > kMaxBatches) return -1.0f;
      batches[count - 1] = batch;
      return 0.0f;
    });
  }
  if (count > kMaxBatches) return scree::walk(surface, search, visit);
  for (uint32_t i = 0; i < count; ++i) visit(batches[i]);
}

}  // namespace scree
