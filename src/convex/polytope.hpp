#pragma once

#include "convex/face.hpp"

namespace scree {

/// A convex surface of triangles that grows by a point at a time. Points are rounded to a lattice of whole
/// numbers, where the side of a plane that one is on is exact. So no input can leave it torn or dented.
class Polytope {
 public:
  /// Of a coordinate, in size. The volume that four points span then fits 63 bits.
  static constexpr float kRange = 500'000.0f;
  /// Euler's formula gives the most that `kMaxHullVertices` can span.
  static constexpr uint32_t kMaxFacets = 2 * kMaxHullVertices - 4;

  struct Facet {
    /// Anticlockwise from outside.
    uint32_t corners[3];
    bool alive;
    /// The last `start` or `add` made it.
    bool fresh;
    /// Its first corner, and the cross product of the edges from there.
    Cell origin;
    int64_t area[3];
    float inverseArea;
    /// Of unit length.
    Vec3 normal;

    /// Of a point of the lattice above its plane. The sign is exact.
    [[nodiscard]] float heightOf(Cell point) const;
  };

  /// Some are not alive.
  Facet facets[kMaxFacets];
  uint32_t slotCount = 0;
  /// The lattice's units to a metre. Set it before `start`. Heights are in those units.
  float scale = 1.0f;

  /// Begins with a large tetrahedron among the points, which it borrows. Returns the least height of that. If
  /// it is `thickness` or less, the points are flat, and it only gives their plane's unit normal.
  [[nodiscard]] float start(const Vec3* cloud, uint32_t count, float thickness, Vec3& flatNormal);
  /// Takes in the point at an index, which is above a facet. There must be room for one more vertex.
  void add(uint32_t point);

  [[nodiscard]] Cell toLattice(Vec3 point) const;
  [[nodiscard]] uint32_t vertexCount() const { return liveCount / 2 + 2; }
  Facet* begin() { return facets; }
  Facet* end() { return facets + slotCount; }

 private:
  void addFacet(uint32_t a, uint32_t b, uint32_t c, uint32_t& slot);

  const Vec3* points = nullptr;
  uint32_t liveCount = 0;
};

}  // namespace scree
