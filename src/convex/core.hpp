#pragma once

#include "convex/convex.hpp"
#include "convex/triangle.hpp"

namespace scree {

inline constexpr Mat3 kIdentityAxes(1.0f);

SCREE_INLINE float dot3(Float4 a, Float4 b) {
  const Float4 terms = a * b;
  return terms[0] + terms[1] + terms[2];
}

/// Any convex shape or a triangle, as the general routines see it: a support mapping, grown by a radius. They
/// work in a frame whose origin is near both shapes.
class Core {
 public:
  /// By which it is grown, and that of a sphere around it. In m.
  float radius = 0.0f, outerRadius = 0.0f;
  Vec3 center;

  Core(const Geometry& convex, Vec3 center, const Mat3& axes);
  explicit Core(const Triangle& triangle);
  /// The part of a box along the axes that matters to a shape at the origin, which is at `seen` from the
  /// box's centre and has the radius `reach`. It has the same distance and depth as the whole, but corners
  /// near enough to be exact where the box is vast.
  [[nodiscard]] static Core nearPartOfBox(Vec3 half, Vec3 seen, float reach);

  /// Its farthest point along `direction`, which is of about unit length.
  [[nodiscard]] Float4 support(Float4 direction) const;
  /// The same, for the inner loop of the search.
  [[nodiscard]] SCREE_INLINE Float4 supportInLine(Float4 direction) const {
    const Float4 own = toOwnAxes(direction);
    if (!isTriangle) {
      const auto farthest = [own](auto kind) __attribute__((always_inline)) { return kind.support(own); };
      return position + fromOwnAxes(visitConvex(geometry, farthest));
    }
    const Float4 first = splatLane<0>(own), second = splatLane<1>(own);
    return select(splatLane<2>(own) > maxOf(first, second), columns.z,
                  select(second > first, columns.y, columns.x));
  }
  /// Its face that is nearest to facing the unit `direction`, where `other` is.
  void supportFace(Vec3 direction, const Core& other, Face& face) const;

 private:
  [[nodiscard]] SCREE_INLINE Float4 toOwnAxes(Float4 v) const {
    return rows.x * splatLane<0>(v) + rows.y * splatLane<1>(v) + rows.z * splatLane<2>(v);
  }
  [[nodiscard]] SCREE_INLINE Float4 fromOwnAxes(Float4 v) const {
    return columns.x * splatLane<0>(v) + columns.y * splatLane<1>(v) + columns.z * splatLane<2>(v);
  }

  Geometry geometry;
  bool isTriangle = false;
  /// Of its rotation. A triangle has its corners as the columns, and their x, y and z as the rows.
  Vec3x4 columns, rows;
  Float4 position{};
};

}  // namespace scree
