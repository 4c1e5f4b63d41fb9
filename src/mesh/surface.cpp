#include "mesh/surface.hpp"

#include "mesh/walk.hpp"

namespace scree {
namespace {

SCREE_INLINE Float4 lowest(Float4 a, Float4 b, Float4 c) { return minOf(minOf(a, b), c); }
SCREE_INLINE Float4 highest(Float4 a, Float4 b, Float4 c) { return maxOf(maxOf(a, b), c); }


SCREE_INLINE Triangle triangleIn(const Vec3x4* corners, uint32_t lane) {
  Triangle triangle;
  for (int k = 0; k < 3; ++k) triangle.corners[k] = laneOf(corners[k], lane);
  return triangle;
}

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
  Triangle nearest;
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
      if (distance > reach || (distance == reach && triangle != kNone)) continue;
      reach = distance;
      triangle = batch.first + lane;
      nearest = triangleIn(batch.corners, lane);
    }
  }
};

}  // namespace

void forEachTriangle(const Surface& surface, const SurfaceSearch& search, const TriangleVisitor& visit) {
  const Vec3x4 scale = splat(surface.scale), center = splat(search.center),
               direction = splat(search.direction);
  // Widened by what rounding can take from the tests below.
  const float rounding = 1e-6f * (1.0f + largest(absOf(search.center)));
  const Vec3x4 half = splat(search.half + rounding);
  const float radius = search.radius + rounding;
  // A mirror would turn the order of the corners around.
  const int second = surface.scale.x * surface.scale.y * surface.scale.z < 0.0f ? 2 : 1;
  float distance = search.distance;
  const auto visitBatch = [&](const TriangleBatch& batch) {
    const Vec3x4 corners[3] = {batch.corners[0] * scale - center, batch.corners[second] * scale - center,
                               batch.corners[3 - second] * scale - center};
    const Float4 *a = &corners[0].x, *b = &corners[1].x, *c = &corners[2].x;
    uint32_t lanes = batch.lanes;
    for (int axis = 0; axis < 3; ++axis) {
      const Float4 way = (&direction.x)[axis] * distance;
      lanes &= laneBits(maxOf(lowest(a[axis], b[axis], c[axis]) - maxOf(way, Float4{}),
                              minOf(way, Float4{}) - highest(a[axis], b[axis], c[axis])) <= (&half.x)[axis]);
    }
    if (lanes == 0) return distance;

    // The box must reach the triangle's plane, and the sphere the plane through each edge that is square to
    // that.
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 squared = dot(area, area);
    const Vec3x4 normals = area * (1.0f / sqrtOf(squared));
    const Float4 height = -dot(normals, corners[0]), rate = dot(normals, direction);
    const Float4 reach = dot({absOf(normals.x), absOf(normals.y), absOf(normals.z)}, half);
    const Float4 closing = maxOf(select(height < 0.0f, rate, -rate), Float4{});
    Mask4 met = (absOf(height) - reach <= closing * distance) & (squared > 1e-36f);
    for (int k = 0, last = 2; k < 3 && search.distance == 0.0f; last = k++) {
      const Vec3x4 edge = corners[k] - corners[last];
      const Float4 beyond = maxOf(dot(cross(edge, corners[k]), normals), Float4{});
      met &= beyond * beyond <= (radius * radius - height * height) * dot(edge, edge);
    }
    for (lanes &= laneBits(met); lanes != 0 && distance >= 0.0f; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      distance = minOf(distance, visit(triangleIn(corners, lane), laneOf(normals, lane), batch.first + lane));
    }
    return distance;
  };
  const Vec3 inverse = 1.0f / surface.scale;
  walk(surface.mesh, surface.field,
       {search.center * inverse, search.half * absOf(inverse), search.direction * inverse, distance},
       visitBatch);
}

bool castRay(const Surface& surface, const Vec3& origin, const Vec3& direction, float maxDistance,
             float tolerance, SurfaceHit& hit) {
  // Distances along the ray are the same with and without the scale.
  const BoxPath path{origin / surface.scale, kZero, direction / surface.scale, maxDistance};
  RayTest ray(path.center, path.direction, maxDistance, tolerance, surface.oneSided);
  walk(surface.mesh, surface.field, path, [&](const TriangleBatch& batch) {
    ray.test(batch);
    return ray.reach;
  });
  if (ray.triangle == kNone) return false;
  const Vec3 normal = unitOr(ray.nearest.normal() / surface.scale, direction);
  hit = {ray.reach, normal * -signOf(dot(normal, direction)), ray.triangle};
  return true;
}

float depthUnder(const Surface& surface, const Vec3& point) {
  if (surface.field == nullptr) return -kHuge;
  const float depth = depthUnder(*surface.field, point / surface.scale) * absOf(surface.scale.y);
  return depth <= surface.thickness ? depth : -kHuge;
}

}  // namespace scree
