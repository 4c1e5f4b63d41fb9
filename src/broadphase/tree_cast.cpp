#include "broadphase/tree.hpp"

// A walk that always takes the nearest child waits on each node before it knows the next, and mispredicts a
// branch or two at each. This one goes breadth first with no branch on a node's result, so that many nodes
// are in flight. It tests half as many again, in half the time. To still stop early, it takes the way in ever
// longer stretches.
namespace scree {
namespace {

/// Keeps rounding from hiding an item that a cast just reaches.
constexpr float kRoundDown = 0.999999f;
/// Past this many nodes in a stretch the walk goes depth first, which bounds the queue.
constexpr uint32_t kQueueSize = 256;
/// Items are visited once this many are waiting, if not before.
constexpr uint32_t kItemBatch = 16;

/// For each set of lanes, the bytes that move them to the front.
struct PackOrders {
  alignas(16) uint8_t bytes[16][16] = {};

  constexpr PackOrders() {
    for (int lanes = 0; lanes < 16; ++lanes) {
      for (int from = 0, to = 0; from < 16; ++from) {
        if (((lanes >> (from / 4)) & 1) != 0) bytes[lanes][to++] = static_cast<uint8_t>(from);
      }
    }
  }
};
constexpr PackOrders kPackOrders;

/// Writes the chosen lanes side by side. It overwrites four words, whatever their count.
SCREE_INLINE void storePacked(void* to, Float4 values, uint32_t lanes) {
#if defined(__wasm_simd128__)
  wasm_v128_store(to, wasm_i8x16_swizzle(bitsOf(values), wasm_v128_load(kPackOrders.bytes[lanes])));
#else
  for (int i = 0; i < 16; i += 4) {
    std::memcpy(static_cast<char*>(to) + i,
                reinterpret_cast<const char*>(&values) + kPackOrders.bytes[lanes][i], 4);
  }
#endif
}

}  // namespace

void Tree::cast(const Vec3& origin, const Vec3& half, const Vec3& direction, float maxDistance,
                Callback<float(uint32_t)> visit) const {
  assert(!stale);
  if (itemCount == 0) return;
  // A lone item, such as a world's one grid, needs no walk. Empty lanes have every bit set.
  const uint32_t* top = nodes[0].children;
  if (const uint32_t lone = top[0] & top[1] & top[2] & top[3]; itemCount == 1 && lone >= kLeaf) {
    visit(lone - kLeaf);
    return;
  }
  const Float4 along = toFloat4(direction);
  const Mask4 backwards = along < 0.0f;
  const Float4 slope =
      1.0f / select(absOf(along) < 1e-20f, select(backwards, splat(-1e-20f), splat(1e-20f)), along);
  const Float4 lead = select(backwards, -toFloat4(half), toFloat4(half));
  const Vec3x4 inverse = splat(toVec3(slope));
  const Vec3x4 front = splat(origin + toVec3(lead)), rear = splat(origin - toVec3(lead));
  // Which of a node's six rows of bounds the box meets first on each axis.
  const int nearX = backwards[0] & 3, nearY = 1 + (backwards[1] & 3), nearZ = 2 + (backwards[2] & 3);
  const Node* const all = nodes.data();
  Float4 enter, leave;
  const auto test = [&](const Node& node) {
    const Float4* rows = &node.min.x;
    enter = maxOf(maxOf((rows[nearX] - front.x) * inverse.x, (rows[nearY] - front.y) * inverse.y),
                  maxOf((rows[nearZ] - front.z) * inverse.z, Float4{})) *
            kRoundDown;
    leave = minOf(minOf((rows[3 - nearX] - rear.x) * inverse.x, (rows[5 - nearY] - rear.y) * inverse.y),
                  (rows[7 - nearZ] - rear.z) * inverse.z);
  };

  test(all[0]);
  const Mask4 met = enter <= leave;
  const float first = smallest(select(met, enter, splat(kHuge))),
              last = largest(select(met, leave, splat(-1.0f)));
  maxDistance = minOf(maxDistance, last);
  if (first > maxDistance) return;
  // The more items, the smaller the share of the tree that a cast is likely to cross.
  float stretch = (last - first) * 40.0f / sqrtOf(static_cast<float>(itemCount)) + 1e-6f * last;

  uint32_t queue[kQueueSize + kStackSize], items[kItemBatch + 4];
  float distances[kItemBatch + 4];
  // A stretch has the items that are entered after `from`, up to `to`.
  for (float from = -1.0f; from < maxDistance; stretch *= 4.0f) {
    const float to = first + stretch;
    uint32_t head = 0, tail = 1;
    queue[0] = 0;
    while (head < tail) {
      const Float4 start = splat(from), end = splat(minOf(to, maxDistance));
      uint32_t count = 0;
      do {
        const Node& node = all[tail < kQueueSize ? queue[head++] : queue[--tail]];
        test(node);
        const Float4 children = load4(node.children);
        const Mask4 isItem = bitsOf(children) < 0;
        const uint32_t hits = laneBits((enter <= minOf(leave, end)) & (select(isItem, enter, leave) > start));
        const uint32_t hitItems = hits & laneBits(isItem), hitNodes = hits ^ hitItems;
        storePacked(queue + tail, children, hitNodes);
        tail += __builtin_popcount(hitNodes);
        storePacked(items + count, children, hitItems);
        storePacked(distances + count, enter, hitItems);
        count += __builtin_popcount(hitItems);
      } while (head < tail && count < kItemBatch);

      while (count > 0) {
        uint32_t nearest = --count;
        float distance = distances[count];
#pragma GCC unroll 1
        for (uint32_t i = 0; i < count; ++i) {
          nearest = distances[i] < distance ? i : nearest;
          distance = minOf(distance, distances[i]);
        }
        if (distance > maxDistance) break;
        maxDistance = minOf(maxDistance, visit(items[nearest] - kLeaf));
        items[nearest] = items[count];
        distances[nearest] = distances[count];
      }
    }
    from = to;
  }
}

}  // namespace scree
