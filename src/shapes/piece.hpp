#pragma once

#include "convex/cast.hpp"
#include "convex/distance.hpp"

// Every shape is a set of pieces, so that one piece of code casts against and overlaps every kind.
namespace scree {

/// A convex shape, a plane, or one convex part of a composite: a box or a triangle.
struct Piece {
  /// A triangle uses neither, and leaves them as they are.
  Geometry geometry;
  Transform pose;
  /// The index of the shape that it belongs to, for callers that mix the pieces of several.
  uint32_t shape = kNone;
  /// For a grid's box: its centre is at `cell + cellOffset`, in cells.
  Cell cell{0, 0, 0};
  Vec3 cellOffset = kZero;
  /// For a triangle: a number by which its provider knows it. kNone for any other piece.
  uint32_t triangleIndex = kNone;
  Triangle triangle{};
  /// A shape whose centre is behind the triangle does not meet it.
  bool oneSided = false;

  [[nodiscard]] SCREE_INLINE bool isTriangle() const { return triangleIndex != kNone; }
  /// Whether it is a box along the axes of its frame.
  [[nodiscard]] SCREE_INLINE bool isAlignedBox() const {
    return geometry.kind == ShapeKind::Box && isUnrotated(pose.rotation);
  }
  /// Gives its place as seen from `frame`.
  void moveInto(const Transform& frame);
};

/// Returns the distance that is still of interest, or a negative one to stop. It may change the piece's
/// pose, triangle and shape, so that a piece passes from frame to frame without a copy.
using PieceVisitor = Callback<float(Piece&)>;

/// As its namesakes in src/convex.
[[nodiscard]] Separation separationOf(const Geometry& convex, const Transform& pose, const Piece& piece,
                                      float maxDepth = kHuge);
SCREE_INLINE float gapBetween(const Geometry& convex, const Transform& pose, const Piece& piece) {
  return separationOf(convex, pose, piece, kSureOverlap).gap;
}

/// Moves `convex` from `pose` along the unit `direction`, without turning, until it meets the piece. An
/// overlap of up to `tolerance` is a touch, and not inside: a shape that moves along or away from what it
/// touches misses it, and one that moves into it hits at 0 with the surface's normal. Any size may be zero.
/// After a miss, `impact.normal` is the last that parted them, unless it began behind a one-sided triangle.
[[nodiscard]] bool findImpact(const Geometry& convex, const Transform& pose, Vec3 direction,
                              float maxDistance, const Piece& piece, float tolerance, Impact& impact);
/// The same with the point, and a tolerance that allows for rounding alone.
[[nodiscard]] bool castConvex(const Geometry& convex, const Transform& pose, Vec3 direction,
                              float maxDistance, const Piece& piece, CastHit& hit);
/// Where `convex` touches the piece across `normal`, on the piece's surface. Where faces meet, it is as near
/// the middle of the face of `convex` as is quick to find.
[[nodiscard]] Vec3 touchPoint(const Geometry& convex, const Transform& pose, const Piece& piece, Vec3 normal);
/// Exactly `point` if that is inside.
[[nodiscard]] Vec3 nearestPoint(const Piece& piece, Vec3 point);
/// From `piece.pose.position`.
[[nodiscard]] float reachAlong(const Piece& piece, Vec3 direction);

/// Where a rounded shape touches `piece` at `point` with `normal`, that may be on an edge or a corner. This
/// is the normal of the face there that is nearest to `up`, or `normal` if none is nearer.
[[nodiscard]] Vec3 mostLevelFace(const Piece& piece, Vec3 point, Vec3 normal, Vec3 up);

/// How far the flat face under a point is sure to reach on every side of it, in m. Only a box and a plane
/// tell; for other shapes it is zero.
[[nodiscard]] float distanceToRim(const Geometry& geometry, const Transform& pose, Vec3 point);

/// Whether a convex shape has no flat face to stand on, and so leans on an edge with a normal of its own.
SCREE_INLINE bool isRounded(const Geometry& convex) {
  return convex.kind == ShapeKind::Sphere || convex.kind == ShapeKind::Capsule;
}

}  // namespace scree
