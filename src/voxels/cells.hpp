#pragma once

#include "math/vector.hpp"

namespace scree {

/// Of a cell's coordinates, in size.
inline constexpr int kMaxCell = 1 << 20;

/// A `Cell` that calls pass in a register, as they do a `Float4`. The last lane means nothing.
struct Cell4 {
  Mask4 lanes;

  Cell4() = default;
  SCREE_INLINE Cell4(const PackedCell& cell) : lanes(cell.lanes()) {}  // NOLINT(google-explicit-constructor)
  SCREE_INLINE constexpr explicit Cell4(Mask4 lanes) : lanes(lanes) {}
  SCREE_INLINE constexpr explicit Cell4(int all) : lanes{all, all, all, all} {}
  SCREE_INLINE constexpr Cell4(int x, int y, int z) : lanes{x, y, z, 0} {}
  SCREE_INLINE Cell4(Cell cell) : lanes(cell.lanes()) {}          // NOLINT(google-explicit-constructor)
  SCREE_INLINE operator Cell() const { return Cell::of(lanes); }  // NOLINT(google-explicit-constructor)
  SCREE_INLINE explicit operator Vec3() const { return toVec3(floats()); }

  [[nodiscard]] SCREE_INLINE Float4 floats() const { return __builtin_convertvector(lanes, Float4); }
  SCREE_INLINE int operator[](int axis) const { return lanes[axis]; }

  SCREE_INLINE friend Cell4 operator+(Cell4 a, Cell4 b) { return Cell4(a.lanes + b.lanes); }
  SCREE_INLINE friend Cell4 operator-(Cell4 a, Cell4 b) { return Cell4(a.lanes - b.lanes); }
  SCREE_INLINE friend Cell4 operator+(Cell4 a, int b) { return Cell4(a.lanes + b); }
  SCREE_INLINE friend Cell4 operator-(Cell4 a, int b) { return Cell4(a.lanes - b); }
  SCREE_INLINE friend Cell4 operator&(Cell4 a, int b) { return Cell4(a.lanes & b); }
};

/// Whether a comparison holds on any of the three axes.
SCREE_INLINE bool onAnyAxis(Mask4 holds) { return (laneBits(holds) & 7) != 0; }
/// The lanes of the axes that have a bit in `axes`.
SCREE_INLINE Mask4 axisMask(uint32_t axes) { return (Mask4{1, 2, 4, 0} & static_cast<int>(axes)) != 0; }

SCREE_INLINE Cell4 select(Mask4 mask, Cell4 yes, Cell4 no) {
  return Cell4((mask & yes.lanes) | (~mask & no.lanes));
}
SCREE_INLINE Cell4 minOf(Cell4 a, Cell4 b) { return Cell4(a.lanes < b.lanes ? a.lanes : b.lanes); }
SCREE_INLINE Cell4 maxOf(Cell4 a, Cell4 b) { return Cell4(a.lanes > b.lanes ? a.lanes : b.lanes); }

/// `max` is exclusive.
struct CellRange {
  Cell4 min{0};
  Cell4 max{0};

  [[nodiscard]] SCREE_INLINE bool empty() const { return onAnyAxis(min.lanes >= max.lanes); }
  SCREE_INLINE bool operator==(const CellRange& other) const {
    return !onAnyAxis((min.lanes != other.min.lanes) | (max.lanes != other.max.lanes));
  }
};

/// A range as saves and JavaScript hold it.
struct PackedRange {
  PackedCell min{0, 0, 0};
  PackedCell max{0, 0, 0};
};

SCREE_INLINE PackedRange packed(const CellRange& range) { return {Cell(range.min), Cell(range.max)}; }

inline constexpr CellRange kAllCells{Cell4(-kMaxCell), Cell4(kMaxCell + 1)};

/// The cells in both.
SCREE_INLINE CellRange clipped(const CellRange& a, const CellRange& b) {
  return {maxOf(a.min, b.min), minOf(a.max, b.max)};
}

/// `inner` is not empty.
SCREE_INLINE bool contains(const CellRange& outer, const CellRange& inner) {
  return !onAnyAxis((inner.min.lanes < outer.min.lanes) | (inner.max.lanes > outer.max.lanes));
}
SCREE_INLINE bool contains(const CellRange& range, Cell4 cell) {
  return !onAnyAxis((cell.lanes < range.min.lanes) | (cell.lanes >= range.max.lanes));
}

/// Widens `range`, which may be empty, to hold `more`, which is not.
inline void include(CellRange& range, const CellRange& more) {
  range = range.empty() ? more : CellRange{minOf(range.min, more.min), maxOf(range.max, more.max)};
}

/// A box along a grid's axes.
struct CoverBox {
  Float4 center, half;
};

/// A set of block types, a bit each.
struct BlockSet {
  uint32_t bits[8] = {};

  [[nodiscard]] SCREE_INLINE bool has(uint32_t block) const {
    return ((bits[block >> 5] >> (block & 31)) & 1) != 0;
  }
  SCREE_INLINE void add(uint32_t block) { bits[block >> 5] |= 1u << (block & 31); }
  void addIf(uint32_t block, bool held) { bits[block >> 5] |= static_cast<uint32_t>(held) << (block & 31); }

  [[nodiscard]] SCREE_INLINE bool holdsAll(const BlockSet& other) const {
    return laneBits(((other.half(0) & ~half(0)) | (other.half(1) & ~half(1))) != 0) == 0;
  }
  [[nodiscard]] SCREE_INLINE bool meets(const BlockSet& other) const {
    return laneBits(((other.half(0) & half(0)) | (other.half(1) & half(1))) != 0) != 0;
  }
  [[nodiscard]] SCREE_INLINE Mask4 half(size_t index) const { return bitsOf(load4(bits + 4 * index)); }
};

}  // namespace scree
