#include "mesh/surface.hpp"

#include "mesh/triangle_memo.hpp"

namespace scree {
namespace {

SCREE_INLINE Float4 lowest(Float4 a, Float4 b, Float4 c) { return minOf(minOf(a, b), c); }
SCREE_INLINE Float4 highest(Float4 a, Float4 b, Float4 c) { return maxOf(maxOf(a, b), c); }

void copyLane(const Vec3x4* corners, uint32_t lane, Vec3* to) {
  for (int k = 0; k < 3; ++k) to[k] = laneOf(corners[k], lane);
}

}  // namespace

// A box that lies flat, or a rod at any slope, fills its core best if that heads along one of its axes.
void SurfaceSearch::fitCore(const Mat3& axes, Vec3 size) {
  const Vec3 axis = axes[absOf(axes[1].y) < 0.7f ? 1 : 0];
  heading = unitOr({axis.x, 0.0f, axis.z}, heading);
  core = absOf(toCore(axes[0] * size.x)) + absOf(toCore(axes[1] * size.y)) + absOf(toCore(axes[2] * size.z));
}

void forEachTriangle(const Surface& surface, const SurfaceSearch& search, const TriangleVisitor& visit) {
  // What rounding can take from the tests below.
  const float rounding = 1e-6f * (1.0f + largest(absOf(search.center)));
  float distance = search.distance;
  const auto test = [&](const TriangleBatch& batch) {
    Vec3x4 corners[3];
    uint32_t lanes = batch.lanes;
    for (int axis = 0; axis < 3; ++axis) {
      Float4 low = splat(kHuge), high = -low;
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        const Float4 corner = (&corners[k].x)[axis] = (&batch.corners[k].x)[axis] - search.center[axis];
        low = minOf(low, corner);
        high = maxOf(high, corner);
      }
      const Float4 way = splat(search.direction[axis] * distance);
      lanes &= laneBits(maxOf(low - maxOf(way, Float4{}), minOf(way, Float4{}) - high) <=
                        search.half[axis] + rounding);
    }
    if (lanes == 0) return distance;

    // The box must reach the triangle's plane, and both it and the sphere the plane through each edge that is
    // square to that.
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 squared = dot(area, area);
    const Vec3x4 normals = area * (1.0f / sqrtOf(squared));
    const Float4 depth = dot(normals, corners[0]), rate = dot(normals, splat(search.direction));
    const auto reachAlong = [&](const Vec3x4& axis) {
      return dot({absOf(axis.x), absOf(axis.y), absOf(axis.z)}, splat(search.half + 2.0f * rounding));
    };
    const Float4 closing = maxOf(select(depth > 0.0f, rate, -rate), Float4{});
    Mask4 met = (absOf(depth) - reachAlong(normals) <= closing * distance) & (squared > 1e-36f);
    const float radius = search.radius + length(search.core) + rounding;
    for (int k = 0, last = 2; k < 3 && search.distance == 0.0f; last = k++) {
      const Vec3x4 edge = corners[k] - corners[last];
      const Vec3x4 inward = cross(normals, edge);
      const Float4 beyond = maxOf(dot(inward, corners[k]), Float4{});
      met &= (beyond * beyond <= (radius * radius - depth * depth) * dot(edge, edge)) &
             (beyond <= reachAlong(inward));
    }
    for (lanes &= laneBits(met); lanes != 0 && distance >= 0.0f; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      Triangle triangle;
      copyLane(corners, lane, triangle.corners);
      triangle.normal = laneOf(normals, lane);
      distance = minOf(distance, visit(triangle, batch.indices[lane]));
    }
    return distance;
  };
  if (surface.memo != nullptr) return surface.memo->walk(surface, search, test);
  walk(surface, search, test);
}

// The watertight test of Woop, Benthin and Wald (2013), on four triangles at a time. Corners are sheared so
// that the ray is the z axis. An edge's side of the ray then comes from that edge's two corners alone, so the
// two triangles that share it cannot both disown the ray.
bool castRay(const Surface& surface, const SurfaceSearch& ray, float tolerance, SurfaceHit& hit) {
  const Float4 size = absOf(ray.direction.lanes());
  const int z = __builtin_ctz(laneBits(size == xyz::largest(size)) | 4);
  const float slope = 1.0f / ray.direction[z];
  // In the order that makes the areas of a triangle positive when it is met from the front.
  const int x = (z + (slope > 0.0f ? 1 : 2)) % 3, y = 3 - z - x;
  hit.distance = ray.distance;
  hit.index = kNone;
  walk(surface, ray, [=, &ray, &hit, oneSided = surface.oneSided](const TriangleBatch& batch) {
    const auto sheared = [&](int k) {
      const Float4* rows = &batch.corners[k].x;
      const Float4 along = (rows[z] - ray.center[z]) * slope;
      return Vec3x4{rows[x] - ray.center[x] - ray.direction[x] * along,
                    rows[y] - ray.center[y] - ray.direction[y] * along, along};
    };
    const Vec3x4 a = sheared(0), b = sheared(1), c = sheared(2);
    const Float4 u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x;
    const Mask4 front = lowest(u, v, w) >= 0.0f, back = highest(u, v, w) <= 0.0f;
    // Both hold for a triangle that is seen edge on.
    uint32_t lanes = batch.lanes & laneBits(oneSided ? front & ~back : front ^ back);
    if (lanes == 0) return hit.distance;
    // Nearly edge on, areas round to zero also for a ray that passes beside the triangle.
    const Mask4 around = (maxOf(lowest(a.x, b.x, c.x), lowest(a.y, b.y, c.y)) <= 0.0f) &
                         (minOf(highest(a.x, b.x, c.x), highest(a.y, b.y, c.y)) >= 0.0f);
    const Float4 distances = a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / (u + v + w);
    lanes &= laneBits(around & (distances >= select(front, splat(-tolerance), splat(tolerance))));
    for (; lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      const float distance = maxOf(0.0f, distances[lane]);
      if (distance > hit.distance || (distance == hit.distance && hit.index != kNone)) continue;
      hit.distance = distance;
      hit.index = batch.indices[lane];
      copyLane(batch.corners, lane, hit.corners);
    }
    return hit.distance;
  });
  return hit.index != kNone;
}

float depthUnder(const Surface& surface, Vec3 point) {
  if (surface.field == nullptr) return -kHuge;
  const float depth =
      depthUnder(*surface.field, point.lanes() / surface.scale.lanes()) * absOf(surface.scale.y);
  return depth <= surface.thickness ? depth : -kHuge;
}

}  // namespace scree
