#include "convex/rounded_box.hpp"

namespace scree {

bool RoundedBox::isValid() const {
  const Vec3& half = geometry.half;
  if (!isValidPrimitive(geometry)) return false;
  if (geometry.kind == ShapeKind::Box) return geometry.radius == 0.0f;
  return half.x == 0.0f && half.z == 0.0f && (half.y == 0.0f || geometry.kind == ShapeKind::Capsule);
}

void RoundedBox::supportFace(const FaceQuery& query, Face& face) const {
  const Vec3 &direction = query.direction, &half = geometry.half;
  if (geometry.kind != ShapeKind::Box) {
    face.normal = unitOr({direction.x, 0.0f, direction.z}, {1.0f, 0.0f, 0.0f});
    face.count = half.y > 0.0f ? 2 : 1;
    face.points[0] = toFloat4(half);
    face.points[1] = toFloat4(-half);
    return;
  }
  const Vec3 sizes = absOf(direction);
  const int axis = sizes.y == largest(sizes) ? 1 : (sizes.x == largest(sizes) ? 0 : 2);
  const float sign = signOf(at(direction, axis));
  face.normal = alongAxis(axis, sign);
  const Float4 middle = toFloat4(face.normal * half), side = toFloat4(alongAxis((axis + 1) % 3, sign) * half);
  const Float4 up = toFloat4(alongAxis((axis + 2) % 3, 1.0f) * half);
  face.count = 4;
  face.points[0] = middle + side + up;
  face.points[1] = middle - side + up;
  face.points[2] = middle - side - up;
  face.points[3] = middle + side - up;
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
