#include "shapes/nearest_voxel.hpp"

#include "shapes/shape.hpp"

namespace scree {
namespace {

/// How far a point is moved off a border, and how far around it the two searches go at most. In cells.
constexpr float kNudge = 0.01f, kNearReach = 0.1f, kFarReach = 16.0f;

}  // namespace

HitPart nearestVoxel(const ShapeView& shape, Vec3 point, Vec3 towards, float drift) {
  HitPart part;
  if (shape.geometry.kind != ShapeKind::Voxels) return part;
  const float cellSize = shape.geometry.cellSize;
  const Vec3 nudged = unitOr(towards - point, kZero) * (kNudge * cellSize);
  const float reaches[] = {kNearReach * cellSize,
                           minOf(cellSize + kContactMargin + drift, kFarReach * cellSize)};
  for (const float reach : reaches) {
    float nearest = kHuge;
    forEachPiece(shape, 0, point, {makeSphere(reach), {kZero, kIdentity}}, nullptr, [&](const Piece& piece) {
      const Vec3 surface = nearestPoint(piece, nudged);
      const float distance = length(surface - nudged);
      if (distance < nearest) part = describePart(shape, piece, surface);
      nearest = minOf(nearest, distance);
      return 0.0f;
    });
    if (part.block != 0) break;
  }
  return part;
}

}  // namespace scree
