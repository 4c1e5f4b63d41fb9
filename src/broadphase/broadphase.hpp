#pragma once

#include "broadphase/tree.hpp"

namespace scree {

/// Which structure holds a shape. Planes have no bounds worth the name, so they are listed outside the trees.
enum class ProxyType : uint8_t { None, Static, Moving, Plane };

/// The index in `BroadPhase::trees`, of a type that has one.
SCREE_INLINE int treeOf(ProxyType type) { return type == ProxyType::Moving ? 1 : 0; }

/// A shape's entry in the broad phase. Its bounds are fat: the shape can move within them for a while.
struct alignas(16) Proxy {
  Float3 min = kZero;
  ProxyType type = ProxyType::None;
  uint8_t layer : 7 = 0;
  /// A worker gave it new bounds, and `moved` has yet to be called.
  bool escaped : 1 = false;
  /// It is in `BroadPhase::moveBuffer`.
  bool inMoveBuffer = false;
  /// It is in `BroadPhase::pendingRefits`.
  bool refitPending = false;
  Float3 max = kZero;
  uint32_t body = kNone;

  [[nodiscard]] SCREE_INLINE Aabb bounds() const { return {min, max}; }
};

SCREE_INLINE bool overlaps(const Proxy& a, const Proxy& b) {
  return (laneBits((load4(&a.min) <= load4(&b.max)) & (load4(&b.min) <= load4(&a.max))) & 7) == 7;
}

/// Holds the enabled shapes by their bounds. Items are indices of shapes.
struct BroadPhase {
  Array<Proxy> proxies;
  /// The static tree, then the moving one.
  Tree trees[2];
  Array<uint32_t> planes;
  /// Shapes whose bounds or filter changed since pairs were last sought. Some may be gone since.
  Array<uint32_t> moveBuffer;
  /// The moving tree learns of moves only when it is next searched, which may be never. Some may be gone
  /// since.
  Array<uint32_t> pendingRefits;
  /// For each tree, the layers that it holds, and how many shapes of each.
  uint32_t layers[2] = {};
  uint32_t layerCounts[2][kLayerCount] = {};

  /// Makes room for `extra` more proxies of a type. `proxies` must have room for them already.
  [[nodiscard]] bool reserve(ProxyType type, uint32_t extra);
  void add(uint32_t shape, ProxyType type, uint32_t layer, const Aabb& bounds);
  void remove(uint32_t shape);
  /// Call after changing the proxy's bounds.
  void moved(uint32_t shape);
  void bufferMove(uint32_t shape);
  /// Gives back the memory that its proxies do not need.
  void shrink();
  /// Call before any search of the trees.
  void refresh() {
    trees[0].refresh();
    refreshMoving();
  }
  void refreshMoving() {
    if (!pendingRefits.empty()) applyRefits();
    trees[1].refresh();
  }

  /// Calls `visit(shape)` for the planes and for each shape whose fat bounds meet `bounds`, in no fixed
  /// order.
  void overlap(const Aabb& bounds, uint32_t layerMask, const Callback<void(uint32_t)>& visit) const;

 private:
  void applyRefits();
};

}  // namespace scree
