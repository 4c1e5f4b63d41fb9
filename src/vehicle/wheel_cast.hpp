#pragma once

#include "query/pieces.hpp"

namespace scree {

/// Lowers a wheel along its strut until it rests on a shape. It passes walls, and whatever is above the top
/// of its strut. In the wheel's frame the origin is that top, x is the axle, and the hub moves down the y
/// axis.
struct WheelCast {
  const World& world;
  /// The wheel's frame, in the world.
  const Transform& frame;
  const WheelSettings& settings;
  /// The furthest that the hub goes, in m.
  float reach;

  // The highest rest so far, in the wheel's frame.

  /// How far down the hub is. Negative if the ground is nearer than the wheel's radius.
  float length = reach;
  Vec3 point = kZero;
  /// The normal of the face that `point` is on, scaled to a y of 1. The tread may lean on its edge.
  Vec3 face = kUp;
  /// With world axes, from the top of the strut. Its shape is kNone if the wheel rests on nothing.
  Piece piece{};

  /// Of all that it can rest on, in a space where the wheel's frame is `pose`.
  [[nodiscard]] Aabb boundsAt(const Transform& pose) const;
  /// The order of the shapes does not matter.
  void lowerOnto(uint32_t shape);
};

}  // namespace scree
