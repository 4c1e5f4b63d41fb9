#pragma once

#include "query/pieces.hpp"

namespace scree {

/// Lowers a wheel along its strut until it rests on a shape. It passes walls, and whatever is above the top
/// of its strut. In the wheel's frame the origin is that top, x is the axle, and the hub moves down the y
/// axis.
struct WheelCast {
  const World& world;
  /// The wheel's frame, in the world.
  Transform frame;
  const WheelSettings& settings;
  /// The furthest that the hub goes, in m.
  float reach;
  /// Those of `frame`.
  Mat3 axes = toMatrix(frame.rotation);
  /// Of all that it can rest on, in the world.
  Aabb bounds = around(frame.position - axes[1] * half().y, rotateExtents(axes, half()));

  // The highest rest so far, in the wheel's frame.

  /// How far down the hub is. Negative if the ground is nearer than the wheel's radius.
  float length = reach;
  Vec3 point = kZero;
  /// The normal of the face that `point` is on, scaled to a y of 1. The tread may lean on its edge.
  Vec3 face = kUp;
  /// With world axes, from the top of the strut. Its shape is kNone if the wheel rests on nothing.
  Piece piece{};

  /// The half extents of the box that holds all that it can rest on. Its top is at the origin.
  [[nodiscard]] SCREE_INLINE Vec3 half() const {
    return {0.5f * settings.width, 0.5f * (reach + settings.radius), settings.radius};
  }
  /// The order of the shapes does not matter.
  void lowerOnto(uint32_t shape);

 private:
  /// Ground that leans more than 80° from the strut is a wall. This is the cosine.
  static constexpr float kMinGroundCosine = 0.17f;

  /// By the general cast.
  void lowerOntoPieces(uint32_t shape);
  /// In closed form. What is solid under a height field is for the chassis to come out of.
  void lowerOntoTriangles(uint32_t shape, const ShapeView& view);
  /// Keeps a rest if it is the highest so far, and says so.
  bool offer(uint32_t shape, float drop, Vec3 touch, Vec3 normal);
};

}  // namespace scree
