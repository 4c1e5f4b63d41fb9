#include "scene/blast.hpp"

#include "dynamics/bodies.hpp"
#include "dynamics/mass.hpp"
#include "query/query.hpp"

namespace scree {
namespace {

/// `hits` has room for every shape.
bool isShielded(World& world, Vec3 center, Vec3 target, Array<Hit>& hits) {
  const Vec3 direction = unitOr(target - center, kUp);
  static_cast<void>(
      raycastAll(world, {center + direction * kSlop, direction, length(target - center) - kSlop}, {}, hits));
  for (const Hit& hit : hits) {
    if (world.headers[world.placements[hit.shape].body].type == BodyType::Static) return true;
  }
  return false;
}

void strike(World& world, uint32_t body, const Blast& blast, Array<Hit>& hits) {
  currentMass(world, body);
  const Vec3 middle = worldCenter(world, body);
  float least = blast.radius;
  Vec3 nearest = kZero, point = kZero;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    if (world.placements[shape].isTrigger || !closestPoint(world, shape, blast.center, point)) continue;
    const float distance = length(point - blast.center);
    // Aimed a little within the body, or the floor that both it and the bomb lie on would shield it.
    if (distance >= least ||
        (blast.occlude != 0 && distance > 0.0f &&
         isShielded(world, blast.center, point + unitOr(middle - point, kZero) * kContactMargin, hits))) {
      continue;
    }
    least = distance;
    nearest = point;
  }
  if (least == blast.radius) return;
  const Vec3 away = unitOr((least > 0.0f ? nearest : middle) - blast.center, kUp);
  applyImpulse(world, body, away * (blast.impulse * (1.0f - least / blast.radius)), &nearest, kZero);
}

}  // namespace

bool explode(World& world, const Blast& blast) {
  Array<Hit> inReach, hits;
  QueryFilter filter;
  filter.layerMask = blast.layerMask;
  if (!overlap(world, makeSphere(blast.radius), {blast.center, kIdentity}, filter, inReach) ||
      !hits.reserve(blast.occlude * world.shapeSlots.liveCount())) {
    return false;
  }
  for (const Hit& hit : inReach) {
    const uint32_t body = world.placements[hit.shape].body;
    uint16_t& flags = world.headers[body].flags;
    if ((flags & kBodyVisited) == 0 && isDynamic(world, body)) strike(world, body, blast, hits);
    flags |= kBodyVisited;
  }
  for (const Hit& hit : inReach) world.headers[world.placements[hit.shape].body].flags &= ~kBodyVisited;
  return true;
}

}  // namespace scree
