#include "broadphase/tree.hpp"
#include "math/pack.hpp"

// A walk that always takes the nearest child waits on each node before it knows the next, and mispredicts a
// branch or two at each. This one goes breadth first with no branch on a node's result, so that many nodes
// are in flight. It tests half as many again, in half the time. To still stop early in a large tree, it takes
// the way in ever longer stretches.
namespace scree {
namespace {

/// Keeps rounding from hiding an item that a cast just reaches.
constexpr float kRoundUp = 1.000001f;
/// Each stretch starts again from the root, which costs more than it saves in a smaller tree.
constexpr uint32_t kMostItemsInOneStretch = 25'000;

/// A node with items that the cast meets. Few nodes have any, so the walk only notes those that do.
struct Holder {
  /// The distances at which the cast enters its children.
  Float4 enter;
  uint32_t node, lanes;
};
/// The walk visits their items once this many are waiting, if not before.
constexpr uint32_t kMostHolders = 8;

}  // namespace

void Tree::cast(Vec3 origin, Vec3 half, Vec3 direction, float maxDistance,
                const Callback<float(uint32_t)>& visit, const void* records) const {
  assert(!stale);
  if (itemCount == 0) return;
  const uint32_t* top = nodes[0].children;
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
  const auto test = [&](const Node& node, Float4 start, Float4 end) {
    const Float4* rows = &node.min.x;
    enter = maxOf(maxOf((rows[nearX] - front.x) * inverse.x, (rows[nearY] - front.y) * inverse.y),
                  maxOf((rows[nearZ] - front.z) * inverse.z, start));
    leave = minOf(minOf((rows[3 - nearX] - rear.x) * inverse.x, (rows[5 - nearY] - rear.y) * inverse.y),
                  minOf((rows[7 - nearZ] - rear.z) * inverse.z, end)) *
            kRoundUp;
    return enter <= leave;
  };

  float first = 0.0f, stretch = kHuge;
  if (itemCount > kMostItemsInOneStretch) {
    const Mask4 met = test(all[0], Float4{}, splat(kHuge));
    const float last = largest(keep(met, leave));
    first = smallest(select(met, enter, splat(kHuge)));
    if (laneBits(met) == 0) return;
    // The more items, the smaller the share of the tree that a cast is likely to cross. It must be positive,
    // also for a cast that only grazes the root, or the stretches would never end.
    stretch = absOf(last - first) * (80.0f / sqrtOf(static_cast<float>(itemCount))) + 1e-5f * last + 1e-9f;
    maxDistance = minOf(maxDistance, last);
  }

  Holder holders[kMostHolders];
  uint32_t queue[kNodeQueueSize], items[4 * kMostHolders];
  // As bits, which sort as the floats do since none is negative, and compare without a branch.
  int32_t distances[4 * kMostHolders];
  // Every item that is entered up to `done` has been visited.
  for (float done = -1.0f; done < maxDistance * kRoundUp; stretch *= 4.0f) {
    const float to = first + stretch;
    uint32_t head = 0, tail = 1;
    queue[0] = 0;
    // The walk's time goes by the number of levels, so one is saved for a few more tests.
    if ((top[0] | top[1] | top[2] | top[3]) < kLeaf) {
      store4(queue, load4(top));
      tail = 4;
    }
    while (head < tail) {
      const Float4 start = splat(maxOf(done, 0.0f)), end = minOf(splat(to), splat(maxDistance));
      if (tail >= kBreadthFirstNodes) queue[--head] = queue[--tail];
      uint32_t held = 0;
      for (uint32_t next = queue[head];;) {
        const uint32_t index = next;
        // A load after this node's stores would have to wait until it is known where they go.
        const bool isQueued = ++head < tail;
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it is used only if it `isQueued`.
        next = queue[head];
        const Node& node = all[index];
        const uint32_t hits = laneBits(test(node, start, end));
        const Float4 children = load4(node.children);
        const uint32_t hitItems = hits & laneBits(bitsOf(children)), hitNodes = hits ^ hitItems;
        storePacked(queue + tail, children, hitNodes);
        tail += __builtin_popcount(hitNodes);
        holders[held] = {enter, index, hitItems};
        held += hitItems != 0 ? 1 : 0;
        if (((tail / kBreadthFirstNodes) | (held / kMostHolders)) != 0) break;
        if (isQueued) [[likely]]
          continue;
        if (head == tail) break;
        next = queue[head];
      }
      uint32_t count = 0;
      for (uint32_t i = 0; i < held; ++i) {
        storePacked(items + count, load4(all[holders[i].node].children), holders[i].lanes);
        storePacked(distances + count, holders[i].enter, holders[i].lanes);
        count += __builtin_popcount(holders[i].lanes);
      }
      for (uint32_t i = 0; i < count && records != nullptr; ++i)
        prefetch(static_cast<const char*>(records) + kRecordBytes * (items[i] - kLeaf));
      while (count > 0) {
        uint32_t nearest = --count;
        int32_t least = distances[count];
        for (uint32_t i = 0; i < count; ++i) {
          nearest = distances[i] < least ? i : nearest;
          least = distances[i] < least ? distances[i] : least;
        }
        const auto distance = __builtin_bit_cast(float, least);
        if (distance > maxDistance * kRoundUp) break;
        if (distance > done) maxDistance = minOf(maxDistance, visit(items[nearest] - kLeaf));
        items[nearest] = items[count];
        distances[nearest] = distances[count];
      }
    }
    done = to * kRoundUp;
  }
}

}  // namespace scree
