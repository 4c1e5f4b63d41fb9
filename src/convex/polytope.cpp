#include "convex/polytope.hpp"

namespace scree {

Cell Polytope::toLattice(const Vec3& point) {
  const Vec3 near = clampOf(point, Vec3(-kRange), Vec3(kRange)) + 0.5f;
  return Cell(Vec3(floorOf(near.x), floorOf(near.y), floorOf(near.z)));
}

float Polytope::heightOf(const Cell& point, const Facet& facet) const {
  const Cell arm = point - points[facet.corners[0]];
  const int64_t volume = facet.normal.x * arm.x + facet.normal.y * arm.y + facet.normal.z * arm.z;
  return static_cast<float>(static_cast<double>(volume) * facet.inverseLength);
}

void Polytope::addFacet(uint32_t a, uint32_t b, uint32_t c, uint32_t& slot) {
  while (slot < slotCount && facets[slot].alive) ++slot;
  if (slot == slotCount) ++slotCount;
  ++liveCount;
  const Vector3<int64_t> u(points[b] - points[a]), v(points[c] - points[a]);
  const Vector3<int64_t> normal(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
  const Vector3<double> squares = Vector3<double>(normal) * Vector3<double>(normal);
  facets[slot] = {{a, b, c}, true, true, normal, 1.0 / __builtin_sqrt(squares.x + squares.y + squares.z)};
}

bool Polytope::start(const Cell* lattice, uint32_t count, float thickness, Vec3& flatNormal) {
  points = lattice;
  slotCount = liveCount = 0;
  // The point farthest from the first; then the farthest from that one, from the line through both, and from
  // the plane through all three. `spanned` has the unit vectors along that line or plane.
  uint32_t corners[4] = {};
  Vec3 spanned[3] = {kZero, kZero, kZero};
  for (int round = 0; round < 4; ++round) {
    const Cell base = points[corners[0]];
    Vec3 farthest = kZero;
    for (uint32_t i = 0; i < count; ++i) {
      Vec3 offset(points[i] - base);
      // Twice, since the first pass leaves rounding errors in proportion to the length.
      for (int pass = 0; pass < 4; ++pass) offset -= spanned[pass & 1] * dot(offset, spanned[pass & 1]);
      if (lengthSquared(offset) <= lengthSquared(farthest)) continue;
      farthest = offset;
      corners[round] = i;
    }
    if (round == 0) continue;
    startHeight = length(farthest);
    if (startHeight <= thickness) {
      flatNormal = round == 3 ? cross(spanned[0], spanned[1]) : perpendicular(spanned[0]);
      return false;
    }
    spanned[round - 1] = unitOr(farthest, kZero);
  }
  const bool apexAbove = dot(cross(spanned[0], spanned[1]), spanned[2]) > 0.0f;
  const uint32_t a = corners[0], b = corners[apexAbove ? 2 : 1], c = corners[apexAbove ? 1 : 2];
  uint32_t slot = 0;
  addFacet(a, b, c, slot);
  addFacet(b, a, corners[3], slot);
  addFacet(c, b, corners[3], slot);
  addFacet(a, c, corners[3], slot);
  return true;
}

// The facets that the point is above form a disc. An edge that two of them share cancels, which leaves the
// disc's rim, and the point is joined to that.
void Polytope::add(uint32_t point) {
  struct Edge {
    uint32_t from, to;
  } rim[3 * kMaxFacets];
  uint32_t edgeCount = 0;
  for (Facet& facet : *this) {
    facet.fresh = false;
    if (!facet.alive || heightOf(points[point], facet) <= 0.0f) continue;
    facet.alive = false;
    --liveCount;
    for (int side = 0; side < 3; ++side) {
      const Edge edge{facet.corners[side], facet.corners[(side + 1) % 3]};
      uint32_t twin = 0;
      while (twin < edgeCount && (rim[twin].from != edge.to || rim[twin].to != edge.from)) ++twin;
      if (twin < edgeCount) {
        rim[twin] = rim[--edgeCount];
      } else {
        rim[edgeCount++] = edge;
      }
    }
  }
  uint32_t slot = 0;
  for (uint32_t i = 0; i < edgeCount; ++i) addFacet(rim[i].from, rim[i].to, point, slot);
}

}  // namespace scree
