#include "collision/voxel_contact.hpp"

#include "collision/convex.hpp"
#include "collision/voxel_solid.hpp"

// The solid cells near a shape are covered with a few large boxes, and the shape meets each as it would any
// box. What is left of the seams is a box's face or edge that other cells cover. So a contact point stands
// only if each component of its normal leaves the solid through open air; else the box's best open face is
// tried. All of it is in metres from the corner of a nearby cell.
namespace scree {
namespace {

/// How far, in cells, a buried shape looks for the open.
constexpr float kMaxEscape = 128.0f;
/// The step of that search within a part block, in cells.
constexpr float kPartStep = 1.0f / 16.0f;

class Collector {
 public:
  Collector(const Grid& grid, float cellSize, const GridPose& local, const Geometry& geometry, float margin,
            PatchSet& contact)
      : solid{&grid, cellSize, local.origin},
        margin(margin),
        contact(contact),
        convex{geometry, kZero, toMatrix(local.pose.rotation)},
        center(toFloat4(local.pose.position)),
        extents(toFloat4(extentsOf(geometry, convex.axes))) {
    lastResort.count = 0;
  }

  /// Returns the distance that the shape can move untested.
  float collect(Vec3 up, float foresight) {
    const float size = solid.cellSize;
    const CellRange range =
        cellsUnder(center / size, (extents + margin + minOf(foresight, 0.5f * size)) / size, solid.origin);
    const Float4 low = (range.min - solid.origin).floats() * size,
                 high = (range.max - solid.origin).floats() * size;
    gap = minOf(size, xyz::smallest(minOf(center - low, high - center) - extents));
    contact.leeway = gap - margin;
    forEachBox(*solid.grid, range, solid.origin, nullptr, [this](Float4 middle, Float4 half) {
      collide({middle * solid.cellSize, half * solid.cellSize});
      return !buried;
    });
    // Sunk into a corner, each box's points can be covered by the next box. Any way out is then better than
    // none.
    if (contact.count == 0 && lastResort.count > 0) addPatch(contact, lastResort, convex.geometry);
    if (buried) digOut(up);
    return gap;
  }

 private:
  /// Replaces the contacts by a push towards the nearest open face, and a floor to stand on meanwhile.
  void digOut(Vec3 up) {
    Vec3 way = up == kZero ? kUp : up;
    const float size = solid.cellSize, step = hasParts(*solid.grid, solid.grid->solid) ? kPartStep : 1.0f;
    float nearest = kMaxEscape * size, depth = nearest;
    for (int face = 0; face < 6; ++face) {
      const Float4 out = xyz::alongAxis((face / 2 + 1) % 3, face % 2 == 0 ? 1.0f : -1.0f);
      const float start = xyz::dot(center, out) / size, extent = xyz::dot(extents, absOf(out));
      float distance = (floorOf(start / step) * step - start) * size;
      do {
        distance += step * size;
      } while (distance < nearest && solid.holds(center + out * (distance + kProbe * size)));
      // Down is a way out only for what already hangs well out of a ceiling: below may be another shape.
      const bool sinks = xyz::dot(out, up.lanes()) < -0.1f && distance >= 0.5f * extent;
      if (distance >= nearest || sinks) continue;
      nearest = distance;
      depth = distance + extent;
      way = toVec3(out);
    }
    setSinglePoint(contact.patches[0], way, kZero, -depth);
    setSinglePoint(contact.patches[1], up, kZero, 0.0f);
    contact.count = up != kZero && absOf(dot(way, up)) < 0.1f ? 2 : 1;
  }

  /// Drops the points that a seam made. Returns false if those were what mattered.
  bool dropCoveredPoints(const CoverBox& box, Patch& patch) const {
    const Float4 normal = toFloat4(patch.normal), middle = toFloat4(convex.center);
    const float deepest = deepestOf(patch);
    const uint32_t count = patch.count;
    patch.count = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const ContactPoint point = patch.points[i];
      if (!solid.isCovered(box, middle + toFloat4(point.position) - normal * point.separation, normal,
                           middle))
        patch.points[patch.count++] = point;
    }
    return patch.count > 0 &&
           (deepestOf(patch) < deepest + 0.1f * kSlop || largest(absOf(patch.normal)) == 1.0f);
  }

  void collideOpenFace(const CoverBox& box, Vec3 half, Patch& patch) const {
    Vec3 gaps = absOf(convex.center) - half - toVec3(extents);
    // A far deeper face is the open end of a corner that the shape only leans into. The boxes beside it hold
    // that. It leans only across faces that its centre is beyond: between two others, the gap is just its own
    // width.
    const Mask4 beyond = absOf(toFloat4(convex.center)) > box.half;
    const float limit =
        2.0f * minOf(largest(select(beyond, toFloat4(gaps), splat(-kHuge))), 0.0f) - kContactMargin;
    for (int round = 0; round < 3; ++round) {
      const int axis = largestAxis(gaps);
      gaps[axis] = -kHuge;
      collideFace(half, convex, axis, signOf(convex.center[axis]), margin, patch);
      if (deepestOf(patch) < limit) patch.count = 0;
      if (patch.count == 0 || dropCoveredPoints(box, patch)) return;
    }
  }

  void collide(const CoverBox& box) {
    const Vec3 half = toVec3(box.half);
    convex.center = toVec3(center - box.center);
    if (!onAnyAxis(absOf(center - box.center) > box.half)) buried = solid.holds(center);
    Patch patch;
    const float apart = collideBox(half, convex, margin, patch);
    gap = minOf(gap, apart);
    contact.leeway =
        minOf(contact.leeway, patch.count == 0 ? apart - margin : distanceToRim(half, convex.center));
    if (patch.count == 0) return;
    if (deepestOf(patch) < -kContactMargin) lastResort = patch;
    if (!dropCoveredPoints(box, patch)) {
      contact.leeway = 0.0f;
      // A sphere's true nearest point is on whichever box covers this one.
      if (isIsotropic(convex.geometry)) return;
      collideOpenFace(box, half, patch);
    }
    if (patch.count > 0) addPatch(contact, patch, convex.geometry);
  }

  VoxelSolid solid;
  float margin;
  PatchSet& contact;
  /// Its centre is relative to the box in hand.
  Convex convex;
  Float4 center, extents;
  float gap = 0.0f;
  Patch lastResort;
  bool buried = false;
};

}  // namespace

float collideVoxels(const Grid& grid, float cellSize, const Transform& gridPose, const Geometry& convex,
                    const Transform& pose, float margin, Vec3 up, PatchSet& contact, float foresight) {
  contact.count = 0;
  Collector collector(grid, cellSize, toGrid(gridPose, cellSize, pose), convex, margin, contact);
  const float gap =
      collector.collect(toVec3(xyz::rotated(inverted(gridPose.rotation).lanes(), up.lanes())), foresight);
  rotatePatches(gridPose.rotation, contact);
  return gap;
}

}  // namespace scree
