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

struct Axes {
  Float4 x, y, z;

  explicit Axes(const Mat3& m) : x(toFloat4(m[0])), y(toFloat4(m[1])), z(toFloat4(m[2])) {}
  [[nodiscard]] Float4 turn(Float4 v) const {
    return x * splatLane<0>(v) + y * splatLane<1>(v) + z * splatLane<2>(v);
  }
  /// The half extents around a box that it turns.
  [[nodiscard]] Float4 extents(Float4 half) const {
    return absOf(x) * splatLane<0>(half) + absOf(y) * splatLane<1>(half) + absOf(z) * splatLane<2>(half);
  }
};

SCREE_INLINE bool allWithin(Float4 gaps, Float4 limit) { return (laneBits(gaps <= limit) & 7) == 7; }

/// Keeps the points that are near, or that `motion` brings together.
void dropDistantPoints(Patch& patch, const Vec3& motion) {
  const float reach = maxOf(kContactMargin, -dot(patch.normal, motion));
  uint32_t kept = 0;
  for (uint32_t i = 0; i < patch.count; ++i) {
    if (patch.points[i].separation <= reach) patch.points[kept++] = patch.points[i];
  }
  patch.count = kept;
}

class Collector {
 public:
  Collector(const ShapeView& other, const ShapeView& grid, const Vec3& worldMotion, const Vec3& up,
            PatchSet& contact)
      : other(other),
        up(up),
        contact(contact),
        cover(*grid.grid->body),
        solidA{other.grid, Cell(0), other.grid != nullptr ? other.geometry.cellSize : 1.0f},
        solidB{grid.grid, grid.grid->bounds.min, grid.geometry.cellSize},
        corner{toWorld(grid.pose, Vec3(solidB.origin) * solidB.cellSize), grid.pose.rotation},
        rotation(inverted(other.pose.rotation) * grid.pose.rotation),
        convex{makeBox(kZero), kZero, toMatrix(rotation)},
        toA(convex.axes),
        toB(toMatrix(inverted(rotation))),
        motion(unrotate(other.pose.rotation, worldMotion)),
        margin(kContactMargin + length(motion)),
        gap(isComposite(other.geometry) ? minOf(grainOf(other), solidB.cellSize) : solidB.cellSize),
        reach(maxOf(gap, kContactMargin)) {
    const GridPose local = other.grid != nullptr ? toGrid(other.pose, solidA.cellSize, corner)
                                                 : GridPose{Cell(0), toLocal(other.pose, corner)};
    solidA.origin = local.origin;
    cornerInA = toFloat4(local.pose.position);
  }

  /// Returns the distance that the grid can move untested. Positions are left along A's axes, from the
  /// corner.
  float collect() {
    const bool boxes = other.grid != nullptr || other.geometry.kind == ShapeKind::Box;
    const Float4 halfMotion = 0.5f * toFloat4(motion);
    for (const CoverTile& each : cover.tiles) {
      tile = &each;
      tileCornerB = toFloat4(Vec3(each.place.min - solidB.origin));
      const CoverBox bounds = inMetres(each.bounds);
      const CoverBox region{cornerInA + toA.turn(bounds.center) + halfMotion,
                            toA.extents(bounds.half) + absOf(halfMotion) + reach};
      boxes ? collideBoxesIn(region) : collideEachBox(region);
    }
    // Sunk so far that only seams are near, any way out is better than none.
    if (contact.count == 0 && sunkGap < -kContactMargin) collideWhole(sunkB, false);
    return gap;
  }

  [[nodiscard]] const Transform& cornerPose() const { return corner; }

 private:
  /// Of one of the tile's boxes: from the grid's corner, along its axes.
  [[nodiscard]] SCREE_INLINE CoverBox inMetres(const CoverBox& box) const {
    return {(tileCornerB + box.center) * solidB.cellSize, box.half * solidB.cellSize};
  }

  /// Takes the boxes that A is made of within a region to the tile.
  void collideBoxesIn(const CoverBox& region) {
    const auto offer = [&](const CoverBox& box) {
      if (allWithin(absOf(box.center - region.center) - box.half, region.half)) collideTile(box);
    };
    if (other.geometry.kind == ShapeKind::Box) return offer({Float4{}, toFloat4(other.geometry.half)});
    const float size = solidA.cellSize;
    if (const GridBody* coverA = other.grid->body) {
      for (const CoverTile& tileA : coverA->tiles) {
        const Float4 start = toFloat4(Vec3(tileA.place.min - solidA.origin));
        const Float4 offset = (start + tileA.bounds.center) * size - region.center;
        if (!allWithin(absOf(offset) - tileA.bounds.half * size, region.half)) continue;
        for (const CoverBox *box = &coverA->boxes[tileA.firstBox], *end = box + tileA.boxCount; box != end;
             ++box)
          offer({(start + box->center) * size, box->half * size});
      }
      return;
    }
    const CellRange cells =
        cellsUnder(around(toVec3(region.center), toVec3(region.half)), solidA.origin, size);
    forEachBox(*other.grid, cells, solidA.origin, nullptr, [&](const Aabb& box) {
      collideTile({toFloat4(centerOf(box)) * size, toFloat4(halfOf(box)) * size});
      return true;
    });
  }

  /// Finds the tile's boxes that the path of `boxA` comes near, by their gaps along B's axes and in B's
  /// cells.
  [[gnu::noinline]] void collideTile(const CoverBox& boxA) {
    const float size = solidB.cellSize, scale = 1.0f / size;
    const Float4 halfMotionB = toB.turn(0.5f * toFloat4(motion));
    const Float4 centerB = (toB.turn(boxA.center - cornerInA) - halfMotionB) * scale - tileCornerB;
    const Float4 halfB = (toB.extents(boxA.half) + absOf(halfMotionB)) * scale, limit = splat(reach * scale);
    if (!allWithin(absOf(tile->bounds.center - centerB) - tile->bounds.half - halfB, limit)) return;
    for (const CoverBox *box = &cover.boxes[tile->firstBox], *end = box + tile->boxCount; box != end; ++box) {
      const Float4 gapsB = absOf(box->center - centerB) - box->half - halfB;
      if (!allWithin(gapsB, limit)) continue;
      const CoverBox boxB = inMetres(*box);
      const Float4 center = cornerInA + toA.turn(boxB.center) - boxA.center,
                   halfMotion = 0.5f * toFloat4(motion);
      const Float4 gaps = absOf(center + halfMotion) - absOf(halfMotion) - boxA.half - toA.extents(boxB.half);
      const float apart = largest(toVec3(maxOf(gaps, gapsB * size)));
      if (apart > kContactMargin) {
        gap = minOf(gap, apart);
      } else {
        collideBoxPair(boxA, boxB, center);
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
    if (patch.count == 0 || addIfLegal(&boxA, boxB, patch) || apart > kRetryGap) return;
    noteSunk(boxB, apart);

    // The least overlap is across a seam, so the faces of both take turns. A far deeper one is the open end
    // of a corner that the box only leans into, and the boxes beside it hold that.
    const Float4 centerB = toB.turn(center);
    Vec3 gaps[2] = {toVec3(absOf(center) - boxA.half - toA.extents(boxB.half)),
                    toVec3(absOf(centerB) - boxB.half - toB.extents(boxA.half))};
    for (;;) {
      const int side = largest(gaps[1]) > largest(gaps[0]) ? 1 : 0, axis = largestAxis(gaps[side]);
      if (at(gaps[side], axis) < 2.0f * minOf(apart, 0.0f) - kContactMargin) return;
      at(gaps[side], axis) = -kHuge;
      if (side == 0) {
        clipBoxToFace(half, convex, axis, signOf(at(convex.center, axis)), margin, patch);
      } else {
        collideSecondFace(half, convex, toVec3(centerB), axis, margin, patch);
      }
      if (addIfLegal(&boxA, boxB, patch)) return;
    }
  }

  /// For a shape that is not made of boxes.
  void collideEachBox(const CoverBox& region) {
    const Aabb bounds = around(toVec3(region.center), toVec3(region.half));
    bool near = isConvex(other.geometry) || (!isBounded(other.geometry) && bounds.min.y < 0.0f);
    if (isComposite(other.geometry)) {
      forEachLocalPiece(other, Cell(0), bounds, kUp, 0.0f, nullptr, [&](const Piece& /*piece*/) {
        near = true;
        return -1.0f;
      });
    }
    for (uint32_t i = 0; near && i < tile->boxCount; ++i)
      collideWhole(inMetres(cover.boxes[tile->firstBox + i]), true);
  }

  /// Takes one box to all of A, by the routine for any convex shape.
  [[gnu::noinline]] void collideWhole(const CoverBox& boxB, bool legalOnly) {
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
      if (!legalOnly) {
        add(boxB, found.patches[i]);
      } else if (!addIfLegal(nullptr, boxB, found.patches[i])) {
        noteSunk(boxB, depth);
      }
    }
  }

  void noteSunk(const CoverBox& boxB, float apart) {
    if (apart >= sunkGap) return;
    sunkGap = apart;
    sunkB = boxB;
  }

  /// Adds the points, given from the centre of B's box, that no seam made. False if there are none.
  [[gnu::noinline]] bool addIfLegal(const CoverBox* boxA, const CoverBox& boxB, Patch& patch) {
    dropDistantPoints(patch, motion);
    const Float4 normal = toFloat4(patch.normal), normalB = toB.turn(-normal);
    const Float4 center = toFloat4(convex.center), towardB = boxA != nullptr ? toB.turn(-center) : Float4{};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < patch.count; ++i) {
      const ContactPoint point = patch.points[i];
      const Float4 position = toFloat4(point.position);
      if (solidB.isCovered(boxB, toB.turn(position), normalB, towardB)) continue;
      if (boxA != nullptr && solidA.grid != nullptr &&
          solidA.isCovered(*boxA, center + position - normal * point.separation, normal, center)) {
        continue;
      }
      patch.points[kept++] = point;
    }
    patch.count = kept;
    if (kept > 0) add(boxB, patch);
    return kept > 0;
  }

  [[gnu::noinline]] void add(const CoverBox& boxB, Patch& patch) {
    const Vec3 shift = toVec3(toA.turn(boxB.center));
    for (uint32_t i = 0; i < patch.count; ++i) patch.points[i].position += shift;
    addPatch(contact, patch, makeBox(Vec3(solidB.cellSize)));
  }

  const ShapeView& other;
  const Vec3& up;
  PatchSet& contact;
  const GridBody& cover;
  /// A has no grid, and so no seam, unless it is voxels.
  VoxelSolid solidA, solidB;
  /// The low corner of the grid's bounds: in the world, and from A's origin.
  Transform corner;
  Float4 cornerInA{};
  Quat rotation;
  /// B's box in hand, from A's.
  Convex convex;
  Axes toA, toB;
  Vec3 motion;
  /// In m: how far apart points are made; the least gap so far; and how far around the grid it looks.
  float margin, gap, reach;
  const CoverTile* tile = nullptr;
  /// In cells, from the grid's corner.
  Float4 tileCornerB{};
  /// The deepest box that found no legal contact.
  CoverBox sunkB{};
  float sunkGap = 0.0f;
};

}  // namespace

float collideGrid(const ShapeView& other, const ShapeView& grid, const Vec3& motion, const Vec3& up,
                  PatchSet& contact) {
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
