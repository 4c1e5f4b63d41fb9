#pragma once

#include "math/float4.hpp"

namespace scree {

/// Up to four points of the set of differences between two cores, the newest first.
struct Simplex {
  Float4 points[4];
  /// The points of the second core that they came from.
  Float4 sources[4];
  uint32_t count = 0;
  /// After `reduce`: how much of the second and third points is in the nearest point.
  float weights[2] = {};

  /// There are at most three before.
  SCREE_INLINE void add(Float4 point, Float4 source) {
    for (int i = 3; i > 0; --i) {
      points[i] = count > 0 ? points[i - 1] : point;
      sources[i] = count > 0 ? sources[i - 1] : source;
    }
    points[0] = point;
    sources[0] = source;
    ++count;
  }

  /// Keeps the corner, edge or triangle that is nearest to `target`, which is not inside the simplex. Of four
  /// points it keeps the newest. Returns the way from the target to the nearest point. `rounding` is the
  /// error to expect in a distance.
  SCREE_INLINE Vec3 reduce(Float4 target, float rounding) {
    // Each lane is an edge from `start` along `edge`, and the triangle that `other` adds to it:
    // points 0 1 2, 0 2 3 and 0 3 1, and the edge 1 2.
    const Vec3x4 all =
        transpose(points[0] - target, points[1] - target, points[2] - target, points[3] - target).xyz();
    const Vec3x4 start = pick<0, 0, 0, 1>(all);
    const Vec3x4 edge = pick<1, 2, 3, 2>(all) - start, other = pick<1, 2, 0, 3>(edge);
    static constexpr Mask4 kEdges[4] = {{-1, 0, 0, 0}, {-1, 0, 0, 0}, {-1, -1, 0, -1}, {-1, -1, -1, 0}};
    static constexpr Mask4 kTriangles[4] = {{}, {}, {-1, 0, 0, 0}, {-1, -1, -1, 0}};

    const Float4 edgeSquared = dot(edge, edge), inverse = reciprocalOrZero(edgeSquared);
    const Float4 along = clampOf(-dot(start, edge) * inverse, Float4{}, splat(1.0f));
    const Vec3x4 onEdge = start + edge * along;
    const Float4 edgeDistances = select(kEdges[count - 1], dot(onEdge, onEdge), splat(kHuge));
    const float edgeDistance = smallest(edgeDistances);

    const Vec3x4 area = cross(edge, other);
    const Float4 areaSquared = dot(area, area), scale = reciprocalOrZero(sqrtOf(areaSquared));
    const Vec3x4 normal = area * scale;
    const Float4 u = dot(normal, cross(other, start)) * scale, v = dot(normal, cross(start, edge)) * scale;
    const Float4 height = dot(normal, start);
    const Mask4 over = kTriangles[count - 1] & (minOf(u, v) >= 0.0f) & (u + v <= 1.0f) &
                       (areaSquared > 1e-12f * edgeSquared * shuffle<1, 2, 0, 3>(edgeSquared, edgeSquared));
    const Float4 faceDistances = select(over, height * height, splat(2.0f * kHuge));
    const float faceDistance = smallest(faceDistances);

    // The edges of a triangle that the target is over can seem nearer by rounding.
    if (sqrtOf(faceDistance) <= sqrtOf(edgeDistance) + rounding) {
      const int lane = __builtin_ctz(laneBits(faceDistances == faceDistance) | 4);
      keepPoints(0, lane + 1, lane == 2 ? 1 : lane + 2, 3);
      weights[0] = u[lane];
      weights[1] = v[lane];
      return laneOf(normal, lane) * height[lane];
    }
    const int lane = __builtin_ctz(laneBits(edgeDistances == edgeDistance) | 8);
    const int from = lane == 3 ? 1 : 0, to = lane == 3 ? 2 : lane + 1;
    const bool between = along[lane] > 0.0f && along[lane] < 1.0f;
    keepPoints(along[lane] < 1.0f ? from : to, to, to, between ? 2 : 1);
    weights[0] = between ? along[lane] : 0.0f;
    weights[1] = 0.0f;
    // Between the ends the way is square to the edge, whatever rounding did to `along`.
    return laneOf(between ? onEdge - edge * (dot(onEdge, edge) * inverse) : onEdge, lane);
  }

  /// The point of the second core that goes with the nearest point.
  [[nodiscard]] SCREE_INLINE Vec3 source() const {
    return toVec3(sources[0] + (sources[1] - sources[0]) * weights[0] +
                  (sources[2] - sources[0]) * weights[1]);
  }

 private:
  template <int A, int B, int C, int D>
  SCREE_INLINE static Vec3x4 pick(const Vec3x4& v) {
    return {shuffle<A, B, C, D>(v.x, v.x), shuffle<A, B, C, D>(v.y, v.y), shuffle<A, B, C, D>(v.z, v.z)};
  }
  SCREE_INLINE static Vec3 laneOf(const Vec3x4& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

  SCREE_INLINE void keepPoints(int a, int b, int c, uint32_t kept) {
    const auto keepOf = [&](Float4* items) {
      const Float4 first = items[a], second = items[b], third = items[c];
      items[0] = first;
      items[1] = kept > 1 ? second : first;
      items[2] = third;
    };
    keepOf(points);
    keepOf(sources);
    count = kept;
  }
};

}  // namespace scree
