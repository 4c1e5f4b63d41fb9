#include "shapes/surface_pieces.hpp"

namespace scree {
namespace {

/// Of a surface with more triangles than this, only those near what touches it are drawn.
constexpr uint32_t kMostDrawnWhole = 4096;
/// Triangles are drawn up to this far from a shape that touches them, in m.
constexpr float kOutlineReach = 0.5f;

SCREE_INLINE Triangle triangleOf(const TriangleBatch& batch, uint32_t lane, const Vec3& origin) {
  return {{laneOf(batch.corners[0], lane) + origin, laneOf(batch.corners[1], lane) + origin,
           laneOf(batch.corners[2], lane) + origin}};
}

[[gnu::cold]] bool isDrawnWhole(const Surface& surface) {
  const HeightField* field = surface.field;
  return (field != nullptr ? 2 * (field->columns - 1) * (field->rows - 1) : surface.mesh->triangleCount) <=
         kMostDrawnWhole;
}

[[gnu::cold]] void drawTriangles(const Surface& surface, const Aabb& bounds, const Pen& pen) {
  forEachBatch(surface, centerOf(bounds), halfOf(bounds) + kOutlineReach, [&](const TriangleBatch& batch) {
    for (uint32_t lanes = batch.lanes; lanes != 0; lanes &= lanes - 1) {
      const Triangle triangle = triangleOf(batch, __builtin_ctz(lanes), centerOf(bounds));
      for (int k = 0; k < 3; ++k) pen.line(triangle.corners[k], triangle.corners[(k + 1) % 3]);
    }
    return 0.0f;
  });
}

}  // namespace

[[gnu::cold]] bool isValidSurface(const Geometry& geometry) {
  if (geometry.resource == kNoResource || !isValidScale(geometry.scale)) return false;
  const Aabb bounds = boundsOfSheet(surfaceOf(geometry));
  return (geometry.kind == ShapeKind::Mesh ? geometry.oneSided <= 1
                                           : isValidSize(Vec3(geometry.thickness))) &&
         largest(maxOf(-bounds.min, bounds.max)) <= kMaxCoordinate;
}

[[gnu::cold]] Aabb SurfacePieces::localBounds() const {
  return swept(boundsOfSheet(surface), upOf(surface) * -surface.thickness);
}

[[gnu::cold]] float SurfacePieces::outerRadius() const {
  const Aabb bounds = localBounds();
  return length(maxOf(absOf(bounds.min), absOf(bounds.max)));
}

void SurfacePieces::forEachPieceAlong(const Cell& /*origin*/, const Aabb& bounds, const Vec3& direction,
                                      float distance, const BlockSet* /*blocks*/,
                                      const PieceVisitor& visit) const {
  const Vec3 center = centerOf(bounds), half = halfOf(bounds);
  const float depth = depthUnder(surface, center);
  if (depth > 0.0f) {
    // So wide and deep that the shortest way out of it is up.
    const float reach = depth + 2.0f * largest(half);
    if (visit({makeBox(Vec3(reach)), {center + upOf(surface) * (depth - reach), kIdentity}}) < 0.0f) return;
  }
  const auto visitBatch = [&](const TriangleBatch& batch) {
    // A triangle counts only if the box reaches its plane.
    const Vec3x4* corners = batch.corners;
    const Vec3x4 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Float4 height = -dot(area, corners[0]), rate = dot(area, splat(direction));
    const Float4 reach = dot({absOf(area.x), absOf(area.y), absOf(area.z)}, splat(half + kContactMargin));
    const Float4 closing = maxOf(select(height < 0.0f, rate, -rate), Float4{});
    const Mask4 met = absOf(height) - reach <= closing * distance;
    for (uint32_t lanes = batch.lanes & laneBits(met); lanes != 0 && distance >= 0.0f; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      Piece piece = trianglePiece(triangleOf(batch, lane, center), batch.first + lane);
      // The surface does not bar the way out from under it.
      piece.oneSided = surface.oneSided || depth > 0.0f;
      distance = minOf(distance, visit(piece));
    }
    return distance;
  };
  if (distance > 0.0f) {
    forEachBatchAlong(surface, center, half, direction, distance, visitBatch);
  } else {
    forEachBatch(surface, center, half, visitBatch);
  }
}

bool SurfacePieces::castRay(const Vec3& origin, const Vec3& direction, float maxDistance,
                            const BlockSet* /*blocks*/, CastHit& hit, HitPart& part) const {
  const bool turned = !isUnrotated(pose.rotation);
  Vec3 start = origin - pose.position, along = direction;
  if (turned) {
    start = unrotate(pose.rotation, start);
    along = unrotate(pose.rotation, along);
  }
  const float tolerance = touchTolerance(origin, pose.position);
  if (depthUnder(surface, start) > tolerance) {
    hit = {0.0f, origin, -direction, true};
    return true;
  }
  SurfaceHit found;
  if (!scree::castRay(surface, start, along, maxDistance, tolerance, found)) return false;
  // Adding zero turns a negative zero into a plain one.
  hit = {found.distance, origin + direction * found.distance,
         (turned ? rotate(pose.rotation, found.normal) : found.normal) + 0.0f, false};
  if (surface.mesh != nullptr) part.triangle = surface.mesh->sourceIndices[found.triangle];
  return true;
}

HitPart SurfacePieces::describeHit(const Piece& piece, const Vec3& /*point*/) const {
  HitPart part;
  if (surface.mesh != nullptr) part.triangle = surface.mesh->sourceIndices[piece.triangleIndex];
  return part;
}

[[gnu::cold]] void SurfacePieces::outline(const Pen& pen) const {
  const Aabb bounds = boundsOfSheet(surface);
  if (isDrawnWhole(surface)) {
    drawTriangles(surface, bounds, pen);
  } else {
    pen.box(centerOf(bounds), halfOf(bounds));
  }
}

[[gnu::cold]] void SurfacePieces::outlineNear(const Aabb& bounds, const Pen& pen) const {
  if (!isDrawnWhole(surface)) drawTriangles(surface, bounds, pen);
}

}  // namespace scree
