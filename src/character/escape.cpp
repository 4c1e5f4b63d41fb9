#include "character/escape.hpp"

namespace scree {
namespace {

constexpr int kMaxPushes = 12;
/// What pushes a character down more steeply than this is on top of it.
constexpr float kMinRoofCosine = 0.7f;

/// Pushes out of the deepest overlap, again and again. The deepest is never a seam. False if that did not do
/// it.
bool pushOut(const Surroundings& around, float minGroundCosine, Vec3& position) {
  for (int push = 0;; ++push) {
    const Separation worst = around.deepest(position);
    if (worst.gap >= -kRestingShare * around.tolerance) return true;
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

/// What the bare shape overlaps at zero.
struct Overlaps {
  /// The least among the composites; vast without any.
  float escapeLimit = kHuge;
  bool withKinematic = false;
};

Overlaps findOverlaps(const Surroundings& around, const Geometry& convex) {
  const Path path{convex, {kZero, around.rotation}};
  Overlaps found;
  around.forEach(path, [&](const Piece& piece) {
    if (gapBetween(convex, path.pose, piece) >= -around.tolerance) return 0.0f;
    const ShapeView whole = viewOf(around.world, piece.shape);
    if (isComposite(whole.geometry)) found.escapeLimit = minOf(found.escapeLimit, escapeLimitOf(whole));
    if (around.typeOf(piece.shape) == BodyType::Kinematic) found.withKinematic = true;
    return 0.0f;
  });
  return found;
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

// A character that is pressed on, by something kinematic or from above, while it is against a floor or a
// ceiling, is being crushed: it gets out only by a way no longer than it is wide. One that is merely sunk
// into something, as when it is put down too low or is built over, takes any way out.
//
// Merged boxes do not tell which of their cells it started in. So among voxels the way out is kept too short
// to hold a whole cell between where it starts and where it ends.
bool escapeOverlaps(Surroundings& around, const Geometry& convex, float skin, float minGroundCosine,
                    Vec3& position) {
  const float near = innerRadius(convex) + 2.0f * skin;
  if (fitIn(around, convex, skin, minGroundCosine, near, position)) return true;
  const auto [cellSize, withKinematic] = findOverlaps(around, convex);
  const bool inVoxels = cellSize < kHuge;
  const float width = 2.0f * (maxOf(convex.half.x, convex.half.z) + convex.radius + skin);
  const Vec3 headroom = around.up * (0.25f * width);
  const bool pressed =
      withKinematic || (!inVoxels && dot(around.deepest(kZero).normal, around.up) < -kMinRoofCosine);
  const bool caught =
      pressed && !(isWayClear(around, convex, headroom) && isWayClear(around, convex, -headroom));
  const float longest = caught ? width : kHuge;
  if (!inVoxels && fitIn(around, convex, skin, minGroundCosine, longest, position)) return true;

  // The nearest way out upwards or to one of four sides. The shape is bare by now.
  float nearest = kHuge;
  for (int way = 0; way < 5; ++way) {
    const int axis = way == 0 ? 1 : (way < 3 ? 0 : 2);
    const Vec3 direction = rotate(around.rotation, alongAxis(axis, way == 2 || way == 4 ? -1.0f : 1.0f));
    const float limit =
        minOf(longest, 2.0f * (at(convex.half, axis) + convex.radius) + (inVoxels ? 0.99f * cellSize : 0.0f));
    const float distance = exitDistance(around, direction, limit);
    if (distance <= limit && distance < nearest && isWayClear(around, convex, direction * distance)) {
      nearest = distance;
      position = direction * distance;
    }
  }
  if (nearest == kHuge) return false;
  fitIn(around, convex, skin, minGroundCosine, near, position);
  return true;
}

}  // namespace scree
