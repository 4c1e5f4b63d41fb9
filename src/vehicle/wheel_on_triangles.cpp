#include "math/gather.hpp"
#include "mesh/walk.hpp"
#include "shapes/surface_pieces.hpp"
#include "vehicle/wheel_cast.hpp"

namespace scree {
namespace {

/// Where a wheel of radius r and half width w rests on each of four triangles, in its own frame. Along the
/// axle that is a problem in two dimensions: a circle is lowered onto what lies between the two rims.
struct TriangleRests {
  Float4 radius, halfWidth;
  /// The height of the hub, or -kHuge for no rest, and the point that bears it.
  Float4 height = splat(-kHuge);
  Vec3x4 point{};

  /// Along a line, the circle is highest where it is tangent to it.
  SCREE_INLINE void tryEdge(const Vec3x4& from, const Vec3x4& along) {
    const auto nonZero = [](Float4 v) { return select(absOf(v) < 1e-15f, splat(1e-15f), v); };
    const Float4 dx = nonZero(along.x), dz = nonZero(along.z);
    const Float4 middle = -from.x / dx, half = halfWidth / absOf(dx);
    const Float4 first = maxOf(middle - half, Float4{}), last = minOf(middle + half, splat(1.0f));
    const Float4 tangent = radius * along.y / (absOf(dz) * sqrtOf(along.y * along.y + dz * dz)) - from.z / dz;
    const Vec3x4 touch = from + along * clampOf(tangent, first, last);
    // A circle that rests on the point (y, z) has its centre at y + √(r² − z²).
    const Float4 centre = touch.y + sqrtOf(radius * radius - touch.z * touch.z);
    const Mask4 higher = (first <= last) & (touch.y <= 0.0f) & (centre > height);
    height = select(higher, centre, height);
    point = select(higher, touch, point);
  }

  /// The wheel rests where it would on a triangle's plane, or else on an edge, which is lower. So edges
  /// matter only if the highest plane is met outside its triangle.
  SCREE_INLINE void tryTriangles(const Vec3x4 (&corners)[3], const Vec3x4& normal, Mask4 isGround) {
    const Float4 slopeX = normal.x / normal.y, slopeZ = normal.z / normal.y;
    // A wheel that lies flat on its tread touches in the middle, and one that leans touches on a rim.
    const Float4 atX = clampOf(-1e3f * slopeX * halfWidth, -halfWidth, halfWidth),
                 secant = sqrtOf(1.0f + slopeZ * slopeZ), atZ = -radius * slopeZ / secant;
    Mask4 inside = isGround;
    SCREE_UNROLL
    for (int k = 0, last = 2; k < 3; last = k++) {
      const Vec3x4 &from = corners[last], along = corners[k] - from;
      inside &= ((atX - from.x) * along.z - (atZ - from.z) * along.x) * normal.y >= 0.0f;
    }
    const Vec3x4& corner = corners[0];
    const Float4 atY = corner.y + slopeX * (corner.x - atX) + slopeZ * (corner.z - atZ);
    const Float4 onPlanes = select(isGround, atY + radius / secant, splat(-kHuge));
    const Mask4 bears = inside & (atY <= 0.0f);
    height = select(bears, onPlanes, height);
    point = {atX, atY, atZ};
    if (laneBits(bears & (onPlanes == largest(onPlanes))) != 0) return;
    for (int k = 0, last = 2; k < 3; last = k++) tryEdge(corners[last], corners[k] - corners[last]);
  }
};

}  // namespace

void WheelCast::lowerOntoTriangles(uint32_t shape, const ShapeView& view) {
  const Surface surface = surfaceOf(view.geometry);
  // The wheel's axes and origin, as the surface sees them.
  Mat3 ownAxes = axes;
  Vec3 origin = frame.position - view.pose.position;
  if (!isUnrotated(view.pose.rotation)) {
    const Transform own = toLocal(view.pose, frame);
    ownAxes = toMatrix(own.rotation);
    origin = own.position;
  }
  const Mat3x4 laneAxes{splat(ownAxes[0]), splat(ownAxes[1]), splat(ownAxes[2])};
  const float radius = settings.radius;
  const float front = surface.oneSided ? 1.0f : 0.0f;

  const auto visit = [&](const TriangleBatch& batch) {
    TriangleRests rests{splat(radius), splat(0.5f * settings.width)};
    Vec3x4 corners[3];
    SCREE_UNROLL
    for (int k = 0; k < 3; ++k) corners[k] = unrotate(laneAxes, batch.corners[k] - splat(origin));
    const Vec3x4 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    // A lane with no triangle has no normal.
    const Mask4 isGround = (normal.y * front >= 0.0f) &
                           (normal.y * normal.y > kMinGroundCosine * kMinGroundCosine * dot(normal, normal));
    if (laneBits(isGround) == 0) return 0.0f;
    rests.tryTriangles(corners, normal, isGround);
    const Float4 heights = select(isGround, rests.height, splat(-kHuge));
    const float height = largest(heights);
    const uint32_t lane = __builtin_ctz(laneBits(heights == height) | 8);
    if (offer(shape, -height, laneAt(rests.point, lane), laneAt(normal, lane)))
      piece.triangleIndex = batch.indices[lane];
    return 0.0f;
  };
  const Vec3 size = half();
  SurfaceSearch search{origin - ownAxes[1] * size.y, rotateExtents(ownAxes, size), kZero, 0.0f, 0.0f};
  search.fitCore(ownAxes, size);
  walk(surface, search, visit);
}

}  // namespace scree
