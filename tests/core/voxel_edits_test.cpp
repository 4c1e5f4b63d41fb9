#include <cmath>

#include "voxel_support.hpp"
#include "voxels/grid_bytes.hpp"

namespace scree::voxel_test {
namespace {

/// One random edit, which can be made on a grid and on the oracle.
struct RandomEdit {
  enum Kind { kSet, kFill, kSphere, kRegion };

  RandomEdit(Dice& dice, const CellRange& space)
      : kind(static_cast<Kind>(dice.between(0, 4))), block(static_cast<uint8_t>(dice.between(0, 3) * 127)) {
    const Cell corner = dice.cellIn(space);
    range = {corner,
             corner + (kind == kSet ? Cell(1) : dice.cellIn({Cell(0), Cell(dice.oneIn(2) ? 6 : 36)}))};
    if (kind != kSet && dice.oneIn(3)) range = {range.min & ~15, (range.max + 15) & ~15};
    range = clipped(range, space);
    flag = dice.oneIn(2);
    only.add(dice.between(0, 3) * 127);
    if (kind == kSphere) {
      const Cell middle = dice.cellIn({space.min + 15, space.max - 15});
      const auto fraction = [&dice] { return 0.25 * dice.between(0, 4); };
      ball = {middle.x + fraction(), middle.y + fraction(), middle.z + fraction(), 0.5 * dice.between(0, 28)};
      range = {middle - 15, middle + 16};
    }
    if (kind == kRegion) {
      const int variety = dice.between(0, 3);
      source.resize(volumeOf(range) + 1);
      for (uint8_t& cell : source)
        cell = variety == 0 ? block : variety == 1 ? block * dice.between(0, 2) : dice.between(0, 256);
    }
  }

  bool apply(Grid& grid, Change& change) const {
    if (kind == kSet) return setBlock(grid, range.min, block, change);
    if (kind == kFill) return fillRange(grid, range, block, change);
    if (kind == kSphere) return fillSphere(grid, ball, block, flag ? &only : nullptr, change);
    return setRegion(grid, range, source.data(), flag, change);
  }

  Change apply(PlainGrid& plain) const {
    Change change;
    size_t index = 0;
    forEachCell(range, [&](const Cell& cell) {
      const uint8_t next = kind == kRegion ? source[index++] : block;
      if (kind == kRegion && flag && next == 0) return;
      if (kind == kSphere) {
        const double x = cell.x + 0.5 - ball.x, y = cell.y + 0.5 - ball.y, z = cell.z + 0.5 - ball.z;
        if (std::sqrt(x * x + y * y + z * z) > ball.radius || (flag && !only.has(plain.get(cell)))) return;
      }
      if (plain[cell] == next) return;
      plain[cell] = next;
      include(change.range, {cell, cell + 1});
      ++change.count;
    });
    return change;
  }

  Kind kind;
  uint8_t block;
  CellRange range;
  /// `skipEmpty`, or whether `only` applies.
  bool flag = false;
  BlockSet only;
  CellBall ball;
  std::vector<uint8_t> source;
};

uint64_t hashOf(const Grid& grid) {
  Hasher hasher;
  hashGrid(grid, hasher);
  return hasher.state;
}

std::vector<uint8_t> bytesOf(const Grid& grid) {
  ByteWriter writer;
  writeGrid(grid, writer);
  return {writer.bytes.begin(), writer.bytes.end()};
}

bool holdsSame(const Grid& grid, const PlainGrid& plain) {
  std::vector<uint8_t> cells(plain.cells.size(), 99);
  getRegion(grid, plain.range, cells.data());
  return cells == plain.cells;
}

}  // namespace

TEST_CASE("voxels: edits match a plain array, and report just the cells that changed") {
  Dice dice(1);
  for (const Cell& center : kCenters) {
    const size_t before = allocatedBytes();
    Grid grid;
    PlainGrid plain({center - 24, center + 24});
    for (int round = 0; round < 600; ++round) {
      CAPTURE(round);
      const RandomEdit edit(dice, plain.range);
      Change change;
      REQUIRE(edit.apply(grid, change));
      const Change expected = edit.apply(plain);
      REQUIRE(change.count == expected.count);
      REQUIRE((change.range == expected.range));
      REQUIRE(holdsSame(grid, plain));
      for (int i = 0; i < 20; ++i) {
        const Cell cell = dice.cellIn({center - 30, center + 30});
        REQUIRE(getBlock(grid, cell) == plain.get(cell));
      }
      if (round % 20 != 0) continue;
      Grid twin;
      load(twin, plain);
      REQUIRE(hashOf(twin) == hashOf(grid));
    }
    fill(grid, plain.range, 0);
    CHECK(grid.bounds.empty());
    CHECK(allocatedBytes() == before);
  }
}

TEST_CASE("voxels: an edit that runs out of memory changes nothing") {
  Dice dice(2);
  const size_t before = allocatedBytes();
  int failures = 0;
  for (int run = 0; run < 8; ++run) {
    Grid grid;
    PlainGrid plain({Cell(-24), Cell(24)});
    for (int round = 0; round < 25; ++round) {
      const RandomEdit edit(dice, plain.range);
      const uint64_t hash = hashOf(grid);
      const CellRange bounds = grid.bounds;
      for (int allowed = 0;; ++allowed) {
        Change change;
        failAllocationsAfter(allowed);
        const bool done = edit.apply(grid, change);
        failAllocationsAfter(-1);
        if (done) break;
        ++failures;
        REQUIRE(change.count == 0);
        REQUIRE(hashOf(grid) == hash);
        REQUIRE((grid.bounds == bounds));
      }
      edit.apply(plain);
      REQUIRE(holdsSame(grid, plain));
    }
  }
  CHECK(failures > 200);
  CHECK(allocatedBytes() == before);
}

TEST_CASE("voxels: editing a clone leaves the original alone, also where memory runs out") {
  Dice dice(4);
  const size_t before = allocatedBytes();
  std::vector<std::pair<uint32_t, std::vector<uint8_t>>> originals;
  uint32_t current = createGrid(nullptr);
  PlainGrid plain({Cell(-40), Cell(40)});
  for (int round = 0; round < 150; ++round) {
    originals.emplace_back(current, bytesOf(resourceAt<Grid>(current)));
    current = cloneGrid(resourceAt<Grid>(current));
    Grid& grid = editableGrid(current);
    if (round % 40 == 39) REQUIRE(setBlockType(grid, 127, {{}, round % 80 == 79}));
    const std::vector<uint8_t> bytes = bytesOf(grid);
    const RandomEdit edit(dice, plain.range);
    for (int allowed = 0;; allowed += 1 + allowed / 8) {
      Change change;
      failAllocationsAfter(allowed);
      const bool done = edit.apply(grid, change);
      failAllocationsAfter(-1);
      if (done) break;
      REQUIRE(bytesOf(grid) == bytes);
    }
    edit.apply(plain);
    REQUIRE(holdsSame(grid, plain));
  }
  releaseResource(current);
  for (const auto& [resource, bytes] : originals) {
    CHECK(bytesOf(resourceAt<Grid>(resource)) == bytes);
    releaseResource(resource);
  }
  CHECK(allocatedBytes() == before);
}

TEST_CASE("voxels: a grid's bytes give it back, and damaged ones give a sound grid or none") {
  Dice dice(5);
  const size_t before = allocatedBytes();
  {
    Grid grid;
    Change change;
    const PackedAabb slab{{0, 0, 0}, {1, 0.5f, 1}};
    REQUIRE(setBlockType(grid, 127, {{{0.1f, -1.0f}, 500.0f, {}}, 1, 1, 1, &slab}));
    REQUIRE(setBlockType(grid, 9, {{{}, -1.0f, {1000.0f, 2.0f, {1, 0, 0}}}}));
    for (int round = 0; round < 12; ++round)
      REQUIRE(RandomEdit(dice, {Cell(-16), Cell(16)}).apply(grid, change));
    const std::vector<uint8_t> bytes = bytesOf(grid);
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
      std::vector<uint8_t> given = bytes;
      if (round > 0) given[dice.between(0, 200)] = dice.between(0, 256);
      if (round % 10 == 9) given.resize(dice.between(0, static_cast<int>(bytes.size())));
      ByteReader reader{given.data(), given.data() + given.size()};
      const uint32_t resource = readGrid(reader);
      REQUIRE((resource == kNoResource) == (reader.fault != nullptr));
      refused += resource == kNoResource ? 1 : 0;
      if (resource == kNoResource) continue;
      if (round == 0) CHECK(bytesOf(resourceAt<Grid>(resource)) == bytes);
      REQUIRE(fillRange(editableGrid(resource), kAllCells, 0, change));
      REQUIRE(resourceAt<Grid>(resource).chunks.size() == 0);
      releaseResource(resource);
    }
    CHECK((refused > 300 && refused < 1000));
  }
  CHECK(allocatedBytes() == before);
}

TEST_CASE("voxels: boxes come in the same order, however the chunks were made") {
  Dice dice(6);
  for (int round = 0; round < 50; ++round) {
    std::vector<Cell> cells(dice.between(2, 80));
    for (Cell& cell : cells) cell = dice.cellIn({Cell(-100), Cell(100)});
    Grid forward, backward;
    Change change;
    for (size_t i = 0; i < cells.size(); ++i) {
      REQUIRE(setBlock(forward, cells[i], 1, change));
      REQUIRE(setBlock(backward, cells[cells.size() - 1 - i], 1, change));
    }
    REQUIRE(backward.chunks.fit(1000 * (round % 2) + backward.chunks.size()));
    const auto boxesOf = [](const Grid& grid) {
      std::vector<Vec3> corners;
      forEachBox(grid, kAllCells, Cell(0), nullptr, [&](Float4 center, Float4 half) {
        corners.push_back(toVec3(center - half));
        return true;
      });
      return corners;
    };
    REQUIRE(boxesOf(forward).size() == countSolidCells(forward));
    REQUIRE((boxesOf(forward) == boxesOf(backward)));
  }
}

TEST_CASE("voxels: a block type that runs out of memory changes nothing") {
  Grid grid;
  const uint64_t hash = hashOf(grid);
  const size_t before = allocatedBytes();
  const PackedAabb slab{{0, 0, 0}, {1, 0.5f, 1}};
  for (int allowed = 0;; ++allowed) {
    failAllocationsAfter(allowed);
    const bool done = setBlockType(grid, 4, {{{0.1f, 0.2f}, -1.0f, {}}, 0, 0, 1, &slab});
    failAllocationsAfter(-1);
    if (done) {
      CHECK(allowed > 0);
      break;
    }
    CHECK(hashOf(grid) == hash);
    CHECK(allocatedBytes() == before);
  }
}

TEST_CASE("voxels: a block type applies to existing cells, and can be set back") {
  Grid grid;
  fill(grid, {Cell(-2), Cell(2)}, 7);
  const uint64_t hash = hashOf(grid);
  const PackedAabb slab{{0, 0, 0}, {1, 0.5f, 1}};
  REQUIRE(setBlockType(grid, 7, {{{0.1f, -1.0f}, -1.0f, {}}, 1, 0, 1, &slab}));
  CHECK(hasMaterials(grid));
  CHECK(blockMaterial(grid, 7).friction == 0.1f);
  CHECK(blockMaterial(grid, 8).friction < 0.0f);
  CHECK(isSolidAt(grid, Cell(0), {-0.5f, -0.75f, 0.5f}));
  CHECK_FALSE(isSolidAt(grid, Cell(0), {-0.5f, -0.25f, 0.5f}));
  CHECK(hashOf(grid) != hash);
  REQUIRE(setBlockType(grid, 7, {{}, false}));
  CHECK_FALSE(isSolidAt(grid, Cell(0), {-0.5f, -0.75f, 0.5f}));
  CHECK(hashOf(grid) != hash);
  REQUIRE(setBlockType(grid, 7, {}));
  CHECK_FALSE(hasMaterials(grid));
  CHECK(hashOf(grid) == hash);
}

TEST_CASE("voxels: cells beyond the grid's edge stay empty") {
  Grid grid;
  Change change;
  const uint8_t row[] = {1, 2, 3, 4};
  REQUIRE(setRegion(grid, {{-kMaxCell - 2, 0, 0}, {-kMaxCell + 2, 1, 1}}, row, false, change));
  CHECK(change.count == 2);
  CHECK(getBlock(grid, {-kMaxCell, 0, 0}) == 3);
  CHECK(getBlock(grid, {-kMaxCell - 1, 0, 0}) == 0);
  CHECK(getBlock(grid, {3 * kMaxCell, 0, 0}) == 0);
}

TEST_CASE("voxels: emptying the whole space costs by the chunks in it") {
  Dice dice(3);
  const size_t before = allocatedBytes();
  const CellRange all{Cell(-kMaxCell), Cell(kMaxCell)};
  Grid grid;
  Change change;
  for (int i = 0; i < 3000; ++i) REQUIRE(setBlock(grid, dice.cellIn(all), 1 + i % 2, change));
  BlockSet ones;
  ones.add(1);
  REQUIRE(fillSphere(grid, {0, 0, 0, 1e7}, 0, &ones, change));
  CHECK(change.count == 1500);
  REQUIRE(fillRange(grid, all, 0, change));
  CHECK(change.count == 1500);
  CHECK(allocatedBytes() == before);
}

TEST_CASE("voxels: memory follows what the grid holds") {
  const size_t before = allocatedBytes();
  Grid grid;
  CHECK(sizeof grid <= 160);
  // 56 in wasm, where a pointer has four bytes.
  constexpr size_t kUniformBytes = 84;

  SUBCASE("a uniform chunk takes a few dozen bytes") {
    for (int count = 1; count <= 600; ++count) {
      fill(grid, {{16 * count, 0, 0}, {16 * count + 16, 16, 16}}, 1 + count % 255);
      REQUIRE(allocatedBytes() - before <= kUniformBytes * count);
    }
  }
  SUBCASE("also when it was filled a cell at a time, over other blocks") {
    Change change;
    forEachCell({Cell(0), Cell(16)},
                [&](const Cell& cell) { REQUIRE(setBlock(grid, cell, 1 + cell.x, change)); });
    forEachCell({Cell(0), Cell(16)}, [&](const Cell& cell) { REQUIRE(setBlock(grid, cell, 9, change)); });
    CHECK(allocatedBytes() - before <= kUniformBytes);
  }
  SUBCASE("streaming gives all of it back, and the bounds follow") {
    fill(grid, {{0, 0, 0}, {100, 3, 100}}, 1);
    const size_t resident = allocatedBytes();
    const auto place = [](int i) { return CellRange{{16 * i, 32, 0}, {16 * i + 16, 40, 16}}; };
    for (int i = 0; i < 10000 + 300; ++i) {
      if (i < 10000) fill(grid, place(i), 2);
      if (i >= 300) fill(grid, place(i - 300), 0);
    }
    CHECK(allocatedBytes() == resident);
    fill(grid, {{0, 0, 0}, {100, 3, 100}}, 0);
    for (int i = 0; i < 1000; ++i) {
      fill(grid, place(i), 2);
      if (i >= 40) fill(grid, place(i - 40), 0);
    }
    CHECK(grid.bounds.max[0] - grid.bounds.min[0] <= 16 * 60);
  }
}

}  // namespace scree::voxel_test
