#include "character/escape.hpp"

namespace scree {
namespace {

constexpr int kMaxPushes = 12;
/// What pushes a character down more steeply than this is on top of it.
constexpr float kMinRoofCosine = 0.7f;

/// Whether the bare shape can go from zero to `position` and meet only what it starts in.
bool isWayClear(Surroundings& around, Float4 position) {
  const Float4 direction = unitOr(position, kUpward);
  const float distance = length(position);
  bool clear = true;
  around.forEach(Float4{}, direction, distance, [&](const Obstacle& obstacle) {
    Impact impact;
    if (around.typeOf(obstacle.piece.shape) != BodyType::Dynamic &&
        findImpact(around.bare, {}, toVec3(direction), distance, obstacle.piece, around.tolerance, impact) &&
        !impact.inside && impact.firmDistance < distance) {
      clear = false;
    }
    return distance;
  });
  return clear;
}

/// How far along `direction` the shape is first free, or more than `limit`.
float exitDistance(Surroundings& around, Float4 direction, float limit) {
  float distance = 0.0f;
  for (int round = 0; round < kMaxPushes && distance <= limit; ++round) {
    const Float4 position = direction * distance;
    float further = 0.0f;
    around.forEach(position, Float4{}, 0.0f, [&](const Obstacle& obstacle) {
      Probe probe = around.probeFor(obstacle.piece, position);
      if (gapBetween(probe.geometry, probe.pose, obstacle.piece) >= -around.tolerance) return 0.0f;
      // The way out is where it is met on the way back in.
      probe.pose.position += toVec3(direction * (2.0f * limit));
      Impact impact;
      if (findImpact(probe.geometry, probe.pose, toVec3(-direction), kHuge, obstacle.piece, around.tolerance,
                     impact))
        further = maxOf(further, 2.0f * limit - impact.distance);
      return 0.0f;
    });
    if (further == 0.0f) return distance;
    distance += further;
  }
  return kHuge;
}

/// Pushes out of the deepest overlap, which is never a seam, again and again. It tries ever thinner skins,
/// each with and then without dynamic bodies, until that frees it within `limit` of `position`.
bool pushOut(Surroundings& around, float skin, float minGroundCosine, float limit, Float4& position) {
  for (int attempt = 0; attempt < 6; ++attempt) {
    around.setSkin(attempt < 2 ? skin : (attempt < 4 ? 0.25f * skin : 0.0f));
    Float4 trial = position;
    float depth = 0.0f;
    for (int push = 0;; ++push) {
      const Overlap overlap = around.overlapAt(trial, attempt % 2 != 0);
      depth = overlap.depth;
      if (depth <= around.slack || push == kMaxPushes) break;
      // Straight up, it cannot creep down a slope. Under a ceiling that never ends, so the normal takes over.
      const float cosine = upwardOf(overlap.normal);
      trial +=
          (push < 3 && cosine >= maxOf(minGroundCosine, 0.5f) ? kUpward / cosine : overlap.normal) * depth;
    }
    if (depth <= around.tolerance && length(trial - position) <= limit &&
        (length(trial) <= minOf(2.0f * skin, around.innerRadius) || isWayClear(around, trial))) {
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
bool escapeOverlaps(Surroundings& around, float skin, float minGroundCosine, Float4& position) {
  const float near = around.innerRadius + 2.0f * skin;
  if (pushOut(around, skin, minGroundCosine, near, position)) return true;
  // The shape is bare by now.
  const Overlap overlap = around.overlapAt(position, false);
  const bool inVoxels = overlap.escapeLimit < kHuge;
  const Float4 size = 2.0f * (around.bare.half.lanes() + around.bare.radius);
  const float width = maxOf(size[0], size[2]) + 2.0f * skin;
  const Float4 headroom = kUpward * (0.25f * width);
  const bool pressed = overlap.withKinematic || (!inVoxels && upwardOf(overlap.normal) < -kMinRoofCosine);
  const bool caught = pressed && !(isWayClear(around, headroom) && isWayClear(around, -headroom));
  const float longest = caught ? width : kHuge;
  if (!inVoxels && pushOut(around, skin, minGroundCosine, longest, position)) return true;

  // The nearest way out upwards or to one of four sides.
  float nearest = kHuge;
  for (int way = 0; way < 5; ++way) {
    const int axis = way == 0 ? 1 : (way < 3 ? 0 : 2);
    const Float4 direction = xyz::alongAxis(axis, way == 2 || way == 4 ? -1.0f : 1.0f);
    const float limit =
        minOf(longest, dot(size, absOf(direction)) + (inVoxels ? 0.99f * overlap.escapeLimit : 0.0f));
    const float distance = exitDistance(around, direction, limit);
    if (distance <= limit && distance < nearest && isWayClear(around, direction * distance)) {
      nearest = distance;
      position = direction * distance;
    }
  }
  if (nearest == kHuge) return false;
  pushOut(around, skin, minGroundCosine, near, position);
  return true;
}

}  // namespace scree
