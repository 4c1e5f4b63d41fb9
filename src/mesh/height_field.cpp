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

float depthUnder(const HeightField& field, Float4 point) {
  const Float4 end = field.bounds.max.lanes();
  if ((laneBits((point < 0.0f) | (point > end)) & 5) != 0) return -kHuge;
  // The far borders belong to the last cells.
  const Mask4 cell = __builtin_convertvector(minOf(keep(Mask4{-1, 0, -1, 0}, point), end - 1.0f), Mask4);
  if (isHole(field, cell[0], cell[2])) return -kHuge;
  const Float4 within = point - __builtin_convertvector(cell, Float4);
  const float* near = field.tileAt(cell[0], cell[2])->samplesAt(cell[0], cell[2]);
  const float* far = near + HeightTile::kSamples;
  // The weights of the corners beside the cut, and the rest for that of the triangle's own.
  const float u = minOf(within[0], 1.0f - within[2]), v = minOf(within[2], 1.0f - within[0]);
  const float own = u < within[0] ? far[1] : near[0];
  return own + (near[1] - own) * u + (far[0] - own) * v - point[1];
}

}  // namespace scree
