#pragma once

#include "mesh/surface.hpp"

// The one walk that serves every search of a mesh or a height field.
namespace scree {

/// Up to four triangles, one to a lane.
struct TriangleBatch {
  /// With the scale, and anticlockwise from the front.
  Vec3x4 corners[3];
  /// In a mesh, their indices in the data that it was made from.
  uint32_t indices[4];
  /// Bit i is set if lane i holds a triangle. The other lanes hold finite numbers: zeros, if the box stays.
  uint32_t lanes;
};

/// Returns the distance that is still of interest, or a negative one to stop.
using BatchVisitor = Callback<float(const TriangleBatch&)>;

/// Visits at least the triangles that the box of `search` meets, as far as that is not cut down. Nearer ones
/// come first as a rule.
void walk(const Surface& surface, const SurfaceSearch& search, const BatchVisitor& visit);

}  // namespace scree
