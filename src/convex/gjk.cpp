#include "convex/gjk.hpp"

#include "convex/polytope.hpp"
#include "convex/simplex.hpp"

namespace scree {
namespace {

/// Polyhedra take a few steps. On a curved surface each halves the error in the normal's angle.
constexpr int kMaxSteps = 40;
constexpr uint32_t kMaxExpansions = 48;
/// What rounding leaves of a gap, as a share of the shapes' sizes.
constexpr float kRounding = 5e-7f;
/// The target's height above the best plane, at first and at least, as shares of the smaller shape's size.
constexpr float kFirstLift = 0.5f, kLeastLift = 2e-3f;
/// A face whose normal is further off than about 3° is not tried.
constexpr float kNearNormal = 0.9985f;

SCREE_INLINE Float4 supportOfDifference(const Core& first, const Core& second, const Vec3& normal,
                                        Float4& source) {
  const Float4 direction = toFloat4(normal);
  source = second.support(-direction);
  return source - first.support(direction);
}

/// GJK finds the point of the differences that is nearest to the origin, but only if the origin is outside.
/// So while the cores are close or overlap, it is aimed at a target that is sure to be outside: the origin's
/// projection on the best plane so far, lifted off it. The direction to the nearest point is then always a
/// normal with a gap at least as wide. That climbs to the best normal near the guess, and to the best of all
/// if the cores are apart. The result is between the cores.
Proximity climb(const Core& first, const Core& second, const Vec3& guess, float maxGap) {
  const float span = first.outerRadius + second.outerRadius;
  const float tolerance = kRounding * (span + largest(absOf(second.center - first.center)));
  const float size = maxOf(minOf(first.outerRadius, second.outerRadius), 0.02f * span + 1e-9f);
  const float leastLift = kLeastLift * size;
  Simplex simplex;
  Float4 source;
  Float4 point = supportOfDifference(first, second, guess, source);
  simplex.add(point, source);
  Separation best{guess, dot(guess, toVec3(point))};
  // A high target turns the normal gently, which suits a good guess. A low one finishes fast.
  float lift = kFirstLift * size;
  bool settled = false;
  for (int step = 0;; ++step) {
    const bool far = best.gap > maxGap;
    const Vec3 target = far ? kZero : best.normal * minOf(best.gap - lift, 0.0f);
    const Vec3 way = simplex.reduce(toFloat4(target), 0.5f * tolerance);
    const float distance = length(way);
    if (step == kMaxSteps || distance < 1e-12f || (far && best.gap > 0.7f * distance)) break;
    const Vec3 normal = way / distance;
    if (settled && lengthSquared(normal - best.normal) < 1e-12f) break;

    point = supportOfDifference(first, second, normal, source);
    const float gap = dot(normal, toVec3(point)), gain = gap - best.gap;
    // No difference is nearer to the target than the simplex is.
    settled = dot(normal, toVec3(simplex.points[0] - point)) <= tolerance;
    if (gain > (settled ? -tolerance : 0.0f)) best = {normal, gap};
    if (settled && (target == kZero || (gain <= tolerance && lift == leastLift))) break;
    lift = settled ? leastLift : maxOf(0.5f * lift, leastLift);
    if (!settled) simplex.add(point, source);
  }
  return {best, simplex.source()};
}

/// The expanding polytope algorithm: it grows a polytope within the differences, always at the facet that is
/// nearest to the origin, until that facet is on their surface. Improves `best`, which is between the cores.
void expand(const Core& first, const Core& second, float maxDepth, Separation& best) {
  const float scale = Polytope::kRange / (first.outerRadius - first.radius + second.outerRadius -
                                          second.radius + length(second.center - first.center));
  Cell lattice[kMaxExpansions];
  uint32_t count = 0;
  const auto sample = [&](const Vec3& normal) {
    Float4 source;
    const Vec3 point = toVec3(supportOfDifference(first, second, normal, source));
    if (dot(normal, point) > best.gap) best = {normal, dot(normal, point)};
    lattice[count++] = Polytope::toLattice(point * scale);
  };
  const Vec3 side = perpendicular(best.normal);
  const Mat3 axes{best.normal, side, cross(best.normal, side)};
  for (int i = 0; i < 6; ++i) sample(i % 2 == 0 ? axes[i / 2] : -axes[i / 2]);
  Polytope polytope;
  for (Vec3 flat = kUp; !polytope.start(lattice, count, 2.0f, flat);) {
    // Differences that are flat have no depth, and their plane has been tried by now.
    if (count == 12) return;
    sample(flat);
    sample(-flat);
  }
  while (count < kMaxExpansions) {
    const Polytope::Facet* nearest = polytope.facets;
    float height = -kHuge;
    for (const Polytope::Facet& facet : polytope) {
      const float own = facet.alive ? polytope.heightOf(Cell(0), facet) : -kHuge;
      if (own > height) nearest = &facet;
      height = maxOf(height, own);
    }
    if (height < -maxDepth * scale) return;
    sample(Vec3(Vector3<double>(nearest->normal) * -nearest->inverseLength));
    if (best.gap > 0.0f || polytope.heightOf(lattice[count - 1], *nearest) <= 2.0f) return;
    polytope.add(count - 1);
  }
}

}  // namespace

Proximity findProximity(const Core& first, const Core& second, const Vec3& guess,
                        const SearchLimits& limits) {
  const float radius = first.radius + second.radius;
  Proximity found = climb(first, second, guess, limits.maxGap + radius);
  // Shapes that were shrunk touch when their cores overlap by as much.
  const float shallow =
      limits.shallowShare * minOf(first.outerRadius, second.outerRadius) - 1.1f * minOf(radius, 0.0f);
  if (found.separation.gap < -shallow - 1e-6f) {
    Separation best = found.separation;
    expand(first, second, minOf(limits.maxDepth, kMaxCoordinate) - minOf(radius, 0.0f), best);
    if (best.gap > found.separation.gap) found = climb(first, second, best.normal, limits.maxGap + radius);
  }
  found.separation.gap -= radius;
  return found;
}

float gapAlong(const Core& first, const Core& second, const Vec3& normal) {
  Float4 source;
  return dot(normal, toVec3(supportOfDifference(first, second, normal, source))) - first.radius -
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
