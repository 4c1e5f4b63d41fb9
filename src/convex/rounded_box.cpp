#include "convex/rounded_box.hpp"

namespace scree {

Geometry RoundedBox::inflated(float margin) const {
  Geometry result = geometry;
  // A box keeps its sharp edges.
  if (geometry.kind == ShapeKind::Box) {
    result.half += margin;
  } else {
    result.radius += margin;
  }
  return result;
}

MassProperties RoundedBox::massProperties() const {
  const Vec3 &half = geometry.half, squares = half * half;
  if (geometry.kind == ShapeKind::Box) {
    return {8.0f * half.x * half.y * half.z, kZero,
            diagonalMatrix(Vec3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y) / 3.0f)};
  }
  // A cylinder and two half spheres, each with its share of the mass. A sphere is a capsule of no height.
  const float r = geometry.radius, h = half.y, total = 2.0f * h + (4.0f / 3.0f) * r;
  const float tube = h > 0.0f ? 2.0f * h / total : 0.0f, caps = 1.0f - tube;
  const float across =
      tube * (squares.y / 3.0f + 0.25f * r * r) + caps * (0.4f * r * r + squares.y + 0.75f * h * r);
  return {kPi * r * r * total, kZero,
          diagonalMatrix({across, tube * 0.5f * r * r + caps * (0.4f * r * r), across})};
}

void RoundedBox::outline(const Pen& pen) const {
  if (geometry.kind == ShapeKind::Box) return pen.box(kZero, geometry.half);
  const float radius = geometry.radius, halfHeight = geometry.half.y;
  for (int part = 0; part < 4; ++part) {
    const float sign = (part & 1) != 0 ? -1.0f : 1.0f;
    const Vec3 side = alongAxis(part & 2, radius), end(0.0f, sign * halfHeight, 0.0f);
    pen.arc(end, side, {0.0f, sign * radius, 0.0f});
    if (halfHeight > 0.0f) pen.line(side * sign + end, side * sign - end);
    if (halfHeight > 0.0f || sign > 0.0f)
      pen.arc(end, {radius, 0.0f, 0.0f}, {0.0f, 0.0f, part < 2 ? radius : -radius});
  }
}

Geometry stretched(Geometry roundedBox, float amount) {
  roundedBox.half.y += amount;
  if (roundedBox.kind == ShapeKind::Sphere) roundedBox.kind = ShapeKind::Capsule;
  return roundedBox;
}

bool fitsWithin(const Geometry& inner, const Geometry& outer) {
  return inner.kind == outer.kind && inner.radius <= outer.radius && largest(inner.half - outer.half) <= 0.0f;
}

}  // namespace scree
