#include "shapes/piece.hpp"

namespace scree {

Vec3 mostLevelFace(const Piece& piece, const Vec3& /*point*/, const Vec3& normal, const Vec3& up) {
  if (piece.geometry.kind != ShapeKind::Box) return normal;
  const Vec3 local = unrotate(piece.pose.rotation, normal);
  Vec3 best = normal;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 face = rotate(piece.pose.rotation, alongAxis(axis, signOf(at(local, axis))));
    if (absOf(at(local, axis)) > 1e-3f && dot(face, up) > dot(best, up)) best = face;
  }
  return best;
}

}  // namespace scree
