#include "collision/box.hpp"

#include "collision/general.hpp"
#include "convex/distance.hpp"

namespace scree {
namespace {

/// A direction this near an axis or another direction counts as the same: about 6°.
constexpr float kSameDirection = 0.995f;

/// The parameters, from -1 to 1, between which the segment `center + t * reach` is within a box.
struct Stretch {
  float ends[2];

  [[gnu::noinline]] Stretch(Float4 center, Float4 reach, Float4 half) {
    constexpr float kLeast = 1e-9f;
    const Float4 start = select(reach < 0.0f, -center, center), run = maxOf(absOf(reach), splat(kLeast));
    ends[0] = maxOf(xyz::largest((-half - start - kLeast) / run), -1.0f);
    ends[1] = minOf(xyz::smallest((half - start + kLeast) / run), 1.0f);
  }
};

float collideBoxCapsule(Vec3 half, const Convex& capsule, float margin, Patch& patch) {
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
  if (distance < 1e-5f) return collideGeneral(half, capsule, margin, patch);

  // Lying on a face or along an edge it needs a point at each end of the part that is over it.
  const Vec3 normal = offset / distance;
  const Mask4 along = absOf(normal.lanes()) <= 0.07f;
  const auto [ends] =
      Stretch(capsule.center.lanes(), reach.lanes(), select(along, half.lanes(), splat(kHuge)));
  patch.normal = unitOr(toVec3(keep(~along, normal.lanes())), normal);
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

void collideFace(Vec3 half, const Convex& convex, int axis, float sign, float margin, Patch& patch) {
  if (convex.geometry.kind == ShapeKind::Box) {
    clipBoxToFace(half, convex, axis, sign, margin, patch);
    return;
  }
  if (!isRoundedBox(convex.geometry)) return clipToBoxFace(half, convex, axis, sign, margin, patch);
  const Vec3 reach = convex.axes[1] * convex.geometry.half.y;
  const auto [ends] = Stretch(convex.center.lanes(), reach.lanes(), (half + alongAxis(axis, kHuge)).lanes());
  patch.normal = alongAxis(axis, sign);
  patch.count = 0;
  const uint32_t count = convex.geometry.kind == ShapeKind::Sphere ? 1 : 2;
  for (uint32_t i = 0; i < count && ends[0] <= ends[1]; ++i) {
    const Vec3 position = reach * ends[i] - patch.normal * convex.geometry.radius;
    const float separation = sign * (at(convex.center, axis) + at(position, axis)) - at(half, axis);
    if (separation <= margin) patch.points[patch.count++] = {position, separation};
  }
}

float collideBox(Vec3 half, const Convex& convex, float margin, Patch& patch) {
  const ShapeKind kind = convex.geometry.kind;
  if (kind == ShapeKind::Sphere)
    return collideBoxSphere(half, convex.center, convex.geometry.radius, margin, patch);
  if (kind == ShapeKind::Capsule) return collideBoxCapsule(half, convex, margin, patch);
  if (kind == ShapeKind::Box) return collideBoxes(half, convex, margin, patch);
  return collideGeneral(half, convex, margin, patch);
}

}  // namespace scree
