#pragma once

#include "mesh/surface.hpp"

// The one walk that serves every search of a mesh or a height field.
namespace scree {

/// Up to four triangles, one to a lane.
struct TriangleBatch {
  /// With the scale, and anticlockwise from the front.
  Vec3x4 corners[3];
  /// In a mesh, the triangle in lane i is number `first + i` in the order of storage.
  uint32_t first;
  /// Bit i is set if lane i holds a triangle. The other lanes hold finite numbers.
  uint32_t lanes;
};

/// Visits at least the triangles that the box of `search` meets, nearer ones first as a rule. `visit` returns
/// the distance that is still of interest, or a negative one to stop.
void walk(const Surface& surface, const SurfaceSearch& search,
          const Callback<float(const TriangleBatch&)>& visit);

}  // namespace scree
