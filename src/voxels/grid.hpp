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

/// All but its last member is saved as it lies in memory.
struct BlockType {
  BlockProperties properties{};
  /// A type with a fluid is not solid, whatever this says.
  uint32_t solid = 1;
  /// Whether it holds what is joined to it in place.
  uint32_t anchor = 0;
  /// The solid part of the cell, within 0..1. None stands for the whole cell.
  uint32_t boxCount = 0;
  const PackedAabb* boxes = nullptr;
};

/// Shared by the copies of a grid and the pieces split from it, and never changed. The types' boxes follow it
/// in memory.
struct BlockTypes {
  uint32_t references;
  /// Of all the types together.
  uint32_t boxCount;
  bool hasMaterials, hasFluids;
  /// The types that fill only part of their cell, and those that are anchors.
  BlockSet parts, anchors;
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
  uint32_t emptiedChunks = 0;
  /// Holds every cell that is not empty. Without a `body` it may be larger, but depends only on the edits
  /// made.
  CellRange bounds;
  ChunkTable chunks;
  BlockSet solid{{~1u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u}};
  /// Null while every type is a whole, solid block of the shape's material.
  BlockTypes* types = nullptr;
  /// Null unless it is on a dynamic body. See grid_body.hpp.
  GridBody* body = nullptr;
  /// Where the next split looks: the set of cells that edits have turned from solid to not solid since the
  /// last.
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

/// The whole of a cell, for a type that has no boxes.
inline constexpr PackedAabb kWholeCell{kZero, Vec3(1.0f)};

[[nodiscard]] const BlockType& typeOf(const Grid& grid, uint32_t block);
[[nodiscard]] inline BlockMaterial blockMaterial(const Grid& grid, uint32_t block) {
  return typeOf(grid, block).properties.material;
}
[[nodiscard]] inline bool hasMaterials(const Grid& grid) {
  return grid.types != nullptr && grid.types->hasMaterials;
}
[[nodiscard]] inline bool hasFluids(const Grid& grid) {
  return grid.types != nullptr && grid.types->hasFluids;
}
/// Whether any of these types fills only part of its cell.
[[nodiscard]] inline bool hasParts(const Grid& grid, const BlockSet& blocks) {
  return grid.types != nullptr && grid.types->parts.meets(blocks);
}

[[nodiscard]] uint8_t getBlock(const Grid& grid, Cell4 cell);
/// The type of the block in whose solid part the point `origin + offset` lies, if that is in `blocks`; else
/// 0. Like a cell, a part holds its low faces and not its high ones.
[[nodiscard]] uint8_t blockAt(const Grid& grid, Cell4 origin, Float4 offset, const BlockSet& blocks);
[[nodiscard]] SCREE_INLINE bool isSolidAt(const Grid& grid, Cell4 origin, Vec3 offset) {
  return blockAt(grid, origin, offset.lanes(), grid.solid) != 0;
}

/// Returns false to stop.
using BoxVisitor = Callback<bool(Float4 center, Float4 half)>;

/// Covers what is solid in `range` with boxes, given relative to `origin` so that they are exact far from
/// zero. Whole cells are merged into few boxes, each grown as far as it goes within the range and free to
/// overlap the others: a floor is one box, a corner three. A range over 16 cells long is split into tiles
/// first. Part blocks give their own boxes, merged along the axes on which they span their cell. `blocks`
/// chooses the types to see; null is the solid ones. With `disjoint`, no two boxes share a whole cell.
/// Returns false if `visit` did.
bool forEachBox(const Grid& grid, const CellRange& range, Cell4 origin, const BlockSet* blocks,
                const BoxVisitor& visit, bool disjoint = false);

/// Gives boxes, as `forEachBox` does, for all that `moving` (relative to `origin`) can meet on its way along
/// the unit `direction`, roughly nearest first and perhaps more than once. `visit` returns the distance that
/// is still of interest; a negative one stops.
void forEachBoxAlong(const Grid& grid, const CoverBox& moving, Float4 direction, float maxDistance,
                     Cell4 origin, const BlockSet* blocks,
                     const Callback<float(Float4 center, Float4 half)>& visit);

/// Adds the cells and block types, whatever order of edits made them. `withHistory` adds what else can change
/// a later result: the bounds, and the cells emptied since the last split.
void hashGrid(const Grid& grid, Hasher& hasher, bool withHistory = false);

}  // namespace scree
