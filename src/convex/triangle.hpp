#pragma once

#include "convex/face.hpp"

namespace scree {

/// A piece of a mesh or a height field. It has no thickness and no pose: its corners are in the frame of the
/// test.
struct Triangle {
  Vec3 corners[3];

  /// Of unit length, on the side from which the corners run anticlockwise.
  [[nodiscard]] Vec3 normal() const {
    const Vec3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    // Scaled first, since the square of a tiny or vast area is no float.
    return unitOr(area / maxOf(largest(absOf(area)), 1e-30f), kUp);
  }
  /// The greatest dot product of a corner with `direction`.
  [[nodiscard]] SCREE_INLINE float reach(Vec3 direction) const {
    return largest(Vec3(dot(corners[0], direction), dot(corners[1], direction), dot(corners[2], direction)));
  }
  [[nodiscard]] SCREE_INLINE Triangle relativeTo(Vec3 origin) const {
    return {{corners[0] - origin, corners[1] - origin, corners[2] - origin}};
  }
};

}  // namespace scree
