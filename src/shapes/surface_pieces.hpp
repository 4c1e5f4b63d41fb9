#pragma once

#include "mesh/surface.hpp"
#include "shapes/piece.hpp"
#include "shapes/view.hpp"

namespace scree {

/// Whether it is made of triangles.
SCREE_INLINE bool isSurface(const Geometry& geometry) {
  return geometry.kind == ShapeKind::Mesh || geometry.kind == ShapeKind::HeightField;
}

/// Of a mesh or a height field.
[[nodiscard]] Surface surfaceOf(const Geometry& geometry);

/// Whether its numbers are such as a user can give, and its scale keeps it within `kMaxCoordinate`.
[[nodiscard]] bool isValidSurface(const Geometry& geometry);
/// Of the triangles, without what is solid under them.
[[nodiscard]] Aabb boundsOfSheet(const Surface& surface);

/// The provider for meshes and height fields, whose pieces are triangles. See `VoxelPieces` for its members.
/// A search whose centre is under a height field also gets a box, which reaches from there up to the surface.
struct SurfacePieces {
  Surface surface;
  const Transform& pose;

  explicit SurfacePieces(const ShapeView& shape) : surface(surfaceOf(shape.geometry)), pose(shape.pose) {
    surface.memo = shape.memo;
  }

  [[nodiscard]] Aabb localBounds() const;
  [[nodiscard]] float outerRadius() const;
  /// Triangles have any size, so this only says how far searches look.
  [[nodiscard]] static float grain() { return 0.5f; }
  [[nodiscard]] static float escapeLimit() { return kHuge; }
  [[nodiscard]] static MassProperties massProperties() { return {}; }

  [[nodiscard]] LocalPose localize(const Transform& other) const { return {Cell(0), toLocal(pose, other)}; }
  void forEachPiece(Cell origin, const Aabb& bounds, const BlockSet* blocks,
                    const PieceVisitor& visit) const {
    forEachPieceAlong(origin, bounds, kZero, 0.0f, blocks, visit);
  }
  void forEachPieceAlong(Cell origin, const Aabb& bounds, Vec3 direction, float distance,
                         const BlockSet* blocks, const PieceVisitor& visit) const;

  [[nodiscard]] bool castRay(Vec3 origin, Vec3 direction, float maxDistance, const BlockSet* blocks,
                             CastHit& hit, HitPart& part) const;
  [[nodiscard]] HitPart describeHit(const Piece& piece, Vec3 point) const;

  [[nodiscard]] static bool hasMaterials() { return false; }
  [[nodiscard]] static BlockMaterial materialAt(Vec3 /*center*/, Vec3 /*normal*/, Vec3 /*point*/,
                                                float /*separation*/) {
    return {};
  }

  void outline(const Pen& pen) const;
  void outlineNear(const Aabb& bounds, const Pen& pen) const;
};

}  // namespace scree
