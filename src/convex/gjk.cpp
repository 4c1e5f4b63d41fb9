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
/// The target's height above the best plane, at first, after a close guess and at least, as shares of the
/// smaller shape's size.
constexpr float kFirstLift = 0.5f, kSeededLift = 0.03f, kLeastLift = 2e-3f;
/// Shapes that are this share of the smaller's size past the gap of interest need no better bound.
constexpr float kFarShare = 0.15f;
/// A face whose normal is further off than about 3° is not tried.
constexpr float kNearNormal = 0.9985f;

/// The differences around a close guess are sampled this far from it, in rad.
constexpr float kSeedAngle = 0.03f;

/// The difference that is least along `normal`.
[[gnu::noinline]] Float4 supportOfDifference(const Core& first, const Core& second, Float4 normal,
                                             Float4& source) {
  source = second.support(-normal);
  return source - first.support(normal);
}

/// GJK finds the point of the differences that is nearest to the origin, but only if the origin is outside.
/// So while the cores are close or overlap, it is aimed at a target that is sure to be outside: the origin's
/// projection on the best plane so far, lifted off it. The direction to the nearest point is then always a
/// normal with a gap at least as wide. That climbs to the best normal near the guess, and to the best of all
/// if the cores are apart. The result is between the cores.
Proximity climb(const Core& first, const Core& second, const Vec3& guess, const SearchLimits& limits) {
  const float span = first.outerRadius + second.outerRadius;
  const float size = maxOf(minOf(first.outerRadius, second.outerRadius), 0.02f * span + 1e-9f);
  const float rounding = kRounding * (span + largest(absOf(second.center - first.center)));
  const float tolerance = rounding + limits.precision * minOf(first.outerRadius, second.outerRadius);
  const float leastLift = kLeastLift * size, maxGap = limits.maxGap + first.radius + second.radius;
  Float4 bestNormal = toFloat4(guess), source;
  Float4 point = supportOfDifference(first, second, bestNormal, source);
  float bestGap = dot3(bestNormal, point);
  Simplex simplex(point, source);
  // A high target turns the normal gently, and a low one finishes fast.
  float lift = kFirstLift * size;
  if (limits.guessIsClose && bestGap <= maxGap) {
    // Three normals around it mostly find the corners of the facet that holds the answer.
    const Vec3 side = perpendicular(guess) * kSeedAngle;
    const Float4 u = toFloat4(side), v = toFloat4(cross(guess, side) * 0.866f);
    const Float4 tilts[3] = {u, v - 0.5f * u, -v - 0.5f * u};
    for (int i = 0; i < 3; ++i)
      simplex.points[i + 1] =
          supportOfDifference(first, second, bestNormal + tilts[i], simplex.sources[i + 1]);
    simplex.count = 4;
    lift = kSeededLift * size;
  }
  for (int step = 0;; ++step) {
    const bool far = bestGap > maxGap;
    if (bestGap > maxGap + kFarShare * size) break;
    const Float4 target = bestNormal * (far ? 0.0f : minOf(bestGap - lift, 0.0f));
    const Float4 way = simplex.reduce(target, 0.5f * rounding);
    const float distance = sqrtOf(dot3(way, way));
    if (step == kMaxSteps || distance < 1e-12f || (far && 2.0f * bestGap > distance + maxGap)) break;
    const Float4 normal = way / distance;
    point = supportOfDifference(first, second, normal, source);
    const float gap = dot3(normal, point), gain = gap - bestGap;
    // Whether no difference is nearer to the target than the simplex is.
    const bool settled = dot3(normal, simplex.points[0] - point) <= tolerance;
    if (gain > (settled ? -tolerance : 0.0f)) {
      bestNormal = normal;
      bestGap = gap;
    }
    if (!settled) {
      simplex.add(point, source);
      lift = maxOf(0.5f * lift, leastLift);
      continue;
    }
    // The next target would be the same if this one is on the line of the normal through the origin.
    const Float4 aside = target - normal * dot3(normal, target);
    if (dot3(aside, aside) <= 25.0f * tolerance * tolerance || (gain <= tolerance && lift == leastLift))
      break;
    lift = leastLift;
  }
  return {{toVec3(bestNormal), bestGap}, simplex.source()};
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
    const Vec3 point = toVec3(supportOfDifference(first, second, toFloat4(normal), source));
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
  Proximity found = climb(first, second, guess, limits);
  // Shapes that were shrunk touch when their cores overlap by as much.
  const float shallow =
      limits.shallowShare * minOf(first.outerRadius, second.outerRadius) - 1.1f * minOf(radius, 0.0f);
  if (found.separation.gap < -shallow - 1e-6f) {
    Separation best = found.separation;
    expand(first, second, minOf(limits.maxDepth, kMaxCoordinate) - minOf(radius, 0.0f), best);
    if (best.gap > found.separation.gap) found = climb(first, second, best.normal, limits);
  }
  found.separation.gap -= radius;
  return found;
}

float gapAlong(const Core& first, const Core& second, const Vec3& normal) {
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
