#include "mesh/height_field.hpp"

namespace scree {

float heightOf(const HeightField& field, uint32_t column, uint32_t row) {
  // The last sample of a side may be in no tile but as the border of the one before.
  const uint32_t left = column > 0 ? 1 : 0, back = row > 0 ? 1 : 0;
  return field.tileAt(column - left, row - back)
      ->samplesAt(column - left, row - back)[left + HeightTile::kSamples * back];
}

bool isHole(const HeightField& field, uint32_t column, uint32_t row) {
  return ((field.tileAt(column, row)->solid[row % HeightTile::kCells] >> (column % HeightTile::kCells)) &
          1) == 0;
}

float depthUnder(const HeightField& field, const Vec3& point) {
  if (minOf(point.x, point.z) < 0.0f || point.x > field.bounds.max.x || point.z > field.bounds.max.z)
    return -kHuge;
  // The far borders belong to the last cells.
  const Vec3 corner = minOf({floorOf(point.x), 0.0f, floorOf(point.z)}, field.bounds.max - 1.0f);
  const Cell cell(corner);
  const uint32_t column = cell.x, row = cell.z;
  if (isHole(field, column, row)) return -kHuge;
  const float u = point.x - corner.x, v = point.z - corner.z;
  const float* near = field.tileAt(column, row)->samplesAt(column, row);
  const float* far = near + HeightTile::kSamples;
  const float height = u + v <= 1.0f
                           ? near[0] + (near[1] - near[0]) * u + (far[0] - near[0]) * v
                           : far[1] + (far[0] - far[1]) * (1.0f - u) + (near[1] - far[1]) * (1.0f - v);
  return height - point.y;
}

}  // namespace scree
