#pragma once

#include "mesh/walk.hpp"

namespace scree {

/// The triangles around a box that is searched again and again, each time a little further on.
///
/// The box is rounded out to a lattice, and the triangles are those of the rounded box. They follow from the
/// mesh and the search alone, so a result never depends on what was searched before, and no snapshot needs
/// them.
class TriangleMemo {
 public:
  /// As `walk`, for a mesh and a box that stays. `visit` cannot stop it.
  void walk(const Surface& surface, const SurfaceSearch& search, const BatchVisitor& visit);

 private:
  /// Where the triangles fill more, each search walks the tree.
  static constexpr uint32_t kMaxBatches = 6;

  /// What was last searched. The mesh is known by its hash.
  Float4 lastCenter{}, lastHalf{}, lastScale{};
  uint64_t lastMesh = 0;
  uint32_t count = 0;
  TriangleBatch batches[kMaxBatches];
};

}  // namespace scree
