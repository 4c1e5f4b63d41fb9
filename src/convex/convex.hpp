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
/// - `faceGap(point)`: a plane that touches its core, and the point's height above that. Outside the core the
///   height is positive, and inside it is minus the depth. Rays use it, except on rounded boxes.
template <class Visit>
SCREE_INLINE auto visitConvex(const Geometry& convex, const Visit& visit) {
  if (isFrustum(convex)) return visit(Frustum{convex});
  if (isHull(convex)) return visit(ScaledHull{convex});
  // A plane has no size, and so answers as the point at its origin.
  return visit(RoundedBox{convex});
}

/// The pose of a shape's centre, given that of its own frame. Only a convex shape's can differ.
[[nodiscard]] Transform centeredPose(const Geometry& geometry, const Transform& pose);

/// Of a sphere about the centre that lies within the shape, and is the largest such or near it.
[[nodiscard]] float innerRadiusOfAny(const Geometry& convex);
/// The same, with the commonest kinds in line where a step asks it of every body.
[[nodiscard]] SCREE_SHARED float innerRadius(const Geometry& convex) {
  return isRoundedBox(convex) ? RoundedBox{convex}.innerRadius() + convex.radius : innerRadiusOfAny(convex);
}
/// Of a sphere about the centre that holds the shape, and is the smallest such or near it.
[[nodiscard]] float outerRadius(const Geometry& convex);

/// The farthest point of its core along a `direction` of about unit length, both in its own axes.
[[nodiscard]] Float4 supportOf(const Geometry& convex, Float4 direction);

/// The half extents of the smallest axis-aligned box about the centre that holds the turned shape.
[[nodiscard]] Vec3 extentsOf(const Geometry& convex, const Mat3& axes);
[[nodiscard]] Vec3 extentsOf(const Geometry& convex, Quat rotation);
inline Aabb boundsOf(const Geometry& convex, const Transform& pose) {
  return around(pose.position, extentsOf(convex, pose.rotation));
}

/// How far the shape reaches from its centre along the unit `direction`.
[[nodiscard]] float reachAlong(const Geometry& convex, Quat rotation, Vec3 direction);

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
[[nodiscard]] float reachAlong(const Convex& convex, Vec3 direction);
/// The same for the core of a rounded box or of a hull, along four directions.
[[nodiscard]] Float4 reachAlong(const Convex& convex, const Vec3x4& directions);

}  // namespace scree
