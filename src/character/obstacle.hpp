#pragma once

#include "shapes/piece.hpp"

// The controller works in the character's frame: y is up, and the origin is where the move began. Its vectors
// are `Float4`s whose last lane is not used, since those are passed in registers.
namespace scree {

using xyz::cross;
using xyz::dot;
using xyz::length;
using xyz::unitOr;

inline constexpr Float4 kUpward{0.0f, 1.0f, 0.0f, 0.0f};

SCREE_INLINE float upwardOf(Float4 v) { return v[1]; }
SCREE_INLINE Float4 levelOf(Float4 v) { return keep(Mask4{-1, 0, -1, 0}, v); }

/// The point of a sphere, capsule or box that lies furthest against `normal`: the middle of a face or an
/// edge, if that is square to it.
[[nodiscard]] Float4 leadingPoint(const Geometry& shape, Float4 normal);

/// A piece in four slabs, one to a lane: along the three axes, and along a triangle's normal. They rule out
/// most pieces and find most impacts, so only edges and curved or turned shapes need the general cast.
struct Obstacle {
  Piece piece;
  /// Of a triangle, and else zero.
  Float4 normal;
  /// The shape is clear of the piece while its centre is outside any of them.
  Float4 low, high;
  /// For the last path that was tested: how far it starts outside each slab, and how fast it closes on that.
  Float4 gaps, closings;
  /// It is also clear while its centre c has parting · c > partingOffset. The tests of one move lie close
  /// together, so the plane that one has found settles most of the others.
  Float4 parting;
  float partingOffset;
  /// The centre of the shape where it touched the piece across that plane, or else a point far away.
  Float4 touchedAt;

  /// Sets the slabs of `piece`, for a sphere, capsule or box.
  void enclose(const Geometry& shape);
  /// Sets `parting` to a unit direction from a triangle to the shape, as found with its centre at `position`.
  /// Zero changes nothing.
  void notePlane(const Geometry& shape, Float4 away, bool touches, Float4 position);
  /// Whether a path along the unit or zero `direction` gets deeper than `slack` into all slabs.
  [[nodiscard]] bool isInWay(Float4 position, Float4 direction, float distance, float slack);
  /// After `isInWay`: finds the impact if the shape's leading point meets the inside of a flat face.
  [[nodiscard]] bool findFaceImpact(const Geometry& shape, Float4 position, Float4 direction, float tolerance,
                                    Impact& impact) const;
  /// After `isInWay`: finds the impact if the shape still stands where it was found to touch the piece.
  [[nodiscard]] bool findKnownImpact(const Geometry& shape, Float4 position, Float4 direction,
                                     float tolerance, Impact& impact) const;
};

}  // namespace scree
