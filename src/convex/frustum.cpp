#include "convex/frustum.hpp"

#include "convex/cast.hpp"

namespace scree {
namespace {

constexpr Vec3 kRight{1.0f, 0.0f, 0.0f};
/// A cap that is tilted by less than this, in rad, keeps its corners where they are, so that a standing
/// barrel has steady contact points.
constexpr float kLevelTilt = 0.005f;

/// The direction away from the axis.
Vec3 outwardOf(const Vec3& v) { return unitOr({v.x, 0.0f, v.z}, kRight); }

}  // namespace

Vec3 Frustum::sideNormal(const Vec3& outward) const {
  if (topRadius == bottomRadius) return outward;
  return unitOr(outward * (top - bottom) + kUp * (bottomRadius - topRadius), outward);
}

float Frustum::innerRadius() const {
  const Vec3 side = sideNormal(kRight);
  return minOf(-bottom, side.x * bottomRadius + side.y * bottom) + geometry.radius;
}

float Frustum::outerRadius() const {
  return sqrtOf(maxOf(bottom * bottom + bottomRadius * bottomRadius, top * top + topRadius * topRadius)) +
         geometry.radius;
}

Vec3 Frustum::extents(const Mat3& axes) const {
  // A disc reaches its radius times the sine of the angle between the world's axis and its own.
  const Float4 x = toFloat4(axes[0]), z = toFloat4(axes[2]);
  const Float4 cosines = absOf(toFloat4(axes[1])), sines = sqrtOf(x * x + z * z);
  return toVec3(maxOf(cosines * top + sines * topRadius, sines * bottomRadius - cosines * bottom)) +
         geometry.radius;
}

float Frustum::reach(const Vec3& direction) const {
  return dot(toVec3(support(toFloat4(direction))), direction) + geometry.radius;
}

MassProperties Frustum::massProperties() const {
  const float squared = bottomRadius * bottomRadius, height = top - bottom;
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
    const float sign = (part & 1) != 0 ? -1.0f : 1.0f, radius = part < 2 ? bottomRadius : topRadius;
    const Vec3 outward = alongAxis(part & 2, sign);
    pen.line(outward * bottomRadius + kUp * bottom, outward * topRadius + kUp * top);
    if (radius > 0.0f) pen.arc(kUp * (part < 2 ? bottom : top), kRight * radius, alongAxis(2, sign * radius));
  }
}

void Frustum::supportFace(const FaceQuery& query, Face& face) const {
  const Vec3& direction = query.direction;
  const Vec3 outward = outwardOf(direction);
  const bool upper = direction.y > 0.0f;
  const float radius = upper ? topRadius : bottomRadius;
  face.normal = sideNormal(outward);
  if (radius == 0.0f || dot(face.normal, direction) > absOf(direction.y)) {
    face.count = 2;
    face.points[0] = toFloat4(outward * bottomRadius + kUp * bottom);
    face.points[1] = toFloat4(outward * topRadius + kUp * top);
    return;
  }
  // The cap is an octagon on its rim, with a corner at its lowest point. For a smaller shape off the axis,
  // the corners crowd towards that shape instead, by the map of the unit circle onto itself that takes
  // (x, y) to (x + shift, y sqrt(1 - shift²)) / (1 + shift x).
  const float offAxis = sqrtOf(query.focus.x * query.focus.x + query.focus.z * query.focus.z);
  const float shift = clampOf(minOf(offAxis, radius - query.focusRadius) / radius, 0.0f, 0.999f);
  const bool level = dot(direction, outward) < kLevelTilt;
  const Vec3 first = shift > 0.1f ? outwardOf(query.focus) : (level ? kRight : outward);
  face.normal = upper ? kUp : -kUp;
  const Float4 center{0.0f, upper ? top : bottom, 0.0f, 0.0f}, xAxis = toFloat4(first * radius);
  const Float4 yAxis = toFloat4(cross(face.normal, first) * (radius * sqrtOf(1.0f - shift * shift)));
  constexpr float kDiagonal = 0.70710678f;
  static constexpr float kCosines[8] = {1, kDiagonal, 0, -kDiagonal, -1, -kDiagonal, 0, kDiagonal};
  face.count = 8;
  for (uint32_t i = 0; i < 8; ++i) {
    const float x = kCosines[i], y = kCosines[(i + 6) % 8];
    face.points[i] = center + (xAxis * (x + shift) + yAxis * y) / (1.0f + shift * x);
  }
}

// In the half plane through the axis and the point, the shape is a trapezoid.
Separation Frustum::separationOf(const Vec3& point) const {
  const Vec3 outward = outwardOf(point), side = sideNormal(outward);
  const Vec3 foot = outward * bottomRadius + kUp * bottom;
  const float fromAxis = dot(point, outward);
  const Separation fromSide{side, dot(side, point - foot)};
  const bool upper = point.y - top > bottom - point.y;
  const Separation fromCap{upper ? kUp : -kUp, upper ? point.y - top : bottom - point.y};
  const Separation& nearer = fromSide.gap > fromCap.gap ? fromSide : fromCap;
  if (nearer.gap <= 0.0f) return nearer;
  if (fromCap.gap > 0.0f && fromAxis <= (upper ? topRadius : bottomRadius)) return fromCap;
  const Vec3 slant = outward * (topRadius - bottomRadius) + kUp * (top - bottom);
  const float along = dot(point - foot, slant);
  if (along > 0.0f && along < lengthSquared(slant)) return fromSide;
  const Vec3 fromRim = point - (along > 0.0f ? foot + slant : foot);
  return {unitOr(fromRim, nearer.normal), length(fromRim)};
}

bool Frustum::meetRay(const Vec3& origin, const Vec3& direction, float tolerance, CastHit& hit) const {
  const Separation start = separationOf(origin);
  hit.inside = start.gap < -tolerance;
  if (hit.inside) return true;
  if (-dot(start.normal, direction) <= (start.gap > tolerance ? 0.0f : kParallel)) return false;
  hit.distance = 0.0f;
  hit.normal = start.normal;
  if (start.gap <= 0.0f) return true;

  // The stretch of the ray that is between the discs, and not far before the shape. Doubles keep a thin
  // shape from being lost in the squares.
  double enter = maxOf(0.0f, -dot(origin, direction) - 2.0f * outerRadius()), leave = kHuge;
  const bool climbs = direction.y > 0.0f;
  if (absOf(direction.y) > 1e-20f) {
    const double near = (static_cast<double>(climbs ? bottom : top) - origin.y) / direction.y;
    leave = (static_cast<double>(climbs ? top : bottom) - origin.y) / direction.y;
    if (near > enter) {
      enter = near;
      hit.normal = climbs ? -kUp : kUp;
    }
  } else if (origin.y < bottom || origin.y > top) {
    return false;
  }
  // There the ray is inside where x² + z² - radius(y)² = a t² + 2 b t + c is not positive.
  const Vector3<double> along(direction), from = Vector3<double>(origin) + along * enter;
  const double taper = top > bottom ? (topRadius - bottomRadius) / static_cast<double>(top - bottom) : 0.0;
  const double radius = bottomRadius + taper * (from.y - bottom), growth = taper * along.y;
  const double c = from.x * from.x + from.z * from.z - radius * radius;
  if (c > 1e-14 * bottomRadius * bottomRadius) {
    const double a = along.x * along.x + along.z * along.z - growth * growth;
    const double b = from.x * along.x + from.z * along.z - radius * growth;
    const double discriminant = b * b - a * c;
    if (discriminant < 0.0) return false;
    const double divisor = __builtin_sqrt(discriminant) - b;
    if (divisor <= 0.0) return false;
    enter += c / divisor;
    hit.normal = sideNormal(outwardOf(Vec3(from + along * (c / divisor))));
  }
  if (enter > leave) return false;
  hit.distance = static_cast<float>(enter);
  return true;
}

}  // namespace scree
