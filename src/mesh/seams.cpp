#include "mesh/seams.hpp"

namespace scree {

bool risesPast(const Surface& surface, const Vec3& point, const Vec3& normal) {
  const float rounding = 1e-5f + 2e-7f * largest(absOf(point)), width = kSeamWidth + rounding;
  bool rises = false;
  forEachBatch(surface, point, Vec3(width), [&](const TriangleBatch& batch) {
    const Vec3x4* corners = batch.corners;
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 limit = width * sqrtOf(dot(area, area));
    // Near its plane, and no farther outside any of its edges.
    Mask4 near = absOf(dot(area, corners[0])) <= limit, above{};
    for (int k = 0; k < 3; ++k) {
      const Vec3x4 &corner = corners[k], edge = corners[k < 2 ? k + 1 : 0] - corner;
      near &= dot(cross(edge, corner), area) <= limit * sqrtOf(dot(edge, edge));
      above |= dot(corner, splat(normal)) > kSeamSlope * sqrtOf(dot(corner, corner)) + rounding;
    }
    rises = (laneBits(near & above) & batch.lanes) != 0;
    return rises ? -1.0f : 0.0f;
  });
  return rises;
}

}  // namespace scree
