#include "dynamics/pairs.hpp"
#include "persist/validate.hpp"

namespace scree {
namespace {

bool isFinite(Vec3 v) { return absOf(v.x) < 1e38f && absOf(v.y) < 1e38f && absOf(v.z) < 1e38f; }
bool has(const BodyHeader& header, BodyFlag flag) { return (header.flags & flag) != 0; }

const char* validateBody(const World& world, uint32_t body) {
  const BodyHeader& header = world.headers[body];
  const BodyPose& pose = world.poses[body];
  const BodyMotion& motion = world.motions[body];
  if (!isFinite(pose.position) || !(absOf(dot(pose.rotation, pose.rotation) - 1.0f) < 1e-3f))
    return "a pose is unsound";
  if (!isFinite(motion.linearVelocity) || !isFinite(motion.angularVelocity))
    return "a velocity is not finite";
  if (header.awakeIndex != kNone &&
      (header.awakeIndex >= world.awake.size() || world.awake[header.awakeIndex] != body))
    return "the awake list is wrong";
  if (has(header, kBodyVisited) || has(header, kBodyRestless)) return "an island's mark was left";
  if (has(header, kMassStale) && !has(header, kBodyChanged)) return "a stale mass is not listed";
  uint32_t joints = 0, previous = kNone, colours = 0;
  bool distinct = true;
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    joints += pair.kind == PairKind::Joint ? 1 : 0;
    if ((pair.flags & kActive) == 0 || pair.colour == kOverflowColour || header.type != BodyType::Dynamic)
      return;
    distinct = distinct && ((colours >> pair.colour) & 1) == 0;
    colours |= 1u << pair.colour;
  });
  if (!distinct || colours != header.colours) return "a body's colours are wrong";
  if (joints != world.bodies[body].jointCount) return "a body's count of joints is wrong";
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Proxy& proxy = world.broadPhase.proxies[shape];
    if (world.placements[shape].body != body || world.shapes[shape].previous != previous)
      return "a list of shapes is broken";
    if ((proxy.type != ProxyType::None) != (world.bodySettings[body].enabled != 0))
      return "a shape has the wrong proxy";
    previous = shape;
  }
  return previous == world.bodies[body].lastShape ? nullptr : "a body's last shape is wrong";
}

const char* validatePair(World& world, uint32_t index) {
  const Pair& pair = world.pairs[index];
  const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
  if (!has(a, kBodyAlive) || !has(b, kBodyAlive)) return "a pair outlived its body";
  if (pair.ownerList != kNone && world.listOf(pair.ownerList).pairs[pair.ownerIndex] != index)
    return "a pair is not in its list";
  if (pair.ownerList != kNone &&
      ((pair.flags & kActive) != 0) != (pair.ownerIndex < world.listOf(pair.ownerList).activeCount))
    return "the active pairs do not come first";
  if ((pair.flags & kTouching) != 0 &&
      world.touches[pair.kind == PairKind::Trigger ? 0 : 1][pair.touch] != index) {
    return "a touch is not listed";
  }
  if ((pair.kind == PairKind::Joint && world.joints[pair.data].pair != index) ||
      (pair.kind == PairKind::Wheel && world.wheels[pair.data].pair != index))
    return "a joint or a wheel has lost its pair";
  if (isShapePair(pair.kind) && !world.pairSet.contains(pair.shapes[0], pair.shapes[1]))
    return "a pair is not in the set";
  return nullptr;
}

/// By brute force, so only in a small scene.
const char* validateBroadPhase(const World& world) {
  if (!world.broadPhase.trees[0].isValid() || !world.broadPhase.trees[1].isValid()) return "a tree is broken";
  const Array<Proxy>& proxies = world.broadPhase.proxies;
  for (uint32_t a = 0; a < proxies.size() && proxies.size() <= 400; ++a) {
    for (uint32_t b = 0; b < a && proxies[a].type != ProxyType::None && !proxies[a].inMoveBuffer; ++b) {
      uint32_t shapes[2] = {a, b};
      if (proxies[b].type == ProxyType::None || proxies[b].inMoveBuffer || proxies[a].body == proxies[b].body)
        continue;
      if (overlaps(proxies[a], proxies[b]) && mayMeet(world, a, b) &&
          classify(world, shapes) != PairKind::Free && !world.pairSet.contains(a, b)) {
        return "two shapes are near each other and have no pair";
      }
    }
  }
  return nullptr;
}

}  // namespace

const char* validateDerived(World& world) {
  if (world.events.capacity() < world.events.size() + world.touches[0].size() + world.touches[1].size()) {
    return "there is no room for every exit";
  }
  for (uint32_t body = 0; body < world.headers.size(); ++body) {
    if (!has(world.headers[body], kBodyAlive)) continue;
    if (const char* fault = validateBody(world, body)) return fault;
  }
  uint32_t contacts = 0, shapePairs = 0;
  for (uint32_t index = 0; index < world.pairs.size(); ++index) {
    const Pair& pair = world.pairs[index];
    if (pair.kind == PairKind::Free) continue;
    if (const char* fault = validatePair(world, index)) return fault;
    shapePairs += isShapePair(pair.kind) ? 1 : 0;
    contacts += pair.kind == PairKind::Contact && (pair.flags & kActive) != 0 ? 1 : 0;
  }
  if (contacts != world.contactCount || shapePairs != world.pairSet.size())
    return "a count of pairs is wrong";
  return validateBroadPhase(world);
}

}  // namespace scree
