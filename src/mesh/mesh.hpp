#pragma once

#include "core/array.hpp"
#include "core/resource.hpp"
#include "math/box_tree.hpp"

namespace scree {

inline constexpr uint32_t kMaxTriangles = 1u << 23;
inline constexpr uint32_t kMaxMeshVertices = 3 * kMaxTriangles;
/// The bits of a leaf beside `BoxNode::kLeaf` are its first triangle times this, plus its count less one.
inline constexpr uint32_t kMeshLeafSize = 8;

struct MeshTriangle {
  /// Indices of vertices.
  uint32_t corners[3];
  /// Its index in the data that the mesh was made from.
  uint32_t source;
};

/// Immutable triangles in a tree. Triangles and vertices are stored in the order of the leaves, so that what
/// is near in space is near in memory.
struct Mesh : Resource {
  /// The root is the first.
  Array<BoxNode> nodes;
  /// Exactly as they were given. There is room for one more, so that any can be read as four numbers.
  Array<Float3> vertices;
  /// Those that have an area, which alone are kept. Three of zeros lie past the end, so that four can be read
  /// from any.
  Array<MeshTriangle> triangles;
  /// One more than the highest `MeshTriangle::source`.
  uint32_t sourceCount = 0;
  Aabb bounds;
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
