#include "mesh/surface.hpp"

namespace scree {
namespace {

/// Covers the rounding of a coordinate that is divided by the scale, as a share of it.
constexpr float kRounding = 3e-7f;

SCREE_INLINE void walk(const Surface& surface, const BoxPath& path, const BatchVisitor& visit) {
  if (surface.mesh != nullptr) {
    forEachBatchAlong(*surface.mesh, path, visit);
  } else {
    forEachBatchAlong(*surface.field, path, visit);
  }
}

SCREE_INLINE Float4 lowest(Float4 a, Float4 b, Float4 c) { return minOf(minOf(a, b), c); }
SCREE_INLINE Float4 highest(Float4 a, Float4 b, Float4 c) { return maxOf(maxOf(a, b), c); }

/// Takes batches to the scale and origin of a search.
struct Placer {
  Vec3x4 scale, origin;
  /// A mirror would turn the order of the corners around.
  int second;

  Placer(const Surface& surface, const Vec3& origin)
      : scale(splat(surface.scale)),
        origin(splat(origin)),
        second(surface.scale.x * surface.scale.y * surface.scale.z < 0.0f ? 2 : 1) {}

  /// Returns the triangles' bounds.
  SCREE_INLINE Aabb4 place(const TriangleBatch& from, TriangleBatch& to) const {
    const Vec3x4 a = from.corners[0] * scale - origin, b = from.corners[second] * scale - origin,
                 c = from.corners[3 - second] * scale - origin;
    to = {{a, b, c}, from.first, from.lanes};
    return {{lowest(a.x, b.x, c.x), lowest(a.y, b.y, c.y), lowest(a.z, b.z, c.z)},
            {highest(a.x, b.x, c.x), highest(a.y, b.y, c.y), highest(a.z, b.z, c.z)}};
  }
};

/// The watertight test of Woop, Benthin and Wald (2013), on four triangles at a time. Corners are sheared so
/// that the ray is the z axis. An edge's side of the ray then comes from that edge's two corners alone, so
/// the two triangles that share it cannot both disown the ray.
struct RayTest {
  int axes[3];
  Float4 origin[3], shear[3];
  float tolerance;
  /// To the nearest hit so far, whose corners and number follow.
  float reach;
  bool oneSided;
  Vec3 corners[3];
  uint32_t triangle = kNone;

  RayTest(const Vec3& start, const Vec3& direction, float maxDistance, float tolerance, bool oneSided)
      : tolerance(tolerance), reach(maxDistance), oneSided(oneSided) {
    const Vec3 size = absOf(direction);
    const int z = size.x > maxOf(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    const float slope = 1.0f / at(direction, z);
    // In the order that makes the areas of a triangle positive when it is met from the front.
    axes[0] = (z + (slope > 0.0f ? 1 : 2)) % 3;
    axes[1] = 3 - z - axes[0];
    axes[2] = z;
    for (int i = 0; i < 3; ++i) {
      origin[i] = splat(at(start, axes[i]));
      shear[i] = splat(i < 2 ? at(direction, axes[i]) * slope : slope);
    }
  }

  [[nodiscard]] SCREE_INLINE Vec3x4 sheared(const Vec3x4& corner) const {
    const Float4* rows = &corner.x;
    const Float4 z = rows[axes[2]] - origin[2];
    return {rows[axes[0]] - origin[0] - shear[0] * z, rows[axes[1]] - origin[1] - shear[1] * z, shear[2] * z};
  }

  SCREE_INLINE void test(const TriangleBatch& batch) {
    const Vec3x4 a = sheared(batch.corners[0]), b = sheared(batch.corners[1]), c = sheared(batch.corners[2]);
    const Float4 u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x;
    const Mask4 front = lowest(u, v, w) >= 0.0f, back = highest(u, v, w) <= 0.0f;
    // Both hold for a triangle that is seen edge on.
    uint32_t lanes = batch.lanes & laneBits(oneSided ? front & ~back : front ^ back);
    if (lanes == 0) return;
    // Nearly edge on, areas round to zero also for a ray that passes beside the triangle.
    const Mask4 around = (maxOf(lowest(a.x, b.x, c.x), lowest(a.y, b.y, c.y)) <= 0.0f) &
                         (minOf(highest(a.x, b.x, c.x), highest(a.y, b.y, c.y)) >= 0.0f);
    const Float4 distances = a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / (u + v + w);
    lanes &= laneBits(around & (distances >= select(front, splat(-tolerance), splat(tolerance))));
    for (; lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      const float distance = maxOf(0.0f, distances[lane]);
      if (distance > reach || (distance == reach && batch.first + lane > triangle)) continue;
      reach = distance;
      triangle = batch.first + lane;
      for (int k = 0; k < 3; ++k) corners[k] = laneOf(batch.corners[k], lane);
    }
  }
};

}  // namespace

[[gnu::cold]] Aabb boundsOfSheet(const Surface& surface) {
  const Aabb& bounds = surface.mesh != nullptr ? surface.mesh->bounds : surface.field->bounds;
  const Vec3 a = bounds.min * surface.scale, b = bounds.max * surface.scale;
  return {minOf(a, b), maxOf(a, b)};
}

void forEachBatch(const Surface& surface, const Vec3& origin, const Vec3& half, const BatchVisitor& visit) {
  const Placer placer(surface, origin);
  const Vec3x4 limit = splat(half);
  const auto visitPlaced = [&](const TriangleBatch& stored) {
    TriangleBatch batch;
    const Aabb4 box = placer.place(stored, batch);
    batch.lanes &=
        laneBits((maxOf(box.min.x, -box.max.x) <= limit.x) & (maxOf(box.min.y, -box.max.y) <= limit.y) &
                 (maxOf(box.min.z, -box.max.z) <= limit.z));
    return batch.lanes != 0 ? visit(batch) : kHuge;
  };
  const Aabb bounds =
      around(origin / surface.scale, (half + absOf(origin) * kRounding) / absOf(surface.scale));
  if (surface.mesh != nullptr) {
    forEachBatch(*surface.mesh, bounds, visitPlaced);
  } else {
    forEachBatch(*surface.field, bounds, visitPlaced);
  }
}

void forEachBatchAlong(const Surface& surface, const Vec3& origin, const Vec3& half, const Vec3& direction,
                       float distance, const BatchVisitor& visit) {
  const Placer placer(surface, origin);
  const Float4 along = toFloat4(direction);
  const Vec3x4 inverse = splat(toVec3(1.0f / select(absOf(along) < 1e-20f, splat(1e-20f), along)));
  const Vec3x4 limit = splat(half + kRounding * largest(absOf(origin)));
  const auto visitPlaced = [&](const TriangleBatch& stored) {
    TriangleBatch batch;
    const Aabb4 box = placer.place(stored, batch);
    const Vec3x4 a = (box.min - limit) * inverse, b = (box.max + limit) * inverse;
    const Float4 enter = highest(minOf(a.x, b.x), minOf(a.y, b.y), maxOf(minOf(a.z, b.z), Float4{}));
    const Float4 leave = lowest(maxOf(a.x, b.x), maxOf(a.y, b.y), minOf(maxOf(a.z, b.z), splat(distance)));
    batch.lanes &= laneBits(enter <= leave * (1.0f + 4.0f * kRounding));
    if (batch.lanes != 0) distance = minOf(distance, visit(batch));
    return distance;
  };
  walk(surface, {origin / surface.scale, half / absOf(surface.scale), direction / surface.scale, distance},
       visitPlaced);
}

bool castRay(const Surface& surface, const Vec3& origin, const Vec3& direction, float maxDistance,
             float tolerance, SurfaceHit& hit) {
  // Distances along the ray are the same with and without the scale.
  const BoxPath path{origin / surface.scale, kZero, direction / surface.scale, maxDistance};
  RayTest ray(path.center, path.direction, maxDistance, tolerance, surface.oneSided);
  walk(surface, path, [&](const TriangleBatch& batch) {
    ray.test(batch);
    return ray.reach;
  });
  if (ray.triangle == kNone) return false;
  Vec3 normal = cross(ray.corners[1] - ray.corners[0], ray.corners[2] - ray.corners[0]) / surface.scale;
  // Scaled first, since the square of a tiny or vast area is no float.
  normal = unitOr(normal / maxOf(largest(absOf(normal)), 1e-37f), direction);
  hit = {ray.reach, normal * -signOf(dot(normal, direction)), ray.triangle};
  return true;
}

float depthUnder(const Surface& surface, const Vec3& point) {
  if (surface.field == nullptr) return -kHuge;
  const float depth = depthUnder(*surface.field, point / surface.scale) * absOf(surface.scale.y);
  return depth <= surface.thickness ? depth : -kHuge;
}

}  // namespace scree
