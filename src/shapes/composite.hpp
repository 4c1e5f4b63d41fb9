#pragma once

#include "shapes/piece.hpp"
#include "shapes/view.hpp"

// What only a composite answers. Each function asks its provider; voxel_pieces.hpp says what the answers
// mean.
namespace scree {

[[nodiscard]] Aabb localBoundsOf(const ShapeView& composite);
[[nodiscard]] float grainOf(const ShapeView& composite);
[[nodiscard]] float escapeLimitOf(const ShapeView& composite);

[[nodiscard]] LocalPose localize(const ShapeView& composite, const Transform& pose);
/// Visits at least the pieces that `bounds` meets while it moves `distance`, which may be zero, along the
/// unit `direction`. All are in the composite's axes and relative to `origin`, which `localize` chose.
void forEachLocalPiece(const ShapeView& composite, Cell origin, const Aabb& bounds, Vec3 direction,
                       float distance, const BlockSet* blocks, const PieceVisitor& visit);

[[nodiscard]] bool castRayAtComposite(const ShapeView& composite, Vec3 origin, Vec3 direction,
                                      float maxDistance, const BlockSet* blocks, CastHit& hit, HitPart& part);
[[nodiscard]] HitPart describePart(const ShapeView& composite, const Piece& piece, Vec3 point);

[[nodiscard]] bool hasMaterials(const ShapeView& composite);
[[nodiscard]] BlockMaterial materialAt(const ShapeView& composite, Vec3 center, Vec3 normal, Vec3 point,
                                       float separation);

/// Draws, in the composite's frame, its pieces near a convex shape or a dynamic grid.
void outlineNear(const ShapeView& composite, const ShapeView& other, const Pen& pen);

}  // namespace scree
