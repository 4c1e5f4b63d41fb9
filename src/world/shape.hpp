#pragma once

#include "convex/convex.hpp"
#include "voxels/grid.hpp"

// A shape is an index into parallel arrays of `Placement`, `Shape` and the broad phase's `Proxy`.
namespace scree {

/// How a pair mixes a material value. The higher of the two wins.
enum class Combine : uint32_t { Average, Minimum, Multiply, Maximum };

struct Material {
  float friction = 0.6f;
  /// Negative: the same as `friction`.
  float staticFriction = -1.0f;
  float restitution = 0.0f;
  Combine frictionCombine = Combine::Average;
  Combine restitutionCombine = Combine::Average;
};

struct ShapeSettings {
  /// Its kind may change only among the convex ones.
  Geometry geometry;
  Transform local;
  Material material;
  float density = 1000.0f;
  uint32_t isTrigger = 0;
  /// Acts while it is a trigger box or plane.
  Fluid fluid{};
  /// A ball holds on a slope whose tangent is less.
  float rollingResistance = 0.0f;
  /// Of a conveyor belt, in the shape's own frame.
  Float3 surfaceVelocity = kZero;
};

/// What contacts and queries read of a shape, in one cache line.
struct alignas(16) Placement {
  Geometry geometry;
  /// Of its centre, in the world. See `centeredPose`.
  Transform pose;
  /// kNone once the shape is gone.
  uint32_t body = kNone;
  /// The public id: counts up from 1, in the order of creation.
  uint32_t id = 0;
  /// The body's next shape.
  uint32_t next = kNone;
  uint8_t layer = 0;
  bool isTrigger = false;
  /// Its local pose is not the identity.
  bool offset = false;
  /// It has restitution.
  bool bouncy = false;
};

static_assert(sizeof(Placement) == 64);

struct Shape {
  ShapeSettings settings;
  /// The body's previous shape.
  uint32_t previous = kNone;
  /// In a compound: the first of its own among the body's ends. See dynamics/pair_ends.hpp.
  uint32_t firstEnd = kNone;
};

}  // namespace scree
