#include "shapes/voxel_pieces.hpp"

#include "voxels/placement.hpp"

namespace scree {
namespace {

/// Of a box in cells from `origin`.
float visitBox(const PieceVisitor& visit, Float4 center, Float4 half, Cell origin, float cellSize) {
  Piece piece{makeBox(toVec3(half * cellSize)),
              {toVec3(center * cellSize), kIdentity},
              kNone,
              origin,
              toVec3(center)};
  return visit(piece);
}

}  // namespace

Aabb VoxelPieces::localBounds() const {
  return {Vec3(grid.bounds.min) * cellSize, Vec3(grid.bounds.max) * cellSize};
}

float VoxelPieces::outerRadius() const {
  return cellSize * length(maxOf(absOf(Vec3(grid.bounds.min)), absOf(Vec3(grid.bounds.max))));
}

LocalPose VoxelPieces::localize(const Transform& other) const {
  const GridPose local = toGrid(pose, cellSize, other);
  return {local.origin, local.pose};
}

void VoxelPieces::forEachPiece(Cell origin, const Aabb& bounds, const BlockSet* blocks,
                               const PieceVisitor& visit) const {
  forEachBox(grid, cellsUnder(bounds, origin, cellSize), origin, blocks, [&](Float4 center, Float4 half) {
    return visitBox(visit, center, half, origin, cellSize) >= 0.0f;
  });
}

void VoxelPieces::forEachPieceAlong(Cell origin, const Aabb& bounds, Vec3 direction, float distance,
                                    const BlockSet* blocks, const PieceVisitor& visit) const {
  forEachBoxAlong(
      grid, {centerOf(bounds).lanes() / cellSize, halfOf(bounds).lanes() / cellSize}, toFloat4(direction),
      minOf(distance / cellSize, kHuge), origin, blocks,
      [&](Float4 center, Float4 half) { return visitBox(visit, center, half, origin, cellSize) / cellSize; });
}

HitPart VoxelPieces::describeHit(const Piece& piece, Vec3 point) const {
  // Just within the box, so that the cell is one of its own.
  const Vec3 half = piece.geometry.half / cellSize;
  const Vec3 inset = maxOf(half - (1e-3f + 2e-7f * largest(absOf(piece.cellOffset))), kZero);
  const Cell4 voxel =
      Cell4(piece.cell) +
      cellAt((piece.cellOffset + clampOf(toLocal(piece.pose, point) / cellSize, -inset, inset)).lanes());
  return {voxel, getBlock(grid, voxel)};
}

BlockMaterial VoxelPieces::materialAt(Vec3 center, Vec3 normal, Vec3 point, float separation) const {
  const LocalPose local = localize({center, kIdentity});
  const Vec3 below = point - normal * (separation + 0.01f * cellSize);
  // A point on a cell's rim could belong to either side: try towards the shape's centre, then away from it.
  const Vec3 inwards = unitOr(normal * dot(point, normal) - point, kZero) * (0.02f * cellSize);
  uint8_t block = 0;
  for (float side = 1.0f; side >= -1.0f && block == 0; side -= 2.0f) {
    const Vec3 offset = local.pose.position + unrotate(pose.rotation, below + inwards * side);
    block = blockAt(grid, local.origin, offset.lanes() / cellSize, grid.solid);
  }
  return blockMaterial(grid, block);
}

void VoxelPieces::outline(const Pen& pen) const {
  if (grid.body != nullptr) return outlineBoxes(localBounds(), pen);
  if (!grid.bounds.empty()) pen.box(centerOf(localBounds()), halfOf(localBounds()));
}

void VoxelPieces::outlineNear(const Aabb& bounds, const Pen& pen) const {
  if (grid.body == nullptr) outlineBoxes(bounds, pen);
}

void VoxelPieces::outlineBoxes(const Aabb& bounds, const Pen& pen) const {
  forEachPiece(Cell(0), widened(bounds, cellSize), nullptr, [&](const Piece& piece) {
    pen.box(piece.pose.position, piece.geometry.half);
    return 0.0f;
  });
}

}  // namespace scree
