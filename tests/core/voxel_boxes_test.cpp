#include "voxel_support.hpp"

namespace scree::voxel_test {
namespace {

std::vector<Aabb> boxesIn(const Grid& grid, const CellRange& range, const Cell& origin,
                          const BlockSet* blocks = nullptr) {
  std::vector<Aabb> boxes;
  forEachBox(grid, range, origin, blocks, [&](Float4 center, Float4 half) {
    boxes.push_back(around(toVec3(center), toVec3(half)));
    return true;
  });
  return boxes;
}

bool anyHolds(const std::vector<Aabb>& boxes, const Vec3& point) {
  for (const Aabb& box : boxes) {
    if (overlaps(box, {point, point})) return true;
  }
  return false;
}

/// When `bounds`, moving along `direction`, first overlaps `box`; `kHuge` if it never does.
float firstOverlap(const Aabb& bounds, const Vec3& direction, const Aabb& box) {
  float enter = 0.0f, leave = kHuge;
  for (int axis = 0; axis < 3; ++axis) {
    const float a = (box.min[axis] - bounds.max[axis]) / direction[axis];
    const float b = (box.max[axis] - bounds.min[axis]) / direction[axis];
    enter = maxOf(enter, minOf(a, b));
    leave = minOf(leave, maxOf(a, b));
  }
  return enter <= leave ? enter : kHuge;
}

}  // namespace

TEST_CASE("voxels: boxes cover just what is solid in the range") {
  Dice dice(4);
  BlockSet wet;
  wet.add(0);
  wet.add(kWater);
  wet.add(kSlab);
  for (int run = 0; run < 6; ++run) {
    const bool typed = run >= 3;
    const Cell center = kCenters[run % 3];
    PlainGrid plain = scatter(dice, center, typed ? kPost : kDirt);
    Grid grid;
    load(grid, plain);
    if (typed) defineBlockTypes(grid);
    for (int round = 0; round < 3000; ++round) {
      const Cell corner = dice.cellIn({center - 28, center + 24});
      const int longest = round % 500 == 0 ? 40 : round % 50 == 0 ? 18 : round % 4 == 0 ? 7 : 5;
      const CellRange range{corner, corner + dice.cellIn({Cell(1), Cell(longest)})};
      const bool filtered = typed && dice.oneIn(3);
      const std::vector<Aabb> boxes = boxesIn(grid, range, center, filtered ? &wet : nullptr);
      for (const Aabb& box : boxes) {
        REQUIRE(largest(maxOf(Vec3(range.min - Cell4(center)) - box.min,
                              box.max - Vec3(range.max - Cell4(center)))) <= 0.0f);
      }
      int wrong = 0;
      forEachCell(range, [&](const Cell& cell) {
        const uint8_t block = plain.get(cell);
        const Vec3 within = (Vec3(dice.cellIn({Cell(0), Cell(4)})) + 0.5f) / 4.0f;
        const Vec3 point = Vec3(cell - center) + within;
        const bool filled = block != 0 && anyHolds(partsOf(block), within);
        wrong += anyHolds(boxes, point) != (filled && (filtered ? wet.has(block) : block != kWater));
        wrong += isSolidAt(grid, center, point) != (filled && block != kWater);
      });
      REQUIRE(wrong == 0);
    }
  }
}

TEST_CASE("voxels: no box of whole cells could grow further in its range") {
  Dice dice(5);
  PlainGrid plain = scatter(dice, Cell(0), kDirt);
  Grid grid;
  load(grid, plain);
  for (int round = 0; round < 4000; ++round) {
    const Cell corner = dice.cellIn(plain.range);
    const CellRange range{corner, corner + dice.cellIn({Cell(1), Cell(round % 10 == 0 ? 17 : 5)})};
    for (const Aabb& box : boxesIn(grid, range, Cell(0))) {
      for (int side = 0; side < 6; ++side) {
        CellRange grown{Cell(box.min), Cell(box.max)};
        (side < 3 ? grown.min : grown.max).lanes[side % 3] += side < 3 ? -1 : 1;
        bool blocked = volumeOf(clipped(grown, range)) < volumeOf(grown);
        forEachCell(grown, [&](const Cell& cell) { blocked = blocked || plain.get(cell) == 0; });
        REQUIRE(blocked);
      }
    }
  }
}

TEST_CASE("voxels: a floor is one box and a corner three, across chunks, and so is a floor of slabs") {
  Grid grid;
  defineBlockTypes(grid);
  fill(grid, {{-20, -1, -20}, {20, 0, 20}}, kSlab);
  CHECK(boxesIn(grid, {Cell(-2), Cell(2)}, Cell(0)).size() == 1);
  fill(grid, {{-20, -1, -20}, {20, 0, 20}}, kStone);
  fill(grid, {{-20, -1, -20}, {0, 0, 0}}, kDirt);
  for (const int reach : {2, 8}) CHECK(boxesIn(grid, {Cell(-reach), Cell(reach)}, Cell(0)).size() == 1);
  fill(grid, {{-1, 0, -20}, {0, 9, 20}}, kStone);
  fill(grid, {{-20, 0, -1}, {20, 9, 0}}, kStone);
  for (const int reach : {2, 8}) CHECK(boxesIn(grid, {Cell(-1), Cell(reach)}, Cell(0)).size() == 3);
}

TEST_CASE("voxels: a search for boxes stops when asked, and a vast one costs by the chunks") {
  Dice dice(6);
  const CellRange all{Cell(-8 * kMaxCell), Cell(8 * kMaxCell)};
  Grid grid;
  Change change;
  for (int i = 0; i < 100; ++i)
    REQUIRE(setBlock(grid, dice.cellIn({Cell(-kMaxCell), Cell(kMaxCell)}), 1, change));
  CHECK(boxesIn(grid, all, Cell(0)).size() == 100);

  load(grid, scatter(dice, Cell(0), kPost));
  defineBlockTypes(grid);
  for (int round = 0; round < 500; ++round) {
    const Cell corner = dice.cellIn({Cell(-24), Cell(24)});
    int visits = 0;
    forEachBox(grid, {corner, corner + dice.between(2, 24)}, Cell(0), nullptr,
               [&](Float4, Float4) { return ++visits < 0; });
    REQUIRE(visits <= 1);
  }
}

TEST_CASE("voxels: a sweep finds the first cell that its bounds meet") {
  Dice dice(7);
  int hits = 0;
  for (const Cell& center : kCenters) {
    PlainGrid plain = scatter(dice, center, kPost);
    Grid grid;
    load(grid, plain);
    defineBlockTypes(grid);
    std::vector<Aabb> solid;
    forEachCell(plain.range, [&](const Cell& cell) {
      if (plain[cell] == 0 || plain[cell] == kWater) return;
      const Vec3 corner(cell - center);
      for (const Aabb& part : partsOf(plain[cell])) solid.push_back({corner + part.min, corner + part.max});
    });
    for (int round = 0; round < 150; ++round) {
      Vec3 direction = dice.vector(-1, 1);
      if (dice.oneIn(3)) direction[dice.between(0, 3)] = 0.0f;
      direction = unitOr(direction, kUp);
      const Vec3 start = dice.vector(-24, 24) - direction * (dice.oneIn(2) ? 0.0f : dice.real(0, 500));
      const Aabb bounds = around(start, dice.vector(0.0f, dice.oneIn(8) ? 12.0f : 1.0f));
      const float reach = dice.oneIn(2) ? __builtin_inff() : dice.real(0, 60);
      float expected = kHuge, found = kHuge;
      for (const Aabb& box : solid) expected = minOf(expected, firstOverlap(bounds, direction, box));
      const CoverBox moving{toFloat4(centerOf(bounds)), toFloat4(halfOf(bounds))};
      forEachBoxAlong(
          grid, moving, toFloat4(direction), reach, center, nullptr, [&](Float4 middle, Float4 half) {
            found = minOf(found, firstOverlap(bounds, direction, around(toVec3(middle), toVec3(half))));
            return found;
          });
      REQUIRE(minOf(found, reach) == minOf(expected, reach));
      hits += expected < minOf(reach, kHuge);
    }
  }
  CHECK(hits > 150);
}

}  // namespace scree::voxel_test
