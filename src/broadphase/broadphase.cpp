#include "broadphase/broadphase.hpp"

namespace scree {
namespace {

int treeOf(Filing filing) { return filing == Filing::Moving ? 1 : 0; }

}  // namespace

bool BroadPhase::reserve(Filing filing, uint32_t extra) {
  return filing == Filing::Plane ? planes.reserveMore(extra)
                                 : trees[treeOf(filing)].reserve(extra, proxies.capacity());
}

void BroadPhase::add(uint32_t shape, Filing filing, uint32_t layer, const Aabb& bounds) {
  Proxy& proxy = proxies[shape];
  proxy.min = bounds.min;
  proxy.max = bounds.max;
  proxy.filing = filing;
  proxy.layer = static_cast<uint8_t>(layer);
  search(shape);
  if (filing == Filing::Plane) {
    planes.push(shape);
    return;
  }
  const int tree = treeOf(filing);
  trees[tree].insert(shape, bounds);
  ++layerCounts[tree][layer];
  layers[tree] |= 1u << layer;
}

void BroadPhase::remove(uint32_t shape) {
  Proxy& proxy = proxies[shape];
  if (proxy.filing == Filing::Plane) {
    uint32_t index = 0;
    while (planes[index] != shape) ++index;
    planes[index] = planes.back();
    planes.pop();
  } else if (proxy.filing != Filing::None) {
    const int tree = treeOf(proxy.filing);
    trees[tree].remove(shape);
    if (--layerCounts[tree][proxy.layer] == 0) layers[tree] &= ~(1u << proxy.layer);
  }
  proxy.filing = Filing::None;
}

void BroadPhase::moved(uint32_t shape) {
  Proxy& proxy = proxies[shape];
  if (proxy.filing == Filing::Static) trees[0].move(shape, proxy.bounds());
  if (proxy.filing == Filing::Moving && !proxy.lagging) {
    laggards.push(shape);
    proxy.lagging = true;
  }
  search(shape);
}

void BroadPhase::catchUp() {
  for (const uint32_t shape : laggards) {
    Proxy& proxy = proxies[shape];
    proxy.lagging = false;
    if (proxy.filing == Filing::Moving) trees[1].move(shape, proxy.bounds());
  }
  laggards.clear();
}

void BroadPhase::search(uint32_t shape) {
  if (!proxies[shape].searching) searchers.push(shape);
  proxies[shape].searching = true;
}

}  // namespace scree
