#pragma once

#include <utility>

#include "convex/convex.hpp"
#include "voxels/grid.hpp"

// What the shape layer is given and gives back. It knows nothing of bodies or scenes.
namespace scree {

class TriangleMemo;

/// A shape of any kind, at a pose.
struct ShapeView {
  const Geometry& geometry;
  const Transform& pose;
  /// Null unless it is voxels.
  const Grid* grid;
  /// See `Surface::memo`.
  TriangleMemo* memo = nullptr;

  /// Takes `spare` if the shape can use a memo, so that no other shape overwrites it.
  void claimMemo(TriangleMemo*& spare) {
    if (geometry.kind == ShapeKind::Mesh) memo = std::exchange(spare, nullptr);
  }
};

/// A pose as a composite sees it: along its axes, and in m from a nearby `origin` of its own choice, so that
/// small distances stay exact far from the composite's own. A grid chooses the corner of a cell.
struct LocalPose {
  Cell origin;
  Transform pose;
};

/// Which part of a composite a point is on.
struct HitPart {
  Cell voxel{0, 0, 0};
  /// Not zero if, and only if, the shape is voxels.
  uint32_t block = 0;
  /// The user's own index, in a mesh.
  uint32_t triangle = kNone;
};

/// The room that a convex shape takes up while it moves `distance` along the unit `direction`.
struct Path {
  Geometry geometry;
  Transform pose;
  Vec3 direction = kUp;
  float distance = 0.0f;
};

}  // namespace scree
