#include "dynamics/heights.hpp"

#include "dynamics/shapes.hpp"

namespace scree {
namespace {

/// `edit` is given the shape's field and returns the version that has the change. `cells` are those that it
/// affects, and may reach past the field.
bool editField(World& world, uint32_t shape, const Aabb& cells, const Callback<uint32_t(uint32_t)>& edit) {
  Geometry& geometry = world.placements[shape].geometry;
  const Aabb before = localBoundsOf(viewOf(world, shape));
  const uint32_t edited = edit(geometry.resource);
  if (edited == kNoResource) return false;
  if (edited != geometry.resource) releaseResource(geometry.resource);
  world.shapes[shape].settings.geometry.resource = geometry.resource = edited;

  const Vec3 a = cells.min * geometry.scale, b = cells.max * geometry.scale;
  const Aabb both = merged(before, localBoundsOf(viewOf(world, shape)));
  Aabb changed{minOf(a, b), maxOf(a, b)};
  changed.min.y = both.min.y;
  changed.max.y = both.max.y;
  compositeEdited(world, shape, changed, true);
  return true;
}

Vec3 sampleAt(uint32_t column, uint32_t row) {
  return {static_cast<float>(column), 0.0f, static_cast<float>(row)};
}

}  // namespace

bool setHeights(World& world, uint32_t shape, const SampleRange& range, const float* heights) {
  const Aabb cells{sampleAt(range.column, range.row) - 1.0f,
                   sampleAt(range.column + range.columns, range.row + range.rows)};
  return editField(world, shape, cells, [&](uint32_t field) { return setHeights(field, range, heights); });
}

bool setHole(World& world, uint32_t shape, uint32_t column, uint32_t row, bool hole) {
  return editField(world, shape, {sampleAt(column, row), sampleAt(column + 1, row + 1)},
                   [&](uint32_t field) { return setHole(field, column, row, hole); });
}

}  // namespace scree
