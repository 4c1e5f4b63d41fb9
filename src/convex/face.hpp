#pragma once

#include "math/float4.hpp"

namespace scree {

/// Of a hull, and so of a face. A byte indexes them.
inline constexpr uint32_t kMaxHullVertices = 256;

/// The flat part of a core's surface that is nearest to facing some direction: a point, a segment, or a
/// convex polygon that runs anticlockwise about its normal.
struct Face {
  /// Of unit length, out of the shape. A point has none, and a segment has one of those square to it.
  Vec3 normal;
  uint32_t count;
  /// With room for what clipping by another face adds. Their last lanes are zero.
  Float4 points[2 * kMaxHullVertices];
};

/// Which face is wanted, in the shape's own axes and from its centre.
struct FaceQuery {
  /// Of unit length.
  Vec3 direction;
  /// A sphere around the other shape. A round face gives a polygon that is finest there.
  Vec3 focus;
  float focusRadius;
};

}  // namespace scree
