#pragma once

#include "shapes/piece.hpp"
#include "shapes/view.hpp"

namespace scree {

/// The provider for voxels, whose pieces are the merged boxes that cover the solid cells. Every provider has
/// these members. Unless one says otherwise, it works in m along the composite's own axes. `blocks` chooses
/// the block types to see; null is the solid ones.
struct VoxelPieces {
  const Grid& grid;
  const Transform& pose;
  float cellSize;

  explicit VoxelPieces(const ShapeView& shape)
      : grid(*shape.grid), pose(shape.pose), cellSize(shape.geometry.cellSize) {}

  [[nodiscard]] Aabb localBounds() const;
  /// From its origin to its farthest point.
  [[nodiscard]] float outerRadius() const;
  /// The size of a typical piece. Its contact routine never reports a wider gap than this.
  [[nodiscard]] float grain() const { return cellSize; }
  /// A buried character must move less than this to get out, or it could skip a wall that its own piece
  /// hides. Vast where pieces hide none.
  [[nodiscard]] float escapeLimit() const { return cellSize; }
  [[nodiscard]] MassProperties massProperties() const { return {}; }

  /// Of a pose in the world.
  [[nodiscard]] LocalPose localize(const Transform& other) const;
  /// Visits at least the pieces that meet `bounds`. Both are relative to `origin`, which `localize` chose.
  void forEachPiece(Cell origin, const Aabb& bounds, const BlockSet* blocks, const PieceVisitor& visit) const;
  /// The same for all that `bounds` meets on its way along the unit `direction`, roughly nearest first and
  /// perhaps more than once.
  void forEachPieceAlong(Cell origin, const Aabb& bounds, Vec3 direction, float distance,
                         const BlockSet* blocks, const PieceVisitor& visit) const;

  /// In world space, with a unit `direction`.
  [[nodiscard]] bool castRay(Vec3 origin, Vec3 direction, float maxDistance, const BlockSet* blocks,
                             CastHit& hit, HitPart& part) const;
  /// For a point of one of its pieces, in whichever frame the piece is.
  [[nodiscard]] HitPart describeHit(const Piece& piece, Vec3 point) const;

  /// Whether any part has a material of its own.
  [[nodiscard]] bool hasMaterials() const { return scree::hasMaterials(grid); }
  /// Under a contact point with a shape whose centre is at `center`. All is in world axes: `point` is on that
  /// shape, relative to its centre, and `separation` along `normal` from the composite.
  [[nodiscard]] BlockMaterial materialAt(Vec3 center, Vec3 normal, Vec3 point, float separation) const;

  /// What is always drawn. A whole level would hide everything else, so this is little, but for a dynamic
  /// grid.
  void outline(const Pen& pen) const;
  /// The pieces that meet `bounds`, where another shape is near.
  void outlineNear(const Aabb& bounds, const Pen& pen) const;

 private:
  void outlineBoxes(const Aabb& bounds, const Pen& pen) const;
};

}  // namespace scree
