#include "convex/general.hpp"

namespace scree {
namespace {

/// With the point on the surface of the first.
Proximity findExactly(const Core& first, const Core& second, const Vec3& guess, float maxDepth) {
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
                      const Transform& otherPose, const Vec3& guess, float maxDepth) {
  const bool swap = other.kind == ShapeKind::Sphere ||
                    (convex.kind != ShapeKind::Sphere && outerRadius(convex) > outerRadius(other));
  const Geometry& guest = swap ? other : convex;
  const Transform &guestPose = swap ? otherPose : pose, &hostPose = swap ? pose : otherPose;
  Geometry host = swap ? convex : other;
  const float sign = swap ? -1.0f : 1.0f;
  const Mat3 frame = toMatrix(hostPose.rotation);
  const Vec3 center = unrotate(frame, guestPose.position - hostPose.position);
  Proximity found;
  if (guest.kind == ShapeKind::Sphere && traitsOf(host.kind).family == ShapeFamily::Frustum) {
    const Separation cores = Frustum(host).separationOf(center);
    found = {{cores.normal, cores.gap - host.radius - guest.radius},
             cores.normal * (host.radius - cores.gap)};
  } else {
    Vec3 offset = -center;
    if (host.kind == ShapeKind::Box) host = cropBox(host.half, center, outerRadius(guest), offset);
    const Core first(host, offset, Mat3(1.0f));
    const Core second(guest, kZero, toMatrix(inverted(hostPose.rotation) * guestPose.rotation));
    found = findExactly(first, second, unitOr(guess == kZero ? -offset : unrotate(frame, guess * sign), kUp),
                        maxDepth);
  }
  const Separation& separation = found.separation;
  const Vec3 point = swap ? found.point + separation.normal * separation.gap : found.point;
  return {{rotate(frame, separation.normal * sign), separation.gap},
          guestPose.position + rotate(frame, point)};
}

Proximity proximityOf(const Geometry& convex, const Transform& pose, const Triangle& triangle,
                      const Vec3& guess, float maxDepth) {
  const Triangle near = triangle.relativeTo(pose.position);
  const Vec3 normal = triangle.normal();
  Proximity found =
      findExactly(Core(near), Core(convex, kZero, toMatrix(pose.rotation)),
                  guess == kZero ? normal * signOf(-dot(normal, near.corners[0])) : guess, maxDepth);
  found.point += pose.position;
  return found;
}

}  // namespace scree
