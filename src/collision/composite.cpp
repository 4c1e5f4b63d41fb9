#include "collision/composite.hpp"

#include "collision/surface_contact.hpp"
#include "collision/voxel_contact.hpp"

namespace scree {

float collideComposite(const ShapeView& composite, const Geometry& convex, const Transform& pose,
                       float margin, Vec3 up, PatchSet& contact, float foresight) {
  switch (composite.geometry.kind) {
    case ShapeKind::Voxels:
      return collideVoxels(*composite.grid, composite.geometry.cellSize, composite.pose, convex, pose, margin,
                           up, contact, foresight);
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      return collideSurface(composite, convex, pose, margin, foresight, contact);
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Cylinder:
    case ShapeKind::Cone:
    case ShapeKind::Hull:
    case ShapeKind::Plane:
      break;
  }
  __builtin_unreachable();
}

}  // namespace scree
