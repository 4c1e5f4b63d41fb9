#include "convex/triangle_gap.hpp"

#include "math/float4.hpp"

namespace scree {
namespace {

/// A triangle's edges, one to a lane. The fourth lane repeats the first.
struct Edges {
  Vec3x4 starts, spans;
  /// From each edge's start to the corner that is not on it.
  Vec3x4 opposites;

  SCREE_INLINE explicit Edges(const Vec3x4& corners) : starts(corners) {
    const auto next = [](Float4 v) { return shuffle<1, 2, 0, 1>(v, v); };
    const auto last = [](Float4 v) { return shuffle<2, 0, 1, 2>(v, v); };
    spans = Vec3x4{next(corners.x), next(corners.y), next(corners.z)} - corners;
    opposites = Vec3x4{last(corners.x), last(corners.y), last(corners.z)} - corners;
  }

  /// Whether a point is straight above or below the triangle.
  [[nodiscard]] SCREE_INLINE bool surround(const Vec3& point, const Vec3& face) const {
    const Vec3x4 across = cross(spans, splat(face));
    return laneBits(dot(across, splat(point) - starts) * dot(across, opposites) < 0.0f) == 0;
  }
};

SCREE_INLINE Vec3 bestOf(const Vec3x4& vectors, Mask4 best) {
  const int lane = __builtin_ctz(laneBits(best) | 8);
  return {vectors.x[lane], vectors.y[lane], vectors.z[lane]};
}

/// The shortest way from the edges to the segment from `-reach` to `reach` along the unit `axis`.
SCREE_INLINE Vec3 fromEdgesToSegment(const Edges& edges, const Vec3& axis, float reach) {
  const Vec3x4 &starts = edges.starts, &spans = edges.spans, along = splat(axis);
  const Float4 inverse = reciprocalOrZero(dot(spans, spans)), one = splat(1.0f), limit = splat(reach);
  Float4 s{}, t = -dot(starts, spans) * inverse;
  if (reach > 0.0f) {
    // The lines come nearest where the edge, seen along the axis, comes nearest to it.
    const Float4 rise = dot(spans, along), height = dot(starts, along);
    const Vec3x4 seen = spans - along * rise;
    t = clampOf(-dot(starts, seen) * reciprocalOrZero(dot(seen, seen)), Float4{}, one);
    s = clampOf(height + t * rise, -limit, limit);
    t = (s * rise - dot(starts, spans)) * inverse;
  }
  Vec3x4 way = along * s - (starts + spans * clampOf(t, Float4{}, one));
  // Between an edge's ends the way is square to it, whatever rounding did to `t`.
  way -= spans * keep((t > 0.0f) & (t < 1.0f), dot(way, spans) * inverse);
  const Float4 squared = dot(way, way);
  return bestOf(way, squared == smallest(squared));
}

/// The best of the core's three axes and of their cross products with the edges, three at a time.
Separation bestOtherAxis(const Convex& convex, const Vec3x4& corners) {
  const Edges edges(
      unrotate(Mat3x4{splat(convex.axes[0]), splat(convex.axes[1]), splat(convex.axes[2])}, corners));
  const Vec3x4 &spans = edges.spans, half = splat(convex.geometry.half);
  const Vec4x4 own = transpose(edges.starts.x, edges.starts.y, edges.starts.z, edges.starts.x);
  const Float4 low = minOf(minOf(own.x, own.y), own.z), high = maxOf(maxOf(own.x, own.y), own.z);
  Float4 widest = maxOf(low, -high) - toFloat4(convex.geometry.half, convex.geometry.half.x);
  const Float4 side = select(low > -high, splat(-1.0f), splat(1.0f));
  Vec3x4 normals{Float4{1, 0, 0, 1} * side, Float4{0, 1, 0, 0} * side, Float4{0, 0, 1, 0} * side};

  const Vec3x4 crossings[3] = {
      {Float4{}, -spans.z, spans.y}, {spans.z, Float4{}, -spans.x}, {-spans.y, spans.x, Float4{}}};
  const Float4 shortest = 1e-8f * dot(spans, spans);
  for (const Vec3x4& axis : crossings) {
    const Float4 squared = dot(axis, axis), scale = 1.0f / sqrtOf(squared + 1e-37f);
    const Float4 start = dot(axis, edges.starts), rise = dot(axis, edges.opposites);
    const Float4 ahead = start + minOf(rise, Float4{}), behind = -start - maxOf(rise, Float4{});
    const Float4 reach = absOf(axis.x) * half.x + absOf(axis.y) * half.y + absOf(axis.z) * half.z;
    const Float4 gap = (maxOf(ahead, behind) - reach) * scale;
    const Mask4 wider = (gap > widest) & (squared > shortest);
    const Vec3x4 normal = axis * select(ahead > behind, -scale, scale);
    normals = {select(wider, normal.x, normals.x), select(wider, normal.y, normals.y),
               select(wider, normal.z, normals.z)};
    widest = select(wider, gap, widest);
  }
  const float gap = largest(widest);
  return {rotate(convex.axes, bestOf(normals, widest == gap)), gap};
}

}  // namespace

Separation roundedBoxFromTriangle(const Convex& convex, const Triangle& triangle, const Vec3& face,
                                  float bias) {
  const Geometry& geometry = convex.geometry;
  const Float4 first = toFloat4(triangle.corners[0]);
  const Vec3x4 corners =
      transpose(first, toFloat4(triangle.corners[1]), toFloat4(triangle.corners[2]), first).xyz();
  const float height = -dot(face, triangle.corners[0]);
  const Vec3 slopes = geometry.kind == ShapeKind::Sphere ? kZero : unrotate(convex.axes, face);
  Separation cores{face, height - dot(absOf(slopes), geometry.half)};
  bool sunk = true;
  if (geometry.kind != ShapeKind::Box) {
    const Edges edges(corners);
    const Vec3 axis = geometry.kind == ShapeKind::Sphere ? kZero : convex.axes[1];
    // The core's lowest point, or where it passes through the triangle's plane.
    const bool crosses = cores.gap < 0.0f && slopes.y != 0.0f;
    const Vec3 lowest = axis * (crosses ? -height / slopes.y : -signOf(slopes.y) * geometry.half.y);
    if (edges.surround(lowest, face)) {
      sunk = crosses;
    } else {
      const Vec3 way = fromEdgesToSegment(edges, axis, geometry.half.y);
      const float distance = length(way);
      sunk = distance < 1e-7f * (1.0f + geometry.half.y);
      if (!sunk && distance > cores.gap + bias) cores = {way / distance, distance};
    }
  }
  if (sunk && geometry.kind != ShapeKind::Sphere) {
    const Separation other = bestOtherAxis(convex, corners);
    if (other.gap > cores.gap + bias) cores = other;
  }
  return {cores.normal, cores.gap - geometry.radius};
}

[[gnu::cold]] Separation withoutGraze(const Convex& convex, const Triangle& triangle, const Vec3& face,
                                      Separation found) {
  constexpr float kRounding = 1e-6f;
  if (found.gap > 10.0f * kRounding) return found;
  const Vec3* corners = triangle.corners;
  // The shape's axes, the normals of the edges within the plane, and last, so that it wins ties, the face's.
  for (int i = 0; i < 7; ++i) {
    Vec3 normal = i < 3 ? convex.axes[i]
                        : (i < 6 ? unitOr(cross(corners[(i + 1) % 3] - corners[i % 3], face), face) : face);
    normal *= signOf(-dot(normal, corners[i % 3]));
    const float gap = -triangle.reach(normal) - reachAlong(convex, -normal);
    if (gap > found.gap - (i == 6 ? kRounding : 0.0f)) found = {normal, gap};
  }
  return found;
}

}  // namespace scree
