#pragma once

#include "shapes/composite.hpp"

// What a shape of any kind answers: convex, a plane or a composite.
namespace scree {

/// Whether a shape of this geometry owns a `Grid`.
SCREE_INLINE bool ownsGrid(const Geometry& geometry) { return geometry.kind == ShapeKind::Voxels; }
/// As a trigger.
SCREE_INLINE bool mayHoldFluid(const Geometry& geometry) {
  return geometry.kind == ShapeKind::Box || geometry.kind == ShapeKind::Plane;
}
/// Null unless it is voxels.
SCREE_INLINE const Grid* gridOf(const Geometry& geometry) {
  return ownsGrid(geometry) ? &resourceAt<Grid>(geometry.resource) : nullptr;
}

/// In world space. A plane's are vast.
[[nodiscard]] Aabb boundsOf(const ShapeView& shape);
/// Of a sphere that holds the shape, about its pose. A plane's is vast.
[[nodiscard]] float outerRadius(const ShapeView& shape);
/// In the shape's own frame, whatever its pose. What has no inside has no volume.
[[nodiscard]] MassProperties massPropertiesOf(const ShapeView& shape);
/// Draws the shape, relative to its pose.
void outline(const ShapeView& shape, const Pen& pen);

/// Visits at least the pieces that `path` meets, and marks them with `index`. The path and the pieces have
/// the world's axes, and are relative to an `origin` that the caller picks nearby, where floats are exact.
void forEachPiece(const ShapeView& shape, uint32_t index, Vec3 origin, const Path& path,
                  const BlockSet* blocks, const PieceVisitor& visit);

/// Given the moving shape's pose and direction in the frame of the piece, returns as a `PieceVisitor` does.
using SweepVisitor = Callback<float(const Transform& pose, Vec3 direction, const Piece& piece)>;

/// As `forEachPiece`, for a path in world space whose caller needs only distances. It brings the path into
/// the shape's frame once, and not each piece into the world's.
void forEachPieceInPath(const ShapeView& shape, const Path& path, const SweepVisitor& visit);

/// A lower bound on the distance from a convex shape to a composite. The search ends at the first piece that
/// is no further than `enough`.
[[nodiscard]] float gapToComposite(const Geometry& convex, const Transform& pose, const ShapeView& composite,
                                   float enough);

/// The point of the shape that is nearest to `point`: exactly `point` if that is inside. False for a
/// composite with no piece.
[[nodiscard]] bool closestPoint(const ShapeView& shape, Vec3 point, Vec3& closest);

}  // namespace scree
