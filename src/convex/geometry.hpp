#pragma once

#include "math/vector.hpp"

// The kinds of shape, and what the rest of the engine may know of them. See docs/adding-a-shape.md.
namespace scree {

/// Saves hold these numbers, so a new kind goes last. Their order means nothing.
enum class ShapeKind : uint32_t {
  Sphere,
  Capsule,
  Box,
  Plane,
  Voxels,
  Cylinder,
  Cone,
  Hull,
  Mesh,
  HeightField
};
inline constexpr uint32_t kShapeKindCount = static_cast<uint32_t>(ShapeKind::HeightField) + 1;

/// Which code serves a kind.
enum class ShapeFamily : uint8_t {
  /// A box, its core, grown by a radius. A sphere's core is a point and a capsule's a segment along y.
  RoundedBox,
  /// Two discs on the y axis, and all between them.
  Frustum,
  Hull,
  /// Solid below y = 0.
  Plane,
  /// Made of convex pieces, which a provider in src/shapes gives on demand.
  Composite,
};

struct ShapeTraits {
  ShapeFamily family;
  /// Of two shapes, the one of higher rank is the first of their pair, and contacts are found in its frame.
  uint8_t rank;
};

constexpr ShapeTraits traitsOf(ShapeKind kind) {
  switch (kind) {
    case ShapeKind::Sphere:
      return {ShapeFamily::RoundedBox, 0};
    case ShapeKind::Capsule:
      return {ShapeFamily::RoundedBox, 1};
    case ShapeKind::Cylinder:
      return {ShapeFamily::Frustum, 2};
    case ShapeKind::Cone:
      return {ShapeFamily::Frustum, 3};
    case ShapeKind::Hull:
      return {ShapeFamily::Hull, 4};
    case ShapeKind::Box:
      return {ShapeFamily::RoundedBox, 9};
    case ShapeKind::Plane:
      return {ShapeFamily::Plane, 10};
    case ShapeKind::Voxels:
      return {ShapeFamily::Composite, 20};
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      return {ShapeFamily::Composite, 30};
  }
  __builtin_unreachable();
}

/// A shape in its own frame. Lengths are in m.
struct Geometry {
  ShapeKind kind : 8 = ShapeKind::Sphere;
  /// Its shared geometry, as an index into the store of core/resource.hpp, or zero.
  uint32_t resource : 24 = 0;
  union {
    /// The half extents of a primitive's core.
    Float3 half = kZero;
    /// Of shared geometry, by axis. It may be negative.
    Float3 scale;
  };
  union {
    /// By which a convex shape's core is grown. A user's cylinder, cone or hull has none.
    float radius = 0.0f;
    /// Of voxels.
    float cellSize;
    /// Of a mesh: not zero if only the fronts of its triangles collide.
    uint32_t oneSided;
    /// Of a height field: how far under its surface it is solid.
    float thickness;
  };

  constexpr Geometry() = default;
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr Geometry(ShapeKind kind, Vec3 half = kZero, float radius = 0.0f, uint32_t resource = 0)
      : kind(kind), resource(resource), half(half), radius(radius) {}
};
static_assert(sizeof(Geometry) == 20, "A Placement must fit one cache line");

SCREE_INLINE Geometry makeSphere(float radius) { return {ShapeKind::Sphere, kZero, radius}; }
SCREE_INLINE Geometry makeBox(Vec3 half) { return {ShapeKind::Box, half, 0.0f}; }
SCREE_INLINE Geometry makeCapsule(float radius, float halfHeight) {
  return {ShapeKind::Capsule, {0.0f, halfHeight, 0.0f}, radius};
}

SCREE_INLINE Geometry makeCylinder(float radius, float halfHeight) {
  return {ShapeKind::Cylinder, {radius, halfHeight, radius}};
}
SCREE_INLINE Geometry makeCone(float radius, float halfHeight) {
  return {ShapeKind::Cone, {radius, halfHeight, radius}};
}
SCREE_INLINE Geometry makeHull(uint32_t resource, Vec3 scale) {
  return {ShapeKind::Hull, scale, 0.0f, resource};
}

/// Of each component of a scale, in size.
inline constexpr float kMinScale = 1e-6f, kMaxScale = 1e6f;

/// Whether each component is from `low` to `high`. NaN is not.
inline bool isWithin(Vec3 v, float low, float high) {
  return (laneBits((v.lanes() >= low) & (v.lanes() <= high)) & 7) == 7;
}
inline bool isValidSize(Vec3 size) { return isWithin(size, 0.0f, kMaxSize); }
inline bool isValidScale(Vec3 scale) { return isWithin(absOf(scale), kMinScale, kMaxScale); }
inline bool isValidPrimitive(const Geometry& geometry) {
  return geometry.resource == 0 && isValidSize(geometry.half) && isValidSize(Vec3(geometry.radius));
}

/// The kinds of a family, a bit each, so that a test of family is a shift and no load.
consteval uint32_t kindsOf(ShapeFamily family) {
  uint32_t kinds = 0;
  for (uint32_t kind = 0; kind < kShapeKindCount; ++kind)
    kinds |= traitsOf(static_cast<ShapeKind>(kind)).family == family ? 1u << kind : 0;
  return kinds;
}

SCREE_INLINE bool isAmong(ShapeKind kind, uint32_t kinds) {
  return ((kinds >> static_cast<uint32_t>(kind)) & 1) != 0;
}
SCREE_INLINE bool isRoundedBox(const Geometry& geometry) {
  return isAmong(geometry.kind, kindsOf(ShapeFamily::RoundedBox));
}
SCREE_INLINE bool isFrustum(const Geometry& geometry) {
  return isAmong(geometry.kind, kindsOf(ShapeFamily::Frustum));
}
SCREE_INLINE bool isHull(const Geometry& geometry) { return geometry.kind == ShapeKind::Hull; }
SCREE_INLINE bool isComposite(const Geometry& geometry) {
  return isAmong(geometry.kind, kindsOf(ShapeFamily::Composite));
}
SCREE_INLINE bool isConvex(const Geometry& geometry) {
  return !isAmong(geometry.kind, kindsOf(ShapeFamily::Plane) | kindsOf(ShapeFamily::Composite));
}
/// False for a plane, which no tree can hold.
SCREE_INLINE bool isBounded(const Geometry& geometry) { return geometry.kind != ShapeKind::Plane; }
/// Whether turning it about its centre changes nothing.
SCREE_INLINE bool isIsotropic(const Geometry& geometry) { return geometry.kind == ShapeKind::Sphere; }
/// Whether turning it about its own y axis changes nothing.
SCREE_INLINE bool isAxisymmetric(const Geometry& geometry) {
  return isIsotropic(geometry) || geometry.kind == ShapeKind::Capsule || isFrustum(geometry);
}
SCREE_INLINE uint32_t rankOf(const Geometry& geometry) { return traitsOf(geometry.kind).rank; }

/// The plane that best parts two shapes.
struct Separation {
  /// Of unit length.
  Vec3 normal;
  /// Between the shapes along the normal, in m. Negative, it is minus the depth. Positive, it is the
  /// distance, except between boxes that are turned, where it may be less.
  float gap;
};

/// Of a solid of even density, in its own frame.
struct MassProperties {
  /// In m³.
  float volume = 0.0f;
  Vec3 centroid = kZero;
  /// The inertia tensor of one kilogram, about the centroid, in m².
  Mat3 inertia{kZero, kZero, kZero};
};

inline Mat3 diagonalMatrix(Vec3 entries) {
  return {{entries.x, 0.0f, 0.0f}, {0.0f, entries.y, 0.0f}, {0.0f, 0.0f, entries.z}};
}

}  // namespace scree
