#pragma once

#include <memory>
#include <vector>

#include "convex/hull_builder.hpp"
#include "shape_oracle.hpp"
#include "triangles.hpp"

// Slow answers about any convex shape, from its definition: a hull is its cloud of points.
namespace oracle {

inline Point unit(const Point& v) { return v * (1 / v.length()); }

inline double distanceToSegment(const Point& p, const Point& a, const Point& b) {
  const Point edge = b - a;
  return (p - a - edge * std::clamp((p - a).dot(edge) / (edge.dot(edge) + 1e-300), 0.0, 1.0)).length();
}

inline double distanceToTriangle(const Point& p, const Point& a, const Point& b, const Point& c) {
  const Point area = (b - a).cross(c - a);
  if (area.dot((b - a).cross(p - a)) > 0 && area.dot((c - b).cross(p - b)) > 0 &&
      area.dot((a - c).cross(p - c)) > 0) {
    return std::abs(unit(area).dot(p - a));
  }
  return std::min({distanceToSegment(p, a, b), distanceToSegment(p, b, c), distanceToSegment(p, c, a)});
}

/// One count of a hull.
struct HeldHull {
  uint32_t index;

  explicit HeldHull(const std::vector<Vec3>& points, uint32_t maxVertices = 64)
      : index(scree::createHull(std::vector<scree::Float3>(points.begin(), points.end()).data(),
                                static_cast<uint32_t>(points.size()), maxVertices)) {}
  HeldHull(const HeldHull&) = delete;
  HeldHull& operator=(const HeldHull&) = delete;
  ~HeldHull() { scree::releaseResource(index); }
  const scree::Hull* operator->() const { return &scree::resourceAt<scree::Hull>(index); }
};

/// A placed convex shape of any kind, or a triangle if it has three points.
struct Solid {
  Figure figure;
  /// Of a hull or a triangle: along the world's axes, from the centre.
  std::vector<Point> points;
  std::vector<std::array<Point, 3>> facets;
  std::shared_ptr<HeldHull> hull;

  [[nodiscard]] const Geometry& geometry() const { return figure.geometry; }
  [[nodiscard]] const Transform& pose() const { return figure.pose; }
  [[nodiscard]] bool isTriangle() const { return points.size() == 3; }
  [[nodiscard]] bool isFrustum() const {
    return geometry().kind == ShapeKind::Cylinder || geometry().kind == ShapeKind::Cone;
  }
  [[nodiscard]] scree::Triangle triangle() const {
    Vec3 corners[3];
    for (int i = 0; i < 3; ++i) {
      const Point p = figure.center + points[i];
      corners[i] = Vec3(scree::Vector3<double>(p.x, p.y, p.z));
    }
    return scree::triangleOf(corners[0], corners[1], corners[2]);
  }
  [[nodiscard]] Solid moved(const Vec3& by) const {
    Solid solid = *this;
    solid.figure = {geometry(), {pose().position + by, pose().rotation}};
    return solid;
  }
  /// Of a frustum: the ends of its side, as a radius and a height.
  [[nodiscard]] std::array<Point, 2> side() const {
    const double r = figure.half[0], h = figure.half[1];
    if (geometry().kind == ShapeKind::Cone) return {Point(r, -0.5 * h, 0), Point(0, 1.5 * h, 0)};
    return {Point(r, -h, 0), Point(r, h, 0)};
  }
  /// Of a frustum: a vector as its distance from the axis and its height.
  [[nodiscard]] Point inProfile(const Point& v) const {
    return {v.cross(figure.axes[1]).length(), v.dot(figure.axes[1]), 0};
  }

  [[nodiscard]] double support(const Point& direction) const {
    if (points.empty() && !isFrustum()) return figure.support(direction);
    double reach = -1e300;
    for (const Point& point : points) reach = std::max(reach, point.dot(direction));
    if (isFrustum())
      reach = std::max(side()[0].dot(inProfile(direction)), side()[1].dot(inProfile(direction)));
    return reach + figure.center.dot(direction);
  }

  /// Negative inside.
  [[nodiscard]] double distanceTo(const Point& point) const {
    const Point p = point - figure.center;
    if (isFrustum()) {
      const Point q = inProfile(p);
      const auto [low, high] = side();
      const bool inside = q.y > low.y && q.y < high.y && (high - low).cross(q - low).z > 0;
      return std::min({distanceToSegment(q, low, high), distanceToSegment(q, {0, low.y, 0}, low),
                       distanceToSegment(q, {0, high.y, 0}, high)}) *
             (inside ? -1 : 1);
    }
    if (points.empty()) return figure.distanceTo(point);
    double least = 1e300;
    bool inside = !isTriangle();
    for (const auto& [a, b, c] : facets) {
      least = std::min(least, distanceToTriangle(p, a, b, c));
      inside = inside && (b - a).cross(c - a).dot(p - a) < 0;
    }
    return inside ? -least : least;
  }

  /// Every triple of points that has all the others behind it.
  void findFacets() {
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t j = i + 1; j < points.size(); ++j) {
        for (size_t k = i + 1; k < points.size(); ++k) {
          const Point area = (points[j] - points[i]).cross(points[k] - points[i]);
          const auto isBehind = [&](const Point& p) { return area.dot(p - points[i]) < 1e-12; };
          if (area.length() > 1e-9 && std::all_of(points.begin(), points.end(), isBehind))
            facets.push_back({points[i], points[j], points[k]});
        }
      }
    }
  }
};

inline double gapAlong(const Solid& convex, const Solid& other, const Point& normal) {
  return -convex.support(normal * -1) - other.support(normal);
}

/// The widest gap that a search from many normals finds. The true one is no less.
inline double searchGap(Dice& dice, const Solid& convex, const Solid& other) {
  Point best(0, 1, 0);
  double gap = -1e300;
  for (int round = 0; round < 700; ++round) {
    const double step = round < 300 ? 100 : std::pow(0.975, round - 300);
    const Point normal = unit(best + Point(dice.vector(1)) * step);
    if (gapAlong(convex, other, normal) <= gap) continue;
    gap = gapAlong(convex, other, normal);
    best = normal;
  }
  return gap;
}

inline Solid rollSolid(Dice& dice, ShapeKind kind, float reach, bool tidy) {
  const Transform pose{dice.vector(reach, tidy), dice.rotation(tidy)};
  const Vec3 size{dice.number(0.2f, 1, tidy), dice.number(0.2f, 1, tidy), dice.number(0.2f, 1, tidy)};
  if (kind == ShapeKind::Cylinder) return {{scree::makeCylinder(size.x, size.y), pose}, {}, {}, {}};
  if (kind == ShapeKind::Cone) return {{scree::makeCone(size.x, size.y), pose}, {}, {}, {}};
  if (kind != ShapeKind::Hull) return {{dice.geometry(kind, tidy), pose}, {}, {}, {}};
  std::vector<Vec3> cloud{{0.5f, 0, 0}, {0, 0.5f, 0}, {0, 0, 0.5f}, {-0.5f, -0.5f, -0.5f}};
  for (uint32_t i = dice.below(10); i > 0; --i) cloud.push_back(dice.vector(tidy ? 0.6f : 1.0f, tidy));
  const Vec3 scale = size * Vec3(dice.below(2) == 0 ? -1.5f : 1.5f, 1.5f, dice.below(2) == 0 ? -1.5f : 1.5f);
  const auto hull = std::make_shared<HeldHull>(cloud);
  Solid solid{{scree::makeHull(hull->index, scale), pose}, {}, {}, hull};
  for (const Vec3& point : cloud) {
    const Point p = Point(point) - (*hull)->centroid;
    const auto& axes = solid.figure.axes;
    solid.points.push_back(axes[0] * (p.x * scale.x) + axes[1] * (p.y * scale.y) + axes[2] * (p.z * scale.z));
  }
  solid.findFacets();
  return solid;
}

inline Solid rollTriangle(Dice& dice, bool tidy) {
  Solid solid{{Geometry{}, {}}, {}, {}, {}};
  while (solid.facets.empty()) {
    solid.points = {dice.vector(1.5f, tidy), dice.vector(1.5f, tidy), dice.vector(1.5f, tidy)};
    solid.findFacets();
  }
  return solid;
}

}  // namespace oracle
