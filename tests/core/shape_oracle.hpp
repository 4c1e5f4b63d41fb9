#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "convex/convex.hpp"

// Slow answers about convex shapes in double precision, by search and from first principles.
namespace oracle {

using scree::Geometry;
using scree::Quat;
using scree::ShapeKind;
using scree::Transform;
using scree::Vec3;

struct Point {
  double x = 0, y = 0, z = 0;

  Point() = default;
  Point(double x, double y, double z) : x(x), y(y), z(z) {}
  Point(const Vec3& v) : x(v.x), y(v.y), z(v.z) {}           // NOLINT(google-explicit-constructor)
  Point(const scree::Float3& v) : x(v.x), y(v.y), z(v.z) {}  // NOLINT(google-explicit-constructor)
  Point operator+(const Point& o) const { return {x + o.x, y + o.y, z + o.z}; }
  Point operator-(const Point& o) const { return {x - o.x, y - o.y, z - o.z}; }
  Point operator*(double s) const { return {x * s, y * s, z * s}; }
  [[nodiscard]] double dot(const Point& o) const { return x * o.x + y * o.y + z * o.z; }
  [[nodiscard]] Point cross(const Point& o) const {
    return {y * o.z - z * o.y, z * o.x - x * o.z, x * o.y - y * o.x};
  }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
};

/// The least value of a convex function.
template <class Function>
double minimum(double low, double high, const Function& function) {
  const double ratio = 0.6180339887498949;
  double a = high - (high - low) * ratio, b = low + (high - low) * ratio, atA = function(a),
         atB = function(b);
  for (int i = 0; i < 44; ++i) {
    if (atA < atB) {
      high = b, b = a, atB = atA;
      a = high - (high - low) * ratio, atA = function(a);
    } else {
      low = a, a = b, atA = atB;
      b = low + (high - low) * ratio, atB = function(b);
    }
  }
  return std::min(atA, atB);
}

/// A placed shape.
struct Figure {
  Geometry geometry;
  Transform pose;
  Point center;
  std::array<Point, 3> axes;
  std::array<double, 3> half;

  Figure(const Geometry& geometry, const Transform& pose)
      : geometry(geometry),
        pose(pose),
        center(pose.position),
        half{geometry.half.x, geometry.half.y, geometry.half.z} {
    const Point v(pose.rotation.x, pose.rotation.y, pose.rotation.z);
    const double w = pose.rotation.w, scale = 2 / (v.dot(v) + w * w);
    axes = {Point(1, 0, 0), Point(0, 1, 0), Point(0, 0, 1)};
    for (Point& axis : axes) axis = axis + (v.cross(axis) * w + v.cross(v.cross(axis))) * scale;
  }

  [[nodiscard]] bool isPlane() const { return geometry.kind == ShapeKind::Plane; }
  [[nodiscard]] Figure moved(const Point& by) const {
    Figure figure = *this;
    figure.center = center + by;
    return figure;
  }
  /// The greatest `direction . p` over its points. For a plane, only along its normal.
  [[nodiscard]] double support(const Point& direction) const {
    double reach = center.dot(direction) + geometry.radius;
    for (int i = 0; i < 3; ++i) reach += std::abs(axes[i].dot(direction)) * half[i];
    return reach;
  }
  /// Negative inside.
  [[nodiscard]] double distanceTo(const Point& point) const {
    if (isPlane()) return axes[1].dot(point - center);
    double squared = 0, inside = -1e300;
    for (int i = 0; i < 3; ++i) {
      const double gap = std::abs(axes[i].dot(point - center)) - half[i];
      squared += gap > 0 ? gap * gap : 0;
      inside = std::max(inside, gap);
    }
    return (squared > 0 ? std::sqrt(squared) : inside) - geometry.radius;
  }
};

/// The room between two shapes along `normal`, which points out of `other`.
inline double gapAlong(const Figure& convex, const Figure& other, const Point& normal) {
  return -convex.support(normal * -1) - other.support(normal);
}

inline double edgesToFigure(const Figure& from, const Figure& to) {
  if (from.geometry.kind == ShapeKind::Sphere) return to.distanceTo(from.center) - from.geometry.radius;
  double least = 1e300;
  for (int edge = 0; edge < (from.geometry.kind == ShapeKind::Box ? 12 : 1); ++edge) {
    const int i = (1 + edge / 4) % 3, j = (i + 1) % 3, k = (i + 2) % 3;
    const Point middle = from.center + from.axes[j] * (from.half[j] * ((edge & 1) != 0 ? 1 : -1)) +
                         from.axes[k] * (from.half[k] * ((edge & 2) != 0 ? 1 : -1));
    least = std::min(least, minimum(-from.half[i], from.half[i],
                                    [&](double t) { return to.distanceTo(middle + from.axes[i] * t); }));
  }
  return least - from.geometry.radius;
}

/// The distance between two shapes, or minus the shortest move that parts them.
inline double signedDistance(const Figure& convex, const Figure& other) {
  if (other.isPlane()) return gapAlong(convex, other, other.axes[1]);
  const double apart = std::min(edgesToFigure(convex, other), edgesToFigure(other, convex));
  if (apart + convex.geometry.radius + other.geometry.radius > 1e-6) return apart;
  // The cores meet. The way out is square to a face of their sum, which two of their edges span.
  const std::array<Point, 6> edges{convex.axes[0], convex.axes[1], convex.axes[2],
                                   other.axes[0],  other.axes[1],  other.axes[2]};
  double best = -1e300;
  for (const Point& a : edges) {
    for (const Point& b : edges) {
      const Point normal = a.cross(b);
      if (normal.length() > 1e-9)
        best = std::max(best, gapAlong(convex, other, normal * (1 / normal.length())));
    }
  }
  return best;
}

/// Seeded shapes and poses. A `tidy` one has round sizes and positions and turns by eighths, so that faces
/// and edges are often parallel, concentric or just touching.
struct Dice {
  uint64_t state;

  uint32_t below(uint32_t count) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<uint32_t>(state >> 33) % count;
  }
  float range(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1 << 24)) / (1 << 24);
  }
  float number(float low, float high, bool tidy) {
    const float value = range(low, high);
    return tidy ? std::round(value * 4) / 4 : value;
  }
  Vec3 vector(float reach, bool tidy = false) {
    return {number(-reach, reach, tidy), number(-reach, reach, tidy), number(-reach, reach, tidy)};
  }
  Vec3 direction(bool tidy = false) { return scree::unitOr(vector(tidy ? 0.3f : 1.0f, tidy), -scree::kUp); }
  Quat rotation(bool tidy = false) {
    if (!tidy) return scree::normalized({range(-1, 1), range(-1, 1), range(-1, 1), range(-1, 1)});
    if (below(3) == 0) return scree::kIdentity;
    const float angle = static_cast<float>(below(8)) * scree::kPi / 8;
    const Vec3 axis = scree::alongAxis(static_cast<int>(below(3)), std::sin(angle));
    return {std::cos(angle), axis.x, axis.y, axis.z};
  }
  Geometry geometry(ShapeKind kind, bool tidy = false) {
    const Vec3 size{number(0.2f, 1, tidy), number(0.2f, 1, tidy), number(0.2f, 1, tidy)};
    if (kind == ShapeKind::Sphere) return scree::makeSphere(size.x);
    if (kind == ShapeKind::Capsule) return scree::makeCapsule(size.x, size.y);
    return kind == ShapeKind::Box ? scree::makeBox(size) : Geometry{ShapeKind::Plane};
  }
  Figure figure(ShapeKind kind, float reach, bool tidy = false) {
    const Geometry shape = geometry(kind, tidy);
    return {shape, {vector(reach, tidy), rotation(tidy)}};
  }
};

inline constexpr std::array kConvexKinds{ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Box};
inline constexpr std::array kTargetKinds{ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Box,
                                         ShapeKind::Plane};

}  // namespace oracle
