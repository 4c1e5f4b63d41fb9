#pragma once

#include "core/callback.hpp"
#include "mesh/height_field.hpp"
#include "mesh/mesh.hpp"

// For src/mesh alone: the one walk that serves every search of a mesh or a height field, in their own units.
namespace scree {

/// Up to four triangles, one to a lane.
struct TriangleBatch {
  Vec3x4 corners[3];
  /// In a mesh, the triangle in lane i is number `first + i` in the order of storage.
  uint32_t first;
  /// Bit i is set if lane i holds a triangle. The other lanes hold finite numbers.
  uint32_t lanes;
};

/// A box that moves from `center` to `center + distance * direction`. The direction has any length.
struct BoxPath {
  Vec3 center, half, direction;
  float distance;
};

/// Visits at least the triangles that `path` meets, nearer ones first as a rule. One of `mesh` and `field` is
/// null. `visit` returns the distance that is still of interest, or a negative one to stop.
void walk(const Mesh* mesh, const HeightField* field, const BoxPath& path,
          const Callback<float(const TriangleBatch&)>& visit);

}  // namespace scree
