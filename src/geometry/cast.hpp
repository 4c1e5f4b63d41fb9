#pragma once

#include "geometry/geometry.hpp"

namespace scree {

struct CastHit {
  /// Along the unit direction, in m.
  float distance = 0.0f;
  /// On the target's surface, and out of the target, in the frame that the poses were given in.
  Vec3 point = kZero;
  Vec3 normal = kZero;
  /// The shapes overlap at the start, by more than rounding: the distance is 0 and the normal opposes the direction.
  bool inside = false;
};

/// Moves `convex` from `pose` along the unit `direction`, without turning, until it meets `target`, which is
/// convex or a plane. Touching is not inside: a shape that moves along or away from what it touches misses it,
/// and one that moves into it hits at 0 with the surface's normal. Any size may be zero.
[[nodiscard]] bool castConvex(const Geometry& convex, const Transform& pose, const Vec3& direction,
                              float maxDistance, const Geometry& target, const Transform& targetPose,
                              CastHit& hit);

}  // namespace scree
