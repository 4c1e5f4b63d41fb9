#include "convex/convex.hpp"

namespace scree {
namespace {

float ownReach(const Geometry& convex, Vec3 direction) {
  return dot(toVec3(supportOf(convex, direction.lanes())), direction) + convex.radius;
}

}  // namespace

Transform centeredPose(const Geometry& geometry, const Transform& pose) {
  if (isRoundedBox(geometry) || !isConvex(geometry)) return pose;
  return {toWorld(pose, visitConvex(geometry, [](auto kind) { return kind.centroid(); })), pose.rotation};
}

float innerRadiusOfAny(const Geometry& convex) {
  return visitConvex(convex, [](auto kind) { return kind.innerRadius(); }) + convex.radius;
}

float outerRadius(const Geometry& convex) {
  return visitConvex(convex, [](auto kind) { return kind.outerRadius(); }) + convex.radius;
}

[[gnu::noinline]] Float4 supportOf(const Geometry& convex, Float4 direction) {
  return visitConvex(convex, [direction](auto kind) { return kind.support(direction); });
}

[[gnu::noinline]] Vec3 extentsOf(const Geometry& convex, const Mat3& axes) {
  return visitConvex(convex, [&](auto kind) { return kind.extents(axes); }) + convex.radius;
}

Vec3 extentsOf(const Geometry& convex, Quat rotation) {
  return isIsotropic(convex) ? Vec3(convex.radius) : extentsOf(convex, toMatrix(rotation));
}

float reachAlong(const Geometry& convex, Quat rotation, Vec3 direction) {
  return ownReach(convex, unrotate(rotation, direction));
}

Float4 reachAlong(const Convex& convex, const Vec3x4& directions) {
  const Geometry& geometry = convex.geometry;
  // A box is the unit cube, scaled by its half extents.
  const auto along = [&](int axis) __attribute__((always_inline)) {
    return dot(directions, splat(convex.axes[axis] * at(geometry.scale, axis)));
  };
  const Vec3x4 own{along(0), along(1), along(2)};
  if (!isHull(geometry)) return absOf(own.x) + absOf(own.y) + absOf(own.z);
  Float4 most{};
  for (const Vec4x4& block : ScaledHull{geometry}.hull().blocks) {
    const auto of = [&](uint32_t lane) __attribute__((always_inline)) {
      return dot(own, splat(Vec3{block.x[lane], block.y[lane], block.z[lane]}));
    };
    most = maxOf(most, maxOf(maxOf(of(0), of(1)), maxOf(of(2), of(3))));
  }
  return most;
}

float reachAlong(const Convex& convex, Vec3 direction) {
  return ownReach(convex.geometry, unrotate(convex.axes, direction));
}

}  // namespace scree
