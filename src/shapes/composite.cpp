#include "shapes/composite.hpp"

#include "shapes/providers.hpp"
#include "shapes/shape.hpp"

namespace scree {

Aabb localBoundsOf(const ShapeView& composite) {
  return withProvider(composite, [](const auto& provider) { return provider.localBounds(); });
}

float grainOf(const ShapeView& composite) {
  return withProvider(composite, [](const auto& provider) { return provider.grain(); });
}

float escapeLimitOf(const ShapeView& composite) {
  return withProvider(composite, [](const auto& provider) { return provider.escapeLimit(); });
}

LocalPose localize(const ShapeView& composite, const Transform& pose) {
  return withProvider(composite, [&](const auto& provider) { return provider.localize(pose); });
}

void forEachLocalPiece(const ShapeView& composite, Cell origin, const Aabb& bounds, Vec3 direction,
                       float distance, const BlockSet* blocks, const PieceVisitor& visit) {
  withProvider(composite, [&](const auto& provider) {
    if (distance > 0.0f) {
      provider.forEachPieceAlong(origin, bounds, direction, distance, blocks, visit);
    } else {
      provider.forEachPiece(origin, bounds, blocks, visit);
    }
  });
}

HitPart describePart(const ShapeView& composite, const Piece& piece, Vec3 point) {
  return withProvider(composite, [&](const auto& provider) { return provider.describeHit(piece, point); });
}

bool hasMaterials(const ShapeView& composite) {
  return withProvider(composite, [](const auto& provider) { return provider.hasMaterials(); });
}

BlockMaterial materialAt(const ShapeView& composite, Vec3 center, Vec3 normal, Vec3 point, float separation) {
  return withProvider(composite, [&](const auto& provider) {
    return provider.materialAt(center, normal, point, separation);
  });
}

void outlineNear(const ShapeView& composite, const ShapeView& other, const Pen& pen) {
  const Aabb bounds = boundsOf(ShapeView{other.geometry, toLocal(composite.pose, other.pose), other.grid});
  withProvider(composite, [&](const auto& provider) { provider.outlineNear(bounds, pen); });
}

}  // namespace scree
