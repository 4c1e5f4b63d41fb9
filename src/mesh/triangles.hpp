#pragma once

#include "core/callback.hpp"
#include "math/float4.hpp"

namespace scree {

/// Up to four triangles of a mesh or a height field, one to a lane.
struct TriangleBatch {
  Vec3x4 corners[3];
  /// The triangle in lane i is number `first + i` in the order in which they are stored.
  uint32_t first;
  /// Bit i is set if lane i holds a triangle. The other lanes hold finite numbers.
  uint32_t lanes;
};

/// Returns the distance that is still of interest, or a negative one to stop.
using BatchVisitor = Callback<float(const TriangleBatch&)>;

/// Four boxes, one to a lane. An empty lane's is inside out.
struct Aabb4 {
  Vec3x4 min, max;
};

/// A box that moves from `center` to `center + distance * direction`. The direction has any length but zero.
struct BoxPath {
  Vec3 center, half, direction;
  float distance;
};

SCREE_INLINE Vec3 laneOf(const Vec3x4& v, uint32_t lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

}  // namespace scree
