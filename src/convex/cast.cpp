#include "convex/cast.hpp"

#include "convex/distance.hpp"

namespace scree {
namespace {

// Newton's method on the gap, which is convex in the distance moved. Each separating plane bounds it from
// below, so no step passes the surface, and a plane that the motion does not close on proves a miss.
// `start` is relative to the target, so that the position grows more exact as it comes near.
template <class SeparationAt>
SCREE_INLINE bool advanceToImpact(const Transform& start, const Vec3& direction, float maxDistance,
                                  float tolerance, Impact& impact, const SeparationAt& separationAt) {
  // Enough to halve the way to a tangent from the far end of the world.
  constexpr int kMaxSteps = 48;
  Transform moving = start;
  impact = {};
  for (int step = 0; step < kMaxSteps; ++step) {
    const Separation separation = separationAt(moving);
    const float closing = -dot(separation.normal, direction);
    if (step == 0 && separation.gap < -tolerance) {
      impact.normal = separation.normal;
      impact.inside = true;
      return true;
    }
    const bool arrived = separation.gap <= -0.9f * tolerance;
    // A flat target may be no thicker than the tolerance, and then the last step went to its far side.
    if (closing < kParallel) return arrived && step > 0;
    impact.normal = separation.normal;
    impact.distance = maxOf(impact.distance, impact.firmDistance + separation.gap / closing);
    if (impact.distance > maxDistance) return false;
    const float advance = (separation.gap + tolerance) / closing;
    impact.firmDistance += advance;
    if (arrived) break;
    moving.position += direction * advance;
  }
  return true;
}

}  // namespace

bool findImpact(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Geometry& target, const Transform& targetPose, float tolerance, Impact& impact) {
  const Transform still{kZero, targetPose.rotation};
  return advanceToImpact(
      {pose.position - targetPose.position, pose.rotation}, direction, maxDistance, tolerance, impact,
      [&](const Transform& moving) { return separationOf(convex, moving, target, still); });
}

bool findImpact(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Triangle& target, float tolerance, Impact& impact) {
  const Triangle still = target.relativeTo(target.corners[0]);
  return advanceToImpact({pose.position - target.corners[0], pose.rotation}, direction, maxDistance,
                         tolerance, impact,
                         [&](const Transform& moving) { return separationOf(convex, moving, still); });
}

bool castConvex(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Triangle& target, CastHit& hit) {
  Impact impact;
  if (!findImpact(convex, pose, direction, maxDistance, target,
                  touchTolerance(pose.position, target.corners[0]), impact))
    return false;
  if (impact.inside) {
    hit = {0.0f, pose.position, -direction, true};
  } else {
    const Transform arrival{pose.position + direction * impact.distance, pose.rotation};
    hit = {impact.distance, touchPoint(convex, arrival, target, impact.normal), impact.normal, false};
  }
  return true;
}

bool castConvex(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Geometry& target, const Transform& targetPose, CastHit& hit) {
  const float tolerance = touchTolerance(pose.position, targetPose.position);
  if (isPointLike(convex, tolerance)) {
    return castRay(pose.position, direction, maxDistance, target, targetPose, hit);
  }
  Impact impact;
  if (!findImpact(convex, pose, direction, maxDistance, target, targetPose, tolerance, impact)) return false;
  if (impact.inside) {
    hit = {0.0f, pose.position, -direction, true};
  } else {
    const Transform arrival{pose.position + direction * impact.distance, pose.rotation};
    hit = {impact.distance, touchPoint(convex, arrival, target, targetPose, impact.normal), impact.normal,
           false};
  }
  return true;
}

}  // namespace scree
