#pragma once

#include "convex/convex.hpp"
#include "convex/triangle.hpp"

namespace scree {

struct CastHit {
  /// Along the unit direction, in m.
  float distance = 0.0f;
  /// On the target's surface, and out of the target, in the frame that the poses were given in.
  Vec3 point = kZero;
  Vec3 normal = kZero;
  /// The shapes overlap at the start, by more than rounding: the distance is 0 and the normal opposes the
  /// direction.
  bool inside = false;
};

/// Moves `convex` from `pose` along the unit `direction`, without turning, until it meets `target`, which is
/// convex or a plane. Touching is not inside: a shape that moves along or away from what it touches misses
/// it, and one that moves into it hits at 0 with the surface's normal. Any size may be zero.
[[nodiscard]] bool castConvex(const Geometry& convex, const Transform& pose, const Vec3& direction,
                              float maxDistance, const Geometry& target, const Transform& targetPose,
                              CastHit& hit);

/// The same for a point. It also hits what it only grazes, unless it starts there, so that it cannot slip
/// between two shapes that touch.
[[nodiscard]] bool castRay(const Vec3& origin, const Vec3& direction, float maxDistance,
                           const Geometry& target, const Transform& targetPose, CastHit& hit);

/// Where a moving shape meets another.
struct Impact {
  /// Where they touch.
  float distance = 0.0f;
  /// Where they overlap by the tolerance. Among the parts of a surface, the least of these is never at a
  /// seam.
  float firmDistance = 0.0f;
  /// Out of the target.
  Vec3 normal = kZero;
  /// They overlap by more than the tolerance at the start. The normal is the shortest way out.
  bool inside = false;
};

/// `castConvex` without the point, where an overlap of up to `tolerance` is a touch.
[[nodiscard]] bool findImpact(const Geometry& convex, const Transform& pose, const Vec3& direction,
                              float maxDistance, const Geometry& target, const Transform& targetPose,
                              float tolerance, Impact& impact);

// The same against either side of a triangle.

[[nodiscard]] bool findImpact(const Geometry& convex, const Transform& pose, const Vec3& direction,
                              float maxDistance, const Triangle& target, float tolerance, Impact& impact);
[[nodiscard]] bool castConvex(const Geometry& convex, const Transform& pose, const Vec3& direction,
                              float maxDistance, const Triangle& target, CastHit& hit);

/// A motion that closes on a surface by less than this, per metre, runs along it.
inline constexpr float kParallel = 2e-6f;

}  // namespace scree
