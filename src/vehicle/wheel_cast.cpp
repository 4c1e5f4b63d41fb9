#include "vehicle/wheel_cast.hpp"

#include "mesh/walk.hpp"
#include "shapes/surface_pieces.hpp"

namespace scree {
namespace {

/// Ground that leans more than 80° from the strut is a wall. This is the cosine.
constexpr float kMinGroundCosine = 0.17f;
/// Turns a cylinder's axis from y to x.
constexpr Quat kAxisAlongX{0.70710678f, 0.0f, 0.0f, -0.70710678f};

/// Keeps a rest if it is the highest so far, and says so. The trees give shapes in no fixed order, so a tie
/// goes by id.
bool offer(WheelCast& cast, uint32_t shape, float length, const Vec3& point, const Vec3& face) {
  const Placement* placements = cast.world.placements.data();
  const bool winsTie = cast.piece.shape != kNone && placements[shape].id < placements[cast.piece.shape].id;
  if (point.y > 0.0f || !(length < cast.length || (length == cast.length && winsTie))) return false;
  cast.length = length;
  cast.point = point;
  cast.face = face / face.y;
  cast.piece.shape = shape;
  return true;
}

/// By the general cast. It starts a radius up, where the wheel is clear of all that it may rest on.
void lowerOntoPieces(WheelCast& cast, uint32_t shape) {
  const Quat& rotation = cast.frame.rotation;
  const float radius = cast.settings.radius;
  const Vec3 up = rotate(rotation, kUp);
  const Path path{makeCylinder(radius, maxOf(0.5f * cast.settings.width, 0.01f * radius)),
                  {up * radius, rotation * kAxisAlongX},
                  -up,
                  radius + cast.reach};
  forEachPiece(cast.world, shape, cast.frame.position, path, nullptr, [&](const Piece& piece) {
    Impact impact;
    const float tolerance = touchTolerance(path.pose.position, piece.pose.position);
    if (findImpact(path.geometry, path.pose, path.direction, path.distance, piece, tolerance, impact) &&
        !impact.inside) {
      const float length = impact.distance - radius;
      const Vec3 point =
          touchPoint(path.geometry, {path.direction * length, path.pose.rotation}, piece, impact.normal);
      const Vec3 face = unrotate(rotation, mostLevelFace(piece, point, impact.normal, up));
      if (face.y > kMinGroundCosine && offer(cast, shape, length, unrotate(rotation, point), face))
        cast.piece = piece;
    }
    return path.distance;
  });
}

/// Where a wheel of radius r and half width w rests on each of four triangles, in its own frame. Along the
/// axle that is a problem in two dimensions: a circle is lowered onto what lies between the two rims.
struct TriangleRests {
  Float4 radius, halfWidth;
  /// The height of the hub, or -kHuge for no rest, and the x and z of the point that bears it.
  Float4 height = splat(-kHuge), x{}, z{};

  /// A circle that rests on the point (y, z) has its centre at y + √(r² − z²).
  SCREE_INLINE void tryPoint(Mask4 bears, Float4 atX, Float4 atY, Float4 atZ) {
    const Float4 centre = atY + sqrtOf(radius * radius - atZ * atZ);
    const Mask4 higher = bears & (atY <= 0.0f) & (centre > height);
    height = select(higher, centre, height);
    x = select(higher, atX, x);
    z = select(higher, atZ, z);
  }

  /// Along a line, the circle is highest where it is tangent to it.
  SCREE_INLINE void tryEdge(const Vec3x4& from, const Vec3x4& along) {
    const auto nonZero = [](Float4 v) { return select(absOf(v) < 1e-15f, splat(1e-15f), v); };
    const Float4 dx = nonZero(along.x), dz = nonZero(along.z);
    const Float4 middle = -from.x / dx, half = halfWidth / absOf(dx);
    const Float4 first = maxOf(middle - half, Float4{}), last = minOf(middle + half, splat(1.0f));
    const Float4 tangent = radius * along.y / (absOf(dz) * sqrtOf(along.y * along.y + dz * dz)) - from.z / dz;
    const Vec3x4 point = from + along * clampOf(tangent, first, last);
    tryPoint(first <= last, point.x, point.y, point.z);
  }

  /// The wheel rests where it would on a triangle's plane, or else on an edge.
  SCREE_INLINE void tryTriangles(const Vec3x4 (&corners)[3], const Vec3x4& normal) {
    const Float4 slopeX = normal.x / normal.y, slopeZ = normal.z / normal.y;
    // A wheel that lies flat on its tread touches in the middle, and one that leans touches on a rim.
    const Float4 atX = clampOf(-1e3f * slopeX * halfWidth, -halfWidth, halfWidth),
                 atZ = -radius * slopeZ / sqrtOf(1.0f + slopeZ * slopeZ);
    Mask4 inside = ~Mask4{};
    for (int k = 0, last = 2; k < 3; last = k++) {
      const Vec3x4 &from = corners[last], along = corners[k] - from;
      inside &= ((atX - from.x) * along.z - (atZ - from.z) * along.x) * normal.y >= 0.0f;
      tryEdge(from, along);
    }
    const Vec3x4& corner = corners[0];
    tryPoint(inside, atX, corner.y + slopeX * (corner.x - atX) + slopeZ * (corner.z - atZ), atZ);
  }
};

/// What is solid under a height field is for the chassis to come out of.
void lowerOntoTriangles(WheelCast& cast, uint32_t shape, const ShapeView& view) {
  const Surface surface = surfaceOf(view.geometry);
  const Transform pose = toLocal(view.pose, cast.frame);
  const Mat3 ownAxes = toMatrix(pose.rotation);
  const Vec3 numbers[4] = {ownAxes[0], ownAxes[1], ownAxes[2], pose.position};
  struct {
    Mat3x4 axes;
    Vec3x4 origin;
  } lanes;
  for (int i = 0; i < 12; ++i) (&lanes.axes.x.x)[i] = splat(numbers[i / 3][i % 3]);
  const float radius = cast.settings.radius;
  const float front = surface.oneSided ? 1.0f : 0.0f;

  const auto visit = [&](const TriangleBatch& batch) {
    TriangleRests rests{splat(radius), splat(0.5f * cast.settings.width)};
    Vec3x4 corners[3];
    Mask4 left = ~Mask4{}, right = left, ahead = left, behind = left;
    for (int k = 0; k < 3; ++k) {
      const Vec3x4& corner = corners[k] = unrotate(lanes.axes, batch.corners[k] - lanes.origin);
      left &= corner.x < -rests.halfWidth;
      right &= corner.x > rests.halfWidth;
      ahead &= corner.z < -rests.radius;
      behind &= corner.z > rests.radius;
    }
    uint32_t near = batch.lanes & ~laneBits(left | right | ahead | behind);
    if (near == 0) return 0.0f;
    const Vec3x4 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    rests.tryTriangles(corners, normal);
    near &= laneBits((normal.y * normal.y > kMinGroundCosine * kMinGroundCosine * dot(normal, normal)) &
                     (normal.y * front >= 0.0f));
    for (; near != 0; near &= near - 1) {
      const uint32_t lane = __builtin_ctz(near);
      const float height = rests.height[lane], z = rests.z[lane];
      const Vec3 point(rests.x[lane], height - sqrtOf(radius * radius - z * z), z);
      if (offer(cast, shape, -height, point, laneOf(normal, lane)))
        cast.piece.triangleIndex = batch.indices[lane];
    }
    return 0.0f;
  };
  const Aabb bounds = cast.boundsAt(pose);
  walk(surface, {centerOf(bounds), halfOf(bounds)}, visit);
}

}  // namespace

Aabb WheelCast::boundsAt(const Transform& pose) const {
  const Vec3 corner(0.5f * settings.width, 0.0f, settings.radius);
  return toWorld(pose, Aabb{kUp * -(reach + settings.radius) - corner, corner});
}

void WheelCast::lowerOnto(uint32_t shape) {
  const ShapeView view = viewOf(world, shape);
  if (isSurface(view.geometry)) {
    lowerOntoTriangles(*this, shape, view);
  } else {
    lowerOntoPieces(*this, shape);
  }
}

}  // namespace scree
