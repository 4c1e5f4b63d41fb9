#include "character/escape.hpp"

namespace scree {
namespace {

constexpr int kMaxPushes = 12;

/// Pushes out of the deepest overlap, again and again. The deepest is never a seam. False if that did not do
/// it.
bool pushOut(const Surroundings& around, float minGroundCosine, Vec3& position) {
  for (int push = 0;; ++push) {
    const Separation worst = around.deepest(position);
    if (worst.gap >= -0.25f * around.tolerance) return true;
    if (push == kMaxPushes) return worst.gap >= -around.tolerance;
    // Straight up, it cannot creep down a slope. Under a ceiling that never ends, so the normal takes over.
    const float cosine = dot(worst.normal, around.up);
    position -=
        (push < 3 && cosine >= maxOf(minGroundCosine, 0.5f) ? around.up / cosine : worst.normal) * worst.gap;
  }
}

/// Whether the bare shape can go from zero to `position` and meet only what it starts in.
bool isWayClear(const Surroundings& around, const Geometry& convex, const Vec3& position) {
  const Path path{convex, {kZero, around.rotation}, unitOr(position, around.up), length(position)};
  bool clear = true;
  around.forEach(path, [&](const Piece& piece) {
    Impact impact;
    if (!around.isDynamic(piece.shape) &&
        findImpact(convex, path.pose, path.direction, path.distance, piece, around.tolerance, impact) &&
        !impact.inside && impact.firmDistance < path.distance) {
      clear = false;
    }
    return path.distance;
  });
  return clear;
}

/// How far along `direction` the shape with its skin is first free, or more than `limit`.
float exitDistance(const Surroundings& around, const Vec3& direction, float limit) {
  float distance = 0.0f;
  for (int round = 0; round < kMaxPushes && distance <= limit; ++round) {
    const Vec3 position = direction * distance;
    float further = 0.0f;
    around.forEach({around.skinShape, {position, around.rotation}}, [&](const Piece& piece) {
      Transform pose;
      const Geometry& convex = around.shapeFor(piece, position, pose);
      if (gapBetween(convex, pose, piece) >= -around.tolerance) return 0.0f;
      // The way out is where it is met on the way back in.
      pose.position += direction * (2.0f * limit);
      Impact impact;
      if (findImpact(convex, pose, -direction, kHuge, piece, around.tolerance, impact)) {
        further = maxOf(further, 2.0f * limit - impact.distance);
      }
      return 0.0f;
    });
    if (further == 0.0f) return distance;
    distance += further;
  }
  return kHuge;
}

/// The least escape limit among the composites that the shape overlaps at zero; vast without any.
float overlappedEscapeLimit(const Surroundings& around, const Geometry& convex) {
  const Path path{convex, {kZero, around.rotation}};
  float size = kHuge;
  around.forEach(path, [&](const Piece& piece) {
    const ShapeView whole = viewOf(around.world, piece.shape);
    if (isComposite(whole.geometry) && gapBetween(convex, path.pose, piece) < -around.tolerance) {
      size = minOf(size, escapeLimitOf(whole));
    }
    return 0.0f;
  });
  return size;
}

/// Tries ever thinner skins, and then without dynamic bodies, until pushes free it within `limit` of
/// `position`.
bool fitIn(Surroundings& around, const Geometry& convex, float skin, float minGroundCosine, float limit,
           Vec3& position) {
  for (int attempt = 0; attempt < 6; ++attempt) {
    around.ignoresDynamic = (attempt & 1) != 0;
    around.setSkin(convex, attempt < 2 ? skin : (attempt < 4 ? 0.25f * skin : 0.0f));
    Vec3 trial = position;
    const bool isFree = pushOut(around, minGroundCosine, trial);
    const float shift = length(trial - position);
    const bool found =
        isFree && shift <= limit &&
        (length(trial) <= minOf(2.0f * skin, innerRadius(convex)) || isWayClear(around, convex, trial));
    around.ignoresDynamic = false;
    if (found) {
      position = trial;
      return true;
    }
  }
  return false;
}

}  // namespace

// Merged boxes do not tell which of their cells it started in. So among voxels the way out is kept too short
// to hold a whole cell between where it starts and where it ends.
bool escapeOverlaps(Surroundings& around, const Geometry& convex, float skin, float minGroundCosine,
                    Vec3& position) {
  const float near = innerRadius(convex) + 2.0f * skin;
  if (fitIn(around, convex, skin, minGroundCosine, near, position)) return true;
  const float cellSize = overlappedEscapeLimit(around, convex);
  const bool inVoxels = cellSize < kHuge;
  if (!inVoxels && fitIn(around, convex, skin, minGroundCosine, kHuge, position)) return true;

  // The nearest way out upwards or to one of four sides. The shape is bare by now.
  float nearest = kHuge;
  for (int way = 0; way < 5; ++way) {
    const int axis = way == 0 ? 1 : (way < 3 ? 0 : 2);
    const Vec3 direction = rotate(around.rotation, alongAxis(axis, way == 2 || way == 4 ? -1.0f : 1.0f));
    const float limit = 2.0f * (at(convex.half, axis) + convex.radius) + (inVoxels ? 0.99f * cellSize : 0.0f);
    const float distance = exitDistance(around, direction, limit);
    if (distance <= limit && distance < nearest && isWayClear(around, convex, direction * distance)) {
      nearest = distance;
      position = direction * distance;
    }
  }
  if (nearest == kHuge) return !inVoxels;
  fitIn(around, convex, skin, minGroundCosine, near, position);
  return true;
}

}  // namespace scree
