#include "dynamics/crowding.hpp"

#include "convex/distance.hpp"
#include "dynamics/pairs.hpp"

namespace scree {
namespace {

/// With `kThrong` shapes nearby even a thin crowd costs too much: it is enough that the shape's bounds meet
/// `kCrowd` others, of which `kSunkInThrong` are sunk.
constexpr uint32_t kThrong = 2048, kSunkInThrong = 16;

/// Only shapes whose centres are close count, so that a raft is not crowded by what was dropped on it.
bool isSunk(const Placement& own, const Placement& other, bool inThrong) {
  const float inner = minOf(innerRadius(own.geometry), innerRadius(other.geometry));
  const float distance = length(other.pose.position - own.pose.position);
  if (distance < kSlop + 1.5f * inner) return true;
  return inThrong && distance < minOf(outerRadius(own.geometry), outerRadius(other.geometry)) &&
         gapBetween(own.geometry, own.pose, other.geometry, other.pose) < -0.5f * inner;
}

}  // namespace

bool isCrowded(const World& world, uint32_t shape) {
  const Placement& own = world.placements[shape];
  const Proxy& proxy = world.broadPhase.proxies[shape];
  const Tree& moving = world.broadPhase.trees[1];
  if (!isConvex(own.geometry) || own.isTrigger || proxy.type == ProxyType::Static) return false;

  const Aabb surroundings = widened(proxy.bounds(), largest(proxy.max - proxy.min));
  uint32_t nearby = 0;
  moving.overlap(surroundings, [&](uint32_t /*index*/) { return ++nearby < kThrong; });
  const bool inThrong = nearby == kThrong;
  const uint32_t enough = inThrong ? kSunkInThrong : kCrowd;

  // Sensed overlaps never part, so they are counted apart: a deck must carry its load, whatever is built into
  // it.
  struct Count {
    uint32_t met = 0, sunk = 0;
  } contacts, sensed;
  bool crowded = false;
  moving.overlap(proxy.bounds(), [&](uint32_t index) {
    const Placement& other = world.placements[index];
    if (other.body == own.body || other.isTrigger || !isConvex(other.geometry)) return true;
    uint32_t shapes[2] = {shape, index};
    const PairKind kind = classify(world, shapes);
    if (kind == PairKind::Free) return true;
    Count& count = kind == PairKind::Sensed ? sensed : contacts;
    if (count.sunk < enough && isSunk(own, other, inThrong)) ++count.sunk;
    crowded = ++count.met >= kCrowd && count.sunk == enough;
    return !crowded;
  });
  return crowded;
}

}  // namespace scree
