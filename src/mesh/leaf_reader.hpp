#pragma once

#include "mesh/walk.hpp"

namespace scree {

/// A cell of a height field is named by its column, and by its row from this bit on.
inline constexpr uint32_t kSideBits = 13, kSideMask = (1u << kSideBits) - 1;

/// Turns leaves into batches. For a box that moves it hands each on at once, since a hit shortens the search.
/// For one that stays, it drops most of the triangles that miss that or its rounded box, and fills its
/// batches with the rest.
class LeafReader {
 public:
  /// The distance that is still of interest.
  float reach;

  /// The box is `ownCenter` and `ownHalf` without the scale.
  // NOLINTNEXTLINE(*-member-init): rows are filled as triangles come
  SCREE_INLINE LeafReader(const Surface& surface, const SurfaceSearch& search, Float4 ownCenter,
                          Float4 ownHalf, Float4 along, float padding, const BatchVisitor& visit)
      : reach(search.distance),
        surface(surface),
        visit(visit),
        stays(search.distance == 0.0f),
        center(toVec3(ownCenter)),
        along(toVec3(along)) {
    const auto next = [](Float4 v) { return shuffle<1, 2, 0, 3>(v, v); };
    const Float4 size = absOf(along);
    slabs = toVec3(stays ? ownHalf : next(size * next(ownHalf) + next(size) * ownHalf) + 1e-30f);
    if (!stays) return;
    byX = search.toCore({1.0f, 0.0f, 0.0f}) * surface.scale.x;
    byZ = search.toCore({0.0f, 0.0f, 1.0f}) * surface.scale.z;
    core = search.core + 2.0f * padding * largest(absOf(surface.scale));
    squaredRadius = search.radius * search.radius;
  }

  /// A meshlet, or 2 × 2 cells of a height field.
  void read(uint32_t leaf);
  /// For a box that stays: the cells of a height field from one column and row to another, inclusive.
  void readCells(uint32_t firstColumn, uint32_t firstRow, uint32_t lastColumn, uint32_t lastRow);
  /// Hands on the triangles that wait.
  void flush();

 private:
  [[nodiscard]] uint32_t cull(const Meshlet& meshlet, uint32_t groups) const;
  void keepNear(const Vec3x4* corners, Mask4 indices, uint32_t lanes);
  void hand(const Vec3x4* corners, Mask4 indices, uint32_t lanes);

  static constexpr uint32_t kRoom = 32;

  const Surface& surface;
  const BatchVisitor& visit;
  const bool stays;
  const Vec3 center, along;
  /// Their half widths. See `cull`.
  Vec3 slabs;
  /// The rounded box. A step along the surface's own x or z adds `byX` or `byZ` to a point in the box's
  /// frame.
  Vec3 byX, byZ, core;
  float squaredRadius;
  uint32_t count = 0;
  /// The nine coordinates of each triangle that waits, and its index. One of a height field has only its
  /// three heights, and for an index the name of its cell, with the top bit set in the cell's far half.
  float rows[10][kRoom + 8];
};

}  // namespace scree
