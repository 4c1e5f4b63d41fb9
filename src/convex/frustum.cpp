#include "convex/frustum.hpp"

namespace scree {
namespace {

constexpr Float4 kRight{1.0f, 0.0f, 0.0f, 0.0f}, kAxis{0.0f, 1.0f, 0.0f, 0.0f};
/// A cap that is tilted by less than this, in rad, keeps its corners where they are, so that a standing
/// barrel has steady contact points.
constexpr float kLevelTilt = 0.005f;

/// The direction away from the axis.
Float4 outwardOf(Vec3 v) { return xyz::unitOr(keep(Mask4{-1, 0, -1, 0}, v.lanes()), kRight); }

}  // namespace

Float4 Frustum::sideNormal(Float4 outward) const {
  if (taper() == 0.0f) return outward;
  return xyz::unitOr(outward * (2.0f * geometry.half.y) + kAxis * geometry.half.x, outward);
}

// With the radius r and the half height h, a cone's base is h/2 under its centre, its tip 3h/2 above, and its
// side (3/2) r h / √(r² + 4h²) away.
float Frustum::innerRadius() const {
  const float r = geometry.half.x, h = geometry.half.y;
  return taper() == 0.0f ? minOf(r, h) : h * minOf(0.5f, 1.5f * r / sqrtOf(r * r + 4.0f * h * h + 1e-36f));
}

float Frustum::outerRadius() const {
  const float r = geometry.half.x, h = geometry.half.y, depth = h + centroid().y;
  return maxOf(sqrtOf(r * r + depth * depth), h - centroid().y);
}

Vec3 Frustum::extents(const Mat3& axes) const {
  // A disc reaches its radius times the sine of the angle between the world's axis and its own.
  const Float4 x = axes[0].lanes(), z = axes[2].lanes();
  const Float4 cosines = absOf(axes[1].lanes()), sines = sqrtOf(x * x + z * z);
  const Float4 low = onRim(false, kRight), high = onRim(true, kRight);
  return toVec3(maxOf(sines * high[0] + cosines * high[1], sines * low[0] - cosines * low[1]));
}

MassProperties Frustum::massProperties() const {
  const float squared = geometry.half.x * geometry.half.x, height = 2.0f * geometry.half.y;
  // About the axis, a cylinder has r²/2 and a cone 3r²/10. Across it, each has half of that, plus the
  // variance of its mass along the axis: h²/12 or 3h²/80.
  const bool cone = geometry.kind == ShapeKind::Cone;
  const float axial = squared * (cone ? 0.3f : 0.5f);
  const float across = 0.5f * axial + height * height * (cone ? 3.0f / 80.0f : 1.0f / 12.0f);
  return {kPi * squared * height / (cone ? 3.0f : 1.0f), centroid(), diagonalMatrix({across, axial, across})};
}

bool Frustum::isValid() const {
  return isValidPrimitive(geometry) && geometry.half.x == geometry.half.z && geometry.radius == 0.0f;
}

void Frustum::outline(const Pen& pen) const {
  for (int part = 0; part < 4; ++part) {
    const float sign = (part & 1) != 0 ? -1.0f : 1.0f;
    const Float4 outward = xyz::alongAxis(part & 2, sign), rim = onRim(part >= 2, kRight);
    pen.line(toVec3(onRim(false, outward)), toVec3(onRim(true, outward)));
    if (rim[0] > 0.0f) pen.arc(toVec3(kAxis * rim), toVec3(kRight * rim), alongAxis(2, sign * rim[0]));
  }
}

void Frustum::supportFace(const FaceQuery& query, Face& face) const {
  const Float4 direction = query.direction.lanes(), outward = outwardOf(query.direction);
  const Float4 side = sideNormal(outward);
  const bool upper = direction[1] > 0.0f;
  const float radius = onRim(upper, kRight)[0];
  if (radius == 0.0f || xyz::dot(side, direction) > absOf(direction[1])) {
    face.normal = toVec3(side);
    face.count = 2;
    face.points[0] = onRim(false, outward);
    face.points[1] = onRim(true, outward);
    return;
  }
  // The cap is an octagon on its rim, with a corner at its lowest point. For a smaller shape off the axis,
  // the corners crowd towards that shape instead, by the map of the unit circle onto itself that takes
  // (x, y) to (x + shift, y sqrt(1 - shift²)) / (1 + shift x).
  const Float4 towards = outwardOf(query.focus), normal = upper ? kAxis : -kAxis;
  const float offAxis = xyz::dot(towards, query.focus.lanes());
  const float shift = clampOf(minOf(offAxis, radius - query.focusRadius) / radius, 0.0f, 0.999f);
  const Float4 first =
      shift > 0.1f ? towards : (xyz::dot(direction, outward) < kLevelTilt ? kRight : outward);
  const Float4 second = xyz::cross(normal, first) * sqrtOf(1.0f - shift * shift);
  constexpr float kDiagonal = 0.70710678f;
  static constexpr float kCosines[8] = {1, kDiagonal, 0, -kDiagonal, -1, -kDiagonal, 0, kDiagonal};
  face.normal = toVec3(normal + 0.0f);
  face.count = 8;
  for (uint32_t i = 0; i < 8; ++i) {
    const float x = kCosines[i], y = kCosines[(i + 6) % 8];
    face.points[i] = onRim(upper, (first * (x + shift) + second * y) / (1.0f + shift * x));
  }
}

// In the half plane through the axis and the point, the shape is a trapezoid.
Separation Frustum::faceGap(Vec3 point) const {
  const Float4 outward = outwardOf(point), side = sideNormal(outward);
  const Float4 fromLow = point.lanes() - onRim(false, outward),
               fromHigh = point.lanes() - onRim(true, outward);
  const bool upper = fromHigh[1] > -fromLow[1];
  const float capGap = maxOf(fromHigh[1], -fromLow[1]), sideGap = xyz::dot(side, fromLow);
  const bool overCap = capGap > 0.0f && xyz::dot(upper ? fromHigh : fromLow, outward) <= 0.0f;
  const Float4 slant = fromLow - fromHigh;
  const bool aboveLow = xyz::dot(fromLow, slant) > 0.0f, belowHigh = xyz::dot(fromHigh, slant) < 0.0f;
  Float4 normal = sideGap > capGap ? side : (upper ? kAxis : -kAxis);
  float gap = maxOf(sideGap, capGap);
  if (gap > 0.0f && !overCap && !(aboveLow && belowHigh)) {
    const Float4 fromRim = aboveLow ? fromHigh : fromLow;
    normal = xyz::unitOr(fromRim, normal);
    gap = xyz::length(fromRim);
  }
  return {toVec3(normal + 0.0f), gap};
}

}  // namespace scree
