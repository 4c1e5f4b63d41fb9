#include "shapes/storage.hpp"

#include "convex/hull_builder.hpp"
#include "mesh/surface_bytes.hpp"
#include "shapes/shape.hpp"
#include "shapes/surface_pieces.hpp"
#include "voxels/grid_body.hpp"
#include "voxels/grid_bytes.hpp"

namespace scree {
namespace {

/// Of a voxel, in m.
constexpr float kMinCellSize = 1e-3f, kMaxCellSize = 1e3f;

}  // namespace

void hashResource(const Geometry& geometry, Hasher& hasher) {
  if (const Grid* grid = gridOf(geometry)) {
    hashGrid(*grid, hasher, true);
  } else if (geometry.resource != kNoResource) {
    hasher.add(&resourceAt(geometry.resource).hash, sizeof(uint64_t));
  }
}

void writeResource(const Geometry& geometry, ByteWriter& out) {
  switch (geometry.kind) {
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Cylinder:
    case ShapeKind::Cone:
    case ShapeKind::Plane:
      break;
    case ShapeKind::Hull:
      writeHull(resourceAt<Hull>(geometry.resource), out);
      break;
    case ShapeKind::Mesh:
      writeMesh(resourceAt<Mesh>(geometry.resource), out);
      break;
    case ShapeKind::HeightField:
      writeHeightField(resourceAt<HeightField>(geometry.resource), out);
      break;
    case ShapeKind::Voxels:
      writeGrid(*gridOf(geometry), out);
      break;
  }
}

uint32_t readResource(ShapeKind kind, ByteReader& in) {
  switch (kind) {
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Cylinder:
    case ShapeKind::Cone:
    case ShapeKind::Plane:
      break;
    case ShapeKind::Hull:
      return readHull(in);
    case ShapeKind::Mesh:
      return readMesh(in);
    case ShapeKind::HeightField:
      return readHeightField(in);
    case ShapeKind::Voxels:
      return readGrid(in);
  }
  in.refuse("a kind of shape that has no data is given some");
  return kNoResource;
}

bool isValid(const Geometry& geometry) {
  const Vec3& half = geometry.half;
  switch (geometry.kind) {
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Cylinder:
    case ShapeKind::Cone:
    case ShapeKind::Hull:
      return visitConvex(geometry, [](auto kind) { return kind.isValid(); });
    case ShapeKind::Plane:
      return isValidPrimitive(geometry);
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      return isValidSurface(geometry);
    case ShapeKind::Voxels:
      return geometry.resource != kNoResource && half == kZero && geometry.cellSize >= kMinCellSize &&
             geometry.cellSize <= kMaxCellSize;
  }
  return false;
}

bool mayBeDynamic(const Geometry& geometry) {
  return ownsGrid(geometry) ? fitsDynamicGrid(gridOf(geometry)->bounds) : isConvex(geometry);
}

}  // namespace scree
