#include "convex/distance.hpp"
#include "query/pieces.hpp"
#include "query/sweep.hpp"

namespace scree {
namespace {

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
    if (!sees(world, filter, placement)) return;
    Ray& ray = sweep.ray;
    CastHit found;
    HitPart part;
    if (!isRay) {
      Hit swept;
      if (!sweepShape(world, shape, sweep, blocksOf(filter), swept)) return;
      found = {swept.distance, swept.point, swept.normal};
      part = {swept.voxel, swept.block, swept.triangle};
    } else if (!(isComposite(placement.geometry)
                     ? castRayAtComposite(viewOf(world, shape), ray.origin, ray.direction, ray.maxDistance,
                                          blocksOf(filter), found, part)
                     : castRay(ray.origin, ray.direction, ray.maxDistance, placement.geometry, placement.pose,
                               found))) {
      return;
    }
    Hit* hit = &best;
    if (all != nullptr) {
      outOfMemory = outOfMemory || !all->resize(all->size() + 1);
      if (outOfMemory) return;
      hit = &all->back();
    } else {
      if (best.shape != kNone &&
          !(found.distance < best.distance || (found.distance == best.distance && placement.id < best.id)))
        return;
      reach = found.distance;
      // A shape's hit on a grid can depend in its last bits on the limit, which must not pass on the tree's
      // order.
      if (isRay) ray.maxDistance = reach;
    }
    *hit = {shape, placement.id, found.distance, found.point, found.normal};
    setPart(part, *hit);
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
  if (sweep != nullptr && outerRadius(sweep->geometry) > touchTolerance(ray.origin, kZero)) {
    unit.origin = centeredPose(sweep->geometry, {ray.origin, sweep->rotation}).position;
    traversal.sweep = {unit, sweep->geometry, sweep->rotation};
    traversal.isRay = false;
    half = extentsOf(sweep->geometry, sweep->rotation);
  }
  const BroadPhase& broadPhase = world.broadPhase;
  for (const uint32_t plane : broadPhase.planes) traversal.visit(plane);
  for (int tree = 0; tree < 2; ++tree) {
    if ((broadPhase.layers[tree] & filter.layerMask) == 0) continue;
    if (const uint32_t lone = broadPhase.trees[tree].loneItem(); lone != kNone) {
      traversal.visit(lone);
      continue;
    }
    const auto visit = [&](uint32_t shape) {
      traversal.visit(shape);
      return traversal.reach;
    };
    static_assert(sizeof(Placement) == Tree::kRecordBytes);
    broadPhase.trees[tree].cast(unit.origin, half, unit.direction, traversal.reach, visit,
                                world.placements.data());
  }
  return all != nullptr ? !traversal.outOfMemory : hit.shape != kNone;
}

bool raycast(World& world, const Ray& ray, const QueryFilter& filter, Hit& hit) {
  world.broadPhase.refresh();
  return castThrough(world, ray, nullptr, filter, hit, nullptr);
}

}  // namespace scree
