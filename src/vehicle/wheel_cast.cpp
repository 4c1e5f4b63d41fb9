#include "vehicle/wheel_cast.hpp"

#include "shapes/surface_pieces.hpp"

namespace scree {
namespace {

/// Turns a cylinder's axis from y to x.
constexpr Quat kAxisAlongX{0.70710678f, 0.0f, 0.0f, -0.70710678f};

}  // namespace

// The trees give shapes in no fixed order, so a tie goes by id.
bool WheelCast::offer(uint32_t shape, float drop, Vec3 touch, Vec3 normal) {
  const Placement* placements = world.placements.data();
  const bool winsTie = piece.shape != kNone && placements[shape].id < placements[piece.shape].id;
  if (touch.y > 0.0f || !(drop < length || (drop == length && winsTie))) return false;
  length = drop;
  point = touch;
  face = normal / normal.y;
  piece.shape = shape;
  return true;
}

// The cast starts a radius up, where the wheel is clear of all that it may rest on.
void WheelCast::lowerOntoPieces(uint32_t shape) {
  const Quat& rotation = frame.rotation;
  const float radius = settings.radius;
  const Vec3 up = rotate(rotation, kUp);
  const Path path{makeCylinder(radius, maxOf(0.5f * settings.width, 0.01f * radius)),
                  {up * radius, rotation * kAxisAlongX},
                  -up,
                  radius + reach};
  forEachPiece(world, shape, frame.position, path, nullptr, [&](const Piece& part) {
    Impact impact;
    const float tolerance = touchTolerance(path.pose.position, part.pose.position);
    if (findImpact(path.geometry, path.pose, path.direction, path.distance, part, tolerance, impact) &&
        !impact.inside) {
      const float drop = impact.distance - radius;
      const Vec3 touch =
          touchPoint(path.geometry, {path.direction * drop, path.pose.rotation}, part, impact.normal);
      const Vec3 normal = unrotate(rotation, mostLevelFace(part, touch, impact.normal, up));
      if (normal.y > kMinGroundCosine && offer(shape, drop, unrotate(rotation, touch), normal)) piece = part;
    }
    return path.distance;
  });
}

void WheelCast::lowerOnto(uint32_t shape) {
  const ShapeView view = viewOf(world, shape);
  if (isSurface(view.geometry)) {
    lowerOntoTriangles(shape, view);
  } else {
    lowerOntoPieces(shape);
  }
}

}  // namespace scree
