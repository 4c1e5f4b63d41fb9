#pragma once

#include "math/float4.hpp"

namespace scree {

/// From a point to the nearest one of a simplex. The direction means nothing if the distance is about zero.
struct Way {
  Float4 direction;
  float distance;

  SCREE_INLINE static Way along(Float4 offset) {
    const float distance = xyz::length(offset);
    return {offset / distance, distance};
  }
};

/// Up to four points of the set of differences between two cores, the newest first.
struct Simplex {
  Float4 points[4];
  /// The points of the second core that they came from.
  Float4 sources[4];
  uint32_t count = 1;
  /// After `reduce`: how much of the second and third points is in the nearest point.
  float weights[2] = {};

  SCREE_INLINE Simplex(Float4 point, Float4 source)
      : points{point, point, point, point}, sources{source, source, source, source} {}

  /// There are at most three before.
  SCREE_INLINE void add(Float4 point, Float4 source) {
    prepend(point, points);
    prepend(source, sources);
    ++count;
  }

  /// Keeps the corner, edge or triangle that is nearest to `target`, which is not inside the simplex. Of four
  /// points it keeps the newest. Returns the way from the target to the nearest point. `rounding` is the
  /// error to expect in a distance.
  SCREE_INLINE Way reduce(Float4 target, float rounding) {
    if (count == 1) {
      weights[0] = weights[1] = 0.0f;
      return Way::along(points[0] - target);
    }
    // Each lane is an edge from `start` along `edge`, and the triangle that `other` adds to it:
    // points 0 1 2, 0 2 3 and 0 3 1, and the edge 1 2.
    const Vec3x4 all =
        transpose(points[0] - target, points[1] - target, points[2] - target, points[3] - target).xyz();
    const Vec3x4 start = pick<0, 0, 0, 1>(all);
    const Vec3x4 edge = pick<1, 2, 3, 2>(all) - start, other = pick<1, 2, 0, 3>(edge);
    static constexpr Mask4 kEdges[3] = {{-1, 0, 0, 0}, {-1, -1, 0, -1}, {-1, -1, -1, 0}};
    static constexpr Mask4 kTriangles[3] = {{}, {-1, 0, 0, 0}, {-1, -1, -1, 0}};

    const Float4 edgeSquared = dot(edge, edge), inverse = reciprocalOrZero(edgeSquared);
    const Float4 along = clampOf(-dot(start, edge) * inverse, Float4{}, splat(1.0f));
    const Vec3x4 onEdge = start + edge * along;
    const Float4 edgeDistances = select(kEdges[count - 2], sqrtOf(dot(onEdge, onEdge)), splat(kHuge));
    const float edgeDistance = smallest(edgeDistances);

    // The target's projection is start + (u edge + v other) / |area|².
    const Vec3x4 area = cross(edge, other), moment = cross(area, start);
    const Float4 areaSquared = dot(area, area), u = -dot(moment, other), v = dot(moment, edge);
    const Mask4 over =
        kTriangles[count - 2] & (minOf(u, v) >= 0.0f) & (u + v <= areaSquared) &
        (areaSquared > 1e-12f * edgeSquared * shuffle<1, 2, 0, 3>(edgeSquared, edgeSquared) + 1e-36f);
    if (laneBits(over) != 0) {
      const Float4 scale = 1.0f / sqrtOf(maxOf(areaSquared, splat(1e-37f))), volume = dot(area, start);
      const Float4 faceDistances = select(over, absOf(volume) * scale, splat(kHuge));
      // The edges of a triangle that the target is over can seem nearer by rounding.
      if (const float nearest = smallest(faceDistances); nearest <= edgeDistance + rounding) {
        const int lane = __builtin_ctz(laneBits(faceDistances == nearest) | 4);
        keepPoints(0, lane + 1, lane == 2 ? 1 : lane + 2, 3);
        weights[0] = u[lane] / areaSquared[lane];
        weights[1] = v[lane] / areaSquared[lane];
        return {laneOf(area * select(volume < 0.0f, -scale, scale), lane), nearest};
      }
    }
    const int lane = __builtin_ctz(laneBits(edgeDistances == edgeDistance) | 8);
    const int from = lane == 3 ? 1 : 0, to = lane == 3 ? 2 : lane + 1;
    const Mask4 between = (along > 0.0f) & (along < 1.0f);
    keepPoints(along[lane] < 1.0f ? from : to, to, to, 1 + ((laneBits(between) >> lane) & 1));
    weights[0] = keep(between, along)[lane];
    weights[1] = 0.0f;
    // Between the ends the way is square to the edge, whatever rounding did to `along`.
    return Way::along(laneOf(onEdge - edge * keep(between, dot(onEdge, edge) * inverse), lane));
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
  SCREE_INLINE static Float4 laneOf(const Vec3x4& v, int lane) {
    const Vec4x4 lanes = transpose(v.x, v.y, v.z, Float4{});
    const Float4 items[4] = {lanes.x, lanes.y, lanes.z, lanes.w};
    return items[lane];
  }
  SCREE_INLINE static void prepend(Float4 item, Float4* items) {
    items[3] = items[2];
    items[2] = items[1];
    items[1] = items[0];
    items[0] = item;
  }

  SCREE_INLINE void keepPoints(int a, int b, int c, uint32_t kept) {
    const auto keepOf = [&](Float4* items) {
      const Float4 first = items[a], second = items[b], third = items[c];
      items[0] = first;
      items[1] = second;
      items[2] = third;
    };
    keepOf(points);
    keepOf(sources);
    count = kept;
  }
};

}  // namespace scree
