#include "mesh/mesh.hpp"

#include "mesh/walk.hpp"

namespace scree {
namespace {

struct Leaf {
  uint32_t first, last, firstVertex;
};

SCREE_INLINE Leaf leafOf(const MeshNode& node, uint32_t lane) {
  const uint32_t bits = node.children[lane] - MeshNode::kLeaf, first = bits / MeshNode::kLeafSize;
  return {first, first + bits % MeshNode::kLeafSize, node.firstVertices[lane]};
}

float visitTriangles(const Mesh& mesh, const MeshNode& node, uint32_t lane, const BatchVisitor& visit) {
  const Leaf leaf = leafOf(node, lane);
  const Vec3* vertices = mesh.vertices + leaf.firstVertex;
  TriangleBatch batch;
  for (batch.first = leaf.first;; batch.first += 4) {
    // Spare lanes repeat the last triangle.
    const uint32_t more = leaf.last - batch.first;
    const uint8_t* a = mesh.corners + 3 * batch.first;
    const uint8_t *b = a + (more > 0 ? 3 : 0), *c = b + (more > 1 ? 3 : 0), *d = c + (more > 2 ? 3 : 0);
    for (int k = 0; k < 3; ++k) {
      batch.corners[k] = transpose(load4(vertices + a[k]), load4(vertices + b[k]), load4(vertices + c[k]),
                                   load4(vertices + d[k]))
                             .xyz();
    }
    batch.lanes = ((2u << more) - 1) & 15;
    const float reach = visit(batch);
    if (more < 4 || reach < 0.0f) return reach;
  }
}

/// For `walkAlong`. It names a leaf by `kLeaf` plus its parent times four plus its lane.
struct MeshTree {
  const Mesh& mesh;

  static bool isLeaf(uint32_t node) { return node >= MeshNode::kLeaf; }
  [[nodiscard]] const Aabb4& boundsOfChildren(uint32_t node) const { return mesh.nodes[node].bounds; }
  [[nodiscard]] uint32_t child(uint32_t node, uint32_t lane) const {
    const uint32_t child = mesh.nodes[node].children[lane];
    return isLeaf(child) ? MeshNode::kLeaf + 4 * node + lane : child;
  }
  [[nodiscard]] float visitLeaf(uint32_t leaf, const BatchVisitor& visit) const {
    return visitTriangles(mesh, mesh.nodes[(leaf - MeshNode::kLeaf) / 4], leaf % 4, visit);
  }
};

}  // namespace

void forEachBatch(const Mesh& mesh, const Aabb& bounds, const BatchVisitor& visit) {
  // Held to the mesh's own, since bounds that are vast enough meet even an empty lane.
  const Vec3x4 low = splat(maxOf(bounds.min, mesh.bounds.min)),
               high = splat(minOf(bounds.max, mesh.bounds.max));
  uint32_t stack[kWalkStackSize];
  uint32_t depth = 0;
  for (uint32_t index = 0;; index = stack[--depth]) {
    const MeshNode& node = mesh.nodes[index];
    const Vec3x4 &min = node.bounds.min, &max = node.bounds.max;
    uint32_t lanes = laneBits((min.x <= high.x) & (min.y <= high.y) & (min.z <= high.z) & (max.x >= low.x) &
                              (max.y >= low.y) & (max.z >= low.z));
    for (; lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      if (node.children[lane] < MeshNode::kLeaf) {
        stack[depth++] = node.children[lane];
      } else if (visitTriangles(mesh, node, lane, visit) < 0.0f) {
        return;
      }
    }
    if (depth == 0) return;
  }
}

void forEachBatchAlong(const Mesh& mesh, const BoxPath& path, const BatchVisitor& visit) {
  walkAlong(MeshTree{mesh}, 0, mesh.bounds, path, visit);
}

void writeIndices(const Mesh& mesh, uint32_t* indices) {
  std::memset(indices, 0, 3 * sizeof(uint32_t) * mesh.sourceCount);
  for (uint32_t place = 0; place < 4 * mesh.nodeCount; ++place) {
    const MeshNode& node = mesh.nodes[place / 4];
    if (node.children[place % 4] < MeshNode::kLeaf) continue;
    const Leaf leaf = leafOf(node, place % 4);
    for (uint32_t corner = 3 * leaf.first; corner < 3 * leaf.last + 3; ++corner)
      indices[3 * mesh.sourceIndices[corner / 3] + corner % 3] = leaf.firstVertex + mesh.corners[corner];
  }
}

}  // namespace scree
