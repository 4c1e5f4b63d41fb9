#pragma once

#include "core/array.hpp"
#include "core/callback.hpp"
#include "core/hash.hpp"
#include "voxels/chunk_table.hpp"

// Everything here is in cells, in the grid's frame. Reads are safe on many threads at once.
namespace scree {

/// A negative value stands for the shape's own.
struct BlockMaterial {
  float friction = -1.0f;
  float restitution = -1.0f;
};

struct BlockType {
  BlockMaterial material;
  /// The solid part of the cell, within 0..1. Empty for a whole block.
  Array<Aabb> boxes;
};

struct BlockTypes {
  BlockType byBlock[256];
};

/// A sparse grid of block types. Make one with `create<Grid>()`; `destroy` frees all that it holds.
struct Grid {
  Grid() = default;
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid() { destroy(types); }

  /// Holds every cell that is not empty. It may be larger, but depends only on the edits made.
  CellRange bounds;
  /// Whether any block type has a material of its own.
  bool hasMaterials = false;
  ChunkTable chunks;
  BlockSet solid{{~1u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u}};
  /// The types that fill only part of their cell.
  BlockSet parts;
  /// Null while every type is a whole, solid block of the shape's material.
  BlockTypes* types = nullptr;
  /// Since `bounds` was last drawn in.
  uint32_t emptiedChunks = 0;
};

[[nodiscard]] inline bool isSolidBlock(const Grid& grid, uint8_t block) { return grid.solid.has(block); }
[[nodiscard]] uint8_t getBlock(const Grid& grid, const Cell& cell);
[[nodiscard]] BlockMaterial blockMaterial(const Grid& grid, uint8_t block);
/// Whether the point `origin + offset` lies in the solid part of a solid block.
[[nodiscard]] bool isSolidAt(const Grid& grid, const Cell& origin, const Vec3& offset);

/// Covers what is solid in `range` with boxes, given relative to `origin` so that they are exact far from
/// zero. Whole cells are merged into few boxes, each grown as far as it goes within the range and free to
/// overlap the others: a floor is one box, a corner three. A range over 16 cells long is split into tiles
/// first. Part blocks give their own boxes, merged along the axes on which they span their cell. `blocks`
/// chooses the types to see; null is the solid ones. `visit` returns false to stop.
void forEachBox(const Grid& grid, const CellRange& range, const Cell& origin, const BlockSet* blocks,
                const Callback<bool(const Aabb&)>& visit);

/// Gives boxes, as `forEachBox` does, for all that `bounds` (relative to `origin`) can meet while it moves
/// along the unit `direction`, roughly nearest first and perhaps more than once. `visit` returns the distance
/// that is still of interest; a negative one stops.
void forEachBoxAlong(const Grid& grid, const Aabb& bounds, const Vec3& direction, float maxDistance,
                     const Cell& origin, const BlockSet* blocks, const Callback<float(const Aabb&)>& visit);

/// Adds the cells and block types, whatever order of edits made them.
void hashGrid(const Grid& grid, Hasher& hasher);

}  // namespace scree
