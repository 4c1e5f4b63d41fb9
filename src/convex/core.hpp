#pragma once

#include "convex/convex.hpp"
#include "convex/triangle.hpp"

namespace scree {

SCREE_INLINE float dot3(Float4 a, Float4 b) {
  const Float4 terms = a * b;
  return terms[0] + terms[1] + terms[2];
}

/// Any convex shape or a triangle, as the general routines see it: a support mapping, grown by a radius. They
/// work in a frame whose origin is near both shapes. The geometry or triangle is borrowed.
class Core {
 public:
  /// By which it is grown, and that of a sphere around it. In m.
  float radius = 0.0f, outerRadius = 0.0f;
  Vec3 center;

  Core(const Geometry& convex, const Vec3& center, const Mat3& axes);
  explicit Core(const Triangle& triangle);

  /// Its farthest point along `direction`, which is of about unit length.
  [[nodiscard]] SCREE_INLINE Float4 support(Float4 direction) const {
    const Float4 own = toOwnAxes(direction);
    if (geometry != nullptr) {
      const auto farthest = [own](auto kind) __attribute__((always_inline)) { return kind.support(own); };
      return position + fromOwnAxes(visitConvex(*geometry, farthest));
    }
    const Float4 first = splatLane<0>(own), second = splatLane<1>(own);
    return select(splatLane<2>(own) > maxOf(first, second), columns.z,
                  select(second > first, columns.y, columns.x));
  }
  /// Its face that is nearest to facing the unit `direction`, where `other` is.
  void supportFace(const Vec3& direction, const Core& other, Face& face) const;

 private:
  [[nodiscard]] SCREE_INLINE Float4 toOwnAxes(Float4 v) const {
    return rows.x * splatLane<0>(v) + rows.y * splatLane<1>(v) + rows.z * splatLane<2>(v);
  }
  [[nodiscard]] SCREE_INLINE Float4 fromOwnAxes(Float4 v) const {
    return columns.x * splatLane<0>(v) + columns.y * splatLane<1>(v) + columns.z * splatLane<2>(v);
  }

  /// Null for a triangle.
  const Geometry* geometry = nullptr;
  /// Of its rotation. A triangle has its corners as the columns, and their x, y and z as the rows.
  Vec3x4 columns, rows;
  Float4 position{};
};

/// The part of a box that matters to a shape of the radius `reach` at `center`, given in the box's frame. It
/// has the same distance and depth, but corners near enough to be exact where the box is vast. Returns its
/// geometry, and sets `offset` to its centre less `center`.
[[nodiscard]] Geometry cropBox(const Vec3& half, const Vec3& center, float reach, Vec3& offset);

}  // namespace scree
