#include "mesh/leaf_reader.hpp"

#include "math/gather.hpp"
#include "math/pack.hpp"

namespace scree {
namespace {

/// Two cells of one of a leaf's two rows. Returns the lanes that hold a triangle.
SCREE_INLINE uint32_t loadCorners(const HeightField& field, uint32_t leaf, uint32_t part, Vec3x4* corners) {
  const uint32_t column = leaf & kSideMask, row = ((leaf >> kSideBits) & kSideMask) + part;
  const HeightTile& tile = *field.tileAt(column, row);
  const float *near = tile.samplesAt(column, row), *far = near + HeightTile::kSamples;
  const auto joined = [](const float* a, const float* b) { return shuffle<0, 1, 4, 5>(load4(a), load4(b)); };
  const Float4 x = Float4{0, 1, 1, 2} + static_cast<float>(column),
               z = Float4{0, 0, 1, 1} + static_cast<float>(row);
  corners[0] = {x, joined(near, far + 1), z};
  corners[1] = {x, joined(far, near + 1), shuffle<2, 3, 0, 1>(z, z)};
  corners[2] = {shuffle<2, 3, 0, 1>(x, x), joined(near + 1, far), z};
  return ((tile.solid[row % HeightTile::kCells] >> (column % HeightTile::kCells)) & 3) * 5;
}

/// Of a meshlet's first four triangles among `wanted`, which it clears. Returns the lanes that hold one.
SCREE_INLINE uint32_t loadCorners(const Meshlet& meshlet, const uint32_t* sources, uint32_t& wanted,
                                  Vec3x4* corners, Mask4& indices) {
  // Lanes that are left over repeat the last.
  const uint32_t last = 0x80000000u >> __builtin_clz(wanted), count = __builtin_popcount(wanted);
  uint32_t triangles[4];
  SCREE_UNROLL
  for (uint32_t& triangle : triangles) {
    triangle = __builtin_ctz(wanted | last);
    wanted &= wanted - 1;
  }
  SCREE_UNROLL
  for (int k = 0; k < 3; ++k) {
    const auto* places = reinterpret_cast<const uint8_t*>(meshlet.corners + k);
    const auto vertexOf = [&](int lane) {
      return load4(reinterpret_cast<const char*>(meshlet.vertices()) + 3 * places[triangles[lane]]);
    };
    corners[k] = transpose(vertexOf(0), vertexOf(1), vertexOf(2), vertexOf(3)).xyz();
  }
  SCREE_UNROLL
  for (int lane = 0; lane < 4; ++lane) indices[lane] = static_cast<int>(sources[triangles[lane]]);
  return ((1u << count) - 1) & 15;
}

/// How far three numbers all lie beyond ±`half`, or zero.
SCREE_INLINE Float4 gapOf(Float4 a, Float4 b, Float4 c, float half) {
  return maxOf(maxOf(minOf(minOf(a, b), c), Float4{} - maxOf(maxOf(a, b), c)) - half, Float4{});
}

}  // namespace

/// The triangles that reach into three slabs, a bit each. For a box that stays, those are its own. One that
/// moves along d keeps |d × p| within bounds on each axis, for all its points p from its first centre.
SCREE_INLINE uint32_t LeafReader::cull(const Meshlet& meshlet, uint32_t groups) const {
  Bytes16 a = meshlet.corners[0], b = meshlet.corners[1], c = meshlet.corners[2], sides{};
  const Float3* vertex = meshlet.vertices();
  prefetch(meshlet.sources(groups) + 3);
  do {
    Vec3x4 points = transpose(load4(vertex), load4(vertex + 1), load4(vertex + 2), load4(vertex + 3)).xyz() -
                    splat(center);
    if (!stays) points = cross(splat(along), points);
    // For each vertex, a bit for each of the six planes that it is not beyond.
    Mask4 within{};
    SCREE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Float4 point = (&points.x)[axis], bound = splat(slabs[axis]);
      within += within - (point <= bound);
      within += within - (-point <= bound);
    }
    const auto table = __builtin_bit_cast(Bytes16, within);
    sides |= swizzle(table, a) | swizzle(table, b) | swizzle(table, c);
    a -= 16;
    b -= 16;
    c -= 16;
    vertex += 4;
  } while (--groups > 0);
  return filledLanes(sides ^ 63) ^ 0xFFFF;
}

SCREE_INLINE void LeafReader::hand(const Vec3x4* corners, Mask4 indices, uint32_t lanes) {
  const Vec3x4 scale = splat(surface.scale);
  // A mirror would turn the order of the corners around.
  const uint32_t first = 2 * (__builtin_popcount(laneBits(surface.scale.lanes() < 0.0f) & 7) & 1);
  TriangleBatch batch;
  batch.corners[first] = corners[0] * scale;
  batch.corners[1] = corners[1] * scale;
  batch.corners[2 - first] = corners[2] * scale;
  store4(batch.indices, fromBits(indices));
  batch.lanes = lanes;
  reach = minOf(reach, visit(batch));
}

SCREE_INLINE void LeafReader::keepNear(const Vec3x4* corners, Mask4 indices, uint32_t lanes) {
  Vec3x4 turned[3];
  SCREE_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Vec3x4 own = corners[k] - splat(center);
    turned[k] = {own.x * byX.x + own.z * byZ.x, own.y * surface.scale.y, own.x * byX.z + own.z * byZ.z};
  }
  const auto& [a, b, c] = turned;
  const Vec3x4 gaps{gapOf(a.x, b.x, c.x, core.x), gapOf(a.y, b.y, c.y, core.y), gapOf(a.z, b.z, c.z, core.z)};
  lanes &= laneBits(dot(gaps, gaps) <= squaredRadius);
  SCREE_UNROLL
  for (int row = 0; row < 9; ++row) storePacked(rows[row] + count, (&corners[0].x)[row], lanes);
  storePacked(rows[9] + count, fromBits(indices), lanes);
  count += __builtin_popcount(lanes);
  if (count >= kRoom) flush();
}

void LeafReader::read(uint32_t leaf) {
  const Meshlet* meshlet = nullptr;
  const uint32_t groups = leaf & kLeafGroupBits;
  uint32_t wanted = 3;
  if (surface.mesh != nullptr) {
    meshlet = &surface.mesh->meshletOf(leaf);
    wanted = cull(*meshlet, groups);
  } else if (stays) {
    const uint32_t column = leaf & kSideMask, row = (leaf >> kSideBits) & kSideMask;
    return readCells(column, row, column + 1, row + 1);
  }
  for (uint32_t part = 0; wanted != 0 && reach >= 0.0f; ++part) {
    Vec3x4 corners[3];
    Mask4 indices{};
    uint32_t lanes = 0;
    if (meshlet == nullptr) {
      lanes = loadCorners(*surface.field, leaf, part, corners);
      wanted >>= 1;
    } else {
      lanes = loadCorners(*meshlet, meshlet->sources(groups), wanted, corners, indices);
    }
    stays ? keepNear(corners, indices, lanes) : hand(corners, indices, lanes);
  }
}

// Four cells of a row at a time. Seen from above, all near halves of cells are alike, and so are all far
// ones.
[[gnu::noinline]] void LeafReader::readCells(uint32_t firstColumn, uint32_t firstRow, uint32_t lastColumn,
                                             uint32_t lastRow) {
  const Float4 low = minOf(minOf(byX.lanes(), byZ.lanes()), Float4{}),
               high = maxOf(maxOf(byX.lanes(), byZ.lanes()), Float4{});
  // From a cell's centre to that of its near half's bounds, and how far that can be from the core's.
  const Vec3 toNearHalf = 0.5f * (toVec3(low + high) - byX - byZ), within = 0.5f * toVec3(high - low) + core;
  for (uint32_t row = firstRow; row <= lastRow; ++row) {
    for (uint32_t column = firstColumn; column <= lastColumn && reach >= 0.0f;) {
      const HeightTile& tile = *surface.field->tileAt(column, row);
      const Mask4 columns = Mask4{0, 1, 2, 3} + static_cast<int>(column);
      const uint32_t solid = (tile.solid[row % HeightTile::kCells] >> (column % HeightTile::kCells)) &
                             laneBits(columns <= static_cast<int>(lastColumn));
      const float *near = tile.samplesAt(column, row), *far = near + HeightTile::kSamples;
      const Float4 x = __builtin_convertvector(columns, Float4) + 0.5f - center.x,
                   z = splat(static_cast<float>(static_cast<int>(row)) + 0.5f - center.z);
      const Float4 ahead = x * byX.x + z * byZ.x, aside = x * byX.z + z * byZ.z;
      const auto keepHalves = [&](Float4 a, Float4 b, Float4 c, Vec3 offset,
                                  int mark) __attribute__((always_inline)) {
        const Float4 height = gapOf(a - center.y, b - center.y, c - center.y, 0.0f);
        const Vec3x4 gaps{maxOf(absOf(ahead + offset.x) - within.x, Float4{}),
                          maxOf(height * absOf(surface.scale.y) - core.y, Float4{}),
                          maxOf(absOf(aside + offset.z) - within.z, Float4{})};
        const uint32_t lanes = solid & laneBits((height <= slabs.y) & (dot(gaps, gaps) <= squaredRadius));
        storePacked(rows[1] + count, a, lanes);
        storePacked(rows[4] + count, b, lanes);
        storePacked(rows[7] + count, c, lanes);
        storePacked(rows[9] + count, fromBits(columns | static_cast<int>(row << kSideBits) | mark), lanes);
        count += __builtin_popcount(lanes);
      };
      keepHalves(load4(near), load4(far), load4(near + 1), toNearHalf, 0);
      keepHalves(load4(far + 1), load4(near + 1), load4(far), -toNearHalf, INT32_MIN);
      if (count >= kRoom) flush();
      const uint32_t nextTile = (column | (HeightTile::kCells - 1)) + 1;
      column = column + 4 < nextTile ? column + 4 : nextTile;
    }
  }
}

[[gnu::noinline]] void LeafReader::flush() {
  for (uint32_t first = 0; first < count && reach >= 0.0f; first += 4) {
    const Mask4 held = Mask4{0, 1, 2, 3} < static_cast<int>(count - first);
    Mask4 indices = bitsOf(load4(rows[9] + first));
    if (surface.field != nullptr) {
      const Float4 x = __builtin_convertvector(indices & kSideMask, Float4),
                   z = __builtin_convertvector(indices >> kSideBits & kSideMask, Float4),
                   far = keep(indices < 0, splat(1.0f)), near = 1.0f - far;
      store4(rows[0] + first, x + far);
      store4(rows[2] + first, z + far);
      store4(rows[3] + first, x + far);
      store4(rows[5] + first, z + near);
      store4(rows[6] + first, x + near);
      store4(rows[8] + first, z + far);
      indices = Mask4{};
    }
    Vec3x4 corners[3];
    SCREE_UNROLL
    for (int row = 0; row < 9; ++row) (&corners[0].x)[row] = keep(held, load4(rows[row] + first));
    hand(corners, indices, laneBits(held));
  }
  count = 0;
}

}  // namespace scree
