#include "shapes/wheel_cast.hpp"

#include "math/gather.hpp"
#include "shapes/composite.hpp"
#include "shapes/surface_pieces.hpp"

// A wheel is a cylinder that moves at right angles to its axis. Against a flat face that is a problem in two
// dimensions: cut the face to the wheel's width, look along the axle, and lower a circle onto what is left.
namespace scree {
namespace {

/// Ground that leans more than 80° from the strut is a wall. This is the cosine.
constexpr float kMinGroundCosine = 0.17f;
/// Of a normal at an edge, which is level where the edge is as high as the hub.
constexpr float kMaxSlope = 10.0f;
/// Turns a cylinder's axis from y to x.
constexpr Quat kAxisAlongX{0.70710678f, 0.0f, 0.0f, -0.70710678f};

/// The next lane of each.
SCREE_INLINE Vec3x4 nextCorners(const Vec3x4& corners) {
  const auto next = [](Float4 v) { return shuffle<1, 2, 3, 0>(v, v); };
  return {next(corners.x), next(corners.y), next(corners.z)};
}

/// A convex face with a corner in each lane.
SCREE_INLINE Vec3x4 faceOf(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return transpose(toFloat4(a), toFloat4(b), toFloat4(c), toFloat4(d)).xyz();
}

/// Keeps the highest rest that the pieces of one shape offer.
class Lowering {
 public:
  /// `frame` is the wheel's, in the frame that the pieces will be in.
  Lowering(const WheelCast& cast, const Transform& frame, WheelHit& hit)
      : cast(cast), frame(frame), axes(toMatrix(frame.rotation)), hit(hit) {
    hit.length = cast.reach;
  }

  /// Whether the piece is the highest so far.
  bool tryPiece(const Piece& piece) {
    const float before = hit.length;
    if (piece.geometry.kind == ShapeKind::Box) {
      tryBox(piece);
    } else if (piece.geometry.kind == ShapeKind::Plane) {
      tryPlane(piece);
    } else {
      tryCurved(piece);
    }
    return hit.length < before;
  }

  /// The same for a triangle whose corners are relative to `origin`.
  bool tryTriangle(const Triangle& triangle, const Vec3& normal, const Vec3& origin, bool oneSided) {
    const Vec3 front = unrotate(axes, normal);
    if (oneSided && front.y < 0.0f) return false;
    Vec3 corners[3];
    for (int k = 0; k < 3; ++k) corners[k] = toWheel(triangle.corners[k] + origin);
    const float before = hit.length;
    tryFace(faceOf(corners[0], corners[1], corners[2], corners[2]), front * signOf(front.y));
    return hit.length < before;
  }

  [[nodiscard]] Aabb bounds() const {
    const float half = 0.5f * (cast.reach + cast.radius);
    return around(frame.position - axes[1] * half, rotateExtents(axes, {cast.halfWidth, half, cast.radius}));
  }

 private:
  [[nodiscard]] SCREE_INLINE Vec3 toWheel(const Vec3& point) const {
    return unrotate(axes, point - frame.position);
  }

  SCREE_INLINE void offer(float length, const Vec3& point, const Vec3& normal, float faceSlope) {
    if (length >= hit.length || point.y > 0.0f) return;
    hit.length = length;
    hit.point = point;
    hit.normal = normal;
    hit.faceSlope = faceSlope;
  }

  /// The rest on the whole plane through `corner`, whose `normal` has a y of 1. With s the length of the
  /// normal's part (y, z), the wheel reaches r s + w |x| against it. Returns the length.
  SCREE_INLINE float restOnPlane(const Vec3& corner, const Vec3& normal, Vec3& point) const {
    const float secant = sqrtOf(1.0f + normal.z * normal.z);
    const float length = -(dot(normal, corner) + cast.radius * secant + cast.halfWidth * absOf(normal.x));
    // A wheel that lies flat on its tread touches in the middle, and one that leans touches on a rim.
    const float x = cast.halfWidth * clampOf(-1e3f * normal.x, -1.0f, 1.0f);
    point = {x, -length - cast.radius / secant, -cast.radius * normal.z / secant};
    return length;
  }

  /// A circle of radius r that rests on the point (y, z) has its centre at y + sqrt(r² - z²). Along a line,
  /// that is greatest where the circle is tangent to it. Each edge counts only between the two rims.
  SCREE_INLINE void tryEdges(const Vec3x4& from, const Vec3x4& along, const Vec3& faceNormal) {
    const auto nonZero = [](Float4 v) { return select(absOf(v) < 1e-15f, splat(1e-15f), v); };
    const Float4 perX = 1.0f / nonZero(along.x), dz = nonZero(along.z);
    const Float4 atLeft = (-cast.halfWidth - from.x) * perX, atRight = (cast.halfWidth - from.x) * perX;
    const Float4 first = maxOf(minOf(atLeft, atRight), Float4{}),
                 last = minOf(maxOf(atLeft, atRight), splat(1.0f));
    const Float4 tangent =
        cast.radius * select(dz < 0.0f, -along.y, along.y) / sqrtOf(along.y * along.y + dz * dz);
    const Vec3x4 points = from + along * clampOf((tangent - from.z) / dz, first, last);
    const Float4 squared = cast.radius * cast.radius - points.z * points.z,
                 rises = sqrtOf(maxOf(squared, Float4{}));
    const Mask4 bears = (first <= last) & (squared > 0.0f) & (points.y <= 0.0f);
    const Float4 lengths = select(bears, -(points.y + rises), splat(kHuge));
    const float length = smallest(lengths);
    if (length >= hit.length) return;
    const uint32_t lane = __builtin_ctz(laneBits(lengths == length) | 8);
    const float slope = clampOf(-points.z[lane] / rises[lane], -kMaxSlope, kMaxSlope);
    offer(length, laneOf(points, lane), {faceNormal.x, 1.0f, slope}, faceNormal.z);
  }

  /// The wheel rests where it would on the face's plane, or else on an edge. `outward` may have any length.
  void tryFace(const Vec3x4& corners, const Vec3& outward) {
    if (outward.y <= kMinGroundCosine * length(outward) || outward.y < 1e-18f) return;
    const Vec3 normal = outward / outward.y;
    Vec3 point = kZero;
    const float planeLength = restOnPlane(laneOf(corners, 0), normal, point);
    if (planeLength >= hit.length) return;
    const Vec3x4 along = nextCorners(corners) - corners;
    const Float4 areas = (corners.z - point.z) * along.x - (corners.x - point.x) * along.z;
    if (laneBits(areas < 0.0f) == 0 || laneBits(areas > 0.0f) == 0)
      return offer(planeLength, point, normal, normal.z);
    tryEdges(corners, along, normal);
  }

  void tryBox(const Piece& box) {
    const Vec3 center = toWheel(box.pose.position), &half = box.geometry.half;
    const Mat3 own = toMatrix(inverted(frame.rotation) * box.pose.rotation);
    for (int axis = 0; axis < 3; ++axis) {
      if (absOf(own[axis].y) <= kMinGroundCosine) continue;
      const int second = (axis + 1) % 3, third = (axis + 2) % 3;
      const Vec3 outward = own[axis] * signOf(own[axis].y), middle = center + outward * half[axis];
      const Vec3 u = own[second] * half[second], v = own[third] * half[third];
      tryFace(faceOf(middle + u + v, middle + u - v, middle - u - v, middle - u + v), outward);
    }
  }

  void tryPlane(const Piece& plane) {
    const Vec3 outward = unrotate(axes, rotate(plane.pose.rotation, kUp));
    if (outward.y <= kMinGroundCosine) return;
    const Vec3 normal(outward.x / outward.y, 1.0f, outward.z / outward.y);
    Vec3 point = kZero;
    const float length = restOnPlane(toWheel(plane.pose.position), normal, point);
    offer(length, point, normal, normal.z);
  }

  /// By the general cast. It starts a radius up, where the wheel is clear of all that it may rest on.
  [[gnu::cold]] void tryCurved(const Piece& piece) {
    const Geometry tyre = makeCylinder(cast.radius, maxOf(cast.halfWidth, 0.01f * cast.radius));
    Transform pose{frame.position + axes[1] * cast.radius, frame.rotation * kAxisAlongX};
    Impact impact;
    const float tolerance = touchTolerance(pose.position, piece.pose.position);
    if (!findImpact(tyre, pose, -axes[1], cast.radius + cast.reach, piece, tolerance, impact) ||
        impact.inside)
      return;
    pose.position -= axes[1] * impact.distance;
    const Vec3 point = touchPoint(tyre, pose, piece, impact.normal);
    const Vec3 normal = unrotate(axes, impact.normal);
    const Vec3 face = unrotate(axes, mostLevelFace(piece, point, impact.normal, axes[1]));
    if (face.y <= kMinGroundCosine) return;
    const float slope = normal.z / maxOf(normal.y, 1.0f / kMaxSlope);
    offer(impact.distance - cast.radius, toWheel(point), {face.x / face.y, 1.0f, slope}, face.z / face.y);
  }

  const WheelCast& cast;
  const Transform frame;
  const Mat3 axes;
  WheelHit& hit;
};

}  // namespace

Aabb WheelCast::bounds() const {
  WheelHit unused;
  return Lowering(*this, frame, unused).bounds();
}

bool castWheel(const WheelCast& cast, const ShapeView& shape, WheelHit& hit) {
  hit.part = {};
  if (!isComposite(shape.geometry)) {
    const Piece piece{shape.geometry, {shape.pose.position - cast.frame.position, shape.pose.rotation}};
    return Lowering(cast, {kZero, cast.frame.rotation}, hit).tryPiece(piece);
  }
  const LocalPose local = localize(shape, cast.frame);
  Lowering lowering(cast, local.pose, hit);
  Piece highest;
  const Aabb bounds = lowering.bounds();
  if (shape.geometry.kind == ShapeKind::Voxels) {
    forEachLocalPiece(shape, local.origin, bounds, kUp, 0.0f, nullptr, [&](const Piece& piece) {
      if (lowering.tryPiece(piece)) highest = piece;
      return 0.0f;
    });
  } else {
    // What is solid under a height field is for the chassis to come out of.
    const Surface surface = surfaceOf(shape.geometry);
    const Vec3 center = centerOf(bounds);
    forEachTriangle(surface, {center, halfOf(bounds)},
                    [&](const Triangle& triangle, const Vec3& normal, uint32_t index) {
                      if (lowering.tryTriangle(triangle, normal, center, surface.oneSided))
                        highest.triangleIndex = index;
                      return 0.0f;
                    });
  }
  if (hit.length >= cast.reach) return false;
  hit.part = describePart(shape, highest, toWorld(local.pose, hit.point));
  return true;
}

}  // namespace scree
