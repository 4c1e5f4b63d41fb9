#pragma once

#include "core/array.hpp"
#include "core/resource.hpp"
#include "mesh/meshlet.hpp"

namespace scree {

inline constexpr uint32_t kMaxTriangles = 1u << 23;
inline constexpr uint32_t kMaxMeshVertices = 3 * kMaxTriangles;

/// Immutable triangles in a tree. Only those that have an area are kept.
struct Mesh : Resource {
  /// The root is the first.
  Array<BoxNode> nodes;
  /// The leaves, one after another in the order of the tree, so that what is near in space is near in memory.
  Array<Float4> meshlets;
  uint32_t triangleCount = 0;
  /// One more than the highest index of a triangle in the data that it was made from.
  uint32_t sourceCount = 0;
  Aabb bounds;

  [[nodiscard]] SCREE_INLINE const Meshlet& meshletOf(uint32_t leaf) const {
    return reinterpret_cast<const Meshlet&>(meshlets[(leaf & ~BoxNode::kLeaf) / sizeof(Float4)]);
  }
};

/// Borrowed, and checked already: the counts are within `kMaxMeshVertices` and `kMaxTriangles`, the positions
/// within `kMaxCoordinate`, and the indices in range.
struct MeshData {
  const Float3* positions = nullptr;
  /// Three for each triangle. Null if every three positions are one.
  const uint32_t* indices = nullptr;
  uint32_t triangleCount = 0;
};

/// Returns a new resource, or `kNoResource` if memory ran out or, which clears `hasArea`, no triangle has an
/// area. The time is linear in the count. The result depends only on the corners and indices of the triangles
/// that have an area, and not on how they share vertices.
[[nodiscard]] uint32_t createMesh(const MeshData& data, bool& hasArea);

}  // namespace scree
