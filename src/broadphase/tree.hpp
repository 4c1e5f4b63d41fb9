#pragma once

#include "core/array.hpp"
#include "math/box_tree.hpp"

namespace scree {

/// A bounding volume tree with four children a node, which one vector operation tests.
/// Changes are noted at once and cost little; `refresh` must run before the next search.
/// The tree's shape depends on when it was refreshed, so no result may depend on the order of visits.
class Tree {
 public:
  /// A cache line. See `cast`.
  static constexpr size_t kRecordBytes = 64;

  /// Makes room for `extra` more items, all below `itemBound`. Nothing else here allocates.
  [[nodiscard]] bool reserve(uint32_t extra, uint32_t itemBound);
  void insert(uint32_t item, const Aabb& bounds);
  void remove(uint32_t item);
  void move(uint32_t item, const Aabb& bounds);
  /// Builds it anew in the least memory. All items are below `itemBound`.
  void shrink(uint32_t itemBound);
  /// Takes in new items, refits what moved, and rebuilds the parts that have grown loose.
  void refresh() {
    if (stale) update();
  }
  [[nodiscard]] uint32_t size() const { return itemCount; }
  [[nodiscard]] uint32_t nodeCount() const { return nodeSlots.liveCount(); }
  /// Its one item, such as a world's one grid, which a search needs no walk to find. Else kNone.
  [[nodiscard]] SCREE_INLINE uint32_t loneItem() const {
    assert(!stale);
    if (itemCount != 1) return kNone;
    // Empty lanes have every bit set.
    const uint32_t *top = nodes[0].children, child = top[0] & top[1] & top[2] & top[3];
    return child >= kLeaf ? child - kLeaf : kNone;
  }
  /// Whether every node holds its children, and every item is where its record says.
  [[nodiscard]] bool isValid() const;
  void visitStorage(const StorageVisitor& visit) {
    // A member that is added fails to compile here until it is listed.
    auto& [ownNodes, ownSlots, ownPlaces, ownLoose, ownCount, ownInsertions, ownStale] = *this;
    visit.array(ownNodes);
    ownSlots.visitStorage(visit);
    visit.array(ownPlaces);
    visit.array(ownLoose);
    visit.value(ownCount);
    visit.value(ownInsertions);
    visit.value(ownStale);
  }

  /// Calls `visit(item)` for each item whose bounds meet `bounds`, until it returns false.
  void overlap(const Aabb& bounds, const Callback<bool(uint32_t)>& visit) const {
    assert(!stale);
    if (itemCount > 0) forEachOverlap(nodes[0], sizeof(Node), bounds, visit);
  }

  /// What a few boxes meet: `items[i]` meets the box of index `boxes[i]`.
  struct Overlaps {
    static constexpr uint32_t kRoom = 512;
    uint32_t items[kRoom + 4], boxes[kRoom + 4];
  };
  /// Finds the items that meet each of a few boxes, in half the time of an `overlap` for each. Returns how
  /// many it found, or kNone if they or the nodes on the way are `kRoom` or more.
  [[nodiscard]] uint32_t overlapAll(const Aabb* boxes, uint32_t count, Overlaps& found) const;

  /// Calls `visit(item)` for each item whose bounds a box of `half` extents meets within `maxDistance` on its
  /// way from `origin` along the unit `direction`, nearer ones first as a rule. `visit` returns the distance
  /// that is still of interest; items at just that distance are still visited.
  /// If `records` is given, it has `kRecordBytes` for each item, which `visit` reads. Those of the items that
  /// wait for a visit are then fetched together.
  void cast(Vec3 origin, Vec3 half, Vec3 direction, float maxDistance, const Callback<float(uint32_t)>& visit,
            const void* records = nullptr) const;

 private:
  /// Added to an item to tell it from a node among a node's children. An empty lane holds kNone.
  static constexpr uint32_t kLeaf = BoxNode::kLeaf;

  /// What a node waits for: new bounds or a rebuild somewhere below it, or a rebuild of its own.
  enum class Upkeep : uint8_t { None, Below, Rebuild };
  struct Node : BoxNode {
    /// The parent's index times four, plus the lane in it. The root is node 0, and has kNone.
    uint32_t place;
    /// The children's area over the node's own when it was built.
    float builtCost;
    Upkeep upkeep;
  };
  /// An item outside the nodes: waiting to go in, or on its way through a rebuild. The item is in `min`'s
  /// last lane.
  struct Loose {
    Float4 min, max;
  };

  void update();
  void setLane(uint32_t place, uint32_t child, const Loose& bounds);
  void markStale(uint32_t node);
  uint32_t addNode();
  void clearNode(uint32_t node);
  [[nodiscard]] Loose laneOf(uint32_t place) const;
  [[nodiscard]] Loose boundsOf(uint32_t node, float& cost) const;
  void insertNow(const Loose& item);
  Loose refit(uint32_t node);
  void tighten(uint32_t node, uint32_t depth);
  void collect(uint32_t node);
  void rebuild(uint32_t node, uint32_t depth, uint32_t first);
  Loose build(uint32_t node, Loose* items, uint32_t count, uint32_t depth);

  Array<Node> nodes;
  Slots nodeSlots;
  /// By item: its node times four plus its lane, or kLeaf plus its index in `loose`.
  Array<uint32_t> places;
  Array<Loose> loose;
  uint32_t itemCount = 0;
  /// Since the whole tree was last built.
  uint32_t insertions = 0;
  bool stale = false;
};

}  // namespace scree
