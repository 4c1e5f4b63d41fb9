#include "collision/surface_test.hpp"
#include "convex/core.hpp"

// On gentle ground, a box or a hull can touch only with its lowest face. Seen along the ground's mean normal,
// the clearance under that face is linear between three kinds of spot: the face's corners, the places where
// its edges cross those of triangles, and the triangles' corners. So those are all its contact points.
//
// A spot has the normal of a triangle into which the clearance falls. If it rises into all that meet there,
// the spot is on a ridge or a peak, and has the normal of that.
namespace scree {
namespace {

/// Of 18°: the most that a triangle of gentle ground leans from the mean.
constexpr float kGentleCosine = 0.95f;
/// A clearance that changes by less than this is level, in m.
constexpr float kLevel = 0.1f * kSeamWidth;
/// Of a hull's inner radius to its outer. The faces of a thinner one lie nearly level with each other, and it
/// would rock from one to the next.
constexpr float kLeastThickness = 0.2f;
constexpr uint32_t kMaxSpots = 32, kMaxCorners = 8;

struct Spot {
  /// On the shape's face.
  Vec3 position, normal;
  float separation;
  /// How much the clearance grows into the triangle, past `kLevel`.
  float rise;

  /// A face wins a near tie, since its normal is exact.
  [[nodiscard]] float rank() const { return rise > 0.0f ? separation + kLevel : separation; }
};

/// One spot on each of four triangles.
struct Spots {
  Vec3x4 positions, normals;
  Float4 separations, rises;
};

class FlatCollector {
 public:
  // NOLINTNEXTLINE(*-member-init): spots are filled as they come
  FlatCollector(SurfaceTest& test, Vec3 up)
      : test(test), core(test.convex.geometry, kZero, test.convex.axes), up(splat(up)) {
    core.supportFace(-up, core, face);
  }

  [[nodiscard]] bool collect(const NearTriangles* batches, uint32_t count) {
    const Geometry& shape = test.convex.geometry;
    const float thickness = innerRadius(shape);
    if (face.count > kMaxCorners || (!isRoundedBox(shape) && thickness < kLeastThickness * core.outerRadius))
      return false;
    Float4 gaps[NearTriangles::kMaxFlatBatches];
    for (uint32_t i = 0; i < count; ++i) {
      if (!clipTo(batches[i], gaps[i])) return false;
    }
    const float cosine = smallest(leastCosines), deepest = minOf(smallest(leastSeparations), test.margin);
    if (spotCount == kMaxSpots || cosine < kGentleCosine || deepest < -0.25f * thickness) return false;
    while (spotCount > 0) addDeepestPatch();
    // The open edge of a sheet can reach in under the shape's side, where no spot is. So no triangle may seem
    // deeper than the spots, but for what the slopes of unbroken ground around a contact take from its bound.
    // That hides an overlap of `kContactMargin` at most.
    const float sine = test.contact.count > 0 ? sqrtOf(maxOf(0.0f, 1.0f - cosine * cosine)) : 0.0f;
    const float slopes = 2.0f * core.outerRadius * sine;
    const float least = maxOf(deepest - slopes - kSeamWidth, minOf(deepest, 0.0f) - kContactMargin);
    for (uint32_t i = 0; i < count; ++i) {
      if (mayBeWithin(least, batches[i], gaps[i] < least)) return false;
    }
    test.gap = minOf(test.gap, deepest);
    return true;
  }

 private:
  /// Whether any triangle in `lanes` is nearer than `gap` along `up`, along the normal of every contact, and
  /// along its own normal when that is tilted past each of its edges.
  [[nodiscard]] SCREE_INLINE bool mayBeWithin(float gap, const NearTriangles& near, Mask4 lanes) const {
    const uint32_t count = test.contact.count;
    for (uint32_t i = 0; i < count + 4 && laneBits(lanes) != 0; ++i) {
      Vec3x4 normal = i < count ? splat(test.contact.patches[i].normal) : up;
      if (i > count)
        normal =
            near.normal * (near.side() * kTiltCosine) + near.edges[i - count - 1].outward * splat(kTiltSine);
      Float4 highest = splat(-kHuge);
      for (const Vec3x4& corner : near.corners) highest = maxOf(highest, dot(corner, normal));
      lanes &= Float4{} - reachAlong(test.convex, Vec3x4{} - normal) - highest < gap;
    }
    return laneBits(lanes) != 0;
  }

  /// False if the shape may touch one of the triangles with more than its face. `gaps` gets lower bounds
  /// on their distances.
  SCREE_INLINE bool clipTo(const NearTriangles& near, Float4& gaps) {
    const Float4 side = near.side(), height = absOf(near.height);
    Spots found;
    const Vec3x4& normals = found.normals = near.normal * side;
    const Float4 lowest = Float4{} - near.reach;
    const Mask4 isNear = near.isNear;
    const Float4 cosines = dot(normals, up);
    leastCosines = minOf(leastCosines, select(isNear, cosines, leastCosines));

    // The triangles' edges as planes along `up`, and how far the face's last corner is beyond each. They are
    // moved out a little, or rounding could lose an edge that runs along a seam.
    Vec3x4 from = splat(toVec3(face.points[face.count - 1])), outwards[3];
    Float4 beyonds[3], cornersBeyond[3], lowestOfFace = splat(kHuge);
    for (int k = 0; k < 3; ++k) {
      outwards[k] = cross(near.edges[k].along, up) * side;
      beyonds[k] = dot(from - near.corners[k], outwards[k]) - kLevel;
      cornersBeyond[k] = splat(-kHuge);
    }
    for (uint32_t i = 0; i < face.count; ++i) {
      const Vec3x4 to = splat(toVec3(face.points[i])), edge = to - from, outward = cross(up, edge);
      // The shares of the edge between which it is over a triangle.
      Float4 ends[2] = {Float4{}, splat(1.0f)};
      for (int k = 0; k < 3; ++k) {
        const Vec3x4 offset = to - near.corners[k];
        const Float4 before = beyonds[k], after = beyonds[k] = dot(offset, outwards[k]) - kLevel;
        const Float4 share = before / (before - after);
        ends[0] = maxOf(ends[0], keep(before > 0.0f, share));
        ends[1] = minOf(ends[1], select(after > 0.0f, share, ends[1]));
        cornersBeyond[k] = maxOf(cornersBeyond[k], -dot(offset, outward));
      }
      const Float4 start = dot(normals, from), climb = dot(normals, edge);
      lowestOfFace = minOf(lowestOfFace, start);
      Mask4 isOver = isNear & (ends[0] < ends[1]);
      for (int end = 0; end < 2; ++end) {
        found.positions = from + edge * ends[end];
        found.separations = height + start + climb * ends[end];
        found.rises = keep(ends[end] > 0.0f, end == 0 ? climb : -climb) - kLevel;
        add(found, isOver);
        // The edge's last corner is the next one's first.
        isOver &= ends[1] < 1.0f;
      }
      from = to;
    }
    if (laneBits(isNear & (lowest < lowestOfFace - kLevel)) != 0) return false;

    const Vec3x4 ownNormals = normals, facing = splat(-face.normal);
    const Float4 stretch = 1.0f / dot(facing, up);
    Float4 clearances[3];
    for (int k = 0; k < 3; ++k) clearances[k] = dot(from - near.corners[k], facing);
    const Float4 belowFace = minOf(minOf(clearances[0], clearances[1]), clearances[2]);
    gaps = select(isNear, maxOf(lowest + height, belowFace), splat(kHuge));
    for (int k = 0, last = 2, next = 1; k < 3; next = last, last = k++) {
      found.separations = clearances[k];
      found.positions = near.corners[k] + up * (clearances[k] * stretch);
      found.rises = minOf(clearances[last], clearances[next]) - clearances[k] - kLevel;
      found.normals = select(found.rises > 0.0f, facing, ownNormals);
      add(found, isNear & (cornersBeyond[k] <= 0.0f));
    }
    return true;
  }

  SCREE_INLINE void add(const Spots& found, Mask4 isThere) {
    leastSeparations = minOf(leastSeparations, select(isThere, found.separations, leastSeparations));
    if (const uint32_t lanes = laneBits(isThere & (found.separations <= test.margin)); lanes != 0)
      addLanes(found, lanes);
  }

  /// Triangles that meet at a spot each give it once.
  [[gnu::noinline]] void addLanes(const Spots& found, uint32_t lanes) {
    for (; lanes != 0 && spotCount < kMaxSpots; lanes &= lanes - 1) {
      const uint32_t lane = __builtin_ctz(lanes);
      const Spot spot = spots[spotCount] = {laneAt(found.positions, lane), laneAt(found.normals, lane),
                                            laneAt(found.separations, lane), laneAt(found.rises, lane)};
      Spot* known = spots;
      while (lengthSquared(known->position - spot.position) > kSeamWidth * kSeamWidth) ++known;
      if (known == spots + spotCount) {
        ++spotCount;
      } else if (minOf(spot.rise, known->rise) > 0.0f) {
        // The blend of the two normals that is square to the face's edge.
        known->normal = unitOr(known->normal * spot.rise + spot.normal * known->rise, spot.normal);
      } else if (spot.rise < known->rise) {
        *known = spot;
      }
    }
  }

  /// Of the deepest spot that is left, and of all that have nearly its normal.
  SCREE_INLINE void addDeepestPatch() {
    const Spot* deepest = spots;
    for (const Spot* spot = spots; spot != spots + spotCount; ++spot)
      deepest = spot->rank() < deepest->rank() ? spot : deepest;
    Patch patch;
    const Vec3 normal = patch.normal = deepest->normal;
    ContactPoint points[kMaxSpots];
    uint32_t count = 0, left = 0;
    for (uint32_t i = 0; i < spotCount; ++i) {
      const Spot spot = spots[left] = spots[i];
      points[count] = {spot.position, spot.separation};
      const bool joins = !(dot(spot.normal, normal) < kSameNormal);
      count += joins ? 1 : 0;
      left += joins ? 0 : 1;
    }
    spotCount = left;
    keepBearingPoints(points, count, patch);
    addPatch(test.contact, patch, test.convex.geometry);
  }

  SurfaceTest& test;
  const Core core;
  const Vec3x4 up;
  /// Over the near triangles so far: against `up`, and of their spots.
  Float4 leastCosines = splat(1.0f), leastSeparations = splat(kHuge);
  uint32_t spotCount = 0;
  Spot spots[kMaxSpots];
  Face face;
};

}  // namespace

bool collideFlat(SurfaceTest& test, const NearTriangles* batches, uint32_t count) {
  Vec3x4 sum{};
  for (const NearTriangles* near = batches; near != batches + count; ++near)
    sum += keep(near->isNear, near->normal * near->side());
  const Vec4x4 lanes = transpose(sum.x, sum.y, sum.z, sum.z);
  return FlatCollector(test, unitOr(toVec3(lanes.x + lanes.y + lanes.z + lanes.w), kUp))
      .collect(batches, count);
}

}  // namespace scree
