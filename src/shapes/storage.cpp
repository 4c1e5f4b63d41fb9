#include "shapes/storage.hpp"

#include "core/resource.hpp"

namespace scree {
namespace {

bool isSize(float size) { return size >= 0.0f && size <= kMaxSize; }

}  // namespace

void hashResource(const Geometry& geometry, Hasher& hasher) {
  if (geometry.resource == kNoResource) return;
  hasher.add(&resourceAt(geometry.resource).hash, sizeof(uint64_t));
}

void writeResource(const Geometry& geometry, ByteWriter& /*out*/) {
  switch (geometry.kind) {
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Plane:
    case ShapeKind::Voxels:
      break;
  }
}

uint32_t readResource(ShapeKind kind, ByteReader& in) {
  switch (kind) {
    case ShapeKind::Sphere:
    case ShapeKind::Capsule:
    case ShapeKind::Box:
    case ShapeKind::Plane:
    case ShapeKind::Voxels:
      break;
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
      return false;
  }
  return false;
}

bool mayBeDynamic(const Geometry& geometry) { return isConvex(geometry); }

}  // namespace scree
