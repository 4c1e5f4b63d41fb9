#include "convex/polytope.hpp"

namespace scree {

// Shifted to be positive, so that cutting off the fraction rounds.
[[gnu::noinline]] Cell Polytope::toLattice(Vec3 point) const {
  return Cell(clampOf(point * scale + (kRange + 0.5f), kZero, Vec3(2.0f * kRange)));
}

float Polytope::Facet::heightOf(Cell point) const {
  const Cell arm = point - origin;
  return static_cast<float>(area[0] * arm.x + area[1] * arm.y + area[2] * arm.z) * inverseArea;
}

void Polytope::addFacet(uint32_t a, uint32_t b, uint32_t c, uint32_t& slot) {
  while (slot < slotCount && facets[slot].alive) ++slot;
  if (slot == slotCount) ++slotCount;
  ++liveCount;
  Facet& facet = facets[slot];
  facet.corners[0] = a;
  facet.corners[1] = b;
  facet.corners[2] = c;
  facet.alive = facet.fresh = true;
  facet.origin = toLattice(points[a]);
  const Cell u = toLattice(points[b]) - facet.origin, v = toLattice(points[c]) - facet.origin;
  facet.normal = kZero;
  for (int x = 0, y = 1, z = 2; x < 3; y = z, z = x++) {
    facet.area[x] = int64_t{u[y]} * v[z] - int64_t{u[z]} * v[y];
    facet.normal[x] = static_cast<float>(facet.area[x]);
  }
  facet.inverseArea = 1.0f / length(facet.normal);
  facet.normal *= facet.inverseArea;
}

float Polytope::start(const Vec3* cloud, uint32_t count, float thickness, Vec3& flatNormal) {
  points = cloud;
  slotCount = liveCount = 0;
  // The point farthest from the first; then the farthest from that one, from the line through both, and from
  // the plane through all three. `spanned` has the unit vectors along that line or plane.
  uint32_t corners[4] = {};
  Vec3 spanned[3] = {kZero, kZero, kZero};
  float height = 0.0f;
  for (int round = 0; round < 4; ++round) {
    const Cell base = toLattice(points[corners[0]]);
    Vec3 farthest = kZero;
    for (uint32_t i = 0; i < count; ++i) {
      Vec3 offset(toLattice(points[i]) - base);
      // Twice, since the first pass leaves rounding errors in proportion to the length.
      for (int pass = 0; pass < 4; ++pass) offset -= spanned[pass & 1] * dot(offset, spanned[pass & 1]);
      if (lengthSquared(offset) <= lengthSquared(farthest)) continue;
      farthest = offset;
      corners[round] = i;
    }
    if (round == 0) continue;
    height = length(farthest);
    if (height <= thickness) {
      flatNormal = round == 3 ? cross(spanned[0], spanned[1]) : perpendicular(spanned[0]);
      return height;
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
  return height;
}

// The facets that the point is above form a disc. An edge that two of them share cancels, which leaves the
// disc's rim, and the point is joined to that.
void Polytope::add(uint32_t point) {
  struct Edge {
    uint32_t from, to;
  } rim[3 * kMaxFacets];
  uint32_t edgeCount = 0;
  const Cell cell = toLattice(points[point]);
  for (Facet& facet : *this) {
    facet.fresh = false;
    if (!facet.alive || facet.heightOf(cell) <= 0.0f) continue;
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
