#include "convex/general.hpp"

namespace scree {
namespace {

/// With the point on the surface of the first.
Proximity findExactly(const Core& first, const Core& second, Vec3 guess, float maxDepth) {
  Proximity found = findProximity(first, second, guess, {kHuge, maxDepth});
  Separation& separation = found.separation;
  found.point -= separation.normal * (separation.gap + second.radius);
  // Far from a face, a normal that is well off still gives nearly the same gap.
  if (separation.gap < 0.1f * first.outerRadius || second.radius == second.outerRadius) {
    Face faces[2];
    snapToFace(first, second, 1e-6f * (first.outerRadius + second.outerRadius), separation, faces[0],
               faces[1]);
  }
  return found;
}

}  // namespace

// The work is done along the axes of the larger shape, where its faces are exact, and from the centre of the
// smaller.
Proximity proximityOf(const Geometry& convex, const Transform& pose, const Geometry& other,
                      const Transform& otherPose, Vec3 guess, float maxDepth) {
  const bool swap = other.kind == ShapeKind::Sphere ||
                    (convex.kind != ShapeKind::Sphere && outerRadius(convex) > outerRadius(other));
  const Geometry& guest = swap ? other : convex;
  const Transform &guestPose = swap ? otherPose : pose, &hostPose = swap ? pose : otherPose;
  const Geometry& host = swap ? convex : other;
  const float sign = swap ? -1.0f : 1.0f;
  const Transform local = toLocal(hostPose, guestPose);
  const Core second(guest, kZero, toMatrix(local.rotation));
  const Core first = host.kind == ShapeKind::Box
                         ? Core::nearPartOfBox(host.half, local.position, second.outerRadius)
                         : Core(host, -local.position, kIdentityAxes);
  const Proximity found = findExactly(
      first, second, unitOr(unrotate(hostPose.rotation, guess * sign), unitOr(-first.center, kUp)), maxDepth);
  const Separation& separation = found.separation;
  const Vec3 point = swap ? found.point + separation.normal * separation.gap : found.point;
  return {{rotate(hostPose.rotation, separation.normal * sign), separation.gap},
          guestPose.position + rotate(hostPose.rotation, point)};
}

Proximity proximityOf(const Geometry& convex, const Transform& pose, const Triangle& triangle, Vec3 guess,
                      float maxDepth) {
  Proximity found = findExactly(Core(triangle.relativeTo(pose.position)),
                                Core(convex, kZero, toMatrix(pose.rotation)), guess, maxDepth);
  found.point += pose.position;
  return found;
}

// The search takes a shallow overlap as it finds it, and may so catch on a triangle that the shape only
// grazes.
Separation searchSeparation(const Geometry& convex, Quat rotation, const Triangle& triangle, Vec3 face,
                            float maxDepth) {
  constexpr float kRounding = 1e-6f;
  const Mat3 axes = toMatrix(rotation);
  const Core first(triangle), second(convex, kZero, axes);
  Separation found = findExactly(first, second, face, maxDepth).separation;
  if (found.gap > 10.0f * kRounding) return found;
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

// Each step goes to a plane that has all the shape behind it. That is Newton's method on a convex function:
// it never passes the surface, and it ends exactly on a flat face.
bool marchRay(Vec3 origin, Vec3 direction, const Geometry& target, const Mat3& axes, float tolerance,
              CastHit& hit) {
  constexpr int kMaxSteps = 32;
  const Vec3 along = unrotate(axes, direction);
  Vec3 point = unrotate(axes, origin);
  hit.distance = 0.0f;
  for (int step = 0; step < kMaxSteps && hit.distance < 100.0f * kMaxCoordinate; ++step) {
    const Separation plane = visitConvex(target, [&](auto kind) { return kind.faceGap(point); });
    const float closing = -dot(plane.normal, along);
    const bool arrived = plane.gap <= tolerance;
    hit.inside = step == 0 && plane.gap < -tolerance;
    if (closing <= (arrived ? kParallel : 1e-20f)) return hit.inside || (arrived && step > 0);
    hit.normal = rotate(axes, plane.normal);
    // At a graze, the last step could be long for a gap that is only rounding.
    const float advance = plane.gap / (arrived ? maxOf(closing, 0.1f) : closing);
    hit.distance += advance;
    if (arrived) return true;
    point += along * advance;
  }
  return false;
}

}  // namespace scree
