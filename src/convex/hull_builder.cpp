#include "convex/hull_builder.hpp"

#include "convex/polytope.hpp"
#include "core/hash.hpp"

// Quickhull chooses the vertices, farthest point first. All the rest is then derived from those alone.
namespace scree {
namespace {

/// A point that stands out by less than this is no vertex, in units of the lattice: 2e-5 of the hull's half
/// size.
constexpr float kMinTolerance = 10.0f;
/// The same for points that are far from their origin, and so coarsely rounded.
constexpr float kMaxTolerance = 500.0f;
/// A vertex this near to a face's plane lies in it, in units of the lattice.
constexpr float kCoplanar = 25.0f;
/// A flat hull is made thicker on each side by this share of its half size, within the two bounds, in m.
constexpr float kThickening = 0.01f, kMinThickening = 1e-4f, kMaxThickening = 0.005f;

/// Adds item `index` to an array that holds them four at a time, and has room.
void pushLane(Array<Vec4x4>& blocks, uint32_t index, Float4 item) {
  blocks.setSize(index / 4 + 1);
  Float4* rows = &blocks.back().x;
  const uint32_t first = index % 4, last = first == 0 ? 3 : first;
  for (uint32_t lane = first; lane <= last; ++lane) {
    for (int row = 0; row < 4; ++row) rows[row][lane] = item[row];
  }
}

/// Fills a hull. What returns false ran out of memory.
struct Builder {
  struct Note {
    /// A facet that the point is above, or kNone, and its height there.
    uint32_t facet;
    float height;
    bool isCorner;
  };

  Hull& hull;
  /// Relative to the hull's centroid.
  Array<Vec3> points;
  /// One for each point.
  Array<Note> notes;
  Polytope polytope;

  explicit Builder(Hull& hull) : hull(hull) {}

  [[nodiscard]] bool fitLattice() {
    if (!notes.resize(points.size())) return false;
    for (Note& note : notes) note = {};
    float size = 1e-6f;
    for (const Vec3& point : points) size = maxOf(size, largest(absOf(point)));
    polytope.scale = Polytope::kRange / size;
    return true;
  }

  /// Grows the polytope, which has just started, until no point is more than `tolerance` above it.
  void expand(float tolerance, uint32_t maxVertices) {
    while (polytope.vertexCount() < maxVertices) {
      uint32_t farthest = kNone;
      float most = tolerance;
      for (uint32_t i = 0; i < points.size(); ++i) {
        Note& note = notes[i];
        if (note.facet == kNone) continue;
        // A point above a facet that has gone is either inside now, or above one that took its place.
        if (const Polytope::Facet& owner = polytope.facets[note.facet]; !owner.alive || owner.fresh) {
          note = {kNone, 0.0f, false};
          const Cell cell = polytope.toLattice(points[i]);
          for (uint32_t slot = 0; slot < polytope.slotCount; ++slot) {
            if (!polytope.facets[slot].fresh) continue;
            const float height = polytope.facets[slot].heightOf(cell);
            if (height > note.height) note = {slot, height, false};
          }
        }
        if (note.height <= most) continue;
        most = note.height;
        farthest = i;
      }
      if (farthest == kNone) return;
      polytope.add(farthest);
    }
  }

  /// Sets the hull's volume and its covariance about `apex`, and returns its centroid. They are sums over the
  /// tetrahedra that join each facet to `apex`, which is in the hull so that no terms cancel. One with the
  /// corners a, b and c, whose sum is s, has the first moment V s / 4, and the second moments
  /// V (a aᵀ + b bᵀ + c cᵀ + s sᵀ) / 20.
  Vec3 integrate(Vec3 apex) {
    Float4 first{}, second[3] = {};
    float total = 0.0f;
    for (const Polytope::Facet& facet : polytope) {
      if (!facet.alive) continue;
      Vec3 terms[4];
      for (int i = 0; i < 3; ++i) terms[i] = points[facet.corners[i]] - apex;
      terms[3] = terms[0] + terms[1] + terms[2];
      const float volume = dot(terms[0], cross(terms[1] - terms[0], terms[2] - terms[0])) / 6.0f;
      total += volume;
      first += terms[3].lanes() * volume;
      for (int i = 0; i < 12; ++i) second[i % 3] += terms[i / 3].lanes() * (terms[i / 3][i % 3] * volume);
    }
    hull.volume = total;
    for (int i = 0; i < 3; ++i) hull.covariance[i] = toVec3(second[i] / (20.0f * total));
    return apex + toVec3(first / (4.0f * total));
  }

  /// Drops the points that are not noted as corners, and measures the rest from `origin`.
  void keepCorners(Vec3 origin) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < points.size(); ++i) {
      if (notes[i].isCorner) points[kept++] = points[i] - origin;
    }
    points.setSize(kept);
    hull.centroid += origin;
  }

  /// Reduces the points to the vertices of their hull, about its centroid.
  [[nodiscard]] bool chooseVertices(uint32_t maxVertices) {
    // Each round that finds them flat adds a dimension.
    for (;;) {
      const uint32_t count = points.size();
      if (!fitLattice()) return false;
      const float rounding = 2.5e-7f * largest(absOf(hull.centroid)) * polytope.scale;
      const float tolerance = minOf(kMinTolerance + rounding, kMaxTolerance),
                  flat = 2.0f * (tolerance + kCoplanar);
      Vec3 normal;
      if (const float height = polytope.start(points.data(), count, flat, normal); height > flat) {
        // A point far beyond the sharp rim of a thin hull is only a little above its facets.
        expand(minOf(tolerance, 1e-3f * height), maxVertices);
        break;
      }
      if (!points.reserveMore(count)) return false;
      normal *= maxOf(2.0f * flat / polytope.scale, clampOf(kThickening * Polytope::kRange / polytope.scale,
                                                            kMinThickening, kMaxThickening));
      for (uint32_t i = 0; i < count; ++i) {
        points.push(points[i] + normal);
        points[i] -= normal;
      }
    }
    for (const Polytope::Facet& facet : polytope) {
      for (const uint32_t corner : facet.corners) notes[corner].isCorner |= facet.alive;
    }
    keepCorners(integrate(points[polytope.facets[0].corners[0]]));
    return true;
  }

  /// Lists the corners of the polygon around some vertices that lie in one plane, by gift wrapping from the
  /// corner `first`. It passes over those that lie along an edge.
  void wrap(Vec3 normal, uint32_t* members, uint32_t count, uint32_t first) {
    for (uint32_t from = first;;) {
      hull.corners.push(static_cast<uint8_t>(from));
      notes[from].isCorner = true;
      uint32_t next = kNone;
      Float4 toNext{};
      for (uint32_t i = 0; i < count; ++i) {
        if (members[i] == from) continue;
        const Float4 toOther = points[members[i]].lanes() - points[from].lanes();
        const float left = xyz::dot(xyz::cross(toNext, toOther), normal.lanes());
        const bool inLine =
            absOf(left) * polytope.scale <= 2.0f * maxOf(xyz::length(toNext), xyz::length(toOther));
        if (next == kNone || (inLine ? xyz::dot(toOther - toNext, toNext) > 0.0f : left < 0.0f)) {
          next = i;
          toNext = toOther;
        }
      }
      if (next == kNone || members[next] == first) return;
      from = members[next];
      members[next] = members[--count];
    }
  }

  /// Makes a face of a facet's plane, and retires the facets that are part of it. A face takes every vertex
  /// near its plane, so that a box has six however its points were rounded.
  void addFace(const Polytope::Facet& facet) {
    // The lattice's normal is sure to face out, but that of the true corners is more exact.
    const Vec3& start = points[facet.corners[0]];
    const Vec3 area = cross(points[facet.corners[1]] - start, points[facet.corners[2]] - start);
    Vec3 normal = unitOr(area, facet.normal);
    if (length(normal - facet.normal) > 1.4e-4f) normal = facet.normal;
    uint32_t members[kMaxHullVertices], count = 0, first = 0;
    float offset = -kHuge, farthest = -1.0f;
    for (uint32_t vertex = 0; vertex < points.size(); ++vertex) {
      offset = maxOf(offset, dot(normal, points[vertex]));
      notes[vertex].height = facet.heightOf(polytope.toLattice(points[vertex]));
      if (notes[vertex].height < -kCoplanar) continue;
      members[count++] = vertex;
      // The vertex that is farthest from another is a corner.
      const float distance = length(points[vertex] - start);
      if (distance > farthest) first = vertex;
      farthest = maxOf(farthest, distance);
    }
    for (Polytope::Facet& other : polytope) {
      bool within = dot(other.normal, facet.normal) > 0.9f;
      for (const uint32_t corner : other.corners) within = within && notes[corner].height >= -kCoplanar;
      if (within) other.alive = false;
    }
    pushLane(hull.planes, hull.firstCorners.size() - 1, toFloat4(normal, offset));
    hull.innerRadius = minOf(hull.innerRadius, offset);
    wrap(normal, members, count, first);
  }

  /// Makes the points the hull's vertices. If they are flat, it leaves the hull as it was.
  [[nodiscard]] bool derive() {
    const uint32_t count = points.size();
    if (!fitLattice() || !hull.vertices.reserve(count) || !hull.blocks.reserve(count / 4 + 1) ||
        !hull.planes.reserve(count / 2 + 1) || !hull.firstCorners.reserve(2 * count) ||
        !hull.triangles.reserve(6 * count)) {
      return false;
    }
    Vec3 normal;
    if (polytope.start(points.data(), count, 2.0f, normal) <= 2.0f) return true;
    expand(0.0f, kMaxHullVertices);
    integrate(kZero);
    hull.firstCorners.clear();
    hull.corners.clear();
    hull.triangles.clear();
    for (const Polytope::Facet& facet : polytope) {
      for (int i = 0; i < 3 && facet.alive; ++i) hull.triangles.push(static_cast<uint8_t>(facet.corners[i]));
    }
    hull.innerRadius = kHuge;
    // The largest facets have the surest planes, and go first.
    for (;;) {
      hull.firstCorners.push(hull.corners.size());
      const Polytope::Facet* largest = nullptr;
      for (const Polytope::Facet& facet : polytope) {
        if (facet.alive && (largest == nullptr || facet.inverseArea < largest->inverseArea)) largest = &facet;
      }
      if (largest == nullptr) break;
      if (!hull.corners.reserveMore(count)) return false;
      addFace(*largest);
    }
    hull.outerRadius = 0.0f;
    hull.vertices.setSize(count);
    for (uint32_t i = 0; i < count; ++i) {
      hull.vertices[i] = toFloat4(points[i]);
      pushLane(hull.blocks, i, hull.vertices[i]);
      hull.outerRadius = maxOf(hull.outerRadius, length(points[i]));
    }
    Hasher hasher;
    hasher.add(&hull.centroid, sizeof(Float3));
    hasher.add(hull.vertices.data(), count * sizeof(Float4));
    hull.hash = hasher.state;
    return true;
  }

  [[nodiscard]] bool build(const Float3* cloud, uint32_t count, uint32_t maxVertices) {
    if (!points.resize(count)) return false;
    Aabb bounds{cloud[0], cloud[0]};
    for (uint32_t i = 1; i < count; ++i) bounds = merged(bounds, {cloud[i], cloud[i]});
    hull.centroid = centerOf(bounds);
    for (uint32_t i = 0; i < count; ++i) points[i] = cloud[i] - hull.centroid;
    if (!chooseVertices(maxVertices) || !derive()) return false;
    // A vertex that was the farthest when it was taken can end up within a face or along an edge.
    keepCorners(kZero);
    return points.size() == hull.vertices.size() || derive();
  }

  /// Also false for bad bytes, whose fault `reader` then has.
  [[nodiscard]] bool read(ByteReader& reader) {
    const auto isNear = [](Vec3 point) { return isWithin(point, -4.0f * kMaxSize, 4.0f * kMaxSize); };
    reader.read(&hull.centroid, sizeof(Float3));
    const uint32_t count = reader.readWord();
    if (count < 4 || count > kMaxHullVertices)
      return reader.refuse("a hull has too few or too many vertices");
    if (!points.resize(count)) return false;
    for (Vec3& point : points) {
      point = kZero;
      if (!reader.read(&point, sizeof(Float3))) return false;
      if (!isNear(point) || !isNear(hull.centroid)) return reader.refuse("a hull has a vertex out of range");
    }
    if (!derive()) return false;
    return (hull.innerRadius > 0.0f && hull.volume > 0.0f) ||
           reader.refuse("a hull does not enclose its centroid");
  }
};

/// Reads a hull if there is a reader, and otherwise builds one.
uint32_t makeHull(ByteReader* reader, const Float3* points, uint32_t count, uint32_t maxVertices) {
  Hull* hull = create<Hull>();
  if (hull == nullptr) return kNoResource;
  hull->dispose = [](Resource* resource) { destroy(static_cast<Hull*>(resource)); };
  Builder builder(*hull);
  if (reader != nullptr ? builder.read(*reader) : builder.build(points, count, maxVertices))
    return addResource(hull);
  hull->dispose(hull);
  return kNoResource;
}

}  // namespace

uint32_t createHull(const Float3* points, uint32_t count, uint32_t maxVertices) {
  return makeHull(nullptr, points, count, maxVertices);
}

void writeHull(const Hull& hull, ByteWriter& writer) {
  writer.write(&hull.centroid, sizeof(Float3));
  writer.writeWord(hull.vertices.size());
  for (const Float4& vertex : hull.vertices) writer.write(&vertex, sizeof(Float3));
}

uint32_t readHull(ByteReader& reader) {
  const uint32_t index = makeHull(&reader, nullptr, 0, 0);
  if (index == kNoResource && reader.fault == nullptr) reader.runOutOfMemory();
  return index;
}

}  // namespace scree
