#pragma once

#include "mesh/triangles.hpp"

// The walk of a moving box through a tree with four children a node, for meshes and height fields alike.
namespace scree {

/// No tree is deeper.
inline constexpr uint32_t kMaxTreeDepth = 40;
inline constexpr uint32_t kWalkStackSize = 3 * kMaxTreeDepth + 4;

/// Visits the leaves that `path` meets, nearer ones first. `bounds` holds the whole tree. `Tree` has:
/// - `isLeaf(node)`;
/// - `boundsOfChildren(node)`, which gives an `Aabb4`, and `child(node, lane)`;
/// - `visitLeaf(node, visit)`, which returns what its last call of `visit` did.
template <class Tree>
SCREE_INLINE void walkAlong(const Tree& tree, uint32_t root, const Aabb& bounds, const BoxPath& path,
                            const BatchVisitor& visit) {
  const Float4 along = toFloat4(path.direction), center = toFloat4(path.center);
  const Mask4 backwards = along < 0.0f;
  const Float4 sign = select(backwards, splat(-1.0f), splat(1.0f));
  const Vec3x4 inverse = splat(toVec3(sign / maxOf(absOf(along), splat(1e-20f))));
  // The box is padded by more than the rounding here and in the test of a triangle, which may decide that a
  // ray crosses an edge a little to one side of where it does.
  const float size = largest(absOf(center) + maxOf(absOf(toFloat4(bounds.min)), absOf(toFloat4(bounds.max))));
  const Float4 lead = (toFloat4(path.half) + 1e-6f * size) * sign;
  const Vec3x4 front = splat(toVec3(center + lead)), rear = splat(toVec3(center - lead));
  // Which of a node's six rows of bounds the box meets first on each axis.
  const int nearX = backwards[0] & 3, nearY = 1 + (backwards[1] & 3), nearZ = 2 + (backwards[2] & 3);

  struct Waiting {
    uint32_t node;
    float distance;
  } stack[kWalkStackSize];
  uint32_t depth = 0;
  float reach = path.distance;
  for (uint32_t node = root;;) {
    if (Tree::isLeaf(node)) {
      reach = minOf(reach, tree.visitLeaf(node, visit));
    } else {
      const Aabb4& children = tree.boundsOfChildren(node);
      const Float4* rows = &children.min.x;
      const Float4 enter =
          maxOf(maxOf((rows[nearX] - front.x) * inverse.x, (rows[nearY] - front.y) * inverse.y),
                maxOf((rows[nearZ] - front.z) * inverse.z, Float4{}));
      const Float4 leave =
          minOf(minOf((rows[3 - nearX] - rear.x) * inverse.x, (rows[5 - nearY] - rear.y) * inverse.y),
                minOf((rows[7 - nearZ] - rear.z) * inverse.z, splat(reach)));
      uint32_t lanes = laneBits(enter <= leave);
      if (lanes != 0 && (lanes & (lanes - 1)) == 0) {
        node = tree.child(node, __builtin_ctz(lanes));
        continue;
      }
      // Sorted as they go on the stack, with the nearest on top.
      for (const uint32_t base = depth; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = __builtin_ctz(lanes);
        const float distance = enter[lane];
        uint32_t hole = depth++;
        for (; hole > base && stack[hole - 1].distance < distance; --hole) stack[hole] = stack[hole - 1];
        stack[hole] = {tree.child(node, lane), distance};
      }
    }
    do {
      if (depth == 0) return;
    } while (stack[--depth].distance > reach);
    node = stack[depth].node;
  }
}

}  // namespace scree
