#include "convex/triangle_gap.hpp"

#include "convex/gjk.hpp"

namespace scree {

bool separateSegment(const Vec3& axis, float reach, const Triangle& triangle, const Vec3& face,
                     Separation& separation) {
  const float height = -dot(face, triangle.corners[0]), slope = dot(face, axis);
  separation = {face, height - absOf(slope) * reach};
  // The segment's lowest point, or where it passes through the triangle's plane.
  const bool crosses = separation.gap < 0.0f && slope != 0.0f;
  const Vec3 lowest = axis * (crosses ? -height / slope : -signOf(slope) * reach);
  float sides[3];
  for (int k = 0, last = 2; k < 3; last = k++)
    sides[k] = dot(cross(triangle.corners[k] - triangle.corners[last], lowest - triangle.corners[k]), face);
  if (sides[0] * sides[1] > 0.0f && sides[1] * sides[2] > 0.0f) return !crosses;

  Vec3 shortest = kZero;
  float least = kHuge;
  for (int k = 0, last = 2; k < 3; last = k++) {
    const Vec3 start = triangle.corners[last], span = triangle.corners[k] - start;
    // The lines come nearest where the edge, seen along the axis, comes nearest to it.
    const float rise = dot(span, axis), inverse = 1.0f / (lengthSquared(span) + 1e-30f);
    const Vec3 seen = span - axis * rise;
    const float crossing = clampOf(-dot(start, seen) / (lengthSquared(seen) + 1e-30f), 0.0f, 1.0f);
    const Vec3 offset = axis * clampOf(dot(start, axis) + crossing * rise, -reach, reach) - start;
    const float along = dot(offset, span) * inverse;
    Vec3 way = offset - span * clampOf(along, 0.0f, 1.0f);
    // Between an edge's ends the way is square to it, whatever rounding did to `along`.
    if (along > 0.0f && along < 1.0f) way -= span * (dot(way, span) * inverse);
    const float squared = lengthSquared(way);
    if (squared >= least) continue;
    least = squared;
    shortest = way;
  }
  const float distance = sqrtOf(least);
  if (distance < 1e-7f * (1.0f + reach)) return false;
  if (distance > separation.gap) separation = {shortest / distance, distance};
  return true;
}

Separation withoutGraze(const Geometry& convex, const Mat3& axes, const Triangle& triangle, const Vec3& face,
                        Separation found) {
  constexpr float kRounding = 1e-6f;
  if (found.gap > 10.0f * kRounding) return found;
  const Core first(triangle), second(convex, kZero, axes);
  // The shape's axes, the normals of the edges within the plane, and last, so that it wins ties, the face's.
  for (int i = 0; i < 7; ++i) {
    const Vec3& corner = triangle.corners[i % 3];
    Vec3 normal =
        i < 3 ? axes[i] : (i < 6 ? unitOr(cross(triangle.corners[(i + 1) % 3] - corner, face), face) : face);
    normal *= signOf(-dot(normal, corner));
    const float gap = gapAlong(first, second, normal);
    if (gap > found.gap - (i == 6 ? kRounding : 0.0f)) found = {normal, gap};
  }
  return found;
}

}  // namespace scree
