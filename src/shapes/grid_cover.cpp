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
  double covariance[3][3];
  for (int i = 0; i < 3; ++i) {
    at(solid.centroid, i) = static_cast<float>((at(grid.bounds.min, i) + m[i][3] / total) * size);
    for (int j = i; j < 3; ++j)
      covariance[i][j] = covariance[j][i] = (m[i][j] - m[i][3] * m[j][3] / total) / total * size * size;
  }
  const double trace = covariance[0][0] + covariance[1][1] + covariance[2][2];
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j)
      at(solid.inertia[i], j) = static_cast<float>((i == j ? trace : 0.0) - covariance[i][j]);
  }
  const double mass = total * size * size * size;
  return mass < 1e30 ? maxOf(static_cast<float>(mass), 1e-20f) : 1e30f;
}

void forEachCoverBox(const Geometry& geometry, const CoverVisitor& visit) {
  const GridBody& cover = *gridOf(geometry)->body;
  const float size = geometry.cellSize;
  for (const CoverTile& tile : cover.tiles) {
    const auto give = [&](const CoverBox& box, bool isTile) {
      return visit(makeBox(toVec3(box.half) * size), (Vec3(tile.place.min) + toVec3(box.center)) * size,
                   isTile);
    };
    if (!give(tile.bounds, true)) continue;
    for (uint32_t i = 0; i < tile.boxCount; ++i) {
      if (!give(cover.boxes[tile.firstBox + i], false)) return;
    }
  }
}

float gapFromGrid(const ShapeView& grid, const ShapeView& other, float enough) {
  float least = kHuge;
  forEachCoverBox(grid.geometry, [&](const Geometry& box, const Vec3& center, bool isTile) {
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
