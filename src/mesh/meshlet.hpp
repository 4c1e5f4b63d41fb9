#pragma once

#include "math/box_tree.hpp"
#include "math/bytes16.hpp"

namespace scree {

/// A leaf of a mesh's tree: a few triangles with their own copies of their vertices. A search waits for
/// memory once a leaf, since all of it lies in a few cache lines side by side.
///
/// Its vertices follow it in groups of four, exactly as they were given; zeros fill the last group. After
/// them comes each triangle's index in the data that the mesh was made from.
struct Meshlet {
  static constexpr uint32_t kMaxTriangles = 16;
  /// A corner where there is no triangle.
  static constexpr uint8_t kNoCorner = 255;

  /// For each of the three corners, and each triangle: the index of its vertex, times four.
  Bytes16 corners[3];

  [[nodiscard]] SCREE_INLINE const Float3* vertices() const {
    return reinterpret_cast<const Float3*>(this + 1);
  }
  [[nodiscard]] SCREE_INLINE const uint32_t* sources(uint32_t groups) const {
    return reinterpret_cast<const uint32_t*>(vertices() + 4 * groups);
  }
};

/// The bits of a leaf beside `BoxNode::kLeaf` are the offset of its meshlet in bytes, which is a multiple of
/// 16, plus the number of its groups of vertices.
inline constexpr uint32_t kLeafGroupBits = 15;

}  // namespace scree
