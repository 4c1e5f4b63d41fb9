#include "calls.hpp"

namespace scree::bindings {

uint32_t setIgnoredBodies(Scene& scene, uint32_t count) {
  return scree::setIgnoredBodies(scene.world, static_cast<const uint32_t*>(stage), count) ? 0 : kNone;
}

uint32_t raycast(Scene& scene) {
  Query& query = exchange.query;
  return scree::raycast(scene.world, query.sweep.ray, query.filter, query.hit) ? query.hit.shape : kNone;
}

uint32_t shapeCast(Scene& scene) {
  Query& query = exchange.query;
  return scree::shapeCast(scene.world, query.sweep, query.filter, query.hit) ? query.hit.shape : kNone;
}

uint32_t listHits(Scene& scene, Search search) {
  const Sweep& sweep = exchange.query.sweep;
  const QueryFilter& filter = exchange.query.filter;
  bool done = false;
  if (search == Search::Ray) {
    done = raycastAll(scene.world, sweep.ray, filter, foundHits);
  } else if (search == Search::Sweep) {
    done = shapeCastAll(scene.world, sweep, filter, foundHits);
  } else {
    done = overlap(scene.world, sweep.geometry, {sweep.ray.origin, sweep.rotation}, filter, foundHits);
  }
  return done ? publish(foundHits) : kNone;
}

void raycastBatch(Scene& scene, uint32_t count, uint32_t parts) {
  auto* rays = static_cast<Ray*>(stage);
  auto* distances = reinterpret_cast<float*>(rays + count);
  auto* normals = reinterpret_cast<Float3*>(distances + count);
  auto* ids = reinterpret_cast<uint32_t*>(normals + count);
  auto* voxels = reinterpret_cast<PackedCell*>(ids + count);
  const RayResults results{distances, (parts & kBatchNormals) != 0 ? normals : nullptr,
                           (parts & kBatchIds) != 0 ? ids : nullptr,
                           (parts & kBatchVoxels) != 0 ? voxels : nullptr};
  scree::raycastBatch(scene.world, rays, count, exchange.query.filter, results);
}

}  // namespace scree::bindings
