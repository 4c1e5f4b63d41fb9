#include "convex/cast.hpp"

#include "convex/distance.hpp"

namespace scree {

// Newton's method on the gap, which is convex in the distance moved. Each separating plane bounds it from
// below, so no step passes the surface, and a plane that the motion does not close on proves a miss.
bool findImpact(const Geometry& convex, const Transform& pose, const Vec3& direction, float maxDistance,
                const Geometry& target, const Transform& targetPose, float tolerance, Impact& impact) {
  // Enough to halve the way to a tangent from the far end of the world.
  constexpr int kMaxSteps = 48;
  // Kept relative to the target, so that it grows more exact as it comes near.
  Transform moving{pose.position - targetPose.position, pose.rotation};
  const Transform still{kZero, targetPose.rotation};
  impact = {};
  for (int step = 0; step < kMaxSteps; ++step) {
    const Separation separation = separationOf(convex, moving, target, still);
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
