#include "dynamics/splitting.hpp"

#include "dynamics/bodies.hpp"
#include "dynamics/joints.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/voxel_bodies.hpp"
#include "shapes/grid_cover.hpp"
#include "voxels/placement.hpp"

namespace scree {
namespace {

/// One side of a joint, and the piece that it goes with.
struct JointMove {
  uint32_t joint, side, piece;
};

/// The piece that holds the solid cell at a point, given in cells, or kNone. An anchor often lies on a
/// surface, so the nearest cell counts, if it is within about one.
uint32_t pieceAt(const Grid& grid, const GridSplit& split, Float4 point) {
  Cell4 nearest(0);
  float least = kHuge;
  for (int i = 0; i < 27; ++i) {
    const Cell4 cell = cellAt(point) + Cell4(i % 3, i / 3 % 3, i / 9) - 1;
    const float distance = xyz::length(point - cell.floats() - 0.5f);
    if (distance >= least || !grid.solid.has(getBlock(grid, cell))) continue;
    least = distance;
    nearest = cell;
  }
  for (uint32_t piece = 0; piece < split.pieces.size() && least < kHuge; ++piece) {
    if (getBlock(resourceAt<Grid>(split.pieces[piece].resource), nearest) != 0) return piece;
  }
  return kNone;
}

bool findJointMoves(const World& world, uint32_t shape, const GridSplit& split, Array<JointMove>& moves) {
  const uint32_t body = world.placements[shape].body;
  if (world.bodies[body].jointCount == 0 || split.pieces.empty()) return true;
  if (!moves.reserve(world.bodies[body].jointCount)) return false;
  const ShapeSettings& settings = world.shapes[shape].settings;
  forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    if (pair.kind != PairKind::Joint) return;
    const uint32_t side = pair.bodies[0] == body ? 0 : 1;
    const Vec3 anchor = toLocal(settings.local, world.joints[pair.data].settings.frames[side].position);
    const uint32_t piece =
        pieceAt(*gridOf(settings.geometry), split, anchor.lanes() / settings.geometry.cellSize);
    if (piece != kNone) moves.push({pair.data, side, piece});
  });
  return true;
}

}  // namespace

bool splitShape(World& world, uint32_t shape, uint32_t minCells, uint32_t maxCells, Array<SplitPiece>& pieces,
                Array<Crumb>& crumbs) {
  const uint32_t parent = world.placements[shape].body;
  ShapeSettings shapeSettings = world.shapes[shape].settings;
  pieces.clear();
  crumbs.clear();
  if (gridOf(shapeSettings.geometry)->emptied.size() == 0) return true;

  GridSplit split;
  Array<JointMove> moves;
  if (!planSplit(*gridOf(shapeSettings.geometry), minCells, maxCells, split)) return false;
  const uint32_t count = split.pieces.size();
  if (!findJointMoves(world, shape, split, moves) || !pieces.reserve(count) || !reserveBodies(world, count) ||
      !reserveShapes(world, shapeSettings.geometry, BodyType::Dynamic, count)) {
    return false;
  }
  // A mass that the user gave to a dynamic body is shared out by weight.
  const float givenMass = isDynamic(world, parent) ? world.bodySettings[parent].mass : 0.0f;
  const float massScale = givenMass > 0.0f ? givenMass / maxOf(weightOfShapes(world, parent), 1e-20f) : 0.0f;
  Change change;
  if (!editGrid(world, shape, true, change, [&](Grid& grid) { return applySplit(grid, split, change); }))
    return false;

  const auto shareOf = [&](uint32_t body) {
    if (massScale == 0.0f || change.count == 0) return;
    world.bodySettings[body].mass = clampOf(massScale * weightOfShapes(world, body), kMinMass, kMaxMass);
    markMassStale(world, body);
  };
  shareOf(parent);
  BodySettings settings = world.bodySettings[parent];
  settings.type = BodyType::Dynamic;
  settings.mass = 0.0f;
  settings.hasInertia = settings.hasCenterOfMass = 0;
  settings.inertia = settings.centerOfMass = kZero;
  for (const LoosePiece& piece : split.pieces) {
    shapeSettings.geometry.resource = piece.resource;
    const uint32_t body = addBody(world, settings, world.poses[parent].transform());
    pieces.push({body, addShape(world, body, shapeSettings)});
    shareOf(body);
    if (world.headers[parent].type == BodyType::Static) continue;
    currentMass(world, body);
    setLinearVelocity(world, body, pointVelocity(world, parent, worldCenter(world, body)));
    setAngularVelocity(world, body, world.motions[parent].angularVelocity);
  }
  for (const JointMove& move : moves) moveJoint(world, move.joint, move.side, pieces[move.piece].body);
  crumbs.swap(split.crumbs);
  return true;
}

}  // namespace scree
