#pragma once

#include "world/world.hpp"

// Continuous collision. A body that would pass into something within a step is stopped where it touches and
// keeps its velocity; the next step's contact does the rest. One that only grazes a static surface slides on
// along it. Sweeps follow each shape's centre without turning it, but see the turn of what it meets.
namespace scree {

/// How deep a body with joints may be left to sink into a static shape, in m.
inline constexpr float kMaxSink = 0.35f;

/// Stops a fast body, whose poses are set but whose shapes are not yet placed, at the first shape that does
/// not move. Safe on many threads; the static tree must be fresh. Returns whether it has joints and may meet
/// one in its next step, for which `lookToImpact` then needs its pairs.
bool sweepAgainstStatics(World& world, uint32_t body, float dt);

/// Stops a `continuous` body at the first moving shape, after all have taken their new poses.
void sweepAgainstMoving(World& world, uint32_t body);

/// Wakes the sleeping `continuous` bodies near the path of a fast one, so that they can be swept against it.
void wakeContinuousInPath(World& world, uint32_t body);

/// How far the narrow phase looks ahead for a pair.
struct Outlook {
  /// How the second shape will move against the first, or zero.
  Vec3 approach;
  /// How far apart the shapes get points, in m.
  float margin;
};

/// A sweep takes a body back alone, which would tear its joints open. So contacts must stop such a body,
/// however far its `motion` goes. This makes them look as far as the first impact of the pair's second shape.
/// Their margin also grows, by up to the length of that motion where it comes head on, or a foot would pivot
/// on its toe, through the floor.
void lookToImpact(const World& world, const Pair& pair, Vec3 motion, Outlook& outlook);

/// Whether a convex shape's last step took it into `other` from outside.
[[nodiscard]] bool sweptInto(const World& world, uint32_t shape, uint32_t other);

}  // namespace scree
