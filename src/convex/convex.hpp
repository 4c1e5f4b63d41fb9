#pragma once

#include "convex/frustum.hpp"
#include "convex/hull.hpp"
#include "convex/rounded_box.hpp"

// What every convex kind answers. The centre of a convex shape is its centroid: each pose that is given with
// one, here and in every later layer, is a pose of that point. `centeredPose` makes one from a user's pose.
namespace scree {

/// Calls `visit` with the struct that serves a convex shape's family. Each has these members, which work
/// along the shape's own axes and from its centre. Those that are not listed serve the functions below.
///
/// - `centroid()`: its centre, in the frame that users give the pose of.
/// - `massProperties()`, `outline(pen)`.
/// - `isValid()`: whether its numbers are such as a user can give.
/// - `support(direction)`: the farthest point of its core, which is the shape without `Geometry::radius`.
/// - `supportFace(query, face)`: the face of its core at that point.
/// - `meetRay(origin, direction, tolerance, hit)`: sets `inside`, or the distance and a normal of any length.
///   Rounded boxes have theirs in ray.cpp.
template <class Visit>
SCREE_INLINE auto visitConvex(const Geometry& convex, const Visit& visit) {
  if (!isRoundedBox(convex)) [[unlikely]] {
    switch (traitsOf(convex.kind).family) {
      case ShapeFamily::Frustum:
        return visit(Frustum(convex));
      case ShapeFamily::Hull:
        return visit(ScaledHull{convex});
      // A plane has no size, and so answers as the point at its origin.
      case ShapeFamily::Plane:
      case ShapeFamily::Composite:
      case ShapeFamily::RoundedBox:
        break;
    }
  }
  return visit(RoundedBox{convex});
}

/// The pose of a shape's centre, given that of its own frame. Only a convex shape's can differ.
SCREE_INLINE Transform centeredPose(const Geometry& geometry, const Transform& pose) {
  if (isRoundedBox(geometry) || !isConvex(geometry)) return pose;
  return {toWorld(pose, visitConvex(geometry, [](auto kind) { return kind.centroid(); })), pose.rotation};
}

/// Of a sphere about the centre that lies within the shape, and is the largest such or near it.
SCREE_INLINE float innerRadius(const Geometry& convex) {
  return visitConvex(convex, [](auto kind) { return kind.innerRadius(); });
}
/// Of a sphere about the centre that holds the shape, and is the smallest such or near it.
SCREE_INLINE float outerRadius(const Geometry& convex) {
  return visitConvex(convex, [](auto kind) { return kind.outerRadius(); });
}

/// The half extents of the smallest axis-aligned box about the centre that holds the turned shape.
SCREE_INLINE Vec3 extentsOf(const Geometry& convex, const Mat3& axes) {
  return visitConvex(convex, [&](auto kind) { return kind.extents(axes); });
}
inline Vec3 extentsOf(const Geometry& convex, const Quat& rotation) {
  return isIsotropic(convex) ? Vec3(convex.radius) : extentsOf(convex, toMatrix(rotation));
}
inline Aabb boundsOf(const Geometry& convex, const Transform& pose) {
  return around(pose.position, extentsOf(convex, pose.rotation));
}

/// How far the shape reaches from its centre along the unit `direction`.
inline float reachAlong(const Geometry& convex, const Quat& rotation, const Vec3& direction) {
  return visitConvex(convex, [&](auto kind) { return kind.reach(unrotate(rotation, direction)); });
}

/// The shape with its surface moved out by `margin`, or in if that is negative.
inline Geometry inflated(Geometry convex, float margin) {
  // A box keeps its sharp edges, which its routines rely on.
  if (convex.kind == ShapeKind::Box) {
    convex.half = convex.half + margin;
  } else {
    convex.radius += margin;
  }
  return convex;
}

/// Whether it is too small to tell from a point, given a `tolerance` in m.
SCREE_INLINE bool isPointLike(const Geometry& convex, float tolerance) {
  return (isRoundedBox(convex) ? largest(convex.half) + convex.radius : outerRadius(convex)) <= tolerance;
}

/// A convex shape in the frame of what it is tested against. A sphere's axes may be left at zero.
struct Convex {
  Geometry geometry;
  Vec3 center;
  Mat3 axes;
};

SCREE_INLINE Aabb boundsOf(const Convex& convex) {
  return around(convex.center, extentsOf(convex.geometry, convex.axes));
}
/// From its centre, along the unit `direction`.
SCREE_INLINE float reachAlong(const Convex& convex, const Vec3& direction) {
  return visitConvex(convex.geometry,
                     [&](auto kind) { return kind.reach(unrotate(convex.axes, direction)); });
}

}  // namespace scree
