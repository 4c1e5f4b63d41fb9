#include "shapes/grid_cover.hpp"

#include "voxels/grid_body.hpp"

namespace scree {

float weighGrid(const Geometry& geometry, float density, MassProperties& solid) {
  const Grid& grid = *gridOf(geometry);
  const GridMoments moments = momentsOf(grid, density);
  const double (&m)[4][4] = moments.mass;
  const double size = geometry.cellSize, total = m[3][3];
  solid = {};
  if (moments.volume == 0.0) return 0.0f;
  solid.volume = static_cast<float>(moments.volume * size * size * size);
  // With the covariance C of the mass about its centre, the inertia of one kilogram is tr(C) 1 - C.
  Mat3 covariance;
  for (int i = 0; i < 3; ++i) {
    solid.centroid[i] = static_cast<float>((grid.bounds.min[i] + m[i][3] / total) * size);
    for (int j = i; j < 3; ++j)
      covariance[i][j] = covariance[j][i] =
          static_cast<float>((m[i][j] - m[i][3] * m[j][3] / total) / total * size * size);
  }
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    solid.inertia[i] = -covariance[i];
    solid.inertia[i][i] = covariance[j][j] + covariance[k][k];
  }
  const double mass = total * size * size * size;
  return mass < 1e30 ? maxOf(static_cast<float>(mass), 1e-20f) : 1e30f;
}

void forEachCoverBox(const Geometry& geometry, const CoverVisitor& visit) {
  const Grid& grid = *gridOf(geometry);
  const GridBody& cover = *grid.body;
  const float size = geometry.cellSize;
  for (const CoverTile& tile : cover.tiles) {
    const auto give = [&](const CoverBox& box, bool isTile) {
      return visit(makeBox(toVec3(box.half) * size), toVec3((grid.bounds.min.floats() + box.center) * size),
                   isTile);
    };
    if (!give(tile.bounds, true)) continue;
    for (uint32_t i = tile.firstBox; i < tile.endBox; ++i) {
      if (!give(cover.boxes[i], false)) return;
    }
  }
}

float gapFromGrid(const ShapeView& grid, const ShapeView& other, float enough) {
  float least = kHuge;
  forEachCoverBox(grid.geometry, [&](const Geometry& box, Vec3 center, bool isTile) {
    const Transform pose{toWorld(grid.pose, center), grid.pose.rotation};
    const float gap = isComposite(other.geometry) ? gapToComposite(box, pose, other, enough)
                                                  : gapBetween(box, pose, other.geometry, other.pose);
    if (isTile && gap <= enough) return true;
    least = minOf(least, gap);
    return !isTile && gap > enough;
  });
  return least;
}

}  // namespace scree
