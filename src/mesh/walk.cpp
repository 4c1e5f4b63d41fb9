#include "mesh/walk.hpp"

#include "math/gather.hpp"
#include "mesh/leaf_reader.hpp"

namespace scree {
namespace {

// A node of a height field is named by its lowest cell and by `kLevelCount` less its level. That sets `kLeaf`
// just in the leaves, which are of level 1.
constexpr uint32_t kLevelShift = 27, kLevelCount = 17;
/// A box over fewer cells than this, along both sides together, needs no tree to find them.
constexpr int kFewCells = 16;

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

/// Of the keys that are not negative, if there is one.
SCREE_INLINE uint32_t leastOf(Mask4 keys) {
  using Words = uint32_t __attribute__((vector_size(16)));
  const auto smaller = [](Mask4 a, Mask4 b) {
    return __builtin_bit_cast(Words, a) < __builtin_bit_cast(Words, b) ? a : b;
  };
  keys = smaller(keys, shuffle<2, 3, 0, 1>(keys, keys));
  return smaller(keys, shuffle<1, 0, 3, 2>(keys, keys))[0];
}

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
  // The nodes that wait, from place 1 to the nearest at `depth`, and where the box enters each. Each step
  // waits for the name of that one, so `next` has it before the sort and the stack do.
  uint32_t names[3 * kMaxTreeDepth + 5];
  float entries[3 * kMaxTreeDepth + 5];
  entries[1] = 0.0f;
  names[0] = 0;
  const BoxNode* nodes = surface.mesh != nullptr ? surface.mesh->nodes.data() : nullptr;
  BoxNode made;
  for (uint32_t depth = 1, next = root; depth > 0; --depth) {
    const uint32_t name = next;
    next = names[depth - 1];
    if (entries[depth] > reader.reach) continue;
    if (name >= BoxNode::kLeaf) {
      reader.read(name);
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
    const Mask4 unsorted = (bitsOf(enter) & 0x7FFFFFFC) | Mask4{0, 1, 2, 3} | ~met,
                keys = sortedDown(unsorted);
    const uint32_t nearest = node.children[leastOf(unsorted) & 3];
    next = laneBits(met) != 0 ? nearest : next;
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
      reader.read(leaf);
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
      reader.readCells(from[0], from[2], to[0], to[2]);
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
