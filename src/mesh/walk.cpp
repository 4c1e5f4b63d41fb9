#include "mesh/walk.hpp"

#include "math/gather.hpp"
#include "math/pack.hpp"

namespace scree {
namespace {

// A node of a height field is named by its lowest cell and by `kLevelCount` less its level. That sets `kLeaf`
// just in the leaves, which are of level 1.
constexpr uint32_t kSideBits = 13, kSideMask = (1u << kSideBits) - 1, kLevelShift = 27, kLevelCount = 17;
/// A box over fewer cells than this, along both sides together, needs no tree to find them.
constexpr int kFewCells = 12;

SCREE_INLINE void loadNode(const HeightField& field, uint32_t name, BoxNode& node) {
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

/// By a sorting network, since branches would be mispredicted.
SCREE_INLINE Mask4 sortedDown(Mask4 keys) {
  const auto larger = [](Mask4 a, Mask4 b) { return a < b ? b : a; };
  const auto smaller = [](Mask4 a, Mask4 b) { return a < b ? a : b; };
  Mask4 other = shuffle<1, 0, 3, 2>(keys, keys);
  keys = shuffle<0, 5, 2, 7>(larger(keys, other), smaller(keys, other));
  other = shuffle<2, 3, 0, 1>(keys, keys);
  keys = shuffle<0, 1, 6, 7>(larger(keys, other), smaller(keys, other));
  other = shuffle<0, 2, 1, 3>(keys, keys);
  return shuffle<0, 1, 6, 7>(larger(keys, other), smaller(keys, other));
}

/// Turns leaves into batches. For a box that moves it hands each on at once, since a hit shortens the search.
/// For one that stays, it keeps only the triangles whose bounds meet that and its sphere, and fills its
/// batches with them.
class LeafReader {
 public:
  /// The distance that is still of interest.
  float reach;

  /// The box is `ownCenter` and `ownHalf` without the scale.
  // NOLINTNEXTLINE(*-member-init): rows are filled as triangles come
  SCREE_INLINE LeafReader(const Surface& surface, const SurfaceSearch& search, Float4 ownCenter,
                          Float4 ownHalf, Float4 along, float padding, const BatchVisitor& visit)
      : reach(search.distance),
        surface(surface),
        visit(visit),
        stays(search.distance == 0.0f),
        center(toVec3(ownCenter)),
        half(toVec3(ownHalf)),
        radius(search.radius + 2.0f * padding * largest(absOf(surface.scale))),
        along(toVec3(along)) {
    const auto next = [](Float4 v) { return shuffle<1, 2, 0, 3>(v, v); };
    const Float4 size = absOf(along);
    slabs = stays ? half : toVec3(next(size * next(ownHalf) + next(size) * ownHalf) + 1e-30f);
  }

  /// A leaf of a height field has up to two batches, of which it reads the first `parts`.
  [[gnu::noinline]] void read(uint32_t leaf, uint32_t parts) {
    const Meshlet* meshlet = nullptr;
    const uint32_t groups = leaf & kLeafGroupBits;
    uint32_t wanted = (1u << parts) - 1;
    if (surface.mesh != nullptr) {
      meshlet = &surface.mesh->meshletOf(leaf);
      wanted = cull(*meshlet, groups);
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
      if (!stays) {
        hand(corners, indices, lanes);
        continue;
      }
      Mask4 meets = ~Mask4{};
      Float4 squared{};
      SCREE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Float4 a = (&corners[0].x)[axis], b = (&corners[1].x)[axis], c = (&corners[2].x)[axis];
        const Float4 gap =
            absOf(clampOf(splat(center[axis]), minOf(minOf(a, b), c), maxOf(maxOf(a, b), c)) - center[axis]);
        const Float4 scaled = gap * surface.scale[axis];
        meets &= gap <= half[axis];
        squared += scaled * scaled;
      }
      lanes &= laneBits(meets & (squared <= radius * radius));
      SCREE_UNROLL
      for (int row = 0; row < 9; ++row) storePacked(rows[row] + count, (&corners[0].x)[row], lanes);
      storePacked(rows[9] + count, fromBits(indices), lanes);
      count += __builtin_popcount(lanes);
      if (count >= kRoom) flush();
    }
  }

  [[gnu::noinline]] void flush() {
    for (uint32_t first = 0; first < count && reach >= 0.0f; first += 4) {
      const Mask4 held = Mask4{0, 1, 2, 3} < static_cast<int>(count - first);
      Vec3x4 corners[3];
      SCREE_UNROLL
      for (int row = 0; row < 9; ++row) (&corners[0].x)[row] = keep(held, load4(rows[row] + first));
      hand(corners, bitsOf(load4(rows[9] + first)), laneBits(held));
    }
    count = 0;
  }

 private:
  /// The triangles that reach into three slabs, a bit each. For a box that stays, those are its own. One that
  /// moves along d keeps |d × p| within bounds on each axis, for all its points p from its first centre.
  [[nodiscard]] SCREE_INLINE uint32_t cull(const Meshlet& meshlet, uint32_t groups) const {
    Bytes16 a = meshlet.corners[0], b = meshlet.corners[1], c = meshlet.corners[2], sides{};
    const Float3* vertex = meshlet.vertices();
    prefetch(meshlet.sources(groups) + 3);
    do {
      Vec3x4 points =
          transpose(load4(vertex), load4(vertex + 1), load4(vertex + 2), load4(vertex + 3)).xyz() -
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

  SCREE_INLINE void hand(const Vec3x4* corners, Mask4 indices, uint32_t lanes) {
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

  static constexpr uint32_t kRoom = 32;

  const Surface& surface;
  const BatchVisitor& visit;
  const bool stays;
  const Vec3 center, half;
  const float radius;
  const Vec3 along;
  /// Their half widths. See `cull`.
  Vec3 slabs;
  uint32_t count = 0;
  /// The nine coordinates of each triangle that waits, and its index.
  float rows[10][kRoom + 4];
};

/// A box on its way, as the test of a node needs it. It is kept in memory between `aim` and `descend`: V8
/// would move the work of `aim` into the loop.
struct Course {
  /// Its leading and trailing corners, and the inverse of its motion.
  Vec3x4 front, rear, inverse;
  /// In bytes: the rows of a node's bounds that the box meets first and last on each axis.
  Mask4 nearRows, farRows;
};

/// The box has the half extents `half`, and moves by `along` for each metre of the search.
SCREE_INLINE Course aim(Float4 center, Float4 half, Float4 along) {
  const Mask4 backwards = along < 0.0f;
  const Float4 sign = select(backwards, splat(-1.0f), splat(1.0f));
  const Mask4 rows{0, 16, 32, 0};
  return {splat(toVec3(center + half * sign)), splat(toVec3(center - half * sign)),
          splat(toVec3(sign / maxOf(absOf(along), splat(1e-20f)))), rows + (backwards & 48),
          rows + (~backwards & 48)};
}

/// Walks the tree from `root`, always into the child that the box enters first.
[[gnu::noinline]] void descend(const Surface& surface, uint32_t root, const Course& course,
                               LeafReader& reader) {
  // The nodes that wait, with the nearest on top, and where the box enters each.
  uint32_t names[3 * kMaxTreeDepth + 4];
  float entries[3 * kMaxTreeDepth + 4];
  entries[0] = 0.0f;
  names[0] = root;
  const BoxNode* nodes = surface.mesh != nullptr ? surface.mesh->nodes.data() : nullptr;
  BoxNode made;
  for (uint32_t depth = 1; depth > 0;) {
    const uint32_t name = names[--depth];
    if (entries[depth] > reader.reach) continue;
    if (name >= BoxNode::kLeaf) {
      reader.read(name, 2);
      continue;
    }
    if (nodes == nullptr) loadNode(*surface.field, name, made);
    const BoxNode& node = nodes != nullptr ? nodes[name] : made;
    const auto timesTo = [&](const Mask4& rows, const Vec3x4& corner) {
      const auto row = [&](int axis) {
        return load4(reinterpret_cast<const char*>(&node) + reinterpret_cast<const int32_t*>(&rows)[axis]);
      };
      return (Vec3x4{row(0), row(1), row(2)} - corner) * course.inverse;
    };
    const Vec3x4 firsts = timesTo(course.nearRows, course.front),
                 lasts = timesTo(course.farRows, course.rear);
    const Float4 enter = maxOf(maxOf(firsts.x, firsts.y), maxOf(Float4{}, firsts.z));
    const Mask4 met = enter <= minOf(minOf(lasts.x, lasts.y), minOf(lasts.z, splat(reader.reach)));
    // Distances sort as their bits do. Each key has its lane in its last two, and a miss is negative. All
    // four are pushed, and the misses fall off the top.
    const Mask4 keys = sortedDown((bitsOf(enter) & 0x7FFFFFFC) | Mask4{0, 1, 2, 3} | ~met);
    store4(entries + depth, fromBits(keys & 0x7FFFFFFC));
    SCREE_UNROLL
    for (int i = 0; i < 4; ++i) names[depth + i] = node.children[keys[i] & 3];
    depth += __builtin_popcount(laneBits(met));
  }
}

}  // namespace

void walk(const Surface& surface, const SurfaceSearch& search, const BatchVisitor& visit) {
  const Mesh* mesh = surface.mesh;
  const Aabb& whole = mesh != nullptr ? mesh->bounds : surface.field->bounds;
  // The tree has no scale. Distances along the path are the same without it.
  const Float4 shrink = 1.0f / toFloat4(surface.scale, 1.0f);
  const Float4 along = search.direction.lanes() * shrink, center = search.center.lanes() * shrink;
  // The box is padded by more than the rounding here and in the test of a triangle, which may decide that a
  // ray crosses an edge a little to one side of where it does.
  const float padding = 1e-6f * xyz::largest(absOf(center) + maxOf(-whole.min.lanes(), whole.max.lanes()));
  const Float4 half = absOf(search.half.lanes() * shrink) + padding;
  const Aabb bounds = around(toVec3(center), toVec3(half + absOf(along) * minOf(search.distance, kHuge)));
  const bool stays = search.distance == 0.0f;
  LeafReader reader(surface, search, center, half, along, padding, visit);
  if (mesh != nullptr && stays) {
    forEachOverlap(mesh->nodes[0], sizeof(BoxNode), bounds, [&reader](uint32_t leaf) {
      reader.read(leaf, 2);
      return reader.reach >= 0.0f;
    });
    return reader.flush();
  }
  uint32_t root = 0;
  if (mesh == nullptr) {
    const Float4 last = whole.max.lanes() - 0.5f;
    const Mask4 from = __builtin_convertvector(minOf(last, maxOf(Float4{}, bounds.min.lanes())), Mask4),
                to = __builtin_convertvector(minOf(last, maxOf(Float4{}, bounds.max.lanes())), Mask4);
    if (const Mask4 span = to - from; stays && span[0] + span[2] < kFewCells) {
      for (int row = from[2]; row <= to[2]; ++row) {
        for (int column = from[0] & ~1; column <= to[0]; column += 2)
          reader.read(row << kSideBits | column, 1);
      }
      return reader.flush();
    }
    // The lowest node above the leaves that holds all those cells.
    const uint32_t level = 32 - __builtin_clz((from[0] ^ to[0]) | (from[2] ^ to[2]) | 2);
    const Mask4 corner = from & -(1 << level);
    root = (kLevelCount - level) << kLevelShift | corner[2] << kSideBits | corner[0];
  }
  descend(surface, root, aim(center, half, along), reader);
  reader.flush();
}

}  // namespace scree
