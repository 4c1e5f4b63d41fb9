#pragma once

#include "voxels/grid.hpp"

// An edit that returns false ran out of memory and changed nothing. Cells beyond `kMaxCell` are left empty.
// The grid is not shared; if it has a `GridBody`, the caller has seen that the edit fits.
namespace scree {

/// Of the range that one edit can fill, or that one region can hold. Emptying a range has no limit.
inline constexpr uint32_t kMaxEditCells = 1u << 27;
/// Of one block type.
inline constexpr uint32_t kMaxBlockBoxes = 64;

/// The cells that an edit gave another block type: their tight range, which is empty if there are none, and
/// count.
struct Change {
  CellRange range;
  uint64_t count = 0;
};

/// A ball in cells. Doubles, because a float holds only an eighth of a cell at the grid's edge.
struct CellBall {
  double x = 0.0, y = 0.0, z = 0.0;
  double radius = 0.0;
};

/// What an edit writes, and where.
struct Brush {
  CellRange range{};
  uint8_t block = 0;
  bool skipEmpty = false;
  /// In place of `block`, which is then 0: a byte for each cell of `region`, at x + size.x * (y + size.y *
  /// z).
  const uint8_t* source = nullptr;
  CellRange region{};
  /// With a ball, it sets only the cells whose centres are in or on that, and whose type is in any `only`.
  const CellBall* ball = nullptr;
  const BlockSet* only = nullptr;
  /// With a stencil, it sets only the cells of that set: to `block`, or else to what `model` has there.
  const ChunkTable* stencil = nullptr;
  const Grid* model = nullptr;
  /// Whether the cells that it empties are marked for the next split.
  bool marks = true;

  /// Whether it gives every cell of its range the same type.
  [[nodiscard]] bool isPlain() const { return source == nullptr && ball == nullptr && stencil == nullptr; }
  /// Whether it can fill a cell that was empty.
  [[nodiscard]] bool canFill() const {
    return source != nullptr || model != nullptr || (block != 0 && (only == nullptr || only->has(0)));
  }
};

/// Emptying costs at most in proportion to the grid's chunks, however large the range.
[[nodiscard]] bool paint(Grid& grid, Brush& brush, Change& change);
/// The cells whose centres can be in the ball.
[[nodiscard]] CellRange rangeOf(const CellBall& ball);

[[nodiscard]] inline bool fillRange(Grid& grid, const CellRange& range, uint8_t block, Change& change) {
  Brush brush{.range = range, .block = block};
  return paint(grid, brush, change);
}
[[nodiscard]] inline bool setBlock(Grid& grid, Cell4 cell, uint8_t block, Change& change) {
  return fillRange(grid, {cell, cell + 1}, block, change);
}
[[nodiscard]] inline bool fillSphere(Grid& grid, const CellBall& ball, uint8_t block, const BlockSet* only,
                                     Change& change) {
  Brush brush{.range = rangeOf(ball), .block = block, .ball = &ball, .only = only};
  return paint(grid, brush, change);
}
[[nodiscard]] inline bool setRegion(Grid& grid, const CellRange& range, const uint8_t* blocks, bool skipEmpty,
                                    Change& change) {
  Brush brush{.range = range, .skipEmpty = skipEmpty, .source = blocks, .region = range};
  return paint(grid, brush, change);
}
/// Fills all of `blocks`, which is laid out as for `setRegion`.
void getRegion(const Grid& grid, const CellRange& range, uint8_t* blocks);

/// `block` is not 0. Applies to existing cells too. The boxes are copied.
[[nodiscard]] bool setBlockType(Grid& grid, uint8_t block, BlockType type);

}  // namespace scree
