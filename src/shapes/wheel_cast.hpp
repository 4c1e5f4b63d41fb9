#pragma once

#include "shapes/view.hpp"

// Lowers a wheel along its strut until it rests on a shape. In the wheel's frame the origin is the top of the
// strut, x is the axle, and the hub moves down the y axis.
namespace scree {

struct WheelCast {
  /// The wheel's frame, in the world.
  Transform frame;
  /// In m, as are the next two.
  float radius;
  float halfWidth;
  /// The furthest that the hub goes.
  float reach;

  /// Of all that it can rest on, in world space.
  [[nodiscard]] Aabb bounds() const;
};

/// In the wheel's frame.
struct WheelHit {
  /// How far down the hub is. Negative if the ground is nearer than the wheel's radius.
  float length = kHuge;
  Vec3 point = kZero;
  /// The way that the ground pushes, scaled to a y of 1.
  Vec3 normal = kUp;
  /// The z of that vector for the face that `point` is on. It differs where the tread leans on an edge.
  float faceSlope = 0.0f;
  HitPart part;
};

/// False if the wheel rests on nothing within its reach. It passes walls, and whatever is above the top of
/// its strut.
[[nodiscard]] bool castWheel(const WheelCast& cast, const ShapeView& shape, WheelHit& hit);

}  // namespace scree
