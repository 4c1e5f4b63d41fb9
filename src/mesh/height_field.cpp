#include "mesh/height_field.hpp"

#include "mesh/walk.hpp"

namespace scree {
namespace {

constexpr uint32_t kCells = HeightTile::kCells, kSamples = HeightTile::kSamples;

SCREE_INLINE const float* samplesOf(const HeightTile& tile, uint32_t column, uint32_t row) {
  return tile.heights + column % kCells + kSamples * (row % kCells);
}

/// Visits the triangles of a cell and of the next in its row, if that is in the same tile.
SCREE_INLINE float visitCells(const HeightField& field, uint32_t column, uint32_t row,
                              const BatchVisitor& visit) {
  const HeightTile& tile = *field.tileAt(column, row);
  const uint32_t solid = tile.solid[row % kCells] >> (column % kCells);
  const uint32_t lanes = (solid & 1) * 3 + (solid & 2) * 6;
  if (lanes == 0) return kHuge;
  const float* samples = samplesOf(tile, column, row);
  const Float4 near = load4(samples), far = load4(samples + kSamples);
  const Float4 x = splat(static_cast<float>(column)), z = splat(static_cast<float>(row));
  return visit({{{x + Float4{0, 1, 1, 2}, shuffle<0, 5, 1, 6>(near, far), z + Float4{0, 1, 0, 1}},
                 {x + Float4{0, 1, 1, 2}, shuffle<4, 1, 5, 2>(near, far), z + Float4{1, 0, 1, 0}},
                 {x + Float4{1, 0, 2, 1}, shuffle<1, 4, 2, 5>(near, far), z + Float4{0, 1, 0, 1}}},
                2 * (column + (field.columns - 1) * row),
                lanes});
}

/// For `walkAlong`. A node is named by its level and its lowest cell. The leaves are of level 1.
struct FieldTree {
  static constexpr uint32_t kSideBits = 14, kLevelShift = 2 * kSideBits;

  const HeightField& field;

  static uint32_t levelOf(uint32_t node) { return node >> kLevelShift; }
  static uint32_t columnOf(uint32_t node) { return node % (1u << kSideBits); }
  static uint32_t rowOf(uint32_t node) { return columnOf(node >> kSideBits); }
  static bool isLeaf(uint32_t node) { return levelOf(node) == 1; }

  [[nodiscard]] Aabb4 boundsOfChildren(uint32_t node) const {
    const HeightRanges& ranges = field.rangesAt(levelOf(node), columnOf(node), rowOf(node));
    const auto width = static_cast<float>(1 << (levelOf(node) - 1));
    const Float4 x = static_cast<float>(columnOf(node)) + Float4{0, 1, 0, 1} * width;
    const Float4 z = static_cast<float>(rowOf(node)) + Float4{0, 0, 1, 1} * width;
    return {{x, ranges.min, z}, {x + width, ranges.max, z + width}};
  }
  [[nodiscard]] static uint32_t child(uint32_t node, uint32_t lane) {
    return node - (1u << kLevelShift) + (((lane & 1) | (lane >> 1) << kSideBits) << (levelOf(node) - 1));
  }
  [[nodiscard]] float visitLeaf(uint32_t node, const BatchVisitor& visit) const {
    float reach = kHuge;
    for (uint32_t row = rowOf(node); row < rowOf(node) + 2 && reach >= 0.0f; ++row)
      reach = minOf(reach, visitCells(field, columnOf(node), row, visit));
    return reach;
  }
};

/// The cell at a coordinate, along a side of so many samples.
SCREE_INLINE uint32_t cellAt(float coordinate, uint32_t samples) {
  return static_cast<int32_t>(clampOf(coordinate, 0.0f, static_cast<float>(samples - 2)));
}

}  // namespace

float heightOf(const HeightField& field, uint32_t column, uint32_t row) {
  // The last sample of a side may be in no tile but as the border of the one before.
  const uint32_t left = column > 0 ? 1 : 0, back = row > 0 ? 1 : 0;
  return samplesOf(*field.tileAt(column - left, row - back), column - left,
                   row - back)[left + kSamples * back];
}

bool isHole(const HeightField& field, uint32_t column, uint32_t row) {
  return ((field.tileAt(column, row)->solid[row % kCells] >> (column % kCells)) & 1) == 0;
}

float depthUnder(const HeightField& field, const Vec3& point) {
  const uint32_t column = cellAt(point.x, field.columns), row = cellAt(point.z, field.rows);
  const float u = point.x - static_cast<float>(column), v = point.z - static_cast<float>(row);
  if (minOf(u, v) < 0.0f || maxOf(u, v) > 1.0f || isHole(field, column, row)) return -kHuge;
  const float* near = samplesOf(*field.tileAt(column, row), column, row);
  const float* far = near + kSamples;
  const float height = u + v <= 1.0f
                           ? near[0] + (near[1] - near[0]) * u + (far[0] - near[0]) * v
                           : far[1] + (far[0] - far[1]) * (1.0f - u) + (near[1] - far[1]) * (1.0f - v);
  return height - point.y;
}

void forEachBatch(const HeightField& field, const Aabb& bounds, const BatchVisitor& visit) {
  if (!overlaps(bounds, field.bounds)) return;
  const uint32_t firstColumn = cellAt(bounds.min.x, field.columns),
                 lastColumn = cellAt(bounds.max.x, field.columns);
  const uint32_t firstRow = cellAt(bounds.min.z, field.rows), lastRow = cellAt(bounds.max.z, field.rows);
  if (lastColumn - firstColumn + lastRow - firstRow > kCells) {
    // Wide bounds are better served by the tree.
    const Aabb within{maxOf(bounds.min, field.bounds.min), minOf(bounds.max, field.bounds.max)};
    forEachBatchAlong(field, {centerOf(within), halfOf(within), kUp, 0.0f}, visit);
    return;
  }
  for (uint32_t row = firstRow; row <= lastRow; ++row) {
    for (uint32_t column = firstColumn; column <= lastColumn;
         column += column % kCells == kCells - 1 ? 1 : 2) {
      if (visitCells(field, column, row, visit) < 0.0f) return;
    }
  }
}

void forEachBatchAlong(const HeightField& field, const BoxPath& path, const BatchVisitor& visit) {
  walkAlong(FieldTree{field}, field.topLevel << FieldTree::kLevelShift, field.bounds, path, visit);
}

}  // namespace scree
