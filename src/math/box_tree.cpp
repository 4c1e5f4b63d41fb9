#include "math/box_tree.hpp"

#include "math/pack.hpp"

namespace scree {
namespace {

/// The walk visits its leaves once this many are waiting, if not before.
constexpr uint32_t kLeafBatch = 16;

}  // namespace

void forEachOverlap(const BoxNode& root, uint32_t stride, const Aabb& bounds,
                    const Callback<bool(uint32_t)>& visit) {
  const Vec3x4 low = splat(bounds.min), high = splat(bounds.max);
  uint32_t queue[kNodeQueueSize], leaves[kLeafBatch + 4];
  queue[0] = 0;
  for (uint32_t head = 0, tail = 1; head < tail;) {
    if (tail >= kBreadthFirstNodes) queue[--head] = queue[--tail];
    uint32_t count = 0;
    do {
      // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): storePacked wrote up to `tail`.
      const size_t offset = size_t{queue[head++]} * stride;
      const auto& node = *reinterpret_cast<const BoxNode*>(reinterpret_cast<const char*>(&root) + offset);
      const uint32_t met = lanesThatMeet(node, low, high);
      const Float4 children = load4(node.children);
      const uint32_t metLeaves = met & laneBits(bitsOf(children)), metNodes = met ^ metLeaves;
      storePacked(queue + tail, children, metNodes);
      tail += __builtin_popcount(metNodes);
      storePacked(leaves + count, children, metLeaves);
      count += __builtin_popcount(metLeaves);
    } while (head < tail && ((tail / kBreadthFirstNodes) | (count / kLeafBatch)) == 0);
    for (uint32_t i = 0; i < count; ++i) {
      if (leaves[i] != kNone && !visit(leaves[i] - BoxNode::kLeaf)) return;
    }
  }
}

}  // namespace scree
