#include "convex/distance.hpp"
#include "convex/general.hpp"

namespace scree {
namespace {

/// In closed form, for the segment from `-reach` to `reach` along the unit `axis`: the core of a capsule or a
/// sphere. `face` is the triangle's unit normal on the side of the origin. Where that parts them best, it is
/// returned bit for bit. False if the segment meets the triangle.
SCREE_INLINE bool separateSegment(Vec3 axis, float reach, const Triangle& triangle, Vec3 face,
                                  Separation& separation) {
  const float height = -dot(face, triangle.corners[0]), slope = dot(face, axis);
  separation = {face, height - absOf(slope) * reach};
  // The segment's lowest point, or where it passes through the triangle's plane.
  const bool crosses = separation.gap < 0.0f && slope != 0.0f;
  const Vec3 lowest = axis * (crosses ? -height / slope : -signOf(slope) * reach);
  // Each lane is an edge, and the last repeats the first.
  const Float4 a = triangle.corners[0].lanes(), b = triangle.corners[1].lanes(),
               c = triangle.corners[2].lanes();
  const Vec3x4 start = transpose(a, b, c, a).xyz(), span = transpose(b, c, a, b).xyz() - start;
  const Float4 sides = dot(cross(span, splat(lowest) - start), splat(face));
  if (laneBits(sides > 0.0f) == 15 || laneBits(sides < 0.0f) == 15) return !crosses;

  // The lines come nearest where the edge, seen along the axis, comes nearest to it.
  const Vec3x4 line = splat(axis);
  const Float4 rise = dot(span, line), inverse = 1.0f / (dot(span, span) + 1e-30f), one = splat(1.0f);
  const Vec3x4 seen = span - line * rise;
  const Float4 crossing = clampOf(-dot(start, seen) / (dot(seen, seen) + 1e-30f), Float4{}, one);
  const Vec3x4 offset =
      line * clampOf(dot(start, line) + crossing * rise, splat(-reach), splat(reach)) - start;
  const Float4 along = dot(offset, span) * inverse;
  Vec3x4 way = offset - span * clampOf(along, Float4{}, one);
  // Between an edge's ends the way is square to it, whatever rounding did to `along`.
  way -= span * keep((along > 0.0f) & (along < 1.0f), dot(way, span) * inverse);
  const Float4 squared = dot(way, way);
  const float least = smallest(squared), distance = sqrtOf(least);
  if (distance < 1e-7f * (1.0f + reach)) return false;
  if (distance > separation.gap)
    separation = {laneOf(way, __builtin_ctz(laneBits(squared == least) | 8)) / distance, distance};
  return true;
}

}  // namespace

Separation separationOf(const Geometry& convex, const Transform& pose, const Triangle& triangle,
                        float maxDepth) {
  const Triangle near = triangle.relativeTo(pose.position);
  const Vec3 face = near.normal * signOf(-dot(near.normal, near.corners[0]));
  Separation cores;
  if ((convex.kind == ShapeKind::Sphere || convex.kind == ShapeKind::Capsule) &&
      separateSegment(rotate(pose.rotation, kUp), convex.half.y, near, face, cores)) {
    return {cores.normal, cores.gap - convex.radius};
  }
  return searchSeparation(convex, pose.rotation, near, face, maxDepth);
}

}  // namespace scree
