#include "shapes/shape.hpp"

#include "shapes/providers.hpp"

namespace scree {
namespace {

/// Past every position that a shape can have, in m.
constexpr float kPlaneReach = 100.0f * kMaxCoordinate;

void outlinePlane(const Pen& pen) {
  for (int i = -5; i <= 5; ++i) {
    const float offset = 2.0f * static_cast<float>(i);
    pen.line({offset, 0.0f, -10.0f}, {offset, 0.0f, 10.0f});
    pen.line({-10.0f, 0.0f, offset}, {10.0f, 0.0f, offset});
  }
  pen.line(kZero, kUp);
}

}  // namespace

Aabb boundsOf(const ShapeView& shape) {
  if (isConvex(shape.geometry)) return boundsOf(shape.geometry, shape.pose);
  if (isComposite(shape.geometry)) return toWorld(shape.pose, localBoundsOf(shape));
  Aabb bounds = around(kZero, Vec3(kPlaneReach));
  if (isUnrotated(shape.pose.rotation)) bounds.max.y = shape.pose.position.y;
  return bounds;
}

float outerRadius(const ShapeView& shape) {
  if (isConvex(shape.geometry)) return outerRadius(shape.geometry);
  if (!isComposite(shape.geometry)) return kMaxCoordinate;
  return withProvider(shape, [](const auto& provider) { return provider.outerRadius(); });
}

MassProperties massPropertiesOf(const ShapeView& shape) {
  if (isConvex(shape.geometry))
    return visitConvex(shape.geometry, [](auto kind) { return kind.massProperties(); });
  if (!isComposite(shape.geometry)) return {};
  return withProvider(shape, [](const auto& provider) { return provider.massProperties(); });
}

void outline(const ShapeView& shape, const Pen& pen) {
  if (isConvex(shape.geometry)) return visitConvex(shape.geometry, [&](auto kind) { kind.outline(pen); });
  if (!isComposite(shape.geometry)) return outlinePlane(pen);
  withProvider(shape, [&](const auto& provider) { provider.outline(pen); });
}

void forEachPiece(const ShapeView& shape, uint32_t index, Vec3 origin, const Path& path,
                  const BlockSet* blocks, const PieceVisitor& visit) {
  const Quat& rotation = shape.pose.rotation;
  if (!isComposite(shape.geometry)) {
    Piece piece{shape.geometry, {shape.pose.position - origin, rotation}, index};
    visit(piece);
    return;
  }
  const LocalPose anchor = localize(shape, {origin, path.pose.rotation});
  const Aabb bounds = around(anchor.pose.position + unrotate(rotation, path.pose.position),
                             extentsOf(path.geometry, anchor.pose.rotation));
  forEachLocalPiece(shape, anchor.origin, bounds, unrotate(rotation, path.direction), path.distance, blocks,
                    [&](Piece& piece) {
                      piece.shape = index;
                      piece.moveInto({anchor.pose.position, inverted(rotation)});
                      return visit(piece);
                    });
}

void forEachPieceInPath(const ShapeView& shape, const Path& path, const SweepVisitor& visit) {
  if (!isComposite(shape.geometry)) {
    visit(path.pose, path.direction, {shape.geometry, shape.pose});
    return;
  }
  const LocalPose local = localize(shape, path.pose);
  const Vec3 direction = unrotate(shape.pose.rotation, path.direction);
  forEachLocalPiece(shape, local.origin, boundsOf(path.geometry, local.pose), direction, path.distance,
                    nullptr, [&](const Piece& piece) { return visit(local.pose, direction, piece); });
}

float gapToComposite(const Geometry& convex, const Transform& pose, const ShapeView& composite,
                     float enough) {
  const LocalPose local = localize(composite, pose);
  // No gap is safe at a surface: an overlap begins at once when the shape's centre comes in front of a
  // one-sided triangle, or under a height field.
  float gap = isSurface(composite.geometry) ? 2.0f * enough : minOf(grainOf(composite), kContactMargin);
  forEachLocalPiece(composite, local.origin, widened(boundsOf(convex, local.pose), gap), kUp, 0.0f, nullptr,
                    [&](const Piece& piece) {
                      gap = minOf(gap, gapBetween(convex, local.pose, piece));
                      return gap > enough ? 0.0f : -1.0f;
                    });
  return gap;
}

bool closestPoint(const ShapeView& shape, Vec3 point, Vec3& closest) {
  if (!isComposite(shape.geometry)) {
    closest = nearestPoint({shape.geometry, shape.pose}, point);
    return true;
  }
  // Cubes that double in size, until one holds both the nearest point found and the sphere through it.
  const Aabb bounds = localBoundsOf(shape);
  const Vec3 local = toLocal(shape.pose, point);
  const float farthest = largest(maxOf(local - bounds.min, bounds.max - local));
  float distance = kHuge;
  for (float half = (isSurface(shape.geometry) ? 0.25f : 1.0f) * grainOf(shape);;
       half = minOf(2.0f * half, distance)) {
    const Path cube{makeBox(Vec3(half)), {kZero, shape.pose.rotation}};
    forEachPiece(shape, kNone, point, cube, nullptr, [&](const Piece& piece) {
      const Vec3 offset = nearestPoint(piece, kZero);
      if (length(offset) < distance) {
        distance = length(offset);
        closest = point + offset;
      }
      return 0.0f;
    });
    if (distance <= half || farthest <= half) return distance < kHuge;
  }
}

}  // namespace scree
