#include "broadphase/broadphase.hpp"

namespace scree {

bool BroadPhase::reserve(ProxyType type, uint32_t extra) {
  return type == ProxyType::Plane ? planes.reserveMore(extra)
                                  : trees[treeOf(type)].reserve(extra, proxies.capacity());
}

void BroadPhase::add(uint32_t shape, ProxyType type, uint32_t layer, const Aabb& bounds) {
  Proxy& proxy = proxies[shape];
  proxy.min = bounds.min;
  proxy.max = bounds.max;
  proxy.type = type;
  proxy.layer = static_cast<uint8_t>(layer);
  bufferMove(shape);
  if (type == ProxyType::Plane) {
    planes.push(shape);
    return;
  }
  const int tree = treeOf(type);
  trees[tree].insert(shape, bounds);
  ++layerCounts[tree][layer];
  layers[tree] |= 1u << layer;
}

void BroadPhase::remove(uint32_t shape) {
  Proxy& proxy = proxies[shape];
  if (proxy.type == ProxyType::Plane) {
    uint32_t index = 0;
    while (planes[index] != shape) ++index;
    planes[index] = planes.back();
    planes.pop();
  } else if (proxy.type != ProxyType::None) {
    const int tree = treeOf(proxy.type);
    trees[tree].remove(shape);
    if (--layerCounts[tree][proxy.layer] == 0) layers[tree] &= ~(1u << proxy.layer);
  }
  proxy.type = ProxyType::None;
}

void BroadPhase::moved(uint32_t shape) {
  Proxy& proxy = proxies[shape];
  if (proxy.type == ProxyType::Static) trees[0].move(shape, proxy.bounds());
  if (proxy.type == ProxyType::Moving && !proxy.refitPending) {
    pendingRefits.push(shape);
    proxy.refitPending = true;
  }
  bufferMove(shape);
}

void BroadPhase::applyRefits() {
  for (const uint32_t shape : pendingRefits) {
    Proxy& proxy = proxies[shape];
    proxy.refitPending = false;
    if (proxy.type == ProxyType::Moving) trees[1].move(shape, proxy.bounds());
  }
  pendingRefits.clear();
}

void BroadPhase::overlap(const Aabb& bounds, uint32_t layerMask,
                         const Callback<void(uint32_t)>& visit) const {
  for (const uint32_t plane : planes) visit(plane);
  for (int tree = 0; tree < 2; ++tree) {
    if ((layers[tree] & layerMask) == 0) continue;
    trees[tree].overlap(bounds, [&](uint32_t shape) {
      visit(shape);
      return true;
    });
  }
}

void BroadPhase::shrink() {
  for (Tree& tree : trees) tree.shrink(proxies.size());
  moveBuffer.shrink(proxies.size());
  pendingRefits.shrink(proxies.size());
}

void BroadPhase::bufferMove(uint32_t shape) {
  if (!proxies[shape].inMoveBuffer) moveBuffer.push(shape);
  proxies[shape].inMoveBuffer = true;
}

}  // namespace scree
