#include "collision/box.hpp"
#include "collision/surface_test.hpp"

// A sphere meets each triangle at its nearest point. A capsule is the spheres along its axis, of which only a
// few can bear on the surface: those at its ends, and those over an edge that stands out between two others.
// Each gets the normals that it would get alone, so no edge of a flat floor is felt.
namespace scree {
namespace {

/// The sine of 5°: the most that the normal at an edge may slant along the side of a capsule.
constexpr float kMaxSlant = 0.09f;
/// An edge needs a sphere of its own if it stands out by this much, and is this far from the others, in
/// radii. One that gives their normals that slant does both.
constexpr float kLeastRise = 1e-3f, kLeastSpacing = 0.04f;
/// An edge is on another side from this height on, in radii. Its normal is then 18° or more from the plane's.
constexpr float kOtherSideHeight = 0.05f;
/// An edge that would change the contact counts from this far away, in m. Were it found only once it bears,
/// it would push the capsule out each time that it rocks onto it, and that would never rest.
constexpr float kEdgeForesight = 2e-3f;
/// Normals that differ by less than this, in rad, are of one plane.
constexpr float kSamePlane = 0.02f;
/// How often a stretch of the axis is split at such an edge.
constexpr int kMaxSplits = 4;

/// The nearest points of four triangles to a point.
struct Nearest {
  /// Of unit length, toward the point.
  Vec3x4 normal;
  /// Vast in a lane that is done with.
  Float4 distance;
  /// Whether it is inside its triangle, or so near that the normal is within a milliradian of the face's.
  Mask4 isOnFace;
};

/// The way from a triangle to the point is split into its height h over the plane, and the way within the
/// plane from the nearest edge. That keeps it square to the edge however large the triangle is.
SCREE_INLINE Nearest nearestOn(const NearTriangles& near, const Vec3x4& point) {
  Vec3x4 aside{};
  Float4 least = splat(kHuge), outermost = -least;
  for (int k = 0; k < 3; ++k) {
    const NearTriangles::Edge& edge = near.edges[k];
    const Vec3x4 offset = point - near.corners[k];
    const Float4 beyond = dot(offset, edge.outward), along = dot(offset, edge.along);
    const Float4 past = along - clampOf(along, Float4{}, edge.length),
                 squared = beyond * beyond + past * past;
    aside = select(squared < least, edge.outward * beyond + edge.along * past, aside);
    least = minOf(least, squared);
    outermost = maxOf(outermost, beyond);
  }
  const Float4 height = near.height + dot(near.normal, point);
  const Mask4 isOnFace = (outermost <= 0.0f) | (least <= 1e-6f * height * height + 1e-24f);
  const Float4 distance = select(isOnFace, absOf(height), sqrtOf(height * height + least));
  const Float4 side = select(height < 0.0f, splat(-1.0f), splat(1.0f));
  return {select(isOnFace, near.normal * side, (near.normal * height + aside) * (1.0f / distance)),
          select(near.isNear, distance, splat(kHuge)), isOnFace};
}

/// A sphere on the axis, and its deepest contact. With none, the normal is zero and the gap is the margin.
struct Station {
  Float4 normal;
  float place, gap;
};

/// Where the axis comes nearest to an edge of each of four triangles.
struct Crossings {
  /// From the edge to the axis.
  Vec3x4 way;
  /// Along the axis, or vast in a lane that is not near.
  Float4 place;
  Float4 gap;
};

class RoundedCollector {
 public:
  // NOLINTNEXTLINE(*-member-init): crossings are filled as they come
  RoundedCollector(SurfaceTest& test, const NearTriangles* batches, uint32_t count)
      : test(test),
        batches(batches),
        count(count),
        axis(test.convex.axes[1]),
        reach(test.convex.geometry.half.y),
        radius(test.convex.geometry.radius) {}

  [[nodiscard]] bool collect() {
    const Station low = addSphere(-reach);
    if (reach == 0.0f) return true;
    const Station high = addSphere(reach);
    findCrossings();
    return split(low, high, kMaxSplits);
  }

 private:
  [[gnu::noinline]] Station addSphere(float place) {
    const Vec3 center = axis * place;
    Nearest nearest[NearTriangles::kMaxBatches];
    for (uint32_t i = 0; i < count; ++i) nearest[i] = nearestOn(batches[i], splat(center));
    Station station{Float4{}, place, test.margin};
    for (bool isFirst = true;; isFirst = false) {
      // A face wins a near tie, since its normal is exact.
      Greatest nearness;
      for (uint32_t i = 0; i < count; ++i)
        nearness.offer(keep(nearest[i].isOnFace, splat(0.1f * kSeamWidth)) - nearest[i].distance);
      const uint32_t index = nearness.index(), lane = index % 4;
      Nearest& own = nearest[index / 4];
      const float distance = laneAt(own.distance, lane), gap = distance - radius;
      test.gap = minOf(test.gap, gap);
      if (gap > test.margin) return station;
      laneAt(own.distance, lane) = kHuge;
      const Vec3 normal = laneAt(own.normal, lane);
      // The nearest point of all is on no seam.
      const bool isOnEdge = ((laneBits(own.isOnFace) >> lane) & 1) == 0;
      const bool isSeam = !isFirst && isOnEdge &&
                          test.isSeam((center - normal * distance).lanes(), normal.lanes(), kSeamWidth);
      if (isFirst) station = {normal.lanes(), place, gap};
      // An edge that lies back along the axis is nearer to another sphere, and is left to that.
      const float slant = dot(normal, axis);
      const bool isElsewhere = isOnEdge && absOf(slant) > kMaxSlant && place * signOf(slant) > -reach;
      if (!isSeam && !isElsewhere) {
        Patch patch;
        setSinglePoint(patch, normal, center - normal * radius, gap);
        addPatch(test.contact, patch, test.convex.geometry);
      }
      // Rule 1. A seam hides only itself, which the triangle on its other side has found too.
      for (uint32_t i = 0; i < count; ++i) {
        Nearest& other = nearest[i];
        const Float4 cosine = dot(other.normal, splat(normal));
        const Mask4 hidden =
            isSeam ? (cosine > 0.99999f) & ~other.isOnFace
                   : cosine * other.distance >= distance - keep(~other.isOnFace, splat(kSeamWidth));
        other.distance = maxOf(other.distance, keep(hidden, splat(kHuge)));
      }
    }
  }

  /// The lines come nearest where the edge, seen along the axis, comes nearest to it.
  SCREE_INLINE void findCrossings() {
    const Vec3x4 line = splat(axis);
    Float4 least = splat(test.gap);
    for (const NearTriangles* near = batches; near != batches + count; ++near) {
      for (int k = 0; k < 3; ++k) {
        const NearTriangles::Edge& edge = near->edges[k];
        const Vec3x4 &start = near->corners[k], seen = edge.along - line * dot(edge.along, line);
        const Vec3x4 point = start + edge.along * clampOf(-dot(start, seen) / (dot(seen, seen) + 1e-30f),
                                                          Float4{}, edge.length);
        const Float4 place = dot(point, line);
        const Vec3x4 way = line * place - point;
        const Float4 gap =
            select(near->isNear & (absOf(place) < reach), sqrtOf(dot(way, way)) - radius, splat(kHuge));
        const Mask4 isNear = gap <= test.margin;
        least = minOf(least, gap);
        crossings[crossingCount] = {way, select(isNear, place, splat(kHuge)), gap};
        crossingCount += laneBits(isNear) != 0 ? 1 : 0;
      }
    }
    test.gap = smallest(least);
  }

  /// Adds a sphere over the edge that stands out most between two others, and goes on to either side of it.
  /// With the normal n and the gap g that the two give at its place, an edge stands out by what its own gap
  /// is less than g. One that meets the capsule from another side does so by its height over their plane:
  ///
  ///   radius + g − n · way
  [[nodiscard]] bool split(const Station& low, const Station& high, int splits) {
    const Vec3x4 first = splat(toVec3(low.gap < test.margin ? low.normal : high.normal));
    const Vec3x4 turn = splat(toVec3(high.gap < test.margin ? high.normal : low.normal)) - first;
    // Edges within the one plane of both spheres would change nothing, and get no foresight.
    const Mask4 isBridge = dot(turn, turn) > kSamePlane * kSamePlane;
    Greatest rise;
    for (uint32_t i = 0; i < crossingCount; ++i) {
      const Crossings& each = crossings[i];
      const Float4 share = (each.place - low.place) / (high.place - low.place);
      const Float4 gap = low.gap + (high.gap - low.gap) * share;
      const Float4 height = radius + gap - dot(first + turn * share, each.way);
      const Float4 lead = gap - each.gap;
      const Float4 early = lead + kEdgeForesight;
      const Float4 foreseen = select(isBridge, early, minOf(early, maxOf(lead, height)));
      rise.offer(keep(minOf(each.place - low.place, high.place - each.place) > kLeastSpacing * radius,
                      maxOf(foreseen, height + lead - kOtherSideHeight * radius)));
    }
    if (largest(rise.most) < minOf(kLeastRise * radius, 0.25f * kSeamWidth)) return true;
    if (splits == 0) return false;
    const uint32_t index = rise.index();
    const Station middle = addSphere(laneAt(crossings[index / 4].place, index % 4));
    return split(low, middle, splits - 1) && split(middle, high, splits - 1);
  }

  SurfaceTest& test;
  const NearTriangles* const batches;
  const uint32_t count;
  const Vec3 axis;
  /// Along the axis, to each end sphere.
  const float reach;
  const float radius;
  uint32_t crossingCount = 0;
  Crossings crossings[3 * NearTriangles::kMaxBatches];
};

}  // namespace

bool collideRounded(SurfaceTest& test, const NearTriangles* batches, uint32_t count) {
  return RoundedCollector(test, batches, count).collect();
}

}  // namespace scree
