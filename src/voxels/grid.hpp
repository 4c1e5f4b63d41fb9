#pragma once

#include "core/array.hpp"
#include "core/callback.hpp"
#include "core/hash.hpp"
#include "math/vector.hpp"

// Everything here is in cells, in the grid's frame. Reads are safe on many threads at once.
namespace scree {

/// Of a cell's coordinates, in size.
inline constexpr int kMaxCell = 1 << 20;

/// `max` is exclusive.
struct CellRange {
  Cell min{0, 0, 0};
  Cell max{0, 0, 0};

  [[nodiscard]] bool empty() const { return min.x >= max.x || min.y >= max.y || min.z >= max.z; }
};

/// A set of block types, a bit each.
struct BlockSet {
  uint32_t bits[8] = {};

  [[nodiscard]] bool has(uint32_t block) const { return ((bits[block >> 5] >> (block & 31)) & 1) != 0; }
};

/// A negative value stands for the shape's own.
struct BlockMaterial {
  float friction = -1.0f;
  float restitution = -1.0f;
};

/// A sparse grid of block types. Make one with `create<Grid>()`; `destroy` frees all that it holds.
struct Grid {
  /// Holds every cell that is not empty. It may be larger, but depends only on the edits made.
  CellRange bounds;
  /// Whether any block type has a material of its own.
  bool hasMaterials = false;
};

[[nodiscard]] uint8_t getBlock(const Grid& grid, const Cell& cell);
[[nodiscard]] BlockMaterial blockMaterial(const Grid& grid, uint8_t block);
/// Whether the point `origin + offset` lies in the solid part of a solid block.
[[nodiscard]] bool isSolidAt(const Grid& grid, const Cell& origin, const Vec3& offset);

/// Covers what is solid in `range` with boxes, given relative to `origin` so that they are exact far from zero.
/// Whole cells are merged into few boxes, each grown as far as it goes within the range and free to overlap the
/// others: a floor is one box, a corner three. A range over 16 cells long is split into tiles first. Part blocks
/// give their own boxes. `blocks` chooses the types to see; null is the solid ones. `visit` returns false to stop.
void forEachBox(const Grid& grid, const CellRange& range, const Cell& origin, const BlockSet* blocks,
                Callback<bool(const Aabb&)> visit);

/// Gives boxes, as `forEachBox` does, for all that `bounds` (relative to `origin`) can meet while it moves along
/// the unit `direction`, roughly nearest first. `visit` returns the distance that is still of interest.
void forEachBoxAlong(const Grid& grid, const Aabb& bounds, const Vec3& direction, float maxDistance,
                     const Cell& origin, const BlockSet* blocks, Callback<float(const Aabb&)> visit);

/// Adds the cells and block types, whatever order of edits made them.
void hashGrid(const Grid& grid, Hasher& hasher);

}  // namespace scree
