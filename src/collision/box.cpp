#include "collision/box.hpp"

#include "collision/general.hpp"
#include "convex/distance.hpp"

namespace scree {
namespace {

/// A direction this near an axis or another direction counts as the same: about 6°.
constexpr float kSameDirection = 0.995f;

/// Narrows `ends`, parameters of the segment `center + t * reach`, to where it is within the box on one axis.
void clipSegment(const Vec3& center, const Vec3& reach, const Vec3& half, int axis, float (&ends)[2]) {
  const float start = at(center, axis), run = at(reach, axis), limit = at(half, axis);
  if (absOf(run) < 1e-9f) {
    if (absOf(start) > limit) ends[0] = kHuge;
    return;
  }
  const float a = (-limit - start) / run, b = (limit - start) / run;
  ends[0] = maxOf(ends[0], minOf(a, b));
  ends[1] = minOf(ends[1], maxOf(a, b));
}

/// The capsule's axis is inside the box: the way out is by a face, or across an edge.
float collideSunkCapsule(const Vec3& half, const Convex& capsule, float t, float margin, Patch& patch) {
  const Vec3 reach = capsule.axes[1] * capsule.geometry.half.y;
  const float radius = capsule.geometry.radius;
  const Vec3 gaps = absOf(capsule.center) - half - absOf(reach) - radius;
  const int face = largestAxis(gaps);
  float best = at(gaps, face);
  collideFace(half, capsule, face, signOf(at(capsule.center, face)), margin, patch);
  if (patch.count == 0) setSinglePoint(patch, patch.normal, reach * t - patch.normal * radius, best);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 across = cross(alongAxis(axis, 1.0f), capsule.axes[1]);
    if (lengthSquared(across) < 1e-4f) continue;
    const Vec3 normal = unitOr(across, kUp) * signOf(dot(across, capsule.center));
    const float gap = dot(normal, capsule.center) - dot(absOf(normal), half) - radius;
    if (gap <= best + kSlop) continue;
    best = gap;
    setSinglePoint(patch, normal, reach * t - normal * radius, gap);
  }
  return best;
}

float collideBoxCapsule(const Vec3& half, const Convex& capsule, float margin, Patch& patch) {
  const Vec3 reach = capsule.axes[1] * capsule.geometry.half.y;
  const float radius = capsule.geometry.radius;
  patch.count = 0;
  const Vec3 gaps = absOf(capsule.center) - half - absOf(reach) - radius;
  if (largest(gaps) > margin) return largest(gaps);
  const auto offsetAt = [&](float t) {
    const Vec3 point = capsule.center + reach * t;
    return point - clampOf(point, kZero - half, half);
  };
  const float nearest = nearestOnSegmentToBox(capsule.center, reach, half);
  const Vec3 offset = offsetAt(nearest);
  const float distance = length(offset), gap = distance - radius;
  if (gap > margin) return gap;
  if (distance < 1e-5f) return collideSunkCapsule(half, capsule, nearest, margin, patch);

  // Lying on a face or along an edge it needs a point at each end of the part that is over it.
  const Vec3 normal = offset / distance;
  float ends[2] = {-1.0f, 1.0f};
  Vec3 flat = normal;
  for (int axis = 0; axis < 3; ++axis) {
    if (absOf(at(normal, axis)) > 0.07f) continue;
    at(flat, axis) = 0.0f;
    clipSegment(capsule.center, reach, half, axis, ends);
  }
  patch.normal = unitOr(flat, normal);
  float deepest = kHuge;
  for (uint32_t i = 0; i < 2 && ends[0] < ends[1]; ++i) {
    const Vec3 endOffset = offsetAt(ends[i]);
    const float height = dot(endOffset, patch.normal);
    if (height - radius > margin || height < kSameDirection * length(endOffset)) break;
    patch.points[patch.count++] = {reach * ends[i] - patch.normal * radius, height - radius};
    deepest = minOf(deepest, height - radius);
  }
  if (patch.count < 2 || deepest > gap + 0.2f * kSlop)
    setSinglePoint(patch, normal, reach * nearest - normal * radius, gap);
  return gap;
}

}  // namespace

void collideFace(const Vec3& half, const Convex& convex, int axis, float sign, float margin, Patch& patch) {
  if (convex.geometry.kind == ShapeKind::Box) {
    clipBoxToFace(half, convex, axis, sign, margin, patch);
    return;
  }
  if (!isRoundedBox(convex.geometry)) return clipToBoxFace(half, convex, axis, sign, margin, patch);
  const Vec3 reach = convex.axes[1] * convex.geometry.half.y;
  float ends[2] = {-1.0f, 1.0f};
  clipSegment(convex.center, reach, half, (axis + 1) % 3, ends);
  clipSegment(convex.center, reach, half, (axis + 2) % 3, ends);
  patch.normal = alongAxis(axis, sign);
  patch.count = 0;
  const uint32_t count = convex.geometry.kind == ShapeKind::Sphere ? 1 : 2;
  for (uint32_t i = 0; i < count && ends[0] <= ends[1]; ++i) {
    const Vec3 position = reach * ends[i] - patch.normal * convex.geometry.radius;
    const float separation = sign * (at(convex.center, axis) + at(position, axis)) - at(half, axis);
    if (separation <= margin) patch.points[patch.count++] = {position, separation};
  }
}

float collideBox(const Vec3& half, const Convex& convex, float margin, Patch& patch) {
  switch (convex.geometry.kind) {
    case ShapeKind::Sphere:
      return collideBoxSphere(half, convex.center, convex.geometry.radius, margin, patch);
    case ShapeKind::Capsule:
      return collideBoxCapsule(half, convex, margin, patch);
    case ShapeKind::Box:
      return collideBoxes(half, convex, margin, patch);
    case ShapeKind::Cylinder:
    case ShapeKind::Cone:
    case ShapeKind::Hull:
      return collideGeneral(half, convex, margin, patch);
    case ShapeKind::Plane:
    case ShapeKind::Voxels:
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      break;
  }
  __builtin_unreachable();
}

}  // namespace scree
