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

/// Moves a point along the unit `direction` until it meets `target`, which is convex or a plane. Touching is
/// not inside: a ray that starts on the surface misses it going along or away, and hits at 0 going in. One
/// that starts elsewhere also hits what it only grazes, so that it cannot slip between two shapes that touch.
[[nodiscard]] bool castRay(Vec3 origin, Vec3 direction, float maxDistance, const Geometry& target,
                           const Transform& targetPose, CastHit& hit);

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

/// A motion that closes on a surface by less than this, per metre, runs along it.
inline constexpr float kParallel = 2e-6f;

}  // namespace scree
