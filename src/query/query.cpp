#include "query/query.hpp"

#include "convex/distance.hpp"
#include "core/sort.hpp"
#include "query/pieces.hpp"
#include "query/sweep.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// Rays that one thread takes at a time: some tens of microseconds of work.
constexpr uint32_t kRaysPerTask = 64;

void sortHits(Array<Hit>& hits) {
  sort(hits.data(), hits.size(), [](const Hit& a, const Hit& b) {
    return a.distance != b.distance ? a.distance < b.distance : a.id < b.id;
  });
}

bool castAll(World& world, const Ray& ray, const Sweep* sweep, const QueryFilter& filter, Array<Hit>& hits) {
  world.broadPhase.refresh();
  hits.clear();
  Hit unused;
  if (!castThrough(world, ray, sweep, filter, unused, &hits)) return false;
  sortHits(hits);
  return true;
}

/// How deep a body at rest sinks into what it lies on, at most, in m. That is still merely touching.
float restingDepth(const Geometry& convex) { return minOf(8e-4f, 0.02f * innerRadius(convex)); }

FirstImpact findFirstImpact(const World& world, uint32_t shape, Vec3 origin, const Path& path,
                            const BlockSet* blocks, float allowance) {
  FirstImpact first{path, allowance + touchTolerance(origin, world.placements[shape].pose.position)};
  forEachPiece(world, shape, origin, path, blocks, [&](const Piece& piece) {
    Impact impact;
    if (findImpact(path.geometry, path.pose, path.direction, first.path.distance, piece, first.tolerance,
                   impact)) {
      if (impact.inside) first.piece.shape = kNone;
      first.offer(piece, impact);
    }
    return first.impact.inside ? -1.0f : first.path.distance;
  });
  return first;
}

}  // namespace

bool sweepShape(const World& world, uint32_t shape, const Sweep& sweep, const BlockSet* blocks, Hit& hit) {
  const Ray& ray = sweep.ray;
  const Path path{sweep.geometry, {kZero, sweep.rotation}, ray.direction, ray.maxDistance};
  FirstImpact first = findFirstImpact(world, shape, ray.origin, path, blocks, 0.0f);
  // The allowance costs a little precision, so only a cast that needs it gets it.
  if (first.impact.inside)
    first = findFirstImpact(world, shape, ray.origin, path, blocks, restingDepth(sweep.geometry));
  if (!first.found()) return false;
  const Impact& impact = first.impact;
  hit.distance = impact.distance;
  if (impact.inside) {
    describeHit(world, first.piece, ray.origin, kZero, -ray.direction, hit);
  } else {
    const Vec3 point = touchPoint(path.geometry, {ray.direction * impact.distance, sweep.rotation},
                                  first.piece, impact.normal);
    describeHit(world, first.piece, ray.origin, point, impact.normal, hit);
  }
  return true;
}

bool shapeCast(World& world, const Sweep& sweep, const QueryFilter& filter, Hit& hit) {
  world.broadPhase.refresh();
  return castThrough(world, sweep.ray, &sweep, filter, hit, nullptr);
}

bool raycastAll(World& world, const Ray& ray, const QueryFilter& filter, Array<Hit>& hits) {
  return castAll(world, ray, nullptr, filter, hits);
}

bool shapeCastAll(World& world, const Sweep& sweep, const QueryFilter& filter, Array<Hit>& hits) {
  return castAll(world, sweep.ray, &sweep, filter, hits);
}

bool overlap(World& world, const Geometry& convex, const Transform& frame, const QueryFilter& filter,
             Array<Hit>& hits) {
  const Transform pose = centeredPose(convex, frame);
  world.broadPhase.refresh();
  hits.clear();
  bool whole = true;
  const Path path{convex, {kZero, pose.rotation}};
  forEachShape(world, boundsOf(convex, pose), filter, [&](uint32_t shape) {
    const Placement& placement = world.placements[shape];
    const float tolerance = restingDepth(convex) + touchTolerance(pose.position, placement.pose.position);
    bool found = false;
    forEachPiece(world, shape, pose.position, path, blocksOf(filter), [&](const Piece& piece) {
      found = found || gapBetween(convex, path.pose, piece) < -tolerance;
      return found ? -1.0f : 0.0f;
    });
    if (!found) return;
    whole = whole && hits.reserveMore();
    if (whole) hits.push({shape, placement.id});
  });
  sortHits(hits);
  return whole;
}

void raycastBatch(World& world, const Ray* rays, uint32_t count, const QueryFilter& filter,
                  const RayResults& results) {
  world.broadPhase.refresh();
  const bool shared = count >= 4 * kRaysPerTask;
  if (shared) wakeWorkers();
  parallelFor((count + kRaysPerTask - 1) / kRaysPerTask, shared, [&](uint32_t task) {
    for (uint32_t i = task * kRaysPerTask; i < (task + 1) * kRaysPerTask && i < count; ++i) {
      Hit hit;
      results.distances[i] =
          castThrough(world, rays[i], nullptr, filter, hit, nullptr) ? hit.distance : -1.0f;
      if (results.normals != nullptr) results.normals[i] = hit.normal;
      if (results.ids != nullptr) results.ids[i] = hit.id;
      if (results.voxels != nullptr) results.voxels[i] = hit.voxel;
    }
  });
}

bool closestPoint(const World& world, uint32_t shape, Vec3 point, Vec3& closest) {
  return closestPoint(viewOf(world, shape), point, closest);
}

}  // namespace scree
