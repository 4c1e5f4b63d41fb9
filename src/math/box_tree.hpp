#pragma once

#include "core/callback.hpp"
#include "math/float4.hpp"

// What the broad phase's trees and those of meshes share.
namespace scree {

/// No tree is deeper.
inline constexpr uint32_t kMaxTreeDepth = 40;

/// A node of a bounding volume tree, with a child in each lane. An empty lane's bounds are inside out.
struct BoxNode {
  /// Marks a child that is a leaf. Any other is a node's index.
  static constexpr uint32_t kLeaf = 1u << 31;

  Vec3x4 min, max;
  uint32_t children[4];
};

/// The children whose bounds meet the box from `low` to `high`, a bit each.
SCREE_INLINE uint32_t lanesThatMeet(const BoxNode& node, const Vec3x4& low, const Vec3x4& high) {
  return laneBits((node.min.x <= high.x) & (node.min.y <= high.y) & (node.min.z <= high.z) &
                  (node.max.x >= low.x) & (node.max.y >= low.y) & (node.max.z >= low.z));
}

/// A walk that goes breadth first has many nodes in flight, and no branch on the result of any. Past this
/// many it goes depth first, which bounds its queue.
inline constexpr uint32_t kBreadthFirstNodes = 256;
inline constexpr uint32_t kNodeQueueSize = kBreadthFirstNodes + 3 * kMaxTreeDepth + 8;

/// Calls `visit(child - kLeaf)` for each leaf whose bounds meet `bounds`, until it returns false. The nodes
/// lie `stride` bytes apart.
void forEachOverlap(const BoxNode& root, uint32_t stride, const Aabb& bounds,
                    const Callback<bool(uint32_t)>& visit);

}  // namespace scree
