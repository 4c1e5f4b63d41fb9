#include "dynamics/shapes.hpp"

#include <cstring>

#include "core/resource.hpp"
#include "core/sort.hpp"
#include "dynamics/fluids.hpp"
#include "dynamics/pair_ends.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/sleep.hpp"
#include "voxels/grid_body.hpp"

namespace scree {
namespace {

ProxyType proxyTypeOf(const Geometry& geometry, BodyType type) {
  if (!isBounded(geometry)) return ProxyType::Plane;
  return type == BodyType::Static ? ProxyType::Static : ProxyType::Moving;
}

/// Static shapes need only their half of the contact margin. A dynamic one gets up to twice its margin more
/// to fall in, or those that are let go together would all leave their bounds within three or four steps.
Aabb fatBounds(const World& world, uint32_t shape, const Aabb& tight) {
  const Placement& placement = world.placements[shape];
  const BodyType type = world.headers[placement.body].type;
  if (type == BodyType::Static) return widened(tight, 0.5f * kContactMargin);
  const Float4 margin = fatMargin(placement.id, splat(boundsScaleOf(placement.geometry)));
  const Float4 most = margin * (type == BodyType::Dynamic ? 2.0f * staggerOf(placement.id) : 0.0f);
  const Float4 fall = clampOf(toFloat4(world.settings.gravity), -most, most);
  return {toVec3(toFloat4(tight.min) - margin + minOf(fall, Float4{})),
          toVec3(toFloat4(tight.max) + margin + maxOf(fall, Float4{}))};
}

void placeShape(World& world, uint32_t shape) {
  followBody(world, shape);
  Proxy& proxy = world.broadPhase.proxies[shape];
  if (proxy.type == ProxyType::None) return;
  const Aabb tight = shapeBounds(world, shape);
  const Float4 below = (toFloat4(tight.min) - 0.5f * kContactMargin) - toFloat4(proxy.min);
  const Float4 above = toFloat4(proxy.max) - (toFloat4(tight.max) + 0.5f * kContactMargin);
  const float slack = proxy.type == ProxyType::Moving ? 1.0f : 0.0f;
  if ((laneBits((minOf(below, above) >= 0.0f) & (maxOf(below, above) <= slack)) & 7) == 7) return;
  const Aabb fat = fatBounds(world, shape, tight);
  proxy.min = fat.min;
  proxy.max = fat.max;
  world.broadPhase.moved(shape);
}

void takeSettings(World& world, uint32_t shape, const ShapeSettings& settings) {
  world.shapes[shape].settings = settings;
  Placement& placement = world.placements[shape];
  placement.geometry = settings.geometry;
  placement.isTrigger = settings.isTrigger != 0;
  placement.offset = centerInBody(settings).position != kZero || !isUnrotated(settings.local.rotation);
  if (holdsFluid(world, shape)) world.hadFluid = 1;
  placement.bouncy = settings.material.restitution > 0.0f;
  placeShape(world, shape);
  markMassStale(world, placement.body);
}

/// After a shape was added, changed or taken out of the broad phase. A dynamic body's centre of mass may have
/// moved, and contact points are kept relative to that, so all of its pairs need a new test: the first change
/// since a step sees to it.
void reviewShapeChange(World& world, uint32_t shape) {
  const uint32_t index = world.placements[shape].body;
  Body& body = world.bodies[index];
  const bool whole = isDynamic(world, index) && body.firstEnd != kNone && body.reshaped == 0;
  if (whole) body.reshaped = 1;
  reviewPairs(world, index, whole ? kNone : shape);
}

/// Wakes the vehicles with a wheel on `shape` that may reach into `bounds`.
void wakeWheelsNear(World& world, uint32_t shape, const Aabb& bounds) {
  for (const Wheel& wheel : world.wheels) {
    if (wheel.pair == kNone || world.pairs[wheel.pair].shapes[0] != shape) continue;
    const Vec3 reach(2.0f * wheel.settings.radius + wheel.settings.width);
    if (overlaps(around(wheel.ground.point, reach), bounds)) wake(world, world.pairs[wheel.pair].bodies[1]);
  }
}

}  // namespace

Aabb shapeBounds(const World& world, uint32_t shape) { return boundsOf(viewOf(world, shape)); }

void followBody(World& world, uint32_t shape) {
  Placement& placement = world.placements[shape];
  const Transform pose = world.poses[placement.body].transform();
  placement.pose = placement.offset ? toWorld(pose, centerInBody(world.shapes[shape].settings)) : pose;
}

void placeShapes(World& world, uint32_t body) {
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    placeShape(world, shape);
  }
}

bool reserveProxies(World& world, const Geometry& geometry, BodyType type, uint32_t count) {
  return world.broadPhase.reserve(proxyTypeOf(geometry, type), count);
}

void recreateProxy(World& world, uint32_t shape) {
  Placement& placement = world.placements[shape];
  const BodySettings& settings = world.bodySettings[placement.body];
  placement.layer = static_cast<uint8_t>(settings.layer);
  world.broadPhase.remove(shape);
  if (settings.enabled == 0) return;
  world.broadPhase.add(shape, proxyTypeOf(placement.geometry, settings.type), settings.layer,
                       fatBounds(world, shape, shapeBounds(world, shape)));
}

void appendShape(World& world, uint32_t shape, const ShapeSettings& settings) {
  const uint32_t body = world.placements[shape].body;
  Body& owner = world.bodies[body];
  world.broadPhase.proxies[shape].body = body;
  world.shapes[shape].previous = owner.lastShape;
  if (owner.firstShape != kNone && !isCompound(owner))
    world.shapes[owner.firstShape].firstEnd = nextEndOfShape(world, owner.firstEnd, owner.firstShape);
  (owner.lastShape != kNone ? world.placements[owner.lastShape].next : owner.firstShape) = shape;
  owner.lastShape = shape;
  takeSettings(world, shape, settings);
  recreateProxy(world, shape);
}

bool reserveShapes(World& world, const Geometry& geometry, BodyType type, uint32_t count) {
  BroadPhase& broadPhase = world.broadPhase;
  return count <= kNone - world.nextShapeId &&
         world.shapeSlots.reserve(count, world.placements, world.shapes, broadPhase.proxies,
                                  broadPhase.moveBuffer, broadPhase.pendingRefits) &&
         reserveProxies(world, geometry, type, count);
}

uint32_t addShape(World& world, uint32_t body, const ShapeSettings& given) {
  ShapeSettings settings = given;
  BroadPhase& broadPhase = world.broadPhase;
  if (!reserveShapes(world, settings.geometry, world.headers[body].type, 1)) return kNone;
  retainResource(settings.geometry.resource);
  if (ownsGrid(settings.geometry) && settings.geometry.resource == kNoResource) {
    const uint32_t grid = createGrid(nullptr);
    if (grid == kNoResource || (isDynamic(world, body) && !addGridBody(editableGrid(grid)))) {
      releaseResource(grid);
      return kNone;
    }
    settings.geometry.resource = grid;
  }
  const uint32_t bound = world.shapeSlots.bound();
  const uint32_t shape = world.shapeSlots.take(world.placements, world.shapes, broadPhase.proxies);
  Proxy& proxy = broadPhase.proxies[shape];
  if (shape == bound) proxy = {};
  // On a disabled body it gets no bounds, and a loaded scene would not have those of the slot's last shape.
  proxy.min = proxy.max = kZero;
  world.shapes[shape] = {settings};
  Placement& placement = world.placements[shape] = {};
  placement.body = body;
  placement.id = world.nextShapeId++;
  appendShape(world, shape, settings);
  if (!placement.isTrigger) wake(world, body);
  if (isDynamic(world, body)) reviewShapeChange(world, shape);
  return shape;
}

void configureShape(World& world, uint32_t shape, const ShapeSettings& settings) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and -0 against 0 is a harmless change
  if (std::memcmp(&world.shapes[shape].settings, &settings, sizeof settings) == 0) return;
  const uint32_t body = world.placements[shape].body;
  const bool wasTrigger = world.placements[shape].isTrigger, hadFluid = holdsFluid(world, shape);
  retainResource(settings.geometry.resource);
  releaseResource(world.shapes[shape].settings.geometry.resource);
  takeSettings(world, shape, settings);
  if (!wasTrigger || settings.isTrigger == 0) wake(world, body);
  forEachPairOfShape(world, shape, [&](uint32_t pair, uint32_t other) {
    if (hadFluid || bearsLoad(world, world.pairs[pair])) wake(world, other);
  });
  reviewShapeChange(world, shape);
}

void removeShape(World& world, uint32_t shape) {
  Placement& placement = world.placements[shape];
  const uint32_t body = placement.body, previous = world.shapes[shape].previous;
  world.broadPhase.remove(shape);
  reviewShapeChange(world, shape);
  Body& owner = world.bodies[body];
  (previous != kNone ? world.placements[previous].next : owner.firstShape) = placement.next;
  (placement.next != kNone ? world.shapes[placement.next].previous : owner.lastShape) = previous;
  if (!placement.isTrigger) wake(world, body);
  markMassStale(world, body);
  releaseResource(placement.geometry.resource);
  world.shapes[shape].settings.geometry = placement.geometry = {};
  placement.body = kNone;
  world.shapeSlots.give(shape);
}

Grid* ownGrid(World& world, uint32_t shape) {
  Geometry& geometry = world.shapes[shape].settings.geometry;
  if (gridOf(geometry)->references > 1) {
    const uint32_t clone = cloneGrid(*gridOf(geometry));
    if (clone == kNoResource) return nullptr;
    releaseResource(geometry.resource);
    world.placements[shape].geometry.resource = geometry.resource = clone;
  }
  return &editableGrid(geometry.resource);
}

void gridEdited(World& world, uint32_t shape, const CellRange& changed, bool wakes) {
  const float size = world.placements[shape].geometry.cellSize;
  const Aabb nothing{Vec3(1.0f), kZero};
  compositeEdited(world, shape,
                  changed.empty() ? nothing : Aabb{Vec3(changed.min) * size, Vec3(changed.max) * size},
                  wakes);
}

void compositeEdited(World& world, uint32_t shape, const Aabb& changed, bool wakes) {
  const Placement& placement = world.placements[shape];
  placeShape(world, shape);
  if (world.headers[placement.body].type != BodyType::Static) {
    markMassStale(world, placement.body);
    forEachPairOfShape(world, shape,
                       [&](uint32_t pair, uint32_t /*other*/) { markStale(world, world.pairs[pair]); });
  }
  if (changed.min.x > changed.max.x || world.bodies[placement.body].firstEnd == kNone) return;

  // A pair is postponed by the composite's grain at most, so no farther shape can reach the edit untested.
  const Aabb near = toWorld(placement.pose, widened(changed, grainOf(viewOf(world, shape)) + kContactMargin));
  const Aabb touched = toWorld(placement.pose, widened(changed, kContactMargin));
  if (wakes) wakeWheelsNear(world, shape, touched);
  // Waking fills the awake list in order, so the shapes are sorted first: the tree's order must not show.
  Array<uint32_t>& found = world.bodyList;
  world.broadPhase.refreshMoving();
  world.broadPhase.trees[1].overlap(near, [&](uint32_t other) {
    const uint32_t body = world.placements[other].body;
    uint16_t& flags = world.headers[body].flags;
    if (!world.pairSet.contains(shape, other)) return true;
    if ((flags & kBodyVisited) == 0) found.push(body);
    flags |= overlaps(shapeBounds(world, other), touched) ? kBodyVisited | kBodyRestless : kBodyVisited;
    return true;
  });
  sort(found.data(), found.size());
  for (const uint32_t body : found) {
    uint16_t& flags = world.headers[body].flags;
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      Pair& pair = world.pairs[index];
      if (pair.shapes[0] != shape && pair.shapes[1] != shape) return;
      markStale(world, pair);
      if (wakes && (flags & kBodyRestless) != 0 &&
          (pair.kind == PairKind::Contact || holdsFluid(world, shape)))
        wake(world, body);
    });
    flags &= ~(kBodyVisited | kBodyRestless);
  }
  found.clear();
}

}  // namespace scree
