#include "query/pieces.hpp"

namespace scree {
namespace {

/// How far `piece` stands out of the plane in which `face` is met with `normal`.
float protrusion(const Piece& piece, const Piece& face, Vec3 normal) {
  return dot(piece.pose.position - face.pose.position, normal) + reachAlong(piece, normal) -
         reachAlong(face, normal);
}

}  // namespace

bool FirstImpact::offer(const Piece& other, const Impact& candidate) {
  if (found()) {
    const float later = candidate.firmDistance - impact.firmDistance;
    if (later > tolerance) return false;
    // A plane has no reach to compare, and no seam either.
    const bool bounded = isBounded(other.geometry) && isBounded(piece.geometry);
    if (later >= -tolerance &&
        (!bounded || protrusion(piece, other, candidate.normal) >= protrusion(other, piece, impact.normal))) {
      return false;
    }
  }
  piece = other;
  impact = candidate;
  path.distance = minOf(path.distance, impact.firmDistance + tolerance);
  return true;
}

void describeHit(const World& world, const Piece& piece, Vec3 origin, Vec3 point, Vec3 normal, Hit& hit) {
  const Placement& placement = world.placements[piece.shape];
  // Adding zero turns a negative zero into a plain one.
  hit = {piece.shape, placement.id, hit.distance, origin + point, normal + 0.0f};
  if (isComposite(placement.geometry)) setPart(describePart(viewOf(world, piece.shape), piece, point), hit);
}

void forEachShape(const World& world, const Aabb& bounds, const QueryFilter& filter,
                  const Callback<void(uint32_t)>& visit) {
  world.broadPhase.overlap(bounds, filter.layerMask, [&](uint32_t shape) {
    if (sees(world, filter, world.placements[shape])) visit(shape);
  });
}

}  // namespace scree
