#pragma once

#include "query/pieces.hpp"

// The sweep of a character's shape among pieces. Most pieces are ruled out, and most impacts are found, by
// planes that are known beforehand. Only edges and curved or turned shapes need the general cast.
namespace scree {

/// Planes that hold a piece behind them.
struct PieceBounds {
  /// Along the world's axes.
  Float4 min, max;
  /// Of a triangle, and else zero.
  Vec3 normal;
  /// Whether the piece is just that box.
  bool isBox;
};

[[nodiscard]] PieceBounds boundsOf(const Piece& piece);

/// A sphere, capsule or box at a pose, with what tests against planes need.
struct PlacedShape {
  const Geometry& geometry;
  Transform pose;
  Mat3 axes;
  Float4 extents;

  /// Its point that lies furthest against `normal`: the middle of a face or an edge, if that is square to it.
  [[nodiscard]] Vec3 leadingPoint(const Vec3& normal) const;
  /// A lower bound on its distance from a piece.
  [[nodiscard]] float gapTo(const Piece& piece, const PieceBounds& bounds) const;
};

/// The first impact along a path.
struct SweepHit : FirstImpact {
  /// Whether it is within a flat face. Then nothing that is met at the same time can take its place.
  bool onFace = false;
  /// Of a triangle that was hit: how level it is.
  float levelness = 0.0f;
};

/// Offers `hit` the piece if the shape meets the inside of one of its faces and `trustsFaces` is set. Returns
/// a distance within which it does not otherwise meet the piece, which is vast if it cannot.
[[nodiscard]] float sweepAgainstPlanes(const PlacedShape& shape, const Piece& piece,
                                       const PieceBounds& bounds, bool trustsFaces, SweepHit& hit);

}  // namespace scree
