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

/// Convex. A quadrilateral that has been cut twice has at most six corners.
struct Polygon {
  Vec3 corners[8];
  uint32_t count = 0;
};

/// The part of `from` where `side * x` is at most `limit`.
SCREE_INLINE void cut(const Polygon& from, float side, float limit, Polygon& to) {
  to.count = 0;
  for (uint32_t i = 0, previous = from.count - 1; i < from.count && to.count < 7; previous = i++) {
    const Vec3 &a = from.corners[previous], &b = from.corners[i];
    const float beyondA = side * a.x - limit, beyondB = side * b.x - limit;
    if ((beyondA > 0.0f) != (beyondB > 0.0f))
      to.corners[to.count++] = a + (b - a) * (beyondA / (beyondA - beyondB));
    if (beyondB <= 0.0f) to.corners[to.count++] = b;
  }
}

/// Whether a polygon, seen along y, holds a point.
SCREE_INLINE bool covers(const Polygon& face, const Vec3& point) {
  float least = kHuge, most = -kHuge;
  for (uint32_t i = 0, previous = face.count - 1; i < face.count; previous = i++) {
    const Vec3 a = face.corners[previous] - point, b = face.corners[i] - point;
    const float area = a.z * b.x - a.x * b.z;
    least = minOf(least, area);
    most = maxOf(most, area);
  }
  return least >= 0.0f || most <= 0.0f;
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

  /// Returns the number of the highest triangle so far, if it is one of these, and else kNone. Their corners
  /// are relative to `origin`.
  uint32_t tryTriangles(const TriangleBatch& batch, const Vec3& origin, bool oneSided) {
    const Mat3x4 turn{splat(axes[0]), splat(axes[1]), splat(axes[2])};
    const Vec3x4 offset = splat(origin - frame.position);
    Vec3x4 corners[3];
    SCREE_KEEP_LOOP
    for (int i = 0; i < 3; ++i) corners[i] = unrotate(turn, batch.corners[i] + offset);
    const auto& [a, b, c] = corners;
    const Vec3x4 front = cross(b - a, c - a);
    const Mask4 beside = (maxOf(minOf(minOf(a.x, b.x), c.x), -maxOf(maxOf(a.x, b.x), c.x)) > cast.halfWidth);
    uint32_t highest = kNone;
    for (uint32_t lanes = batch.lanes & ~laneBits(oneSided ? beside | (front.y < 0.0f) : beside); lanes != 0;
         lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      const float before = hit.length;
      Polygon face;
      face.count = 3;
      for (int i = 0; i < 3; ++i) face.corners[i] = laneOf(corners[i], lane);
      tryFace(face, laneOf(front, lane) * signOf(front.y[lane]));
      if (hit.length < before) highest = batch.first + lane;
    }
    return highest;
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
  /// that is greatest where the circle is tangent to it.
  SCREE_INLINE void tryEdge(const Vec3& a, const Vec3& b, const Vec3& faceNormal) {
    const Vec3 along = b - a;
    // An edge along the axle has ends that other edges share.
    if (absOf(along.z) < 1e-9f) return;
    const float tangent =
        cast.radius * along.y * signOf(along.z) / sqrtOf(along.y * along.y + along.z * along.z);
    const Vec3 point = a + along * clampOf((tangent - a.z) / along.z, 0.0f, 1.0f);
    const float squared = cast.radius * cast.radius - point.z * point.z;
    if (squared <= 0.0f) return;
    const float rise = sqrtOf(squared);
    offer(-(point.y + rise), point, {faceNormal.x, 1.0f, clampOf(-point.z / rise, -kMaxSlope, kMaxSlope)},
          faceNormal.z);
  }

  /// `outward` may have any length.
  void tryFace(const Polygon& face, const Vec3& outward) {
    if (outward.y <= kMinGroundCosine * length(outward) || outward.y < 1e-18f) return;
    const Vec3 normal(outward.x / outward.y, 1.0f, outward.z / outward.y);
    Vec3 point = kZero;
    const float planeLength = restOnPlane(face.corners[0], normal, point);
    if (planeLength >= hit.length) return;
    if (covers(face, point)) return offer(planeLength, point, normal, normal.z);

    Polygon left, strip;  // NOLINT(*-member-init): only the counted corners are read
    cut(face, 1.0f, cast.halfWidth, left);
    cut(left, -1.0f, cast.halfWidth, strip);
    for (uint32_t i = 0, previous = strip.count - 1; i < strip.count; previous = i++) {
      tryEdge(strip.corners[previous], strip.corners[i], normal);
    }
  }

  void tryBox(const Piece& box) {
    const Vec3 center = toWheel(box.pose.position), &half = box.geometry.half;
    const Mat3 own = toMatrix(inverted(frame.rotation) * box.pose.rotation);
    for (int axis = 0; axis < 3; ++axis) {
      if (absOf(own[axis].y) <= kMinGroundCosine) continue;
      const int second = (axis + 1) % 3, third = (axis + 2) % 3;
      const Vec3 outward = own[axis] * signOf(own[axis].y), middle = center + outward * half[axis];
      const Vec3 u = own[second] * half[second], v = own[third] * half[third];
      tryFace({{middle + u + v, middle + u - v, middle - u - v, middle - u + v}, 4}, outward);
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
    // Triangles come four at a time. What is solid under a height field is for the chassis to come out of.
    const Surface surface = surfaceOf(shape.geometry);
    forEachBatch(surface, centerOf(bounds), halfOf(bounds), [&](const TriangleBatch& batch) {
      const uint32_t triangle = lowering.tryTriangles(batch, centerOf(bounds), surface.oneSided);
      if (triangle != kNone) highest.triangleIndex = triangle;
      return 0.0f;
    });
  }
  if (hit.length >= cast.reach) return false;
  hit.part = describePart(shape, highest, toWorld(local.pose, hit.point));
  return true;
}

}  // namespace scree
