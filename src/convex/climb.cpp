#include "convex/climb.hpp"

#include "convex/simplex.hpp"

namespace scree {
namespace {

/// Polyhedra take a few steps. On a curved surface each halves the error in the normal's angle.
constexpr int kMaxSteps = 40;
/// What rounding leaves of a gap, as a share of the shapes' sizes.
constexpr float kRounding = 5e-7f;
/// The target's height above the best plane, at first, after a close guess and at least, as shares of the
/// smaller shape's size.
constexpr float kFirstLift = 0.5f, kSeededLift = 0.1f, kLeastLift = 2e-3f;
/// Shapes that are this share of the smaller's size past the gap of interest need no better bound.
constexpr float kFarShare = 0.03f;

/// The differences around a close guess are sampled this far from it, in rad.
constexpr float kSeedAngle = 0.1f;

}  // namespace

[[gnu::noinline]] Float4 supportOfDifference(const Core& first, const Core& second, Float4 normal,
                                             Float4& source) {
  source = second.supportInLine(-normal);
  return source - first.supportInLine(normal);
}

// GJK finds the point of the differences that is nearest to the origin, but only if the origin is outside.
// So while the cores are close or overlap, it is aimed at a target that is sure to be outside: the origin's
// projection on the best plane so far, lifted off it. The direction to the nearest point is then always a
// normal with a gap at least as wide. That climbs to the best normal near the guess, and to the best of all
// if the cores are apart. The result is between the cores.
Proximity climb(const Core& first, const Core& second, Vec3 guess, const SearchLimits& limits) {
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
  bool settled = false;
  for (int step = 0;; ++step) {
    const bool far = bestGap > maxGap;
    if (bestGap > maxGap + kFarShare * size) break;
    const Float4 target = bestNormal * (far ? 0.0f : minOf(bestGap - lift, 0.0f));
    const auto [normal, distance] = simplex.reduce(target, 0.5f * rounding);
    if (step == kMaxSteps || distance < 1e-12f || (far && 2.0f * bestGap > distance + maxGap)) break;
    // A facet that is nearest to the new target too would give the same normal again.
    if (settled && simplex.count == 3) break;
    point = supportOfDifference(first, second, normal, source);
    const float gap = dot3(normal, point), gain = gap - bestGap;
    // Whether no difference is nearer to the target than the simplex is.
    settled = dot3(normal, simplex.points[0] - point) <= tolerance;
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

}  // namespace scree
