#pragma once

#include "shapes/surface_pieces.hpp"
#include "shapes/voxel_pieces.hpp"

// For src/shapes alone. The rest of the engine calls composite.hpp and shape.hpp.
namespace scree {

/// Calls `visit` with the provider of a composite's pieces. A provider that lacks a member fails to compile.
template <class Visit>
SCREE_INLINE auto withProvider(const ShapeView& composite, const Visit& visit) {
  switch (composite.geometry.kind) {
    case ShapeKind::Voxels:
      return visit(VoxelPieces(composite));
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      return visit(SurfacePieces(composite));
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
