#include "shapes/storage.hpp"

#include "shapes/shape.hpp"
#include "voxels/grid_bytes.hpp"

namespace scree {
namespace {

/// Of a voxel, in m.
constexpr float kMinCellSize = 1e-3f, kMaxCellSize = 1e3f;

bool isSize(float size) { return size >= 0.0f && size <= kMaxSize; }

}  // namespace

void hashResource(const Geometry& geometry, Hasher& hasher) {
  if (const Grid* grid = gridOf(geometry)) {
    hashGrid(*grid, hasher);
    hashGridHistory(*grid, hasher);
  } else if (geometry.resource != kNoResource) {
    hasher.add(&resourceAt(geometry.resource).hash, sizeof(uint64_t));
  }
}

void writeResource(const Geometry& geometry, ByteWriter& out) {
  switch (geometry.kind) {
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Plane:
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
    case ShapeKind::Plane:
      break;
    case ShapeKind::Voxels:
      return readGrid(in);
  }
  in.refuse("a kind of shape that has no data is given some");
  return kNoResource;
}

bool isValid(const Geometry& geometry) {
  const Vec3& half = geometry.half;
  const bool plain = geometry.resource == kNoResource && isSize(half.x) && isSize(half.y) && isSize(half.z) &&
                     isSize(geometry.radius);
  switch (geometry.kind) {
    case ShapeKind::Sphere:
      return plain && half == kZero;
    case ShapeKind::Capsule:
      return plain && half.x == 0.0f && half.z == 0.0f;
    case ShapeKind::Box:
      return plain && geometry.radius == 0.0f;
    case ShapeKind::Plane:
      return plain;
    case ShapeKind::Voxels:
      return geometry.resource != kNoResource && half == kZero && geometry.cellSize >= kMinCellSize &&
             geometry.cellSize <= kMaxCellSize;
  }
  return false;
}

bool mayBeDynamic(const Geometry& geometry) { return isConvex(geometry); }

}  // namespace scree
