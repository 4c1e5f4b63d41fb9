#include "convex/distance.hpp"
#include "shapes/composite.hpp"
#include "shapes/providers.hpp"
#include "shapes/shape.hpp"
#include "voxels/placement.hpp"
#include "voxels/ray.hpp"

// Takes a ray into a composite's frame, and its hit back out.
namespace scree {
namespace {

/// Few levels are turned, so this stays a call.
SCREE_INLINE Vec3 rotated(Quat rotation, Vec3 v) { return toVec3(xyz::rotated(rotation.lanes(), v.lanes())); }

}  // namespace

bool VoxelPieces::castRay(Vec3 origin, Vec3 direction, float maxDistance, const BlockSet* blocks,
                          CastHit& hit, HitPart& part) const {
  const bool turned = !isUnrotated(pose.rotation);
  Float4 start = toFloat4(origin - pose.position), along = toFloat4(direction);
  if (turned) {
    start = rotated(inverted(pose.rotation), toVec3(start)).lanes();
    along = rotated(inverted(pose.rotation), direction).lanes();
  }
  Cell4 corner(0);
  if (cellSize != 1.0f) {
    // From the nearest corner, so that a start just short of a border is not rounded onto it.
    corner = cellAt(start / cellSize + 0.5f);
    start = (start - corner.floats() * cellSize) / cellSize;
  }
  GridHit found;
  // A little further, so that a hit at just the limit survives the change of units.
  const float limit = maxDistance / cellSize * 1.000001f;
  if (!castGridRay(grid, corner, start, keepXyz(along), limit, blocks, found)) return false;
  hit.distance = found.distance * cellSize;
  hit.point = origin + direction * hit.distance;
  const Vec3 normal = toVec3(found.normal);
  // Adding zero turns a negative zero into a plain one.
  hit.normal = (found.inside ? -direction : (turned ? rotated(pose.rotation, normal) : normal)) + 0.0f;
  hit.inside = found.inside;
  part.voxel = found.cell;
  part.block = found.block;
  return hit.distance <= maxDistance;
}

bool SurfacePieces::castRay(Vec3 origin, Vec3 direction, float maxDistance, const BlockSet* /*blocks*/,
                            CastHit& hit, HitPart& part) const {
  SurfaceSearch ray{origin - pose.position, kZero, direction, maxDistance};
  const bool turned = !isUnrotated(pose.rotation);
  if (turned) {
    ray.center = rotated(inverted(pose.rotation), ray.center);
    ray.direction = rotated(inverted(pose.rotation), direction);
  }
  const float tolerance = touchTolerance(origin, pose.position);
  if (surface.field != nullptr) {
    // Rounding may not put a ray that starts over the border beside the field.
    const Aabb sheet = boundsOfSheet(surface);
    const Float4 start = ray.center.lanes(), within = clampOf(start, sheet.min.lanes(), sheet.max.lanes());
    ray.center = toVec3(select(absOf(within - start) <= Float4{tolerance, 0.0f, tolerance}, within, start));
    if (depthUnder(surface, ray.center) > tolerance) {
      hit = {0.0f, origin, -direction, true};
      return true;
    }
  }
  SurfaceHit found;
  if (!scree::castRay(surface, ray, tolerance, found)) return false;
  Vec3 normal = normalOf(found.corners[0], found.corners[1], found.corners[2]);
  if (dot(normal, ray.direction) > 0.0f) normal = -normal;
  if (turned) normal = rotated(pose.rotation, normal);
  // Adding zero turns a negative zero into a plain one.
  hit = {found.distance, origin + direction * found.distance, normal + 0.0f, false};
  if (surface.mesh != nullptr) part.triangle = found.index;
  return true;
}

bool castRayAtComposite(const ShapeView& composite, Vec3 origin, Vec3 direction, float maxDistance,
                        const BlockSet* blocks, CastHit& hit, HitPart& part) {
  return withProvider(composite, [&](const auto& provider) {
    return provider.castRay(origin, direction, maxDistance, blocks, hit, part);
  });
}

}  // namespace scree
