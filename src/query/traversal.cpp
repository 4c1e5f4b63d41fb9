#include "convex/distance.hpp"
#include "query/solids.hpp"
#include "query/sweep.hpp"
#include "voxels/placement.hpp"
#include "voxels/ray.hpp"

namespace scree {
namespace {

SCREE_INLINE bool castAtGrid(const Grid& grid, const Placement& placement, const Ray& ray,
                             const BlockSet* blocks, Hit& hit) {
  const Quat& rotation = placement.pose.rotation;
  const float size = placement.geometry.radius;
  const bool turned = !isUnrotated(rotation);
  Vec3 start = ray.origin - placement.pose.position, direction = ray.direction;
  if (turned) {
    start = unrotate(rotation, start);
    direction = unrotate(rotation, direction);
  }
  Cell origin(0);
  if (size != 1.0f) {
    // From the nearest corner, so that a start just short of a border is not rounded onto it.
    origin = cellAt(start / size + 0.5f);
    start = (start - Vec3(origin) * size) / size;
  }
  GridHit found;
  // A little further, so that a hit at just the limit survives the change of units.
  const float limit = ray.maxDistance / size * 1.000001f;
  if (!castGridRay(grid, origin, start, direction, limit, blocks, found)) return false;
  hit.distance = found.distance * size;
  hit.point = ray.origin + ray.direction * hit.distance;
  hit.normal =
      (found.inside ? -ray.direction : (turned ? rotate(rotation, found.normal) : found.normal)) + 0.0f;
  hit.voxel = found.cell;
  hit.block = found.block;
  return hit.distance <= ray.maxDistance;
}

struct Traversal {
  const World& world;
  const QueryFilter& filter;
  Hit& best;
  Array<Hit>* all;
  Sweep sweep;
  bool isRay;
  /// To the nearest hit so far.
  float reach;
  bool outOfMemory = false;

  [[gnu::noinline]] void visit(uint32_t shape) {
    const Placement& placement = world.placements[shape];
    if (!sees(filter, placement)) return;
    Ray& ray = sweep.ray;
    Hit hit;
    if (!isRay) {
      if (!sweepShape(world, shape, sweep, blocksOf(filter), hit)) return;
    } else if (placement.geometry.kind == ShapeKind::Voxels) {
      if (!castAtGrid(*world.shapes[shape].grid, placement, ray, blocksOf(filter), hit)) return;
    } else {
      CastHit found;
      if (!castRay(ray.origin, ray.direction, ray.maxDistance, placement.geometry, placement.pose, found))
        return;
      hit.distance = found.distance;
      hit.point = found.point;
      hit.normal = found.normal;
    }
    hit.shape = shape;
    hit.id = placement.id;
    if (all != nullptr) {
      outOfMemory = outOfMemory || !all->reserveMore();
      if (!outOfMemory) all->push(hit);
    } else if (best.shape == kNone || hit.distance < best.distance ||
               (hit.distance == best.distance && hit.id < best.id)) {
      best = hit;
      reach = hit.distance;
      // A shape's hit on a grid can depend in its last bits on the limit, which must not pass on the tree's
      // order.
      if (isRay) ray.maxDistance = reach;
    }
  }
};

}  // namespace

bool castThrough(const World& world, const Ray& ray, const Sweep* sweep, const QueryFilter& filter, Hit& hit,
                 Array<Hit>* all) {
  hit.shape = kNone;
  Ray unit{ray.origin, ray.direction, minOf(ray.maxDistance, kHuge)};
  // Most come at unit length, and all that follows would wait for these divisions.
  if (absOf(lengthSquared(ray.direction) - 1.0f) > 2.5e-7f) {
    // Scaled first, since the square of a tiny or vast direction is no float.
    const Vec3 scaled = ray.direction / largest(absOf(ray.direction));
    unit.direction = scaled / length(scaled);
  }
  if (unit.maxDistance < 0.0f) return all != nullptr;
  Traversal traversal{world, filter, hit, all, {unit, {}}, true, unit.maxDistance};
  Vec3 half = kZero;
  if (sweep != nullptr &&
      largest(sweep->geometry.half) + sweep->geometry.radius > touchTolerance(ray.origin, kZero)) {
    traversal.sweep = {unit, sweep->geometry, sweep->rotation};
    traversal.isRay = false;
    half = extentsOf(sweep->geometry, sweep->rotation);
  }
  const BroadPhase& broadPhase = world.broadPhase;
  for (const uint32_t plane : broadPhase.planes) traversal.visit(plane);
  for (int tree = 0; tree < 2; ++tree) {
    if ((broadPhase.layers[tree] & filter.layerMask) == 0) continue;
    broadPhase.trees[tree].cast(unit.origin, half, unit.direction, traversal.reach, [&](uint32_t shape) {
      traversal.visit(shape);
      return traversal.reach;
    });
  }
  return all != nullptr ? !traversal.outOfMemory : hit.shape != kNone;
}

bool raycast(World& world, const Ray& ray, const QueryFilter& filter, Hit& hit) {
  world.broadPhase.refresh();
  return castThrough(world, ray, nullptr, filter, hit, nullptr);
}

}  // namespace scree
