#include "broadphase/tree.hpp"
#include "math/pack.hpp"

namespace scree {

uint32_t Tree::overlapAll(const Aabb* boxes, uint32_t count, Overlaps& found) const {
  assert(!stale && count < Overlaps::kRoom);
  if (itemCount == 0) return 0;
  const Node* const all = nodes.data();
  Overlaps queue;
  for (uint32_t box = 0; box < count; ++box) {
    queue.items[box] = 0;
    queue.boxes[box] = box;
  }
  uint32_t size = 0;
  for (uint32_t head = 0, tail = count; head < tail; ++head) {
    const Node& node = all[queue.items[head]];
    const Aabb& box = boxes[queue.boxes[head]];
    const uint32_t met = lanesThatMeet(node, splat(box.min), splat(box.max));
    const Mask4 children = bitsOf(load4(node.children));
    const Float4 owner = fromBits(Mask4{} + static_cast<int>(queue.boxes[head]));
    // A vast box meets even the bounds of an empty lane.
    const uint32_t metItems = met & laneBits(children & (children != -1)),
                   metNodes = met & ~laneBits(children);
    storePacked(queue.items + tail, fromBits(children), metNodes);
    store4(queue.boxes + tail, owner);
    tail += __builtin_popcount(metNodes);
    storePacked(found.items + size, fromBits(children & INT32_MAX), metItems);
    store4(found.boxes + size, owner);
    size += __builtin_popcount(metItems);
    if (tail >= Overlaps::kRoom || size >= Overlaps::kRoom) return kNone;
  }
  return size;
}

}  // namespace scree
