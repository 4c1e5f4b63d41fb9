#include "collision/grid_contact.hpp"

#include "collision/composite.hpp"
#include "collision/convex.hpp"
#include "collision/voxel_solid.hpp"
#include "shapes/shape.hpp"
#include "voxels/grid_body.hpp"
#include "voxels/placement.hpp"

// A dynamic grid is the boxes of its cover, taken a tile at a time. Each meets the other shape as any box
// would. A contact point then stands only if its normal leaves both solids through open air, which removes
// the seams.
//
// The other shape is side A and the grid side B. Vectors are along A's axes unless their name ends in B.
namespace scree {
namespace {

/// Boxes that are closer than this, in m, try their other faces if a seam took all of their points.
constexpr float kRetryGap = 0.2f * kSlop;

/// Along each axis, between a box and another with this centre and these half extents.
SCREE_INLINE Float4 gapsTo(const CoverBox& box, Float4 center, Float4 half) {
  return absOf(box.center - center) - box.half - half;
}

class Collector {
 public:
  Collector(const ShapeView& other, const ShapeView& grid, Vec3 worldMotion, Vec3 up, PatchSet& contact)
      : other(other),
        up(up),
        contact(contact),
        cover(*grid.grid->body),
        solidA{other.grid, other.grid != nullptr ? other.geometry.cellSize : 1.0f},
        solidB{grid.grid, grid.geometry.cellSize, grid.grid->bounds.min},
        corner{toWorld(grid.pose, Vec3(solidB.origin) * solidB.cellSize), grid.pose.rotation},
        convex{makeBox(kZero), kZero, toMatrix(inverted(other.pose.rotation) * grid.pose.rotation)},
        axesOfA(toMatrix(inverted(grid.pose.rotation) * other.pose.rotation)),
        halfMotion(0.5f * keepXyz(xyz::rotated(inverted(other.pose.rotation).lanes(), worldMotion.lanes()))),
        margin(kContactMargin + length(worldMotion)),
        gap(isComposite(other.geometry) ? minOf(grainOf(other), solidB.cellSize) : solidB.cellSize) {
    const GridPose local = toGrid(other.pose, solidA.cellSize, corner);
    solidA.origin = local.origin;
    covered.count = 0;
    cornerInA = toFloat4(local.pose.position);
    if (other.grid == nullptr) cornerInA += local.origin.floats();
  }

  /// Returns the distance that the grid can move untested. Positions are left along A's axes, from the
  /// corner.
  float collect() {
    const bool boxes = other.grid != nullptr || other.geometry.kind == ShapeKind::Box;
    for (const CoverTile& each : cover.tiles) {
      tile = &each;
      const CoverBox bounds = inMetres(each.bounds);
      region = {cornerInA + toA(bounds.center) + halfMotion,
                xyz::rotateExtents(convex.axes, bounds.half) + absOf(halfMotion) + reach()};
      boxes ? collideBoxesOfA() : collideEachBox();
    }
    // Sunk so far that only seams are near, any way out is better than none.
    if (contact.count == 0 && sunkGap < -kContactMargin) {
      seamsCount = true;
      collideWhole(sunkB);
    } else {
      addNotches(contact, covered, makeBox(Vec3(solidB.cellSize)));
    }
    return gap;
  }

  [[nodiscard]] const Transform& cornerPose() const { return corner; }

 private:
  [[nodiscard]] SCREE_INLINE Float4 toA(Float4 v) const { return xyz::rotate(convex.axes, v); }
  [[nodiscard]] SCREE_INLINE Float4 toB(Float4 v) const { return xyz::rotate(axesOfA, v); }
  /// How far around the grid it looks, in m: what is further gives no contact, and no lesser gap.
  [[nodiscard]] SCREE_INLINE float reach() const { return maxOf(gap, kContactMargin); }
  /// Of a box of the cover: from the grid's corner, along its axes.
  [[nodiscard]] SCREE_INLINE CoverBox inMetres(const CoverBox& box) const {
    return {box.center * solidB.cellSize, box.half * solidB.cellSize};
  }

  /// Takes the boxes that A is made of within the region to the tile.
  void collideBoxesOfA() {
    if (other.grid == nullptr) return collideTile(Float4{}, toFloat4(other.geometry.half));
    const float size = solidA.cellSize;
    const Float4 center = region.center / size, half = region.half / size;
    const GridBody* coverA = other.grid->body;
    if (coverA == nullptr) {
      forEachBox(*other.grid, cellsUnder(center, half, solidA.origin), solidA.origin, nullptr,
                 [this](Float4 boxCenter, Float4 boxHalf) {
                   collideTile(boxCenter * solidA.cellSize, boxHalf * solidA.cellSize);
                   return true;
                 });
      return;
    }
    const Float4 start = (other.grid->bounds.min - solidA.origin).floats(), seen = center - start;
    for (const CoverTile& tileA : coverA->tiles) {
      if (onAnyAxis(gapsTo(tileA.bounds, seen, half) > 0.0f)) continue;
      for (const CoverBox *box = coverA->boxes.data() + tileA.firstBox,
                          *end = coverA->boxes.data() + tileA.endBox;
           box != end; ++box) {
        if (!onAnyAxis(gapsTo(*box, seen, half) > 0.0f))
          collideTile((start + box->center) * size, box->half * size);
      }
    }
  }

  /// Finds the tile's boxes that the path of a box of A comes near, by their gaps along B's axes and in B's
  /// cells.
  [[gnu::noinline]] void collideTile(Float4 centerA, Float4 halfA) {
    const float size = solidB.cellSize, scale = 1.0f / size, limit = reach() * scale;
    const Float4 centerB = toB(centerA - cornerInA - halfMotion) * scale;
    const Float4 halfB = (xyz::rotateExtents(axesOfA, halfA) + absOf(toB(halfMotion))) * scale;
    if (onAnyAxis(gapsTo(tile->bounds, centerB, halfB) > limit)) return;
    for (const CoverBox *box = cover.boxes.data() + tile->firstBox, *end = cover.boxes.data() + tile->endBox;
         box != end; ++box) {
      const Float4 gapsB = gapsTo(*box, centerB, halfB);
      if (onAnyAxis(gapsB > limit)) continue;
      const CoverBox boxB = inMetres(*box);
      const Float4 center = cornerInA + toA(boxB.center) - centerA;
      const Float4 gaps =
          absOf(center + halfMotion) - absOf(halfMotion) - halfA - xyz::rotateExtents(convex.axes, boxB.half);
      const float apart = xyz::largest(maxOf(gaps, gapsB * size));
      if (apart > kContactMargin) {
        gap = minOf(gap, apart);
      } else {
        collideBoxPair({centerA, halfA}, boxB, center);
      }
    }
  }

  /// `center` is that of B's box, from that of A's.
  [[gnu::noinline]] void collideBoxPair(const CoverBox& boxA, const CoverBox& boxB, Float4 center) {
    const Vec3 half = toVec3(boxA.half);
    convex.geometry.half = toVec3(boxB.half);
    convex.center = toVec3(center);
    Patch patch;
    const float apart = collideBoxes(half, convex, margin, patch);
    gap = minOf(gap, apart);
    if (patch.count == 0 || addIfLegal(&boxA, boxB, patch, true) || apart > kRetryGap) return;
    noteSunk(boxB, apart);

    // The least overlap is across a seam, so the faces of both take turns. A far deeper one is the open end
    // of a corner that the box only leans into, and the boxes beside it hold that.
    const Float4 centerB = toB(center);
    Vec3 gaps[2] = {toVec3(absOf(center) - boxA.half - xyz::rotateExtents(convex.axes, boxB.half)),
                    toVec3(absOf(centerB) - boxB.half - xyz::rotateExtents(axesOfA, boxA.half))};
    for (;;) {
      const int side = largest(gaps[1]) > largest(gaps[0]) ? 1 : 0, axis = largestAxis(gaps[side]);
      if (at(gaps[side], axis) < 2.0f * minOf(apart, 0.0f) - kContactMargin) return;
      at(gaps[side], axis) = -kHuge;
      if (side == 0) {
        clipBoxToFace(half, convex, axis, signOf(at(convex.center, axis)), margin, patch);
      } else {
        collideSecondFace(half, convex, axis, signOf(at(toVec3(centerB), axis)), margin, patch);
      }
      if (addIfLegal(&boxA, boxB, patch, false)) return;
    }
  }

  /// For a shape that is not made of boxes.
  void collideEachBox() {
    const Aabb bounds = around(toVec3(region.center), toVec3(region.half));
    bool near = isConvex(other.geometry) || (!isBounded(other.geometry) && bounds.min.y < 0.0f);
    if (isComposite(other.geometry)) {
      forEachLocalPiece(other, Cell(0), bounds, kUp, 0.0f, nullptr, [&](const Piece& /*piece*/) {
        near = true;
        return -1.0f;
      });
    }
    for (uint32_t i = tile->firstBox; near && i < tile->endBox; ++i) collideWhole(inMetres(cover.boxes[i]));
  }

  /// Takes one box to all of A, by the routine for any convex shape.
  [[gnu::noinline]] void collideWhole(const CoverBox& boxB) {
    const Geometry box = makeBox(toVec3(boxB.half));
    const Transform pose{toWorld(corner, toVec3(boxB.center)), corner.rotation};
    PatchSet found;
    if (isComposite(other.geometry)) {
      gap = minOf(gap, collideComposite(other, box, pose, margin, up, found));
    } else {
      gap = minOf(gap, collideConvex(other.geometry, other.pose, box, pose, margin, found.patches[0]));
      found.count = found.patches[0].count > 0 ? 1 : 0;
    }
    rotatePatches(inverted(other.pose.rotation), found);
    for (uint32_t i = 0; i < found.count; ++i) {
      const float depth = deepestOf(found.patches[i]);
      if (!addIfLegal(nullptr, boxB, found.patches[i], true)) noteSunk(boxB, depth);
    }
  }

  void noteSunk(const CoverBox& boxB, float apart) {
    if (apart >= sunkGap) return;
    sunkGap = apart;
    sunkB = boxB;
  }

  /// Adds the points, given from the centre of B's box, that no seam made and that are near, or that the
  /// motion brings together. False if there are none. `isLeast` says that no normal has less overlap.
  [[gnu::noinline]] bool addIfLegal(const CoverBox* boxA, const CoverBox& boxB, Patch& patch, bool isLeast) {
    const Float4 normal = toFloat4(patch.normal), normalB = toB(-normal), shift = toA(boxB.center);
    const Float4 center = toFloat4(convex.center), towardB = boxA != nullptr ? toB(-center) : Float4{};
    const float near = maxOf(kContactMargin, -2.0f * xyz::dot(normal, halfMotion));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < patch.count; ++i) {
      const Float4 position = patch.points[i].position.lanes();
      const float separation = patch.points[i].separation;
      if (separation > near) continue;
      const ContactPoint point{toVec3(position + shift), separation};
      if ((!seamsCount && solidB.isCovered(boxB, toB(position), normalB, towardB)) ||
          (boxA != nullptr && solidA.grid != nullptr &&
           solidA.isCovered(*boxA, center + position - normal * separation, normal, center))) {
        if (isLeast) noteCovered(covered, patch.normal, point);
      } else {
        patch.points[kept++] = point;
      }
    }
    patch.count = kept;
    if (kept > 0) addPatch(contact, patch, makeBox(Vec3(solidB.cellSize)));
    return kept > 0;
  }

  const ShapeView& other;
  const Vec3 up;
  PatchSet& contact;
  const GridBody& cover;
  /// A has no grid, and so no seam, unless it is voxels.
  VoxelSolid solidA, solidB;
  /// The low corner of the grid's bounds: in the world, and from A's origin.
  Transform corner;
  Float4 cornerInA{};
  /// B's box in hand, from A's.
  Convex convex;
  /// As B sees them.
  Mat3 axesOfA;
  Float4 halfMotion;
  /// In m: how far apart points are made, and the least gap so far.
  float margin, gap;
  const CoverTile* tile = nullptr;
  /// What the tile can reach, from A's origin.
  CoverBox region{};
  /// The deepest box that found no legal contact.
  CoverBox sunkB{};
  float sunkGap = 0.0f;
  bool seamsCount = false;
  /// For `addNotches`.
  PatchSet covered;
};

}  // namespace

float collideGrid(const ShapeView& other, const ShapeView& grid, Vec3 motion, Vec3 up, PatchSet& contact) {
  contact.count = 0;
  Collector collector(other, grid, motion, up, contact);
  const float gap = collector.collect();
  rotatePatches(other.pose.rotation, contact);
  const Vec3 shift = collector.cornerPose().position - grid.pose.position;
  for (Patch* patch = contact.patches; patch != contact.patches + contact.count; ++patch) {
    for (uint32_t i = 0; i < patch->count; ++i) patch->points[i].position += shift;
  }
  return gap;
}

}  // namespace scree
