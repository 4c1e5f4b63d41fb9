#include "fuzz/grids.hpp"

#include <doctest/doctest.h>

#include "dynamics/splitting.hpp"
#include "fuzz/calls.hpp"
#include "scene/blast.hpp"

namespace scree::fuzz {
namespace {

/// Past this many bodies, nothing is split.
constexpr size_t kMostBodies = 60;

/// kNone if there is none.
uint32_t pickGrid(const Driver& driver, Values& values) {
  std::vector<uint32_t> grids = driver.shapes;
  std::erase_if(grids, [&](uint32_t shape) { return !ownsGrid(driver.world().placements[shape].geometry); });
  return grids.empty() ? kNone : pick(values, grids);
}

void setRandomBlockType(Driver& driver, Values& values, uint32_t shape) {
  BlockType settings;
  PackedAabb boxes[3];
  for (PackedAabb& box : boxes) {
    box.min = maxOf(0.25f * Vec3(values.cellIn({Cell(-2), Cell(4)})), kZero);
    box.max = minOf(box.min + (values.isExtreme() ? Vec3(1e-6f) : values.vector(0.1f, 2.0f)), Vec3(1.0f));
  }
  settings.boxes = boxes;
  settings.boxCount = values.between(0, 4);
  settings.solid = !values.oneIn(4);
  settings.anchor = values.oneIn(4);
  if (values.oneIn(2))
    settings.properties.material = {values.amount(0, 1, 0, 1e6f), values.amount(0, 1, 0, 100)};
  if (values.oneIn(3)) settings.properties.density = values.amount(10.0f, 8000.0f, 0.0f, kMaxMagnitude);
  if (!settings.solid && values.oneIn(2)) settings.properties.fluid = values.fluid();
  const auto block = static_cast<uint8_t>(values.between(1, 5));
  driver.editGrid(shape, true, [&](Grid& grid, Change& change) {
    change = {grid.bounds, 1};
    return setBlockType(grid, block, settings);
  });
}

}  // namespace

void editGrid(Driver& driver, Values& values) {
  const uint32_t shape = pickGrid(driver, values);
  if (shape == kNone) return;
  Cell corner = values.cellIn({{-7, -4, -7}, {6, 3, 6}});
  if (values.isExtreme())
    at(corner, values.between(0, 3)) = values.among({-kMaxCell, kMaxCell - 8, 5000, 40});
  Brush brush{.range = {corner, corner + values.cellIn({Cell(0), Cell(8)})},
              .block = static_cast<uint8_t>(values.among({0, 0, 0, 1, 1, 2, 3, 4})),
              .marks = !values.oneIn(5)};
  const QueryFilter only = values.filter();
  const CellBall ball{corner.x + 0.3, corner.y + 0.0, corner.z + 0.5, values.real(0.0f, 4.0f)};
  uint8_t blocks[8 * 8 * 8];
  switch (values.between(0, 5)) {
    case 0:
      brush.range.max = corner + 1;
      break;
    case 1:
      if (values.oneIn(20)) brush.range = {{-16, -16, -16}, {16, 0, 16}};
      if (values.oneIn(40)) brush = {.range = {Cell(-kMaxCell), Cell(kMaxCell + 1)}};
      break;
    case 2:
      brush.range = rangeOf(ball);
      brush.ball = &ball;
      if (only.hasBlocks != 0) brush.only = &only.blocks;
      break;
    case 3:
      for (uint8_t& each : blocks) each = values.oneIn(2) ? 0 : values.between(1, 5);
      brush.skipEmpty = values.oneIn(2);
      brush.source = blocks;
      break;
    default:
      return setRandomBlockType(driver, values, shape);
  }
  driver.paint(shape, brush);
}

void splitGrid(Driver& driver, Values& values) {
  const uint32_t shape = pickGrid(driver, values);
  if (shape == kNone || driver.bodies.size() > kMostBodies) return;
  const uint32_t minCells = values.between(1, 7), maxCells = values.among({20, 1000});
  Array<SplitPiece> pieces;
  Array<Crumb> crumbs;
  if (!driver.attempt([&] { return splitShape(driver.world(), shape, minCells, maxCells, pieces, crumbs); }))
    return;
  for (const SplitPiece& piece : pieces) {
    REQUIRE(
        (isDynamic(driver.world(), piece.body) && driver.world().placements[piece.shape].body == piece.body));
    driver.bodies.push_back(piece.body);
    driver.shapes.push_back(piece.shape);
  }
}

void explode(Driver& driver, Values& values) {
  const Blast blast{values.position(), values.amount(0.0f, 8.0f, 0.0f, kMaxSize),
                    values.amount(0.0f, 3000.0f, 0.0f, kMaxMagnitude), values.filter().layerMask,
                    values.oneIn(2)};
  driver.attempt([&] { return scree::explode(driver.world(), blast); });
}

}  // namespace scree::fuzz
