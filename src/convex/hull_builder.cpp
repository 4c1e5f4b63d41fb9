#include "convex/hull_builder.hpp"

#include "convex/polytope.hpp"
#include "core/hash.hpp"
#include "core/sort.hpp"

// Quickhull chooses the vertices, farthest point first. All the rest is then derived from those alone.
namespace scree {
namespace {

using Vec3d = Vector3<double>;

/// A point that stands out by less than this is no vertex, in units of the lattice: 2e-5 of the hull's half
/// size.
constexpr float kMinTolerance = 10.0f;
/// The same for points that are far from their origin, and so coarsely rounded.
constexpr float kMaxTolerance = 500.0f;
/// A vertex this near to a face's plane lies in it, in units of the lattice.
constexpr float kCoplanar = 25.0f;
/// A flat hull is made thicker on each side by this share of its half size, within the two bounds, in m.
constexpr float kThickening = 0.01f, kMinThickening = 1e-4f, kMaxThickening = 0.005f;

double dot(const Vec3d& a, const Vec3d& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3d cross(const Vec3d& a, const Vec3d& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

void dispose(Resource* hull) { destroy(static_cast<Hull*>(hull)); }

struct Builder {
  /// Relative to `origin`.
  Array<Float3> points;
  Vec3 origin = kZero;
  Array<Cell> lattice;
  /// The length of the lattice's unit, in m.
  float unit = 0.0f;
  Polytope polytope;
  /// For each point, a facet that it is above, or kNone.
  Array<uint32_t> owners;
  Array<float> heights;

  [[nodiscard]] Vec3d cornerOf(const Polytope::Facet& facet, int corner) const {
    return Vec3d(points[facet.corners[corner]]);
  }

  [[nodiscard]] bool fillLattice() {
    const uint32_t count = points.size();
    if (!lattice.resize(count) || !owners.resize(count) || !heights.resize(count)) return false;
    float size = 1e-6f;
    for (const Float3& point : points) size = maxOf(size, largest(absOf(point)));
    unit = size / Polytope::kRange;
    for (uint32_t i = 0; i < count; ++i) lattice[i] = Polytope::toLattice(points[i] / unit);
    return true;
  }

  /// Grows the polytope, which has just started, until no point is more than `tolerance` above it.
  void expand(float tolerance, uint32_t maxVertices) {
    for (uint32_t& owner : owners) owner = 0;
    while (polytope.vertexCount() < maxVertices) {
      uint32_t farthest = kNone;
      float most = tolerance;
      for (uint32_t i = 0; i < points.size(); ++i) {
        if (owners[i] == kNone) continue;
        // A point above a facet that has gone is either inside now, or above one that took its place.
        if (const Polytope::Facet& owner = polytope.facets[owners[i]]; !owner.alive || owner.fresh) {
          owners[i] = kNone;
          heights[i] = 0.0f;
          for (uint32_t slot = 0; slot < polytope.slotCount; ++slot) {
            if (!polytope.facets[slot].fresh) continue;
            const float height = polytope.heightOf(lattice[i], polytope.facets[slot]);
            if (height <= heights[i]) continue;
            heights[i] = height;
            owners[i] = slot;
          }
        }
        if (heights[i] <= most) continue;
        most = heights[i];
        farthest = i;
      }
      if (farthest == kNone) return;
      polytope.add(farthest);
    }
  }

  /// Keeps the points that `owners` marks with a zero.
  void keepMarked() {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < points.size(); ++i) {
      if (owners[i] == 0) points[kept++] = points[i];
    }
    points.setSize(kept);
  }

  /// Reduces the points to the vertices of their hull, and moves the origin to its centroid.
  [[nodiscard]] bool chooseVertices(uint32_t maxVertices) {
    const float rounding = 2.5e-7f * largest(absOf(origin));
    float tolerance = kMinTolerance;
    // Each round that finds them flat adds a dimension.
    for (;;) {
      if (!fillLattice()) return false;
      tolerance = minOf(kMinTolerance + rounding / unit, kMaxTolerance);
      const float flat = 2.0f * (tolerance + kCoplanar), size = unit * Polytope::kRange;
      Vec3 normal = kUp;
      const uint32_t count = points.size();
      if (polytope.start(lattice.data(), count, flat, normal)) break;
      if (!points.reserveMore(count)) return false;
      const Vec3 offset =
          normal * maxOf(2.0f * flat * unit, clampOf(kThickening * size, kMinThickening, kMaxThickening));
      for (uint32_t i = 0; i < count; ++i) {
        points.push(points[i] + offset);
        points[i] -= offset;
      }
    }
    // A point far beyond the sharp rim of a thin hull is only a little above its facets.
    expand(minOf(tolerance, 1e-3f * polytope.startHeight), maxVertices);

    // The sum over the tetrahedra that join each facet to the origin.
    Vec3d moment(0.0);
    double volume = 0.0;
    for (uint32_t& owner : owners) owner = kNone;
    for (const Polytope::Facet& facet : polytope) {
      if (!facet.alive) continue;
      const Vec3d a = cornerOf(facet, 0), b = cornerOf(facet, 1), c = cornerOf(facet, 2);
      volume += dot(a, cross(b, c));
      moment += (a + b + c) * dot(a, cross(b, c));
      for (const uint32_t corner : facet.corners) owners[corner] = 0;
    }
    keepMarked();
    const Vec3 centroid(moment / (4.0 * volume));
    for (Float3& point : points) point -= centroid;
    origin += centroid;
    return true;
  }

  /// Sets the triangles, the volume and the covariance. A tetrahedron with one corner at the origin has the
  /// second moments V (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 20, where s = a + b + c.
  void integrate(Hull& hull) {
    Vec3d moments[3] = {Vec3d(0.0), Vec3d(0.0), Vec3d(0.0)};
    double total = 0.0;
    for (const Polytope::Facet& facet : polytope) {
      if (!facet.alive) continue;
      for (const uint32_t corner : facet.corners) hull.triangles.push(static_cast<uint8_t>(corner));
      const Vec3d a = cornerOf(facet, 0), b = cornerOf(facet, 1), c = cornerOf(facet, 2);
      const double volume = dot(a, cross(b, c)) / 6.0;
      total += volume;
      const Vec3d terms[4] = {a, b, c, a + b + c};
      for (int i = 0; i < 12; ++i) moments[i % 3] += terms[i / 3] * (at(terms[i / 3], i % 3) * volume / 20.0);
    }
    hull.volume = static_cast<float>(total);
    for (int i = 0; i < 3 && total > 0.0; ++i) hull.covariance[i] = Vec3(moments[i] / total);
  }

  /// Lists the corners of the polygon around some vertices that lie in one plane, by gift wrapping. It passes
  /// over those that lie along an edge.
  void wrap(const Vec3& normal, uint8_t* members, uint32_t count, Array<uint8_t>& corners) const {
    // The vertex that is farthest from another is a corner.
    const auto distance = [&](uint32_t a, uint32_t b) { return length(points[a] - points[b]); };
    uint8_t first = members[0];
    for (uint32_t i = 1; i < count; ++i)
      first = distance(members[i], members[0]) > distance(first, members[0]) ? members[i] : first;
    for (uint8_t from = first;;) {
      uint32_t next = kNone;
      for (uint32_t i = 0; i < count; ++i) {
        if (members[i] == from) continue;
        if (next == kNone) next = i;
        const Vec3 toNext = points[members[next]] - points[from], toOther = points[members[i]] - points[from];
        const float left = scree::dot(scree::cross(toNext, toOther), normal);
        const bool inLine = absOf(left) <= 2.0f * unit * maxOf(length(toNext), length(toOther));
        if (inLine ? scree::dot(toOther - toNext, toNext) > 0.0f : left < 0.0f) next = i;
      }
      corners.push(from);
      if (next == kNone || members[next] == first) return;
      from = members[next];
      members[next] = members[--count];
    }
  }

  /// Makes a face of the plane of each triangle, the largest first, that is not yet part of a face. A face
  /// takes every vertex near its plane, so that a box has six however its points were rounded.
  [[nodiscard]] bool mergeFacets(Hull& hull) {
    Polytope::Facet* order[Polytope::kMaxFacets];
    uint32_t facetCount = 0;
    for (Polytope::Facet& facet : polytope) {
      if (facet.alive) order[facetCount++] = &facet;
    }
    sort(order, facetCount, [](const auto* a, const auto* b) { return a->inverseLength < b->inverseLength; });
    hull.firstCorners.push(0);
    hull.innerRadius = kHuge;
    for (uint32_t i = 0; i < facetCount; ++i) {
      const Polytope::Facet& facet = *order[i];
      if (!facet.alive) continue;
      // The lattice's normal is sure to face out, but that of the true corners is more exact.
      const Vec3d coarse = Vec3d(facet.normal) * facet.inverseLength, a = cornerOf(facet, 0);
      const Vec3d area = cross(cornerOf(facet, 1) - a, cornerOf(facet, 2) - a);
      const double size = __builtin_sqrt(dot(area, area));
      const Vec3 normal(dot(area, coarse) > (1.0 - 1e-8) * size ? area / size : coarse);
      uint8_t members[kMaxHullVertices];
      uint32_t count = 0;
      float offset = -kHuge;
      for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
        offset = maxOf(offset, scree::dot(normal, points[vertex]));
        heights[vertex] = polytope.heightOf(lattice[vertex], facet);
        if (heights[vertex] >= -kCoplanar) members[count++] = static_cast<uint8_t>(vertex);
      }
      for (Polytope::Facet& other : polytope) {
        const uint32_t* corners = other.corners;
        const float lowest = smallest(Vec3(heights[corners[0]], heights[corners[1]], heights[corners[2]]));
        if (lowest >= -kCoplanar && dot(Vec3d(other.normal), coarse) * other.inverseLength > 0.9)
          other.alive = false;
      }
      if (!hull.corners.reserveMore(count)) return false;
      wrap(normal, members, count, hull.corners);
      hull.firstCorners.push(hull.corners.size());
      hull.planes.push(toFloat4(normal, offset));
      hull.innerRadius = minOf(hull.innerRadius, offset);
    }
    return true;
  }

  /// A vertex that is a corner of no face gets the face that it is nearest to.
  [[nodiscard]] bool listFaces(Hull& hull) const {
    if (!hull.faces.reserve(hull.corners.size() + points.size())) return false;
    for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
      hull.firstFaces.push(hull.faces.size());
      uint16_t nearest = 0;
      const auto depthBelow = [&](uint32_t face) {
        return hull.planes[face][3] - scree::dot(toVec3(hull.planes[face]), points[vertex]);
      };
      for (uint16_t face = 0; face < static_cast<uint16_t>(hull.planes.size()); ++face) {
        if (depthBelow(face) < depthBelow(nearest)) nearest = face;
        for (uint32_t i = hull.firstCorners[face]; i < hull.firstCorners[face + 1]; ++i) {
          if (hull.corners[i] == vertex) hull.faces.push(face);
        }
      }
      if (hull.faces.size() == hull.firstFaces.back()) hull.faces.push(nearest);
    }
    hull.firstFaces.push(hull.faces.size());
    return true;
  }

  enum class Outcome { Done, Flat, OutOfMemory };

  /// Fills an empty hull, with the points as its vertices and the origin as its centroid.
  [[nodiscard]] Outcome derive(Hull& hull) {
    const uint32_t count = points.size();
    if (!fillLattice() || !hull.vertices.reserve(count) || !hull.blocks.reserve((count + 3) / 4) ||
        !hull.planes.reserve(2 * count) || !hull.firstCorners.reserve(2 * count) ||
        !hull.firstFaces.reserve(count + 1) || !hull.triangles.reserve(6 * count)) {
      return Outcome::OutOfMemory;
    }
    Vec3 normal = kUp;
    if (!polytope.start(lattice.data(), count, 2.0f, normal)) return Outcome::Flat;
    expand(0.0f, kMaxHullVertices);
    integrate(hull);
    if (!mergeFacets(hull) || !listFaces(hull)) return Outcome::OutOfMemory;
    while (hull.planes.size() % 4 != 0) hull.planes.push(hull.planes.back());
    for (const Float3& point : points) {
      hull.vertices.push(toFloat4(point));
      hull.outerRadius = maxOf(hull.outerRadius, length(point));
    }
    const auto vertexAt = [&](uint32_t i) { return hull.vertices[i < count ? i : count - 1]; };
    for (uint32_t i = 0; i < count; i += 4)
      hull.blocks.push(transpose(vertexAt(i), vertexAt(i + 1), vertexAt(i + 2), vertexAt(i + 3)).xyz());
    hull.centroid = origin;
    Hasher hasher;
    hasher.add(&origin, sizeof(Float3));
    hasher.add(points.data(), count * sizeof(Float3));
    hull.hash = hasher.state;
    hull.dispose = dispose;
    return Outcome::Done;
  }

  /// The hull of the points, or null.
  [[nodiscard]] Hull* makeHull(Outcome& outcome) {
    Hull* hull = create<Hull>();
    outcome = hull != nullptr ? derive(*hull) : Outcome::OutOfMemory;
    if (outcome == Outcome::Done) return hull;
    destroy(hull);
    return nullptr;
  }
};

}  // namespace

uint32_t createHull(const Float3* points, uint32_t count, uint32_t maxVertices) {
  Builder builder;
  if (!builder.points.reserve(count)) return kNoResource;
  Aabb bounds{points[0], points[0]};
  for (uint32_t i = 1; i < count; ++i) bounds = merged(bounds, {points[i], points[i]});
  builder.origin = centerOf(bounds);
  for (uint32_t i = 0; i < count; ++i) builder.points.push(points[i] - builder.origin);
  Builder::Outcome outcome{};
  Hull* hull = builder.chooseVertices(maxVertices) ? builder.makeHull(outcome) : nullptr;
  if (hull == nullptr) return kNoResource;

  // A vertex that was the farthest when it was taken can end up within a face or along an edge.
  for (uint32_t& owner : builder.owners) owner = kNone;
  for (const uint8_t corner : hull->corners) builder.owners[corner] = 0;
  builder.keepMarked();
  if (builder.points.size() < hull->vertices.size()) {
    Hull* pruned = builder.makeHull(outcome);
    if (outcome != Builder::Outcome::Flat) {
      destroy(hull);
      hull = pruned;
    }
  }
  return hull != nullptr ? addResource(hull) : kNoResource;
}

void writeHull(const Hull& hull, ByteWriter& writer) {
  writer.write(&hull.centroid, sizeof(Float3));
  writer.writeWord(hull.vertices.size());
  for (const Float4& vertex : hull.vertices) writer.write(&vertex, sizeof(Float3));
}

uint32_t readHull(ByteReader& reader) {
  const auto refuse = [&](const char* cause) {
    reader.refuse(cause);
    return kNoResource;
  };
  const auto isNear = [](const Vec3& point) { return isValidSize(absOf(point) * 0.25f); };
  Builder builder;
  reader.read(&builder.origin, sizeof(Float3));
  const uint32_t count = reader.readWord();
  if (count < 4 || count > kMaxHullVertices) return refuse("a hull has too few or too many vertices");
  Builder::Outcome outcome = Builder::Outcome::OutOfMemory;
  Hull* hull = nullptr;
  if (builder.points.resize(count)) {
    if (!reader.read(builder.points.data(), count * sizeof(Float3))) return kNoResource;
    for (const Float3& point : builder.points) {
      if (!isNear(point) || !isNear(builder.origin)) return refuse("a hull has a vertex out of range");
    }
    hull = builder.makeHull(outcome);
  }
  if (outcome == Builder::Outcome::Flat || (hull != nullptr && hull->innerRadius <= 0.0f)) {
    destroy(hull);
    return refuse("a hull does not enclose its centroid");
  }
  const uint32_t index = hull != nullptr ? addResource(hull) : kNoResource;
  if (index == kNoResource) reader.runOutOfMemory();
  return index;
}

}  // namespace scree
