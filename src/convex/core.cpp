#include "convex/core.hpp"

namespace scree {

Core::Core(const Geometry& convex, Vec3 center, const Mat3& axes)
    : radius(convex.radius),
      outerRadius(scree::outerRadius(convex)),
      center(center),
      geometry(convex),
      columns{toFloat4(axes[0]), toFloat4(axes[1]), toFloat4(axes[2])},
      rows(transpose(columns.x, columns.y, columns.z, Float4{}).xyz()),
      position(toFloat4(center)) {}

Core::Core(const Triangle& triangle)
    : center((triangle.corners[0] + triangle.corners[1] + triangle.corners[2]) / 3.0f),
      isTriangle(true),
      columns{toFloat4(triangle.corners[0]), toFloat4(triangle.corners[1]), toFloat4(triangle.corners[2])},
      rows(transpose(columns.x, columns.y, columns.z, columns.z).xyz()) {
  const Vec3x4 arms = rows - splat(center);
  outerRadius = sqrtOf(largest(dot(arms, arms)));
}

// The true depth is at most that of the centre plus the reach, and the faces that cropping makes are deeper.
Core Core::nearPartOfBox(Vec3 half, Vec3 seen, float reach) {
  const Vec3 low = -half - seen, high = half - seen, nearest = clampOf(kZero, low, high);
  const float room = 2.5f * reach + kContactMargin + maxOf(0.0f, smallest(half - absOf(seen)));
  const Aabb kept{maxOf(low, nearest - room), minOf(high, nearest + room)};
  return {makeBox(halfOf(kept)), centerOf(kept), kIdentityAxes};
}

Float4 Core::support(Float4 direction) const { return supportInLine(direction); }

void Core::supportFace(Vec3 direction, const Core& other, Face& face) const {
  if (isTriangle) {
    const Vec3 normal = normalOf(toVec3(columns.x), toVec3(columns.y), toVec3(columns.z));
    const bool front = dot(normal, direction) >= 0.0f;
    face.normal = front ? normal : -normal;
    face.count = 3;
    face.points[0] = columns.x;
    face.points[1] = front ? columns.y : columns.z;
    face.points[2] = front ? columns.z : columns.y;
    return;
  }
  const FaceQuery query{toVec3(toOwnAxes(toFloat4(direction))),
                        toVec3(toOwnAxes(toFloat4(other.center - center))), other.outerRadius};
  visitConvex(geometry, [&](auto kind) { kind.supportFace(query, face); });
  face.normal = toVec3(fromOwnAxes(toFloat4(face.normal)));
  for (uint32_t i = 0; i < face.count; ++i) face.points[i] = position + fromOwnAxes(face.points[i]);
}

}  // namespace scree
