#include "convex/cast.hpp"
#include "convex/distance.hpp"
#include "convex/general.hpp"

// Each of these takes the origin relative to the target's centre, and sets the distance and the normal, or
// `inside`.
namespace scree {
namespace {

SCREE_INLINE bool meetBox(Vec3 origin, Vec3 direction, Vec3 boxHalf, const Mat3& axes, float tolerance,
                          CastHit& hit) {
  const Vec4x4 rows = transpose(toFloat4(axes[0]), toFloat4(axes[1]), toFloat4(axes[2]), Float4{});
  const Float4 start = rows.x * origin.x + rows.y * origin.y + rows.z * origin.z;
  const Float4 along = rows.x * direction.x + rows.y * direction.y + rows.z * direction.z;
  const Float4 half = toFloat4(boxHalf, kHuge);
  const Float4 gaps = absOf(start) - half;
  // Mirrored so that the ray runs up every axis.
  const Mask4 backwards = along < 0.0f;
  const Float4 from = select(backwards, -start, start), speed = absOf(along);
  if (laneBits(gaps > tolerance) == 0) {
    const Mask4 touched = gaps >= -tolerance;
    hit.inside = laneBits(touched) == 0;
    if (hit.inside) return true;
    if (laneBits(touched & ((from > 0.0f) | (speed < kParallel))) != 0) return false;
  }
  const Mask4 moves = speed > 1e-20f;
  if (laneBits(~moves & (gaps > 0.0f)) != 0) return false;
  const Float4 enters = select(moves, (-half - from) / speed, splat(-kHuge));
  hit.distance = largest(enters);
  const float leave = smallest(select(moves, (half - from) / speed, splat(kHuge)));
  if (hit.distance > leave || leave < 0.0f) return false;
  const int axis = __builtin_ctz(laneBits(enters == hit.distance) | 4);
  hit.normal = (&axes[0])[axis] * (backwards[axis] != 0 ? 1.0f : -1.0f);
  return true;
}

/// Where a line first comes within `radius` of zero. It goes by the point of nearest approach, since the
/// usual discriminant loses a small target that is far away.
SCREE_INLINE bool meetRound(Vec3 origin, Vec3 direction, float radius, CastHit& hit) {
  const float inverse = 1.0f / lengthSquared(direction);
  const float middle = -dot(origin, direction) * inverse;
  const Vec3 nearest = origin + direction * middle;
  const float room = radius * radius - lengthSquared(nearest);
  if (middle <= 0.0f || room < 0.0f) return false;
  const float back = sqrtOf(room * inverse);
  hit.distance = middle - back;
  hit.normal = nearest - direction * back;
  return true;
}

/// `axis` is zero for a sphere.
SCREE_INLINE bool meetCapsule(Vec3 origin, Vec3 direction, Vec3 axis, float half, float radius,
                              float tolerance, CastHit& hit) {
  float height = dot(origin, axis);
  const Vec3 outward = origin - axis * clampOf(height, -half, half);
  const float squared = lengthSquared(outward);
  if (squared <= (radius + tolerance) * (radius + tolerance)) {
    const float distance = sqrtOf(squared);
    hit.inside = distance < radius - tolerance;
    if (hit.inside) return true;
    if (-dot(outward, direction) <= kParallel * distance) return false;
    if (distance <= radius) {
      hit.distance = 0.0f;
      hit.normal = outward;
      return true;
    }
  }
  // The endless cylinder first. Where the ray enters it tells which cap, if any, is in the way.
  const float climb = dot(direction, axis);
  const Vec3 beside = origin - axis * height, across = direction - axis * climb;
  if (half > 0.0f && lengthSquared(beside) > radius * radius) {
    if (lengthSquared(across) < 1e-24f || !meetRound(beside, across, radius, hit)) return false;
    height += climb * hit.distance;
    if (absOf(height) <= half) return true;
  }
  return meetRound(origin - axis * clampOf(height, -half, half), direction, radius, hit);
}

}  // namespace

bool castRay(Vec3 origin, Vec3 direction, float maxDistance, const Geometry& target,
             const Transform& targetPose, CastHit& hit) {
  const Vec3 offset = origin - targetPose.position;
  const float tolerance = touchTolerance(origin, targetPose.position);
  const Mat3 axes = target.kind == ShapeKind::Sphere ? Mat3(0.0f) : toMatrix(targetPose.rotation);
  hit.inside = false;
  if (target.kind == ShapeKind::Box) {
    if (!meetBox(offset, direction, target.half, axes, tolerance, hit)) return false;
  } else if (!isRoundedBox(target)) {
    if (!marchRay(offset, direction, target, axes, tolerance, hit)) return false;
  } else if (!meetCapsule(offset, direction, axes[1], target.half.y, target.radius, tolerance, hit)) {
    return false;
  }
  hit.distance = hit.inside ? 0.0f : maxOf(0.0f, hit.distance);
  if (hit.distance > maxDistance) return false;
  const float size = length(hit.normal);
  // Adding zero turns a negative zero into a plain one.
  hit.normal = (hit.inside || size < 1e-18f ? -direction : hit.normal / size) + 0.0f;
  hit.point = origin + direction * hit.distance;
  return true;
}

}  // namespace scree
