#include "mesh/walk.hpp"

namespace scree {
namespace {

// A node of a height field is named by its lowest cell and by `kLevelCount` less its level. That sets `kLeaf`
// just in the leaves, which are of level 1.
constexpr uint32_t kSideBits = 13, kSideMask = (1u << kSideBits) - 1, kLevelShift = 27, kLevelCount = 17;

SCREE_INLINE void loadNode(const HeightField& field, uint32_t name, MeshNode& node) {
  const uint32_t level = kLevelCount - (name >> kLevelShift), column = name & kSideMask,
                 row = (name >> kSideBits) & kSideMask;
  const HeightRanges& ranges = field.rangesAt(level, column, row);
  const int width = 1 << (level - 1);
  const Mask4 right = Mask4{0, 1, 0, 1} * width, far = Mask4{0, 0, 1, 1} * width;
  const Float4 x = __builtin_convertvector(right + static_cast<int>(column), Float4),
               z = __builtin_convertvector(far + static_cast<int>(row), Float4);
  node.min = {x, ranges.min, z};
  node.max = {x + static_cast<float>(width), ranges.max, z + static_cast<float>(width)};
  store4(node.children, fromBits(right + (far << kSideBits) + static_cast<int>(name + (1u << kLevelShift))));
}

/// Two cells of one of a leaf's two rows.
SCREE_INLINE void loadBatch(const HeightField& field, uint32_t leaf, uint32_t part, TriangleBatch& batch) {
  const uint32_t column = leaf & kSideMask, row = ((leaf >> kSideBits) & kSideMask) + part;
  const HeightTile& tile = *field.tileAt(column, row);
  const uint32_t solid = tile.solid[row % HeightTile::kCells] >> (column % HeightTile::kCells);
  const float* samples = tile.samplesAt(column, row);
  const Float4 near = load4(samples), far = load4(samples + HeightTile::kSamples);
  const Float4 x = splat(static_cast<float>(column)), z = splat(static_cast<float>(row));
  batch = {{{x + Float4{0, 1, 1, 2}, shuffle<0, 5, 1, 6>(near, far), z + Float4{0, 1, 0, 1}},
            {x + Float4{0, 1, 1, 2}, shuffle<4, 1, 5, 2>(near, far), z + Float4{1, 0, 1, 0}},
            {x + Float4{1, 0, 2, 1}, shuffle<1, 4, 2, 5>(near, far), z + Float4{0, 1, 0, 1}}},
           0,
           (solid & 1) * 3 + (solid & 2) * 6};
}

/// The first four or the last four of a leaf's triangles.
SCREE_INLINE void loadBatch(const Mesh& mesh, uint32_t leaf, uint32_t part, TriangleBatch& batch) {
  batch.lanes = (((2u << leaf % MeshNode::kLeafSize) - 1) >> (4 * part)) & 15;
  if (batch.lanes == 0) return;
  batch.first = (leaf - MeshNode::kLeaf) / MeshNode::kLeafSize + 4 * part;
  const uint32_t* corners = mesh.corners + 3 * batch.first;
  for (int k = 0; k < 3; ++k) {
    const auto vertexOf = [&](int lane) { return load4(mesh.vertices + corners[3 * lane + k]); };
    batch.corners[k] = transpose(vertexOf(0), vertexOf(1), vertexOf(2), vertexOf(3)).xyz();
  }
}

}  // namespace

void walk(const Mesh* mesh, const HeightField* field, const BoxPath& path,
          const Callback<float(const TriangleBatch&)>& visit) {
  const Aabb& bounds = mesh != nullptr ? mesh->bounds : field->bounds;
  const Float4 along = toFloat4(path.direction), center = toFloat4(path.center);
  const Mask4 backwards = along < 0.0f;
  const Float4 sign = select(backwards, splat(-1.0f), splat(1.0f));
  const Vec3x4 inverse = splat(toVec3(sign / maxOf(absOf(along), splat(1e-20f))));
  // The box is padded by more than the rounding here and in the test of a triangle, which may decide that a
  // ray crosses an edge a little to one side of where it does.
  const float size = largest(absOf(center) + maxOf(-toFloat4(bounds.min), toFloat4(bounds.max)));
  const Float4 lead = (toFloat4(path.half) + 1e-6f * size) * sign;
  const Vec3x4 front = splat(toVec3(center + lead)), rear = splat(toVec3(center - lead));
  // Which of a node's six rows of bounds the box meets first on each axis.
  const int nearX = backwards[0] & 3, nearY = 1 + (backwards[1] & 3), nearZ = 2 + (backwards[2] & 3);

  struct Waiting {
    uint32_t name;
    float distance;
  } stack[3 * kMaxTreeDepth + 4];
  stack[0] = {mesh != nullptr ? 0 : (kLevelCount - field->topLevel) << kLevelShift, 0.0f};
  float reach = path.distance;
  MeshNode made;
  for (uint32_t depth = 1; depth > 0;) {
    const auto [name, distance] = stack[--depth];
    if (distance > reach) continue;
    if (name >= MeshNode::kLeaf) {
      for (uint32_t part = 0; part < 2 && reach >= 0.0f; ++part) {
        TriangleBatch batch;
        mesh != nullptr ? loadBatch(*mesh, name, part, batch) : loadBatch(*field, name, part, batch);
        if (batch.lanes != 0) reach = minOf(reach, visit(batch));
      }
      continue;
    }
    if (mesh == nullptr) loadNode(*field, name, made);
    const MeshNode& node = mesh != nullptr ? mesh->nodes[name] : made;
    const Float4* rows = &node.min.x;
    const Float4 enter =
        maxOf(maxOf((rows[nearX] - front.x) * inverse.x, (rows[nearY] - front.y) * inverse.y),
              maxOf((rows[nearZ] - front.z) * inverse.z, Float4{}));
    const Float4 leave =
        minOf(minOf((rows[3 - nearX] - rear.x) * inverse.x, (rows[5 - nearY] - rear.y) * inverse.y),
              minOf((rows[7 - nearZ] - rear.z) * inverse.z, splat(reach)));
    // Sorted as they go on the stack, with the nearest on top.
    for (uint32_t base = depth, lanes = laneBits(enter <= leave); lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      const Waiting child{node.children[lane], enter[lane]};
      uint32_t hole = depth++;
      for (; hole > base && stack[hole - 1].distance < child.distance; --hole) stack[hole] = stack[hole - 1];
      stack[hole] = child;
    }
  }
}

}  // namespace scree
