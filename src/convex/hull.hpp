#pragma once

#include "convex/face.hpp"
#include "convex/geometry.hpp"
#include "convex/pen.hpp"
#include "core/resource.hpp"

namespace scree {

struct CastHit;

/// A convex polyhedron, about its centroid. Triangles that lie in one plane are merged into one face.
struct Hull : Resource {
  /// The vertices four at a time, with the last repeated to fill up.
  Array<Vec3x4> blocks;
  /// With zero in their last lanes.
  Array<Float4> vertices;
  /// For each face, its unit normal and its distance from the centroid. The last is repeated to fill up a
  /// multiple of four.
  Array<Float4> planes;
  /// Face i has the vertices that `corners` lists from `firstCorners[i]` up to `firstCorners[i + 1]`,
  /// anticlockwise.
  Array<uint32_t> firstCorners;
  Array<uint8_t> corners;
  /// In the same way, the faces at each vertex.
  Array<uint32_t> firstFaces;
  Array<uint16_t> faces;
  /// Three vertices each, anticlockwise. They close the surface exactly.
  Array<uint8_t> triangles;

  /// In the frame that its points were given in.
  Vec3 centroid = kZero;
  float volume = 0.0f;
  /// The mean of x xᵀ over its volume, in m².
  Mat3 covariance{0.0f};
  float innerRadius = 0.0f, outerRadius = 0.0f;

  /// The vertex that is farthest along `direction`.
  [[nodiscard]] SCREE_INLINE uint32_t farthestVertex(Float4 direction) const {
    const Vec3x4 lanes{splatLane<0>(direction), splatLane<1>(direction), splatLane<2>(direction)};
    Float4 most = splat(-kHuge);
    Mask4 index{0, 1, 2, 3}, best{};
    for (const Vec3x4& block : blocks) {
      const Float4 reach = dot(block, lanes);
      best = bitsOf(select(reach > most, fromBits(index), fromBits(best)));
      most = maxOf(most, reach);
      index += 4;
    }
    alignas(16) uint32_t candidates[4];
    store4(candidates, fromBits(best));
    const uint32_t vertex = candidates[__builtin_ctz(laneBits(most == largest(most)) | 8)];
    return vertex < vertices.size() ? vertex : vertices.size() - 1;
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
  [[nodiscard]] float reach(const Vec3& direction) const;
  [[nodiscard]] MassProperties massProperties() const;
  [[nodiscard]] bool isValid() const;
  void outline(const Pen& pen) const;

  [[nodiscard]] SCREE_INLINE Float4 support(Float4 direction) const {
    const Float4 scale = load4(&geometry.scale);
    return hull().vertices[hull().farthestVertex(direction * scale)] * scale;
  }
  void supportFace(const FaceQuery& query, Face& face) const;
  [[nodiscard]] bool meetRay(const Vec3& origin, const Vec3& direction, float tolerance, CastHit& hit) const;
};

}  // namespace scree
