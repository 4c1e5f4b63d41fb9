#pragma once

#include "convex/face.hpp"

namespace scree {

/// Of unit length, on the side from which the three points run anticlockwise.
inline Vec3 normalOf(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 area = cross(b - a, c - a);
  // Scaled first, since the square of a tiny or vast area is no float.
  return unitOr(area / maxOf(largest(absOf(area)), 1e-30f), kUp);
}

/// A piece of a mesh or a height field. It has no thickness and no pose: its corners are in the frame of the
/// test.
struct Triangle {
  Vec3 corners[3];
  /// That of its corners. A search of a surface finds it for four triangles at once.
  Vec3 normal;

  /// The greatest dot product of a corner with `direction`.
  [[nodiscard]] SCREE_INLINE float reach(Vec3 direction) const {
    return largest(Vec3(dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)));
  }
  [[nodiscard]] SCREE_INLINE Triangle relativeTo(Vec3 origin) const {
    return {{corners[0] - origin, corners[1] - origin, corners[2] - origin}, normal};
  }
  void turn(Quat rotation) {
    for (Vec3& corner : corners) corner = rotate(rotation, corner);
    normal = rotate(rotation, normal);
  }
};

}  // namespace scree
