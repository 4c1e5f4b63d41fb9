#include "fuzz/surfaces.hpp"

#include "dynamics/heights.hpp"
#include "dynamics/shapes.hpp"
#include "fuzz/calls.hpp"
#include "shapes/surface_pieces.hpp"

namespace scree::fuzz {
namespace {

/// Small enough for any scale here.
std::vector<float> randomHeights(Values& values, uint32_t count) {
  std::vector<float> heights(count);
  for (float& height : heights) height = values.oneIn(2) ? 0.0f : values.signedAmount(2.0f, 100.0f);
  return heights;
}

uint32_t randomMesh(Values& values) {
  // Corners on a coarse lattice give shared edges, doubles and triangles with no area.
  std::vector<Float3> corners{{-6, 0, -6}, {0, 0, 6}, {6, 0, -6}};
  for (int count = 3 * values.between(0, 30); count > 0; --count) {
    corners.push_back(values.oneIn(2) ? 4.0f * Vec3(values.cellIn({Cell(-1), Cell(2)}))
                                      : values.signedVector(4.0f, 100.0f));
  }
  const auto count = static_cast<uint32_t>(corners.size());
  bool hasArea = true;
  return createMesh({corners.data(), nullptr, count / 3}, hasArea);
}

}  // namespace

void addSurface(Driver& driver, Values& values, uint32_t body) {
  const auto scale = [&] {
    return values.amount(0.5f, 2.0f, kMinScale, 1e5f) * (values.oneIn(4) ? -1.0f : 1.0f);
  };
  ShapeSettings settings;
  Geometry& geometry = settings.geometry;
  geometry = {values.oneIn(2) ? ShapeKind::Mesh : ShapeKind::HeightField, {scale(), scale(), scale()}};
  const uint32_t columns = values.between(2, 9), rows = values.among({2, 7, 35});
  if (geometry.kind == ShapeKind::Mesh) {
    geometry.oneSided = values.oneIn(3);
  } else {
    geometry.thickness = values.amount(0.0f, 20.0f, 0.0f, kMaxSize);
  }
  const bool made = driver.attempt([&] {
    geometry.resource = geometry.kind == ShapeKind::Mesh
                            ? randomMesh(values)
                            : createHeightField(columns, rows, randomHeights(values, columns * rows).data());
    return geometry.resource != kNoResource;
  });
  if (!made) return;
  if (values.oneIn(2)) values.vary(settings);
  driver.addShape(body, settings);
  releaseResource(geometry.resource);
}

void editHeights(Driver& driver, Values& values) {
  World& world = driver.world();
  std::vector<uint32_t> fields = driver.shapes;
  std::erase_if(fields, [&](uint32_t shape) {
    return world.placements[shape].geometry.kind != ShapeKind::HeightField;
  });
  if (fields.empty()) return;
  const uint32_t shape = pick(values, fields);
  const HeightField& field = *surfaceOf(world.placements[shape].geometry).field;
  const auto upTo = [&](uint32_t end) {
    return static_cast<uint32_t>(values.between(0, static_cast<int>(end)));
  };
  const uint32_t column = upTo(field.columns - 1), row = upTo(field.rows - 1);
  const SampleRange range{column, row, 1 + upTo(field.columns - column), 1 + upTo(field.rows - row)};
  const std::vector<float> heights = randomHeights(values, range.columns * range.rows);
  const int edit = values.between(0, 4);
  driver.attempt([&] {
    return edit < 2 ? setHole(world, shape, column, row, edit == 0)
                    : setHeights(world, shape, range, heights.data());
  });
}

}  // namespace scree::fuzz
