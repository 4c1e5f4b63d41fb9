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

/// The lowest node above the leaves that holds all the cells under a box.
SCREE_INLINE uint32_t nodeAround(const HeightField& field, Float4 low, Float4 high) {
  const Float4 last = field.bounds.max.lanes() - 0.5f;
  const Mask4 from = __builtin_convertvector(minOf(last, maxOf(Float4{}, low)), Mask4),
              to = __builtin_convertvector(minOf(last, maxOf(Float4{}, high)), Mask4);
  const uint32_t level = 32 - __builtin_clz((from[0] ^ to[0]) | (from[2] ^ to[2]) | 2);
  const Mask4 corner = from & -(1 << level);
  return (kLevelCount - level) << kLevelShift | corner[2] << kSideBits | corner[0];
}

/// Two cells of one of a leaf's two rows. Returns the lanes that hold a triangle.
SCREE_INLINE uint32_t loadCorners(const HeightField& field, uint32_t leaf, uint32_t part, Vec3x4* corners) {
  const uint32_t column = leaf & kSideMask, row = ((leaf >> kSideBits) & kSideMask) + part;
  const HeightTile& tile = *field.tileAt(column, row);
  const uint32_t solid = tile.solid[row % HeightTile::kCells] >> (column % HeightTile::kCells);
  const float* samples = tile.samplesAt(column, row);
  const Float4 near = load4(samples), far = load4(samples + HeightTile::kSamples);
  const Float4 x = splat(static_cast<float>(column)), z = splat(static_cast<float>(row));
  corners[0] = {x + Float4{0, 1, 1, 2}, shuffle<0, 5, 1, 6>(near, far), z + Float4{0, 1, 0, 1}};
  corners[1] = {x + Float4{0, 1, 1, 2}, shuffle<4, 1, 5, 2>(near, far), z + Float4{1, 0, 1, 0}};
  corners[2] = {x + Float4{1, 0, 2, 1}, shuffle<1, 4, 2, 5>(near, far), z + Float4{0, 1, 0, 1}};
  return (solid & 1) * 3 + (solid & 2) * 6;
}

/// Of four triangles from `first` on.
SCREE_INLINE void loadCorners(const Mesh& mesh, uint32_t first, Vec3x4* corners) {
  const MeshTriangle* triangles = &mesh.triangles[first];
  for (int k = 0; k < 3; ++k) {
    const auto vertexOf = [&](int lane) { return load4(&mesh.vertices[triangles[lane].corners[k]]); };
    corners[k] = transpose(vertexOf(0), vertexOf(1), vertexOf(2), vertexOf(3)).xyz();
  }
}

/// By a sorting network, since branches would be mispredicted.
SCREE_INLINE Float4 sortedDown(Float4 keys) {
  Float4 other = shuffle<1, 0, 3, 2>(keys, keys);
  keys = shuffle<0, 5, 2, 7>(maxOf(keys, other), minOf(keys, other));
  other = shuffle<2, 3, 0, 1>(keys, keys);
  keys = shuffle<0, 1, 6, 7>(maxOf(keys, other), minOf(keys, other));
  other = shuffle<0, 2, 1, 3>(keys, keys);
  return shuffle<0, 1, 6, 7>(maxOf(keys, other), minOf(keys, other));
}

/// Returns the distance that is still of interest.
[[gnu::noinline]] float visitLeaf(const Surface& surface, uint32_t leaf, float reach,
                                  const Callback<float(const TriangleBatch&)>& visit) {
  for (uint32_t part = 0; part < 2 && reach >= 0.0f; ++part) {
    TriangleBatch batch;
    Vec3x4 corners[3];
    batch.first = (leaf - MeshNode::kLeaf) / MeshNode::kLeafSize + 4 * part;
    batch.lanes = surface.mesh != nullptr ? (((2u << leaf % MeshNode::kLeafSize) - 1) >> (4 * part)) & 15
                                          : loadCorners(*surface.field, leaf, part, corners);
    if (batch.lanes == 0) continue;
    if (surface.mesh != nullptr) loadCorners(*surface.mesh, batch.first, corners);
    // A mirror would turn the order of the corners around.
    const bool mirrored = (__builtin_popcount(laneBits(surface.scale.lanes() < 0.0f) & 7) & 1) != 0;
    for (int k = 0; k < 3; ++k) batch.corners[mirrored ? 2 - k : k] = corners[k] * splat(surface.scale);
    reach = minOf(reach, visit(batch));
  }
  return reach;
}

}  // namespace

void walk(const Surface& surface, const SurfaceSearch& search,
          const Callback<float(const TriangleBatch&)>& visit) {
  const Mesh* mesh = surface.mesh;
  const HeightField* field = surface.field;
  const Aabb& bounds = mesh != nullptr ? mesh->bounds : field->bounds;
  // The tree has no scale. Distances along the path are the same without it.
  const Float4 shrink = 1.0f / toFloat4(surface.scale, 1.0f);
  const Float4 along = search.direction.lanes() * shrink, center = search.center.lanes() * shrink;
  const Mask4 backwards = along < 0.0f;
  const Float4 sign = select(backwards, splat(-1.0f), splat(1.0f));
  const Vec3x4 inverse = splat(toVec3(sign / maxOf(absOf(along), splat(1e-20f))));
  // The box is padded by more than the rounding here and in the test of a triangle, which may decide that a
  // ray crosses an edge a little to one side of where it does.
  const float size = xyz::largest(absOf(center) + maxOf(-bounds.min.lanes(), bounds.max.lanes()));
  const Float4 lead = (absOf(search.half.lanes() * shrink) + 1e-6f * size) * sign;
  const Vec3x4 front = splat(toVec3(center + lead)), rear = splat(toVec3(center - lead));
  // Which of a node's six rows of bounds the box meets first on each axis.
  const int nearX = backwards[0] & 3, nearY = 1 + (backwards[1] & 3), nearZ = 2 + (backwards[2] & 3);

  // The nodes that wait, with the nearest on top, and where the box enters each.
  uint32_t names[3 * kMaxTreeDepth + 4];
  float entries[3 * kMaxTreeDepth + 4];
  entries[0] = 0.0f;
  const Float4 padding = absOf(lead) + absOf(along) * minOf(search.distance, kHuge);
  names[0] = mesh != nullptr ? 0 : nodeAround(*field, center - padding, center + padding);
  float reach = search.distance;
  MeshNode made;
  for (uint32_t depth = 1; depth > 0;) {
    const uint32_t name = names[--depth];
    if (entries[depth] > reach) continue;
    if (name >= MeshNode::kLeaf) {
      reach = visitLeaf(surface, name, reach, visit);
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
    // Each key has its lane in its last two bits. All four are pushed, and the misses fall off the top.
    const Mask4 met = enter <= leave;
    const Mask4 keys =
        bitsOf(sortedDown(fromBits((bitsOf(select(met, enter, splat(-1.0f))) & ~3) | Mask4{0, 1, 2, 3})));
    store4(entries + depth, fromBits(keys & ~3));
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) names[depth + i] = node.children[keys[i] & 3];
    depth += __builtin_popcount(laneBits(met));
  }
}

}  // namespace scree
