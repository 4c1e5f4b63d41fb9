#pragma once

#include "math/vector.hpp"

namespace scree {

/// In world space. A cast that starts inside has distance 0, its origin as the point, and a normal that
/// opposes its direction.
struct Hit {
  /// The shape's index, or kNone for no hit, and its public id.
  uint32_t shape = kNone;
  uint32_t id = 0;
  float distance = 0.0f;
  Float3 point = kZero;
  Float3 normal = kZero;
  PackedCell voxel{0, 0, 0};
  /// Not zero if, and only if, the shape is voxels.
  uint32_t block = 0;
  /// The user's own index, if the shape is a mesh.
  uint32_t triangle = kNone;
};

}  // namespace scree
