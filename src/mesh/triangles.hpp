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

/// Why a mesh or a height field was refused.
struct Refusal {
  enum class Cause : uint32_t { None, OutOfMemory, BadNumber, BadIndex, NoArea };

  Cause cause = Cause::None;
  /// Of the bad number or index, in its array.
  uint32_t place = 0;
};

/// Whether all of `numbers` are within `kMaxCoordinate` of zero. If not, it names the first that is not.
[[nodiscard]] inline bool checkNumbers(const float* numbers, uint32_t count, Refusal& refusal) {
  for (uint32_t i = 0; i < count; ++i) {
    if (absOf(numbers[i]) <= kMaxCoordinate) continue;
    refusal = {Refusal::Cause::BadNumber, i};
    return false;
  }
  return true;
}

SCREE_INLINE Vec3 laneOf(const Vec3x4& v, uint32_t lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

}  // namespace scree
