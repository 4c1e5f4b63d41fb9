#include "convex/gjk.hpp"

#include "convex/climb.hpp"
#include "convex/polytope.hpp"

namespace scree {
namespace {

constexpr uint32_t kMaxExpansions = 48;
/// A height that may be only the rounding to the polytope's lattice, in its units.
constexpr float kFlat = 2.0f;
/// A face whose normal is further off than about 3° is not tried.
constexpr float kNearNormal = 0.9985f;

/// The expanding polytope algorithm: it grows a polytope within the differences, always at the facet that is
/// nearest to the origin, until that facet is on their surface. Improves `best`, which is between the cores.
void expand(const Core& first, const Core& second, float maxDepth, float slack, Separation& best) {
  Polytope polytope;
  polytope.scale = Polytope::kRange / (first.outerRadius - first.radius + second.outerRadius - second.radius +
                                       length(second.center - first.center));
  Vec3 points[kMaxExpansions];
  uint32_t count = 0;
  const auto sample = [&](Vec3 normal) {
    Float4 source;
    points[count] = toVec3(supportOfDifference(first, second, normal.lanes(), source));
    const float gap = dot(normal, points[count++]);
    if (gap > best.gap) best = {normal, gap};
  };
  // Both ways along the guess, and then out of each plane that the samples lie in.
  Vec3 flat = best.normal;
  do {
    // Differences that are flat have no depth, and their plane has been tried by now.
    if (count == 12) return;
    sample(flat);
    sample(-flat);
  } while (polytope.start(points, count, kFlat, flat) <= kFlat);
  const Cell origin = polytope.toLattice(kZero);
  while (count < kMaxExpansions) {
    const Polytope::Facet* nearest = polytope.facets;
    float height = -kHuge;
    for (const Polytope::Facet& facet : polytope) {
      const float own = facet.alive ? facet.heightOf(origin) : -kHuge;
      if (own > height) nearest = &facet;
      height = maxOf(height, own);
    }
    // The true gap is between the best so far and the nearest facet's.
    if (height < maxOf(-maxDepth, best.gap * (1.0f - slack)) * polytope.scale) return;
    sample(-nearest->normal);
    if (best.gap > 0.0f || nearest->heightOf(polytope.toLattice(points[count - 1])) <= kFlat) return;
    polytope.add(count - 1);
  }
}

}  // namespace

Proximity findProximity(const Core& first, const Core& second, Vec3 guess, const SearchLimits& limits) {
  const float radius = first.radius + second.radius;
  Proximity found = climb(first, second, guess, limits);
  // Shapes that were shrunk touch when their cores overlap by as much. A lesser overlap proves them apart,
  // but one that deep may be the far side of a thin shape.
  const float shallow =
      limits.shallowShare * minOf(first.outerRadius, second.outerRadius) - 0.9f * minOf(radius, 0.0f);
  if (found.separation.gap < -shallow - 1e-6f) {
    Separation best = found.separation;
    expand(first, second, minOf(limits.maxDepth, kMaxCoordinate) - minOf(radius, 0.0f), limits.depthSlack,
           best);
    if (best.gap > found.separation.gap) found = climb(first, second, best.normal, limits);
  }
  found.separation.gap -= radius;
  return found;
}

float gapAlong(const Core& first, const Core& second, Vec3 normal) {
  Float4 source;
  return dot(normal, toVec3(supportOfDifference(first, second, toFloat4(normal), source))) - first.radius -
         second.radius;
}

void snapToFace(const Core& first, const Core& second, float tolerance, Separation& separation,
                Face& firstFace, Face& secondFace) {
  first.supportFace(separation.normal, second, firstFace);
  second.supportFace(-separation.normal, first, secondFace);
  // Flat faces before the normals of segments, which are only square to them.
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Face& face = attempt % 2 == 0 ? firstFace : secondFace;
    const Vec3 normal = attempt % 2 == 0 ? face.normal : -face.normal;
    if ((attempt < 2 ? face.count < 3 : face.count != 2) || dot(normal, separation.normal) < kNearNormal)
      continue;
    const float gap = gapAlong(first, second, normal);
    if (gap < separation.gap - tolerance) continue;
    separation = {normal, gap};
    // A round side's segment moves with the normal.
    if (firstFace.count == 2) first.supportFace(normal, second, firstFace);
    if (secondFace.count == 2) second.supportFace(-normal, first, secondFace);
    return;
  }
}

}  // namespace scree
