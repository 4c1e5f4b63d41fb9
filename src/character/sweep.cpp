#include "character/sweep.hpp"

namespace scree {
namespace {

/// A part of a normal under this leaves a face or an edge square to it.
constexpr float kSquare = 1e-6f;

SCREE_INLINE float reachOf(const PlacedShape& shape, const Vec3& normal) {
  return dot(absOf(unrotate(shape.axes, normal)), shape.geometry.half) + shape.geometry.radius;
}

/// Whether a point in a triangle's plane is within it.
SCREE_INLINE bool holds(const Triangle& triangle, const Vec3& normal, const Vec3& point) {
  const Float4 a = toFloat4(triangle.corners[0] - point), b = toFloat4(triangle.corners[1] - point),
               c = toFloat4(triangle.corners[2] - point);
  const Vec3x4 from = transpose(a, b, c, a).xyz(), to = transpose(b, c, a, b).xyz();
  return laneBits(dot(cross(from, to), splat(normal)) < 0.0f) == 0;
}

}  // namespace

PieceBounds boundsOf(const Piece& piece) {
  if (piece.isTriangle()) {
    const Vec3* corners = piece.triangle.corners;
    const Float4 a = toFloat4(corners[0]), b = toFloat4(corners[1]), c = toFloat4(corners[2]);
    return {minOf(minOf(a, b), c), maxOf(maxOf(a, b), c), piece.triangle.normal(), false};
  }
  const bool isBox = piece.geometry.kind == ShapeKind::Box && isUnrotated(piece.pose.rotation);
  Float4 half = splat(kHuge);
  if (isBounded(piece.geometry))
    half = toFloat4(isBox ? piece.geometry.half : extentsOf(piece.geometry, piece.pose.rotation));
  const Float4 center = toFloat4(piece.pose.position);
  return {center - half, center + half, kZero, isBox};
}

Vec3 PlacedShape::leadingPoint(const Vec3& normal) const {
  const Float4 local = toFloat4(unrotate(axes, normal)), half = toFloat4(geometry.half);
  const Float4 corner = keep(absOf(local) >= kSquare, select(local < 0.0f, half, -half));
  return pose.position + rotate(axes, toVec3(corner)) - normal * geometry.radius;
}

float PlacedShape::gapTo(const Piece& piece, const PieceBounds& bounds) const {
  const Float4 center = toFloat4(pose.position);
  const float gap = largest(toVec3(maxOf(bounds.min - center, center - bounds.max) - extents));
  if (gap >= 0.0f || !piece.isTriangle()) return gap;
  return absOf(dot(bounds.normal, pose.position - piece.triangle.corners[0])) - reachOf(*this, bounds.normal);
}

// A plane that parts the two, to within the tolerance, proves a miss unless the motion closes on it. Else the
// impact is no sooner than the last such plane is reached.
float sweepAgainstPlanes(const PlacedShape& shape, const Piece& piece, const PieceBounds& bounds,
                         bool trustsFaces, SweepHit& hit) {
  const float tolerance = hit.tolerance;
  const Float4 center = toFloat4(shape.pose.position), direction = toFloat4(hit.path.direction);
  const Float4 below = bounds.min - center, above = center - bounds.max;
  const Float4 gaps = maxOf(below, above) - shape.extents,
               closings = select(below > above, direction, -direction);
  const Mask4 parts = (gaps >= -tolerance) & Mask4{-1, -1, -1, 0};
  if (laneBits(parts & ((closings < kParallel) | (gaps > closings * hit.path.distance))) != 0) return kHuge;
  const Float4 entries = select(parts, (gaps + tolerance) / closings, splat(-1.0f));
  float entry = largest(entries);

  Vec3 normal = kZero;
  float gap = 0.0f;
  if (piece.isTriangle()) {
    const float height = dot(bounds.normal, shape.pose.position - piece.triangle.corners[0]);
    if (piece.oneSided && height < 0.0f) return kHuge;
    normal = bounds.normal * signOf(height);
    gap = absOf(height) - reachOf(shape, normal);
    if (gap < -tolerance) return entry;
  } else {
    if (!bounds.isBox || entry < 0.0f) return entry;
    const int axis = __builtin_ctz(laneBits(entries == entry) | 4);
    normal = alongAxis(axis, -signOf(direction[axis]));
    gap = gaps[axis];
  }
  const float closing = -dot(normal, hit.path.direction);
  if (closing < kParallel || gap > closing * hit.path.distance) return kHuge;
  const Impact impact{maxOf(0.0f, gap / closing), (gap + tolerance) / closing, normal, false};
  entry = maxOf(entry, impact.firmDistance);
  if (!trustsFaces) return entry;

  const Vec3 point = shape.leadingPoint(normal) + hit.path.direction * impact.firmDistance;
  const Float4 beyond = maxOf(bounds.min - toFloat4(point), toFloat4(point) - bounds.max);
  const bool isWithin = piece.isTriangle()
                            ? holds(piece.triangle, bounds.normal, point)
                            : (laneBits((beyond > 0.0f) & (toFloat4(normal) == 0.0f)) & 7) == 0;
  if (!isWithin) return entry;
  const float lead = hit.found() ? hit.impact.firmDistance - impact.firmDistance : kHuge;
  if (lead > (hit.onFace ? 0.0f : -tolerance)) {
    hit.piece = piece;
    hit.impact = impact;
    hit.path.distance = minOf(hit.path.distance, impact.firmDistance + tolerance);
    hit.onFace = true;
  }
  return kHuge;
}

}  // namespace scree
