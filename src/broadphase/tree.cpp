#include "broadphase/tree.hpp"

// Every node but the root has at least two children, so there are never more nodes than items.
namespace scree {
namespace {

/// A node is rebuilt once its children overlap this much more than they did.
constexpr float kLooseRatio = 1.25f;
/// Below this depth ranges are halved by count, which bounds the depth whatever the layout.
constexpr uint32_t kLopsidedDepth = 20;

SCREE_INLINE Float4 areaOf(const Vec3x4& size) { return size.x * size.y + size.y * size.z + size.z * size.x; }
SCREE_INLINE uint32_t itemOf(Float4 min) { return static_cast<uint32_t>(bitsOf(min)[3]); }
SCREE_INLINE Float4 withItem(Float4 min, uint32_t item) {
  Mask4 bits = bitsOf(min);
  bits[3] = static_cast<int32_t>(item);
  return fromBits(bits);
}

/// Which part of a node's items to split next: the largest, until each fits one node. After that the
/// smallest, since splitting two items saves a node, and splitting four may add one.
SCREE_INLINE uint32_t urgencyOf(uint32_t count) { return count > 4 ? count : (5 - count) % 4; }

/// Splits items in the middle of their centres' longest axis, and returns the size of the first part.
template <class Item>
uint32_t partition(Item* items, uint32_t count, bool even) {
  if (even) return count / 2;
  const Mask4 space{-1, -1, -1, 0};
  Float4 low = splat(kHuge), high = splat(-kHuge);
  for (uint32_t i = 0; i < count; ++i) {
    const Float4 center = keep(space, items[i].min) + items[i].max;
    low = minOf(low, center);
    high = maxOf(high, center);
  }
  const Float4 size = high - low, middle = 0.5f * (low + high);
  const int axis = size[0] >= size[1] && size[0] >= size[2] ? 0 : (size[2] >= size[1] ? 2 : 1);
  uint32_t split = 0;
  for (uint32_t i = 0; i < count; ++i) {
    const Item item = items[i];
    items[i] = items[split];
    items[split] = item;
    split += (laneBits(keep(space, item.min) + item.max < middle) >> axis) & 1;
  }
  return split == 0 || split == count ? count / 2 : split;
}

}  // namespace

bool Tree::reserve(uint32_t extra, uint32_t itemBound) {
  const uint32_t items = itemCount + extra;
  if (!nodeSlots.reserve(items + 1 - nodeSlots.liveCount(), nodes) || !loose.reserve(items)) return false;
  if (itemBound > places.size() && !places.resize(itemBound)) return false;
  if (nodes.empty()) nodes[addNode()].place = kNone;
  return true;
}

[[gnu::cold]] void Tree::shrink(uint32_t itemBound) {
  if (nodes.empty()) return;
  collect(0);
  clearNode(0);
  nodeSlots.dropFreeTail();
  nodeSlots.shrink(itemCount + 1);
  nodes.setSize(1);
  nodes.shrink(itemCount + 1);
  loose.shrink(itemCount);
  if (itemBound < places.size()) places.setSize(itemBound);
  places.shrink();
  rebuild(0, 0, 0);
  stale = false;
}

void Tree::insert(uint32_t item, const Aabb& bounds) {
  places[item] = kLeaf + loose.size();
  loose.push({withItem(toFloat4(bounds.min), item), toFloat4(bounds.max)});
  ++itemCount;
  stale = true;
}

void Tree::remove(uint32_t item) {
  const uint32_t place = places[item];
  --itemCount;
  if (place >= kLeaf) {
    loose[place - kLeaf] = loose.back();
    places[itemOf(loose.pop().min)] = place;
    return;
  }
  setLane(place, kNone, {splat(kHuge), splat(-kHuge)});
  const uint32_t index = place / 4;
  markStale(index);
  const Node& node = nodes[index];
  const uint32_t used = laneBits(bitsOf(load4(node.children)) != -1);
  if (index == 0 || (used & (used - 1)) != 0) return;
  const uint32_t lane = __builtin_ctz(used);
  setLane(node.place, node.children[lane], laneOf(4 * index + lane));
  nodeSlots.give(index);
}

void Tree::move(uint32_t item, const Aabb& bounds) {
  const uint32_t place = places[item];
  const Loose moved{withItem(toFloat4(bounds.min), item), toFloat4(bounds.max)};
  if (place >= kLeaf) {
    loose[place - kLeaf] = moved;
    return;
  }
  setLane(place, kLeaf + item, moved);
  markStale(place / 4);
}

void Tree::setLane(uint32_t place, uint32_t child, const Loose& bounds) {
  Node& node = nodes[place / 4];
  float* lane = reinterpret_cast<float*>(&node) + place % 4;
  for (size_t axis = 0; axis < 3; ++axis) {
    lane[4 * axis] = bounds.min[axis];
    lane[4 * axis + 12] = bounds.max[axis];
  }
  node.children[place % 4] = child;
  if (child < kLeaf) {
    nodes[child].place = place;
  } else if (child != kNone) {
    places[child - kLeaf] = place;
  }
}

Tree::Loose Tree::laneOf(uint32_t place) const {
  const float* lane = reinterpret_cast<const float*>(&nodes[place / 4]) + place % 4;
  return {Float4{lane[0], lane[4], lane[8], 0.0f}, Float4{lane[12], lane[16], lane[20], 0.0f}};
}

Tree::Loose Tree::boundsOf(uint32_t index, float& cost) const {
  const Node& node = nodes[index];
  const Vec4x4 low = transpose(node.min.x, node.min.y, node.min.z, Float4{});
  const Vec4x4 high = transpose(node.max.x, node.max.y, node.max.z, Float4{});
  const Loose bounds{minOf(minOf(low.x, low.y), minOf(low.z, low.w)),
                     maxOf(maxOf(high.x, high.y), maxOf(high.z, high.w))};
  const Vec3 size = maxOf(toVec3(bounds.max - bounds.min), kZero);
  const Float4 areas = areaOf(keep(node.max.x >= node.min.x, node.max - node.min));
  cost = (areas[0] + areas[1] + areas[2] + areas[3]) /
         (size.x * size.y + size.y * size.z + size.z * size.x + 1e-9f);
  return bounds;
}

void Tree::markStale(uint32_t node) {
  stale = true;
  while (nodes[node].upkeep == Upkeep::None) {
    nodes[node].upkeep = Upkeep::Below;
    if (node == 0) return;
    node = nodes[node].place / 4;
  }
}

void Tree::clearNode(uint32_t index) {
  Node& node = nodes[index];
  node.min = splat(Vec3(kHuge));
  node.max = splat(Vec3(-kHuge));
  for (uint32_t& child : node.children) child = kNone;
  node.builtCost = 1.0f;
  node.upkeep = Upkeep::None;
}

uint32_t Tree::addNode() {
  const uint32_t node = nodeSlots.take(nodes);
  clearNode(node);
  return node;
}

void Tree::update() {
  insertions += loose.size();
  if (insertions > itemCount / 4) {
    insertions = 0;
    rebuild(0, 0, 0);
  } else {
    while (!loose.empty()) insertNow(loose.pop());
    refit(0);
    tighten(0, 0);
  }
  stale = false;
}

void Tree::insertNow(const Loose& item) {
  const Vec3x4 low = splat(toVec3(item.min)), high = splat(toVec3(item.max));
  uint32_t index = 0, depth = 0, halfway = 0;
  for (;; ++depth) {
    if (depth == kLopsidedDepth - 4) halfway = index;
    const Node& node = nodes[index];
    const uint32_t empty = laneBits(bitsOf(load4(node.children)) == -1);
    const Vec3x4 grown{maxOf(node.max.x, high.x) - minOf(node.min.x, low.x),
                       maxOf(node.max.y, high.y) - minOf(node.min.y, low.y),
                       maxOf(node.max.z, high.z) - minOf(node.min.z, low.z)};
    const Float4 growth = areaOf(grown) - 0.99f * areaOf(node.max - node.min);
    const uint32_t lane = __builtin_ctz(empty != 0 ? empty : laneBits(growth == smallest(growth)) | 8);
    const uint32_t child = node.children[lane], place = 4 * index + lane;
    if (child < kLeaf) {
      index = child;
      continue;
    }
    if (child == kNone) {
      setLane(place, kLeaf + itemOf(item.min), item);
    } else {
      const Loose sibling = laneOf(place);
      index = addNode();
      setLane(place, index, sibling);
      setLane(4 * index, child, sibling);
      setLane(4 * index + 1, kLeaf + itemOf(item.min), item);
    }
    break;
  }
  markStale(index);
  // Items that come in order grow a vine.
  if (depth >= kMaxTreeDepth - 6) rebuild(halfway, kLopsidedDepth - 4, loose.size());
}

Tree::Loose Tree::refit(uint32_t index) {
  Node& node = nodes[index];
  bool hasNodes = false, below = false;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const uint32_t child = node.children[lane];
    if (child >= kLeaf) continue;
    hasNodes = true;
    if (nodes[child].upkeep == Upkeep::None) continue;
    setLane(4 * index + lane, child, refit(child));
    below = below || nodes[child].upkeep != Upkeep::None;
  }
  float cost = 0.0f;
  const Loose bounds = boundsOf(index, cost);
  const bool worn = hasNodes && cost > kLooseRatio * node.builtCost + 0.05f;
  node.upkeep = worn ? Upkeep::Rebuild : (below ? Upkeep::Below : Upkeep::None);
  return bounds;
}

void Tree::tighten(uint32_t index, uint32_t depth) {
  Node& node = nodes[index];
  if (node.upkeep == Upkeep::Rebuild) rebuild(index, depth, 0);
  if (node.upkeep == Upkeep::None) return;
  node.upkeep = Upkeep::None;
  for (const uint32_t child : node.children) {
    if (child < kLeaf) tighten(child, depth + 1);
  }
}

void Tree::collect(uint32_t index) {
  for (uint32_t lane = 0; lane < 4; ++lane) {
    const uint32_t child = nodes[index].children[lane];
    if (child < kLeaf) {
      collect(child);
      nodeSlots.give(child);
    } else if (child != kNone) {
      const Loose bounds = laneOf(4 * index + lane);
      loose.push({withItem(bounds.min, child - kLeaf), bounds.max});
    }
  }
}

/// Builds the node anew from the items below it and the loose ones from `first` on.
void Tree::rebuild(uint32_t node, uint32_t depth, uint32_t first) {
  collect(node);
  clearNode(node);
  const Loose bounds = build(node, loose.data() + first, loose.size() - first, depth);
  if (node != 0) setLane(nodes[node].place, node, bounds);
  loose.setSize(first);
}

Tree::Loose Tree::build(uint32_t node, Loose* items, uint32_t count, uint32_t depth) {
  uint32_t starts[4] = {0, 1, 2, 3}, counts[4] = {1, 1, 1, 1};
  if (count > 4) {
    counts[0] = count;
    for (uint32_t part = 1; part < 4; ++part) {
      uint32_t next = 0;
      for (uint32_t other = 1; other < part; ++other)
        next = urgencyOf(counts[other]) > urgencyOf(counts[next]) ? other : next;
      const uint32_t split = partition(items + starts[next], counts[next], depth >= kLopsidedDepth);
      starts[part] = starts[next] + split;
      counts[part] = counts[next] - split;
      counts[next] = split;
    }
  }
  for (uint32_t lane = 0; lane < 4 && lane < count; ++lane) {
    Loose* part = items + starts[lane];
    if (counts[lane] == 1) {
      setLane(4 * node + lane, kLeaf + itemOf(part->min), *part);
    } else {
      const uint32_t child = addNode();
      setLane(4 * node + lane, child, build(child, part, counts[lane], depth + 1));
    }
  }
  return boundsOf(node, nodes[node].builtCost);
}

bool Tree::isValid() const {
  if (itemCount == 0) return true;
  uint32_t stack[kNodeQueueSize] = {0}, depth = 1, found = loose.size();
  while (depth > 0) {
    const uint32_t index = stack[--depth];
    for (uint32_t place = 4 * index; place < 4 * index + 4; ++place) {
      const uint32_t child = nodes[index].children[place % 4];
      if (child == kNone) continue;
      if (child >= kLeaf) {
        ++found;
        if (places[child - kLeaf] != place) return false;
        continue;
      }
      float cost = 0.0f;
      const Loose inner = boundsOf(child, cost), outer = laneOf(place);
      const bool held = laneBits((outer.min <= inner.min) & (outer.max >= inner.max)) == 15;
      if (nodes[child].place != place || depth == kNodeQueueSize || (!stale && !held)) return false;
      stack[depth++] = child;
    }
  }
  return found == itemCount;
}

}  // namespace scree
