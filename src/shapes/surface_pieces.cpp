#include "shapes/surface_pieces.hpp"

namespace scree {
namespace {

/// Of a surface with more triangles than this, only those near what touches it are drawn.
constexpr uint32_t kMostDrawnWhole = 4096;
/// Triangles are drawn up to this far from a shape that touches them, in m.
constexpr float kOutlineReach = 0.5f;

bool isDrawnWhole(const Surface& surface) {
  const HeightField* field = surface.field;
  return (field != nullptr ? 2 * (field->columns - 1) * (field->rows - 1) : surface.mesh->triangleCount) <=
         kMostDrawnWhole;
}

void drawTriangles(const Surface& surface, const Aabb& bounds, const Pen& pen) {
  const Vec3 center = centerOf(bounds);
  forEachTriangle(surface, {center, halfOf(bounds) + kOutlineReach},
                  [&](const Triangle& triangle, uint32_t /*index*/) {
                    for (int k = 0, last = 2; k < 3; last = k++)
                      pen.line(center + triangle.corners[last], center + triangle.corners[k]);
                    return 0.0f;
                  });
}

}  // namespace

Surface surfaceOf(const Geometry& geometry) {
  if (geometry.kind == ShapeKind::HeightField)
    return {nullptr, &resourceAt<HeightField>(geometry.resource), geometry.scale, false, geometry.thickness};
  return {&resourceAt<Mesh>(geometry.resource), nullptr, geometry.scale, geometry.oneSided != 0};
}

Aabb boundsOfSheet(const Surface& surface) {
  const Aabb& bounds = surface.mesh != nullptr ? surface.mesh->bounds : surface.field->bounds;
  const Vec3 a = bounds.min * surface.scale, b = bounds.max * surface.scale;
  return {minOf(a, b), maxOf(a, b)};
}

bool isValidSurface(const Geometry& geometry) {
  if (geometry.resource == kNoResource || !isValidScale(geometry.scale)) return false;
  const Aabb bounds = boundsOfSheet(surfaceOf(geometry));
  return (geometry.kind == ShapeKind::Mesh ? geometry.oneSided <= 1
                                           : isValidSize(Vec3(geometry.thickness))) &&
         largest(maxOf(-bounds.min, bounds.max)) <= kMaxCoordinate;
}

Aabb SurfacePieces::localBounds() const {
  return swept(boundsOfSheet(surface), upOf(surface) * -surface.thickness);
}

float SurfacePieces::outerRadius() const {
  const Aabb bounds = localBounds();
  return length(maxOf(absOf(bounds.min), absOf(bounds.max)));
}

void SurfacePieces::forEachPieceAlong(Cell /*origin*/, const Aabb& bounds, Vec3 direction, float distance,
                                      const BlockSet* /*blocks*/, const PieceVisitor& visit) const {
  const Vec3 center = centerOf(bounds), half = halfOf(bounds);
  const float depth = depthUnder(surface, center);
  Piece piece;
  if (depth > 0.0f) {
    // So wide and deep that the shortest way out of it is up.
    const float reach = depth + 2.0f * largest(half);
    piece.geometry = makeBox(Vec3(reach));
    piece.pose.position = center + upOf(surface) * (depth - reach);
    if (visit(piece) < 0.0f) return;
    piece = {};
  }
  // The surface does not bar the way out from under it.
  piece.oneSided = surface.oneSided || depth > 0.0f;
  const SurfaceSearch search{center, half + kSlop, direction, distance};
  forEachTriangle(surface, search, [&](const Triangle& triangle, uint32_t index) {
    piece.triangle = triangle.relativeTo(-center);
    piece.triangleIndex = index;
    return visit(piece);
  });
}

HitPart SurfacePieces::describeHit(const Piece& piece, Vec3 /*point*/) const {
  HitPart part;
  if (surface.mesh != nullptr) part.triangle = piece.triangleIndex;
  return part;
}

void SurfacePieces::outline(const Pen& pen) const {
  const Aabb bounds = boundsOfSheet(surface);
  if (isDrawnWhole(surface)) {
    drawTriangles(surface, bounds, pen);
  } else {
    pen.box(centerOf(bounds), halfOf(bounds));
  }
}

void SurfacePieces::outlineNear(const Aabb& bounds, const Pen& pen) const {
  if (!isDrawnWhole(surface)) drawTriangles(surface, bounds, pen);
}

}  // namespace scree
