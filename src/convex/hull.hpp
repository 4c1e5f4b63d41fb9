#pragma once

#include "convex/face.hpp"
#include "convex/geometry.hpp"
#include "convex/pen.hpp"
#include "core/resource.hpp"

namespace scree {

/// A convex polyhedron, about its centroid. Triangles that lie in one plane are merged into one face.
struct Hull : Resource {
  /// With zero in their last lanes.
  Array<Float4> vertices;
  /// The vertices four at a time, and likewise each face's unit normal and distance from the centroid. The
  /// spare lanes of the last block repeat its first.
  Array<Vec4x4> blocks, planes;
  /// Face i has the vertices that `corners` lists from `firstCorners[i]` up to `firstCorners[i + 1]`,
  /// anticlockwise.
  Array<uint32_t> firstCorners;
  Array<uint8_t> corners;
  /// Three vertices each, anticlockwise. They close the surface exactly.
  Array<uint8_t> triangles;

  /// In the frame that its points were given in.
  Vec3 centroid = kZero;
  float volume = 0.0f;
  /// The mean of x xᵀ over its volume, in m².
  Mat3 covariance{0.0f};
  float innerRadius = 0.0f, outerRadius = 0.0f;
};

/// Finds the greatest of some numbers, which it is given four at a time. Of equals it takes the first.
struct Greatest {
  Float4 most = splat(-kHuge);
  /// As floats, whose least is quick to find. With 2²³ added, the low bits of one are the index.
  Float4 next = Float4{0.0f, 1.0f, 2.0f, 3.0f} + 0x1p23f, indices{};

  SCREE_INLINE void offer(Float4 numbers) {
    indices = maxOf(indices, keep(numbers > most, next));
    most = maxOf(most, numbers);
    next += 4.0f;
  }
  [[nodiscard]] SCREE_INLINE uint32_t index() const {
    return __builtin_bit_cast(uint32_t, smallest(select(most < largest(most), splat(kHuge), indices))) &
           0xFFFF;
  }
};

/// A hull as a shape, with that shape's scale. convex.hpp says what each member means.
struct ScaledHull {
  const Geometry& geometry;

  [[nodiscard]] SCREE_INLINE const Hull& hull() const { return resourceAt<Hull>(geometry.resource); }

  [[nodiscard]] Vec3 centroid() const;
  [[nodiscard]] float innerRadius() const;
  [[nodiscard]] float outerRadius() const;
  [[nodiscard]] Vec3 extents(const Mat3& axes) const;
  [[nodiscard]] MassProperties massProperties() const;
  [[nodiscard]] bool isValid() const;
  void outline(const Pen& pen) const;

  [[nodiscard]] SCREE_INLINE Float4 support(Float4 direction) const {
    const Hull& shared = hull();
    const Float4 scale = load4(&geometry.scale);
    const Vec3x4 along = splat(toVec3(direction * scale));
    Greatest reach;
    for (const Vec4x4& block : shared.blocks) reach.offer(dot(block.xyz(), along));
    return shared.vertices[reach.index()] * scale;
  }
  void supportFace(const FaceQuery& query, Face& face) const;
  [[nodiscard]] Separation faceGap(Vec3 point) const;

 private:
  /// The face whose plane the point is highest above.
  uint32_t findFace(Vec3 point, Separation& separation) const;
};

}  // namespace scree
