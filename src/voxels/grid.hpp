#pragma once

#include "core/array.hpp"
#include "core/callback.hpp"
#include "core/hash.hpp"
#include "core/resource.hpp"
#include "voxels/chunk_table.hpp"
#include "voxels/fluid.hpp"

// Everything here is in cells, in the grid's frame. Reads are safe on many threads at once.
namespace scree {

/// A negative value stands for the shape's own.
struct BlockMaterial {
  float friction = -1.0f;
  float restitution = -1.0f;
};

struct BlockProperties {
  BlockMaterial material;
  /// In kg/m³. Negative stands for the shape's own.
  float density = -1.0f;
  Fluid fluid;
};

struct BlockType {
  BlockProperties properties;
  /// The solid part of the cell, within 0..1. Empty for a whole block.
  Array<Aabb> boxes;
};

/// Shared by the copies of a grid and the pieces split from it, until one of them changes a type.
struct BlockTypes {
  uint32_t references = 1;
  bool hasFluids = false;
  /// The types that hold what is joined to them in place.
  BlockSet anchors;
  BlockType byBlock[256];
};

struct GridBody;

/// A sparse grid of block types. One shape and any snapshots share it, so a change begins with `cloneGrid` if
/// it has more than one count. Its `hash` is not kept: see `hashGrid`.
struct Grid : Resource {
  Grid() = default;
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  /// Since `bounds` was last drawn in.
  uint32_t emptiedChunks : 31 = 0;
  /// Whether any block type has a material of its own.
  bool hasMaterials : 1 = false;
  /// Holds every cell that is not empty. Without a `body` it may be larger, but depends only on the edits
  /// made.
  CellRange bounds;
  ChunkTable chunks;
  BlockSet solid{{~1u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u}};
  /// The types that fill only part of their cell.
  BlockSet parts;
  /// Null while every type is a whole, solid block of the shape's material.
  BlockTypes* types = nullptr;
  /// Null unless it is on a dynamic body. See grid_body.hpp.
  GridBody* body = nullptr;
  /// Where the next split looks. See emptied.hpp.
  ChunkTable emptied;
};

/// Each returns the index of a new resource, or `kNoResource` if there is no memory. The first is empty, with
/// the block types of `model` unless that is null.
[[nodiscard]] uint32_t createGrid(const Grid* model);
/// It shares its chunks with `grid` until they change.
[[nodiscard]] uint32_t cloneGrid(const Grid& grid);
/// For whoever holds the only count.
[[nodiscard]] inline Grid& editableGrid(uint32_t resource) {
  return *static_cast<Grid*>(resourceStore.items[resource - 1]);
}
void releaseTypes(BlockTypes* types);

/// These two read every chunk.
[[nodiscard]] uint64_t countSolidCells(const Grid& grid);
[[nodiscard]] CellRange tightBounds(const Grid& grid);
/// The 64 bricks of a chunk's cells whose types are in `blocks`: its own bits if those serve, else `room`.
[[nodiscard]] const uint64_t* bricksOf(const Chunk& chunk, const BlockSet& blocks, uint64_t (&room)[64]);

[[nodiscard]] inline bool hasFluids(const Grid& grid) {
  return grid.types != nullptr && grid.types->hasFluids;
}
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

/// As `forEachBox` for the solid cells of a range of up to 16³, from its low corner, but no two boxes share a
/// whole cell. Returns false if `visit` did.
bool forEachDisjointBox(const Grid& grid, const CellRange& tile, const Callback<bool(const Aabb&)>& visit);

/// Gives boxes, as `forEachBox` does, for all that `bounds` (relative to `origin`) can meet while it moves
/// along the unit `direction`, roughly nearest first and perhaps more than once. `visit` returns the distance
/// that is still of interest; a negative one stops.
void forEachBoxAlong(const Grid& grid, const Aabb& bounds, const Vec3& direction, float maxDistance,
                     const Cell& origin, const BlockSet* blocks, const Callback<float(const Aabb&)>& visit);

/// Adds the cells and block types, whatever order of edits made them. `withHistory` adds what else can change
/// a later result: the bounds, and the cells emptied since the last split.
void hashGrid(const Grid& grid, Hasher& hasher, bool withHistory = false);

}  // namespace scree
