#pragma once

#include "dynamics/shapes.hpp"
#include "query/query.hpp"

// The pieces of a world's shapes.
// Poses here have the world's axes, and an origin that the caller picks nearby, where floats are exact.
namespace scree {

/// Visits at least the pieces of `shape` that `path` meets. Both are relative to `origin`.
inline void forEachPiece(const World& world, uint32_t shape, Vec3 origin, const Path& path,
                         const BlockSet* blocks, const PieceVisitor& visit) {
  forEachPiece(viewOf(world, shape), shape, origin, path, blocks, visit);
}

/// Finds the first of some pieces that a path meets.
struct FirstImpact {
  /// Its distance shrinks to what is still of interest.
  Path path;
  float tolerance = 0.0f;
  Impact impact{};
  Piece piece{};

  [[nodiscard]] bool found() const { return piece.shape != kNone; }
  /// Keeps `candidate` if it is the first so far. Of two at once, it keeps the one that is not behind a seam.
  /// Returns whether it kept it.
  bool offer(const Piece& other, const Impact& candidate);
};

SCREE_INLINE void setPart(const HitPart& part, Hit& hit) {
  hit.voxel = part.voxel;
  hit.block = part.block;
  hit.triangle = part.triangle;
}

/// Fills in all of `hit` but its distance, for a point of a piece, relative to `origin`.
void describeHit(const World& world, const Piece& piece, Vec3 origin, Vec3 point, Vec3 normal, Hit& hit);

/// Calls `visit` for the planes and the shapes whose fat bounds meet `bounds`, if `filter` sees them.
/// The broad phase must be fresh.
void forEachShape(const World& world, const Aabb& bounds, const QueryFilter& filter,
                  const Callback<void(uint32_t)>& visit);

[[nodiscard]] bool isIgnored(const World& world, uint32_t body);

SCREE_INLINE bool sees(const World& world, const QueryFilter& filter, const Placement& placement) {
  return ((filter.layerMask >> placement.layer) & 1) != 0 && placement.body != filter.ignoredBody &&
         (!placement.isTrigger || filter.includeTriggers != 0) &&
         (filter.ignoresList == 0 || !isIgnored(world, placement.body));
}
SCREE_INLINE const BlockSet* blocksOf(const QueryFilter& filter) {
  return filter.hasBlocks != 0 ? &filter.blocks : nullptr;
}

}  // namespace scree
