#pragma once

#include "math/vector.hpp"

namespace scree {

/// Of a cell's coordinates, in size.
inline constexpr int kMaxCell = 1 << 20;

/// `max` is exclusive.
struct CellRange {
  Cell min{0, 0, 0};
  Cell max{0, 0, 0};

  [[nodiscard]] SCREE_INLINE bool empty() const { return min.x >= max.x || min.y >= max.y || min.z >= max.z; }
  bool operator==(const CellRange&) const = default;
};

inline constexpr CellRange kAllCells{Cell(-kMaxCell), Cell(kMaxCell + 1)};

/// The cells in both.
inline CellRange clipped(const CellRange& a, const CellRange& b) {
  const auto lower = [](int i, int j) { return j < i ? j : i; };
  const auto higher = [](int i, int j) { return i < j ? j : i; };
  return {{higher(a.min.x, b.min.x), higher(a.min.y, b.min.y), higher(a.min.z, b.min.z)},
          {lower(a.max.x, b.max.x), lower(a.max.y, b.max.y), lower(a.max.z, b.max.z)}};
}

/// `inner` is not empty.
inline bool contains(const CellRange& outer, const CellRange& inner) {
  return clipped(outer, inner) == inner;
}
inline bool contains(const CellRange& range, const Cell& cell) {
  return cell.x >= range.min.x && cell.y >= range.min.y && cell.z >= range.min.z && cell.x < range.max.x &&
         cell.y < range.max.y && cell.z < range.max.z;
}

/// Widens `range`, which may be empty, to hold `more`, which is not.
inline void include(CellRange& range, const CellRange& more) {
  if (range.empty()) range = more;
  for (int axis = 0; axis < 3; ++axis) {
    if (at(more.min, axis) < at(range.min, axis)) at(range.min, axis) = at(more.min, axis);
    if (at(more.max, axis) > at(range.max, axis)) at(range.max, axis) = at(more.max, axis);
  }
}

/// A set of block types, a bit each.
struct BlockSet {
  uint32_t bits[8] = {};

  [[nodiscard]] SCREE_INLINE bool has(uint32_t block) const {
    return ((bits[block >> 5] >> (block & 31)) & 1) != 0;
  }
  SCREE_INLINE void add(uint32_t block) { bits[block >> 5] |= 1u << (block & 31); }
  SCREE_INLINE void remove(uint32_t block) { bits[block >> 5] &= ~(1u << (block & 31)); }
  void set(uint32_t block, bool held) { held ? add(block) : remove(block); }

  [[nodiscard]] bool holdsAll(const BlockSet& other) const {
    uint32_t missing = 0;
    for (int i = 0; i < 8; ++i) missing |= other.bits[i] & ~bits[i];
    return missing == 0;
  }
  [[nodiscard]] bool meets(const BlockSet& other) const {
    uint32_t common = 0;
    for (int i = 0; i < 8; ++i) common |= other.bits[i] & bits[i];
    return common != 0;
  }
};

}  // namespace scree
