#pragma once

#include "world/world.hpp"

// Questions to a scene. They bring the broad phase up to date and change nothing else. Ties and order go by
// shape id. Every field is four bytes wide. What returns false with an array to fill ran out of memory.
namespace scree {

/// Which shapes a query sees.
struct QueryFilter {
  uint32_t layerMask = 0xFFFFFFFFu;
  uint32_t includeTriggers = 0;
  uint32_t ignoredBody = kNone;
  /// It also passes through the bodies that were last given to `setIgnoredBodies`.
  uint32_t ignoresList = 0;
  /// Without it, the solid block types are seen.
  uint32_t hasBlocks = 0;
  BlockSet blocks;
};

/// Seven floats, as a batch holds them.
struct Ray {
  Float3 origin = kZero;
  /// Finite, and of any length but zero.
  Float3 direction = kUp;
  /// May be infinite. A negative one misses.
  float maxDistance = kHuge;
};

/// A convex shape whose own origin moves along a ray.
struct Sweep {
  Ray ray;
  Geometry geometry;
  Quat rotation = kIdentity;
};

[[nodiscard]] bool setIgnoredBodies(World& world, const uint32_t* bodies, uint32_t count);

/// The nearest hit. `hit` holds nothing of use after a miss.
[[nodiscard]] bool raycast(World& world, const Ray& ray, const QueryFilter& filter, Hit& hit);
[[nodiscard]] bool shapeCast(World& world, const Sweep& sweep, const QueryFilter& filter, Hit& hit);

/// Replace the contents of `hits` with one hit a shape, nearest first.
[[nodiscard]] bool raycastAll(World& world, const Ray& ray, const QueryFilter& filter, Array<Hit>& hits);
[[nodiscard]] bool shapeCastAll(World& world, const Sweep& sweep, const QueryFilter& filter,
                                Array<Hit>& hits);

/// Replaces the contents of `hits` with the shapes that `convex` overlaps by more than a touch, in order of
/// id. Only `Hit::shape` and `Hit::id` are set.
[[nodiscard]] bool overlap(World& world, const Geometry& convex, const Transform& frame,
                           const QueryFilter& filter, Array<Hit>& hits);

/// One item a ray. Any but `distances` may be null. A miss has distance -1, and zeros in the rest.
struct RayResults {
  float* distances = nullptr;
  Float3* normals = nullptr;
  uint32_t* ids = nullptr;
  PackedCell* voxels = nullptr;
};

/// On all threads.
void raycastBatch(World& world, const Ray* rays, uint32_t count, const QueryFilter& filter,
                  const RayResults& results);

/// The point of a shape, enabled or not, that is nearest to `point`: exactly `point` if that is inside.
/// False for a grid with nothing solid.
[[nodiscard]] bool closestPoint(const World& world, uint32_t shape, Vec3 point, Vec3& closest);

}  // namespace scree
