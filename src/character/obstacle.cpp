#include "character/obstacle.hpp"

#include "shapes/shape.hpp"

namespace scree {

Float4 leadingPoint(const Geometry& shape, Float4 normal) {
  const Float4 half = shape.half.lanes();
  return keep(normal < -1e-6f, half) - keep(normal > 1e-6f, half) - normal * shape.radius;
}

void Obstacle::enclose(const Geometry& shape) {
  Float4 reach = shape.half.lanes(), min, max;
  if (piece.isTriangle()) {
    const Vec3* corners = piece.triangle.corners;
    const Float4 a = corners[0].lanes(), b = corners[1].lanes(), c = corners[2].lanes();
    normal = toFloat4(piece.triangle.normal);
    min = minOf(minOf(a, b), c);
    max = maxOf(maxOf(a, b), c);
    min[3] = max[3] = dot(normal, a);
  } else {
    const Aabb bounds = boundsOf(ShapeView{piece.geometry, piece.pose, nullptr});
    normal = Float4{};
    min = toFloat4(bounds.min);
    max = toFloat4(bounds.max);
  }
  // Without a normal, every point is in the last slab.
  reach[3] = dot(normal, normal) == 0.0f ? kHuge : dot(absOf(normal), reach);
  low = min - (reach + shape.radius);
  high = max + (reach + shape.radius);
  parting = Float4{};
  partingOffset = kHuge;
  touchedAt = splat(kHuge);
}

void Obstacle::notePlane(const Geometry& shape, Float4 away, bool touches, Float4 position) {
  if (!piece.isTriangle() || toVec3(away) == kZero) return;
  parting = away;
  touchedAt = touches ? position : splat(kHuge);
  partingOffset = piece.triangle.reach(toVec3(away)) + dot(absOf(away), shape.half.lanes()) + shape.radius;
}

bool Obstacle::isInWay(Float4 position, Float4 direction, float distance, float slack) {
  position[3] = dot(normal, position);
  direction[3] = dot(normal, direction);
  const Float4 below = low - position, above = position - high;
  gaps = maxOf(below, above);
  closings = select(below > above, direction, -direction);
  if (laneBits(gaps + slack >= keep(closings >= kParallel, closings * distance)) != 0) return false;
  const float closing = -dot(parting, direction);
  return dot(parting, position) - partingOffset + slack < (closing >= kParallel ? closing * distance : 0.0f);
}

bool Obstacle::findFaceImpact(const Geometry& shape, Float4 position, Float4 direction, float tolerance,
                              Impact& impact) const {
  // A box is met in the slab that is entered last.
  const Float4 entries =
      select((gaps >= -tolerance) & (closings >= kParallel), gaps / closings, splat(-kHuge));
  const bool isTriangle = piece.isTriangle();
  const int slab = isTriangle ? 3 : __builtin_ctz(laneBits(entries == largest(entries)));
  if (entries[slab] == -kHuge) return false;
  Float4 face = isTriangle ? normal : xyz::alongAxis(slab, 1.0f);
  if (dot(face, direction) > 0.0f) {
    if (piece.oneSided) return false;
    face = 0.0f - face;
  }
  const Float4 point = position + direction * entries[slab] + leadingPoint(shape, face);
  if (isTriangle) {
    Float4 last = piece.triangle.corners[2].lanes() - point;
    for (const Vec3& corner : piece.triangle.corners) {
      if (dot(cross(last, corner.lanes() - point), normal) < 0.0f) return false;
      last = corner.lanes() - point;
    }
  } else if (!piece.isAlignedBox() || xyz::largest(absOf(point - piece.pose.position.lanes()) -
                                                   piece.geometry.half.lanes() - absOf(face)) > 0.0f) {
    return false;
  }
  impact = {maxOf(0.0f, entries[slab]), entries[slab] + tolerance / closings[slab], toVec3(face), false};
  return true;
}

// After a step s, the gap of a shape of radius r is at most s² / 2r more than its gap from the plane.
bool Obstacle::findKnownImpact(const Geometry& shape, Float4 position, Float4 direction, float tolerance,
                               Impact& impact) const {
  const float closing = -dot(parting, direction), gap = dot(parting, position) - partingOffset;
  if (closing < kParallel || xyz::largest(absOf(position - touchedAt)) > 4.0f * tolerance) return false;
  const float step = (gap + tolerance) / closing;
  if (step < 0.0f || step * step > 0.2f * tolerance * shape.radius) return false;
  impact = {maxOf(0.0f, gap / closing), step, toVec3(parting), false};
  return true;
}

}  // namespace scree
