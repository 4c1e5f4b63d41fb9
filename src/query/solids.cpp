#include "query/solids.hpp"

#include "convex/distance.hpp"
#include "voxels/placement.hpp"

namespace scree {
namespace {

/// How far `solid` stands out of the plane in which `face` is met with `normal`.
float protrusion(const Solid& solid, const Solid& face, const Vec3& normal) {
  return dot(solid.pose.position - face.pose.position, normal) +
         reachAlong(solid.geometry, solid.pose.rotation, normal) -
         reachAlong(face.geometry, face.pose.rotation, normal);
}

}  // namespace

void forEachSolid(const World& world, uint32_t shape, const Vec3& origin, const Path& path,
                  const BlockSet* blocks, const SolidVisitor& visit) {
  const Placement& placement = world.placements[shape];
  const Quat& rotation = placement.pose.rotation;
  Solid solid{placement.geometry, {placement.pose.position - origin, rotation}, shape};
  if (placement.geometry.kind != ShapeKind::Voxels) {
    visit(solid);
    return;
  }
  const Grid& grid = *world.shapes[shape].grid;
  const float size = placement.geometry.radius;
  const GridPose anchor = toGrid(placement.pose, size, {origin, path.pose.rotation});
  const Aabb bounds = around((anchor.pose.position + unrotate(rotation, path.pose.position)) / size,
                             extentsOf(path.geometry, anchor.pose.rotation) / size);
  solid.cell = anchor.origin;
  const auto visitBox = [&](const Aabb& box) {
    solid.cellOffset = centerOf(box);
    solid.geometry = makeBox(halfOf(box) * size);
    solid.pose.position = rotate(rotation, solid.cellOffset * size - anchor.pose.position);
    return visit(solid) / size;
  };
  if (path.distance > 0.0f) {
    forEachBoxAlong(grid, bounds, unrotate(rotation, path.direction), minOf(path.distance / size, kHuge),
                    anchor.origin, blocks, visitBox);
  } else {
    forEachBox(grid, cellsUnder(bounds, anchor.origin, 1.0f), anchor.origin, blocks,
               [&](const Aabb& box) { return visitBox(box) >= 0.0f; });
  }
}

void FirstImpact::offer(const Solid& other, const Impact& candidate) {
  if (found()) {
    const float later = candidate.firmDistance - impact.firmDistance;
    if (later > tolerance) return;
    // A plane has no reach to compare, and no seam either.
    const bool bounded = isConvex(other.geometry.kind) && isConvex(solid.geometry.kind);
    if (later >= -tolerance &&
        (!bounded || protrusion(solid, other, candidate.normal) >= protrusion(other, solid, impact.normal))) {
      return;
    }
  }
  solid = other;
  impact = candidate;
  path.distance = minOf(path.distance, impact.firmDistance + tolerance);
}

void describeHit(const World& world, const Solid& solid, const Vec3& origin, const Vec3& point,
                 const Vec3& normal, Hit& hit) {
  const Placement& placement = world.placements[solid.shape];
  // Adding zero turns a negative zero into a plain one.
  hit = {solid.shape, placement.id, hit.distance, origin + point, normal + 0.0f};
  if (placement.geometry.kind != ShapeKind::Voxels) return;
  const float size = placement.geometry.radius;
  // Just within the box, so that the cell is one of its own.
  const Vec3 half = solid.geometry.half / size;
  const Vec3 inset = maxOf(half - (1e-3f + 2e-7f * largest(absOf(solid.cellOffset))), kZero);
  hit.voxel =
      solid.cell + cellAt(solid.cellOffset + clampOf(toLocal(solid.pose, point) / size, -inset, inset));
  hit.block = getBlock(*world.shapes[solid.shape].grid, hit.voxel);
}

void forEachShape(const World& world, const Aabb& bounds, const QueryFilter& filter,
                  const Callback<void(uint32_t)>& visit) {
  world.broadPhase.overlap(bounds, filter.layerMask, [&](uint32_t shape) {
    if (sees(filter, world.placements[shape])) visit(shape);
  });
}

}  // namespace scree
