#pragma once

#include <doctest/doctest.h>

#include <vector>

#include "dice.hpp"
#include "voxels/edits.hpp"

namespace scree::voxel_test {

template <class Visit>
void forEachCell(const CellRange& range, const Visit& visit) {
  for (int z = range.min[2]; z < range.max[2]; ++z) {
    for (int y = range.min[1]; y < range.max[1]; ++y) {
      for (int x = range.min[0]; x < range.max[0]; ++x) visit(Cell(x, y, z));
    }
  }
}

inline size_t volumeOf(const CellRange& range) {
  const Cell size = range.max - range.min;
  return range.empty() ? 0 : static_cast<size_t>(size.x) * size.y * size.z;
}

/// The oracle: a byte for each cell of a range, and emptiness outside it.
struct PlainGrid {
  explicit PlainGrid(const CellRange& range) : range(range), cells(volumeOf(range)) {}
  uint8_t& operator[](const Cell& cell) {
    const Cell local = Cell4(cell) - range.min, size = range.max - range.min;
    return cells[local.x + size.x * (local.y + size.y * local.z)];
  }
  uint8_t get(const Cell& cell) { return clipped(range, {cell, cell + 1}).empty() ? 0 : (*this)[cell]; }

  CellRange range;
  std::vector<uint8_t> cells;
};

inline void fill(Grid& grid, const CellRange& range, uint8_t block) {
  Change change;
  REQUIRE(fillRange(grid, range, block, change));
}

inline void load(Grid& grid, const PlainGrid& plain) {
  Change change;
  REQUIRE(setRegion(grid, plain.range, plain.cells.data(), false, change));
}

inline constexpr uint8_t kStone = 1, kDirt = 2, kWater = 3, kSlab = 4, kStair = 5, kPost = 6;

/// The solid part of each of the types above.
inline std::vector<Aabb> partsOf(uint8_t block) {
  if (block == kSlab) return {{{0, 0, 0}, {1, 0.5f, 1}}};
  if (block == kStair) return {{{0, 0, 0}, {1, 0.5f, 1}}, {{0.5f, 0.5f, 0}, {1, 1, 1}}};
  if (block == kPost) return {{{0.25f, 0, 0.25f}, {0.75f, 1, 0.75f}}};
  return {{{0, 0, 0}, {1, 1, 1}}};
}

inline void defineBlockTypes(Grid& grid) {
  for (uint8_t block = kWater; block <= kPost; ++block) {
    std::vector<PackedAabb> parts;
    for (const Aabb& part : partsOf(block)) parts.push_back({part.min, part.max});
    REQUIRE(setBlockType(grid, block,
                         {{}, block != kWater, 0, static_cast<uint32_t>(parts.size()), parts.data()}));
  }
}

/// Lumps and single cells of types 1 to `lastType`, with whole chunks that are full, and others that are
/// empty.
inline PlainGrid scatter(Dice& dice, const Cell& center, int lastType) {
  PlainGrid plain({center - 24, center + 24});
  const auto put = [&](const CellRange& range, int block) {
    forEachCell(clipped(range, plain.range),
                [&](const Cell& cell) { plain[cell] = static_cast<uint8_t>(block); });
  };
  for (int i = 0; i < 300; ++i) {
    const Cell corner = dice.cellIn(plain.range);
    put({corner, corner + dice.cellIn({Cell(1), Cell(i < 60 ? 12 : 3)})}, dice.between(0, lastType + 1));
  }
  for (int i = 0; i < 6; ++i) {
    const Cell corner = dice.cellIn(plain.range) & ~15;
    put({corner, corner + 16}, i < 4 ? 0 : dice.between(1, lastType + 1));
  }
  return plain;
}

/// Around zero, at negative cells off the chunks' corners, and at the grid's edges.
inline const Cell kCenters[] = {{0, 0, 0}, {-1003, -37, -501}, {kMaxCell - 24, 5, 24 - kMaxCell}};

}  // namespace scree::voxel_test
