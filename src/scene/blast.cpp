#include "scene/blast.hpp"

#include "core/sort.hpp"
#include "dynamics/bodies.hpp"
#include "dynamics/mass.hpp"
#include "query/query.hpp"

namespace scree {
namespace {

/// A shape in reach.
struct Target {
  uint32_t body, shapeId;
  float distance;
  Vec3 point;
};

/// False if memory ran out.
bool findShield(World& world, const Vec3& center, const Target& target, Array<Hit>& hits, bool& shielded) {
  // Aimed a little within the body, or the floor that both it and the bomb lie on would shield it.
  const Vec3 inwards = worldCenter(world, target.body) - target.point;
  const Vec3 way = target.point + inwards * minOf(1.0f, kContactMargin / (length(inwards) + 1e-9f)) - center;
  const Vec3 direction = unitOr(way, kUp);
  if (!raycastAll(world, {center + direction * kSlop, direction, length(way) - kSlop}, {}, hits))
    return false;
  for (const Hit& hit : hits)
    shielded = shielded || world.headers[world.placements[hit.shape].body].type == BodyType::Static;
  return true;
}

}  // namespace

bool explode(World& world, const Blast& blast) {
  Array<Hit> hits;
  Array<Target> targets;
  QueryFilter filter;
  filter.layerMask = blast.layerMask;
  if (!overlap(world, makeSphere(blast.radius), {blast.center, kIdentity}, filter, hits) ||
      !targets.reserve(hits.size())) {
    return false;
  }
  for (const Hit& hit : hits) {
    Target target{world.placements[hit.shape].body, hit.id, 0.0f, kZero};
    if (!isDynamic(world, target.body) || !closestPoint(world, hit.shape, blast.center, target.point))
      continue;
    target.distance = length(target.point - blast.center);
    if (target.distance < blast.radius) targets.push(target);
  }
  sort(targets.data(), targets.size(), [](const Target& a, const Target& b) {
    if (a.body != b.body) return a.body < b.body;
    return a.distance != b.distance ? a.distance < b.distance : a.shapeId < b.shapeId;
  });

  // Of each body, the nearest shape that is not shielded.
  uint32_t struck = 0;
  for (const Target& target : targets) {
    if (struck > 0 && targets[struck - 1].body == target.body) continue;
    currentMass(world, target.body);
    bool shielded = false;
    if (blast.occlude != 0 && target.distance > 0.0f &&
        !findShield(world, blast.center, target, hits, shielded))
      return false;
    if (!shielded) targets[struck++] = target;
  }
  targets.setSize(struck);
  for (const Target& target : targets) {
    const Vec3 away =
        unitOr(target.point - blast.center, unitOr(worldCenter(world, target.body) - blast.center, kUp));
    const float impulse = blast.impulse * (1.0f - target.distance / blast.radius);
    applyImpulse(world, target.body, away * impulse, &target.point, kZero);
  }
  return true;
}

}  // namespace scree
