#include "persist/validate.hpp"

#include "dynamics/exclusions.hpp"
#include "dynamics/joints.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"

namespace scree {
namespace {

bool has(const BodyHeader& header, BodyFlag flag) { return (header.flags & flag) != 0; }

const char* validateShapes(const World& world, uint32_t body) {
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Proxy& proxy = world.broadPhase.proxies[shape];
    const Aabb tight = shapeBounds(world, shape);
    const float rounding = 1e-6f * largest(maxOf(absOf(tight.min), absOf(tight.max)));
    if (proxy.type != ProxyType::None &&
        !(smallest(minOf(tight.min - proxy.min, proxy.max - tight.max)) >= -rounding)) {
      return "a shape is outside its fat bounds";
    }
  }
  return nullptr;
}

const char* validateBody(const World& world, uint32_t body) {
  const BodyHeader& header = world.headers[body];
  if (header.awakeIndex != kNone &&
      (header.type == BodyType::Static || world.bodySettings[body].enabled == 0)) {
    return "a static or disabled body is awake";
  }
  return validateShapes(world, body);
}

/// Whether an active contact has the points that the solver will read.
bool fitsKernel(const World& world, const Pair& pair) {
  const uint32_t count = firstManifold(world, pair).count;
  if (pair.kernel == kPerManifold || pair.kernel == kCentralManifolds) return count > 0;
  return count == (pair.kernel == kCentralKernel ? 1 : pair.kernel);
}

const char* validatePair(World& world, const Pair& pair) {
  const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
  const uint32_t owner = ownerListOf(world, pair);
  const bool listed = pair.ownerList != kNone, settled = !has(a, kBodyChanged) && !has(b, kBodyChanged);
  if ((listed && (pair.ownerList & 1) != (owner & 1)) ||
      (settled && (listed || owner >= 2) && pair.ownerList != owner))
    return "a pair is in the wrong list";
  const bool active = (pair.flags & kActive) != 0;
  const bool bothDynamic = a.type == BodyType::Dynamic && b.type == BodyType::Dynamic;
  if (active && bothDynamic != ((pair.flags & kBothDynamic) != 0)) return "a pair's sidedness is wrong";
  if (active && bothDynamic && (a.awakeIndex == kNone) != (b.awakeIndex == kNone))
    return "an island is half asleep";
  if (pair.kind == PairKind::Joint) {
    const Joint& joint = world.joints[pair.data];
    const bool sound = pair.kernel == kernelOf(joint.settings) && active == canAct(world, pair) &&
                       (pair.flags & ~(kActive | kBothDynamic)) == 0;
    return sound ? nullptr : "a joint's pair is wrong";
  }
  if (pair.kind == PairKind::Wheel) {
    const Wheel& wheel = world.wheels[pair.data];
    const bool sound = pair.kernel == kWheelKernel && (pair.flags & ~kBothDynamic) == kActive &&
                       world.vehicles[wheel.vehicle].chassis == pair.bodies[1] &&
                       b.type == BodyType::Dynamic && world.placements[pair.shapes[0]].body == pair.bodies[0];
    return sound ? nullptr : "a wheel's pair is wrong";
  }
  if (active && (pair.kind != PairKind::Contact || !fitsKernel(world, pair)))
    return "a contact's points are wrong";

  uint32_t shapes[2] = {pair.shapes[0], pair.shapes[1]};
  if (world.placements[shapes[0]].body != pair.bodies[0] ||
      world.placements[shapes[1]].body != pair.bodies[1]) {
    return "a pair outlived its shape";
  }
  if (classify(world, shapes) != pair.kind || shapes[0] != pair.shapes[0])
    return "a pair is of the wrong kind";
  return nullptr;
}

}  // namespace

const char* validate(World& world) {
  for (uint32_t body = 0; body < world.headers.size(); ++body) {
    if (!has(world.headers[body], kBodyAlive)) continue;
    if (const char* fault = validateBody(world, body)) return fault;
  }
  for (uint32_t index = 0; index < world.exclusions.size(); ++index) {
    const auto [body, other] = world.exclusions[index];
    if (body == other || findExclusion(world, body, other) != index || !areExcluded(world, other, body))
      return "the list of pairs that do not collide is wrong";
  }
  for (const Pair& pair : world.pairs) {
    if (pair.kind == PairKind::Free) continue;
    if (const char* fault = validatePair(world, pair)) return fault;
  }
  return nullptr;
}

}  // namespace scree
