#pragma once

#include "convex/cast.hpp"
#include "query/query.hpp"

// Shapes as convex pieces, so that one piece of code casts against and overlaps every kind.
// Poses here have the world's axes, and an origin that the caller picks nearby, where floats are exact.
namespace scree {

/// A convex shape, a plane, or one of the boxes that cover a grid.
struct Solid {
  Geometry geometry;
  Transform pose;
  uint32_t shape = kNone;
  /// For a grid's box: its centre is at `cell + cellOffset`, in cells.
  Cell cell{0, 0, 0};
  Vec3 cellOffset = kZero;
};

/// The room that a convex shape takes up while it moves `distance` along the unit `direction`.
struct Path {
  Geometry geometry;
  Transform pose;
  Vec3 direction = kUp;
  float distance = 0.0f;
};

/// Returns the distance that is still of interest, or a negative one to stop.
using SolidVisitor = Callback<float(const Solid&)>;

/// Visits at least the pieces of `shape` that `path` meets. Both are relative to `origin`.
void forEachSolid(const World& world, uint32_t shape, const Vec3& origin, const Path& path,
                  const BlockSet* blocks, const SolidVisitor& visit);

/// Finds the first of some solids that a path meets.
struct FirstImpact {
  /// Its distance shrinks to what is still of interest.
  Path path;
  float tolerance = 0.0f;
  Impact impact{};
  Solid solid{};

  [[nodiscard]] bool found() const { return solid.shape != kNone; }
  /// Keeps `candidate` if it is the first so far. Of two at once, it keeps the one that is not behind a seam.
  void offer(const Solid& other, const Impact& candidate);
};

/// Fills in all of `hit` but its distance, for a point of a solid, relative to `origin`.
void describeHit(const World& world, const Solid& solid, const Vec3& origin, const Vec3& point,
                 const Vec3& normal, Hit& hit);

/// Calls `visit` for the planes and the shapes whose fat bounds meet `bounds`, if `filter` sees them.
/// The broad phase must be fresh.
void forEachShape(const World& world, const Aabb& bounds, const QueryFilter& filter,
                  const Callback<void(uint32_t)>& visit);

SCREE_INLINE bool sees(const QueryFilter& filter, const Placement& placement) {
  return ((filter.layerMask >> placement.layer) & 1) != 0 && placement.body != filter.ignoredBody &&
         (!placement.isTrigger || filter.includeTriggers != 0);
}
SCREE_INLINE const BlockSet* blocksOf(const QueryFilter& filter) {
  return filter.hasBlocks != 0 ? &filter.blocks : nullptr;
}

}  // namespace scree
