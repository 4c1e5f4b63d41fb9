#pragma once

#include "math/vector.hpp"

namespace scree {

/// Of a cell's coordinates, in size.
inline constexpr int kMaxCell = 1 << 20;

/// `max` is exclusive.
struct CellRange {
  Cell min{0, 0, 0};
  Cell max{0, 0, 0};

  [[nodiscard]] SCREE_INLINE bool empty() const { return (laneBits(min.lanes() >= max.lanes()) & 7) != 0; }
  bool operator==(const CellRange&) const = default;
};

inline constexpr CellRange kAllCells{Cell(-kMaxCell), Cell(kMaxCell + 1)};

SCREE_INLINE Cell minOf(const Cell& a, const Cell& b) {
  return Cell::of(a.lanes() < b.lanes() ? a.lanes() : b.lanes());
}
SCREE_INLINE Cell maxOf(const Cell& a, const Cell& b) {
  return Cell::of(a.lanes() > b.lanes() ? a.lanes() : b.lanes());
}

/// The cells in both.
inline CellRange clipped(const CellRange& a, const CellRange& b) {
  return {maxOf(a.min, b.min), minOf(a.max, b.max)};
}

/// `inner` is not empty.
inline bool contains(const CellRange& outer, const CellRange& inner) {
  return (laneBits((inner.min.lanes() < outer.min.lanes()) | (inner.max.lanes() > outer.max.lanes())) & 7) ==
         0;
}
SCREE_INLINE bool contains(const CellRange& range, const Cell& cell) {
  return (laneBits((cell.lanes() < range.min.lanes()) | (cell.lanes() >= range.max.lanes())) & 7) == 0;
}

/// Widens `range`, which may be empty, to hold `more`, which is not.
inline void include(CellRange& range, const CellRange& more) {
  if (range.empty()) range = more;
  range = {minOf(range.min, more.min), maxOf(range.max, more.max)};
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
