#pragma once

#include "shapes/shape.hpp"
#include "world/world.hpp"

// Making, changing and ending shapes. What returns kNone or false ran out of memory and changed nothing.
namespace scree {

/// Makes sure that `count` calls of `addShape` succeed, if their geometry needs no new resource.
[[nodiscard]] bool reserveShapes(World& world, const Geometry& geometry, BodyType type, uint32_t count);
/// Returns the shape's index; its public id is `Placement::id`. Voxels with no resource get an empty grid.
[[nodiscard]] uint32_t addShape(World& world, uint32_t body, const ShapeSettings& settings);
/// Takes on whatever differs from `Shape::settings`.
void configureShape(World& world, uint32_t shape, const ShapeSettings& settings);
void removeShape(World& world, uint32_t shape);

/// A shape's grid, to be changed: a clone, if a snapshot holds it too. Null if there is no memory.
[[nodiscard]] Grid* ownGrid(World& world, uint32_t shape);
/// Call after each edit of a shape's grid, with a range that holds the cells that changed; after a change of
/// block type, with the grid's bounds. Bodies that touch those cells wake if `wakes` is set.
void gridEdited(World& world, uint32_t shape, const CellRange& changed, bool wakes);

/// The same for any composite, with bounds in its own frame that hold what changed.
void compositeEdited(World& world, uint32_t shape, const Aabb& changed, bool wakes);

SCREE_SHARED ShapeView viewOf(const World& world, uint32_t shape) {
  const Placement& placement = world.placements[shape];
  return {placement.geometry, placement.pose, gridOf(placement.geometry)};
}

/// The pose of a shape's centre in its body's frame.
SCREE_SHARED Transform centerInBody(const ShapeSettings& settings) {
  return centeredPose(settings.geometry, settings.local);
}

/// Tight, in world space. A plane's is vast.
[[nodiscard]] Aabb shapeBounds(const World& world, uint32_t shape);

// For the rest of the core.

/// Puts a shape whose `Placement` has only its body and id last in that body's list, and gives it its proxy,
/// in reserved room.
void appendShape(World& world, uint32_t shape, const ShapeSettings& settings);
/// Sets a shape's world pose from its body's.
void followBody(World& world, uint32_t shape);
/// Brings the world poses and proxies of a body's shapes in line with its pose, outside a step.
void placeShapes(World& world, uint32_t body);
/// Makes or removes a shape's proxy as its body's type, layer and `enabled` ask, in room that
/// `reserveProxies` made.
void recreateProxy(World& world, uint32_t shape);
[[nodiscard]] bool reserveProxies(World& world, const Geometry& geometry, BodyType type, uint32_t count);
/// What a shape's fat bounds are scaled by, in m: its inner radius, if it is convex.
SCREE_INLINE float boundsScaleOf(const Geometry& geometry) {
  return isConvex(geometry) ? innerRadiusOfAny(geometry) : 1.0f;
}
/// Spreads consecutive keys evenly from 0 to 1, by the golden ratio. Margins and waits vary by it, or shapes
/// that fall together would all need attention in the same steps.
SCREE_INLINE float staggerOf(uint32_t key) { return static_cast<float>(key * 0x9E3779B9u) * 0x1p-32f; }
/// The room that a moving shape's fat bounds leave on every side, in m. `size` is its `boundsScaleOf`.
SCREE_INLINE Float4 fatMargin(uint32_t id, Float4 size) {
  return kContactMargin + (0.03f + 0.12f * staggerOf(id)) * minOf(size, splat(0.5f));
}

}  // namespace scree
