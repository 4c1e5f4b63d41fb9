#include "collision/voxel_contact.hpp"

#include "collision/convex.hpp"

// The solid cells near a shape are covered with a few large boxes, and the shape meets each as it would any
// box. What is left of the seams is a box's face or edge that other cells cover. So a contact point stands
// only if each component of its normal leaves the solid through open air; else the box's best open face is
// tried. All of it is in metres from the corner of a nearby cell.
namespace scree {
namespace {

constexpr uint32_t kBatchSize = 24;
/// How far from a surface, in cells, the solid is looked for.
constexpr float kProbe = 1e-3f;
/// How far, in runs of 16 cells, a buried shape looks for the open.
constexpr int kEscapeRuns = 8;

class Collector {
 public:
  Collector(const Grid& grid, float cellSize, const GridPose& local, const Geometry& geometry, float margin,
            PatchSet& contact)
      : grid(grid), origin(local.origin), cellSize(cellSize), margin(margin), contact(contact) {
    convex.geometry = geometry;
    lastResort.count = 0;
    center = local.pose.position;
    extents = Vec3(geometry.radius);
    if (geometry.kind != ShapeKind::Sphere) {
      convex.axes = toMatrix(local.pose.rotation);
      extents = extentsOf(geometry, convex.axes);
    }
  }

  /// Returns the distance that the shape can move untested.
  float collect() {
    const CellRange range = cellsUnder(around(center, extents + margin), origin, cellSize);
    window = {Vec3(range.min - origin) * cellSize, Vec3(range.max - origin) * cellSize};
    gap = minOf(cellSize, smallest(minOf(center - window.min, window.max - center) - extents));
    forEachBox(grid, range, origin, nullptr, [this](const Aabb& box) {
      if (boxCount == kBatchSize) {
        complete = false;
        collideBatch();
      }
      boxes[boxCount++] = {toFloat4(box.min) * cellSize, toFloat4(box.max) * cellSize};
      return !buried;
    });
    collideBatch();
    // Sunk into a corner, each box's points can be covered by the next box. Any way out is then better than
    // none.
    if (contact.count == 0 && lastResort.count > 0) addPatch(contact, lastResort, convex.geometry);
    return gap;
  }

  [[nodiscard]] bool isBuried() const { return buried; }

  /// Replaces the contacts by a push towards the nearest open face, and a floor to stand on meanwhile.
  [[gnu::cold, gnu::noinline]] void digOut(const Vec3& up) {
    Vec3 way = up == kZero ? kUp : up;
    float nearest = 16.0f * kEscapeRuns * cellSize, depth = nearest;
    for (int face = 0; face < 6; ++face) {
      const int axis = (face / 2 + 1) % 3;
      const float sign = face % 2 == 0 ? 1.0f : -1.0f, distance = distanceToOpen(axis, sign);
      // Down is a way out only for what already hangs well out of a ceiling: below may be another shape.
      const bool sinks = sign * at(up, axis) < -0.1f && distance >= 0.5f * at(extents, axis);
      if (distance >= nearest || sinks) continue;
      nearest = distance;
      depth = distance + at(extents, axis);
      way = alongAxis(axis, sign);
    }
    setSinglePoint(contact.patches[0], way, kZero, -depth);
    setSinglePoint(contact.patches[1], up, kZero, 0.0f);
    contact.count = up != kZero && absOf(dot(way, up)) < 0.1f ? 2 : 1;
  }

 private:
  struct Box {
    Float4 min, max;
  };

  [[nodiscard, gnu::cold]] float distanceToOpen(int axis, float sign) const {
    const Vec3 start = center / cellSize;
    float reached = 0.0f;
    for (int round = 0; round < 64 * kEscapeRuns && reached < 16.0f * kEscapeRuns; ++round) {
      const Vec3 point = start + alongAxis(axis, sign * (reached + kProbe));
      const float before = reached;
      const CellRange run = cellsUnder(swept({point, point}, alongAxis(axis, 15.0f * sign)), origin, 1.0f);
      forEachBox(grid, run, origin, nullptr, [&](const Aabb& box) {
        if (overlaps(box, {point, point}))
          reached = maxOf(reached, sign * (at(sign > 0.0f ? box.max : box.min, axis) - at(start, axis)));
        return true;
      });
      if (reached == before) return reached * cellSize;
    }
    return kHuge;
  }

  [[nodiscard]] bool isSolid(Float4 point) const {
    const Mask4 inWindow = (point > toFloat4(window.min)) & (point < toFloat4(window.max));
    if (!complete || (laneBits(inWindow) & 7) != 7) return isSolidAt(grid, origin, toVec3(point) / cellSize);
    for (uint32_t i = 0; i < boxCount; ++i) {
      if ((laneBits((point >= boxes[i].min) & (point <= boxes[i].max)) & 7) == 7) return true;
    }
    return false;
  }

  /// Drops the points that a seam made. Returns false if those were what mattered.
  bool dropCoveredPoints(const Box& box, Patch& patch) const {
    const Float4 normal = toFloat4(patch.normal), middle = toFloat4(center), probe = splat(kProbe * cellSize);
    const Mask4 leaves = absOf(normal) > 1e-6f;
    const Float4 face = select(normal > 0.0f, box.max, box.min),
                 beyond = face + select(normal > 0.0f, probe, -probe);
    float deepest = kHuge, deepestKept = kHuge;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < patch.count; ++i) {
      const ContactPoint point = patch.points[i];
      const Float4 surface = middle + toFloat4(point.position) - normal * point.separation;
      // Drawn towards the shape's centre, or a floor's point at the foot of a wall would count as covered.
      const Mask4 onFace = leaves & (absOf(surface - face) < probe + kSlop);
      const Float4 drawn = select(onFace, face, surface + 0.2f * (middle - surface));
      const Float4 inside = clampOf(drawn, box.min + probe, box.max - probe);
      bool covered = false;
      for (uint32_t axes = laneBits(onFace) & 7; axes != 0 && !covered; axes &= axes - 1) {
        covered = isSolid(select(Mask4{0, 1, 2, 3} == __builtin_ctz(axes), beyond, inside));
      }
      deepest = minOf(deepest, point.separation);
      if (covered) continue;
      deepestKept = minOf(deepestKept, point.separation);
      patch.points[kept++] = point;
    }
    const bool whole = kept == patch.count;
    patch.count = kept;
    return whole ||
           (kept > 0 && (deepestKept < deepest + 0.1f * kSlop || largest(absOf(patch.normal)) == 1.0f));
  }

  void collideOpenFace(const Box& box, const Vec3& half, Patch& patch) const {
    Vec3 gaps = absOf(convex.center) - half - extents;
    // A far deeper face is the open end of a corner that the shape only leans into. The boxes beside it hold
    // that. It leans only across faces that its centre is beyond: between two others, the gap is just its own
    // width.
    const Mask4 beyond = absOf(toFloat4(convex.center)) > toFloat4(half);
    const float limit =
        2.0f * minOf(largest(select(beyond, toFloat4(gaps), splat(-kHuge))), 0.0f) - kContactMargin;
    for (int round = 0; round < 3; ++round) {
      const int axis = largestAxis(gaps);
      at(gaps, axis) = -kHuge;
      collideFace(half, convex, axis, signOf(at(convex.center, axis)), margin, patch);
      if (deepestOf(patch) < limit) patch.count = 0;
      if (patch.count == 0 || dropCoveredPoints(box, patch)) return;
    }
  }

  void collideBatch() {
    for (uint32_t i = 0; i < boxCount && !buried; ++i) {
      const Box& box = boxes[i];
      const Vec3 half = toVec3(0.5f * (box.max - box.min));
      convex.center = center - toVec3(0.5f * (box.max + box.min));
      const bool round = convex.geometry.kind == ShapeKind::Sphere;
      if (largest(absOf(convex.center) - half) <= 0.0f) buried = isSolidAt(grid, origin, center / cellSize);
      Patch patch;
      gap = minOf(gap, round ? collideBoxSphere(half, convex.center, convex.geometry.radius, margin, patch)
                             : collideBox(half, convex, margin, patch));
      if (patch.count == 0) continue;
      // Nothing can cover the only box, but where the window cut it off, which a shallow contact does not
      // reach.
      const bool alone = complete && boxCount == 1 && gap > -kSlop;
      if (gap < -kContactMargin && deepestOf(patch) < -kContactMargin) lastResort = patch;
      if (!alone && !dropCoveredPoints(box, patch)) {
        // A sphere's true nearest point is on whichever box covers this one.
        if (round) continue;
        collideOpenFace(box, half, patch);
      }
      if (patch.count > 0) addPatch(contact, patch, convex.geometry);
    }
    boxCount = 0;
  }

  const Grid& grid;
  Cell origin;
  float cellSize, margin;
  PatchSet& contact;
  /// Its centre is relative to the box in hand.
  Convex convex{};
  Vec3 center{}, extents{};
  Aabb window;
  float gap = 0.0f;
  Box boxes[kBatchSize];  // NOLINT(*-member-init): filled as they come
  uint32_t boxCount = 0;
  Patch lastResort;
  /// `boxes` covers the whole window.
  bool complete = true;
  bool buried = false;
};

}  // namespace

float collideVoxels(const Grid& grid, float cellSize, const Transform& gridPose, const Geometry& convex,
                    const Transform& pose, float margin, const Vec3& up, PatchSet& contact) {
  contact.count = 0;
  Collector collector(grid, cellSize, toGrid(gridPose, cellSize, pose), convex, margin, contact);
  const float gap = collector.collect();
  if (collector.isBuried()) collector.digOut(unrotate(gridPose.rotation, up));
  rotatePatches(gridPose.rotation, contact);
  return gap;
}

}  // namespace scree
