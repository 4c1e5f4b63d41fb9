#include "dynamics/sweeps.hpp"

#include "core/sort.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

struct Move {
  Transform start;
  Vec3 motion;
};

/// Where a frame that is fixed in a shape's body was before the last step, and how its origin moved.
[[gnu::noinline]] Move moveOf(const World& world, uint32_t shape, const Transform& local) {
  const uint32_t body = world.placements[shape].body;
  const BodyPose& previous = world.previousPoses[body];
  const Transform end = toWorld(world.poses[body].transform(), local);
  const Transform start = previous.step == world.stepCount ? toWorld(previous.transform(), local) : end;
  return {start, end.position - start.position};
}

/// Of a point of a dynamic grid, given in the shape's frame.
Move moveOfPoint(const World& world, uint32_t shape, const Vec3& point) {
  const Transform& local = world.shapes[shape].settings.local;
  return moveOf(world, shape, {toWorld(local, point), local.rotation});
}

/// Where a shape was before the last step, and how its centre moved. A dynamic grid's origin can be far from
/// its cells.
Move moveOf(const World& world, uint32_t shape) {
  Move move = moveOf(world, shape, centerInBody(world.shapes[shape].settings));
  if (isDynamicGrid(world.placements[shape].geometry))
    move.motion = moveOfPoint(world, shape, centerOf(localBoundsOf(viewOf(world, shape)))).motion;
  return move;
}

/// All that a shape of a dynamic body passed through in the last step, if it did not turn.
Aabb sweptBounds(const World& world, uint32_t shape, const Move& move) {
  const Geometry& geometry = world.placements[shape].geometry;
  return swept(boundsOf(ShapeView{geometry, move.start, gridOf(geometry)}), move.motion);
}

/// How far a shape may go before it meets a piece.
float freeDistance(const Geometry& convex, const Transform& pose, const Vec3& direction, float limit,
                   const Piece& target) {
  // Slightly shrunk, so that it does not catch on what is level with the floor that it slides on.
  const float inner = innerRadius(convex), skin = minOf(kSlop, 0.25f * inner);
  const Geometry shrunk = inflated(convex, -skin);
  CastHit hit;
  if (!castConvex(shrunk, pose, direction, limit, target, hit)) return limit;
  const float closing = -dot(hit.normal, direction);
  if (!hit.inside && hit.distance * closing > kContactMargin + skin)
    return hit.distance - minOf(skin / closing, 4.0f * skin);
  // The solver had this contact already, and may know of a turn that the sweep does not. So only the core is
  // held back.
  for (float core = 0.25f * inner; core > 0.01f * inner; core *= 0.25f) {
    if (!castConvex(makeSphere(core), pose, direction, limit, target, hit)) return limit;
    if (!hit.inside) return hit.distance;
  }
  return limit;
}

using Measure = Callback<float(const Geometry& convex, const Transform& pose, const Vec3& direction,
                               float limit, const Piece& target)>;

/// The least that `measure` gives for the target's pieces, as a share of the path.
[[gnu::noinline]] float sweepConvex(const Geometry& convex, const Move& path, const ShapeView& target,
                                    const Measure& measure) {
  const float total = length(path.motion);
  if (total < 1e-6f) return 1.0f;
  float limit = total;
  forEachPieceInPath(target, {convex, path.start, path.motion / total, total},
                     [&](const Transform& pose, const Vec3& direction, const Piece& piece) {
                       return limit = measure(convex, pose, direction, limit, piece);
                     });
  return limit / total;
}

/// The same for a convex shape or for each box of a dynamic grid, over the last step and as the target saw
/// it.
float sweep(const World& world, uint32_t shape, uint32_t target, const Move& targetMove,
            const Measure& measure) {
  const Geometry &geometry = world.placements[shape].geometry, &met = world.placements[target].geometry;
  const ShapeView view{met, targetMove.start, gridOf(met)};
  const auto relative = [&](const Move& move) { return Move{move.start, move.motion - targetMove.motion}; };
  if (isConvex(geometry)) return sweepConvex(geometry, relative(moveOf(world, shape)), view, measure);
  const auto anyPiece = [](const Geometry&, const Transform&, const Vec3&, float, const Piece&) {
    return -1.0f;
  };
  float share = 1.0f;
  forEachCoverBox(geometry, [&](const Geometry& box, const Vec3& center, bool isTile) {
    const Move path = relative(moveOfPoint(world, shape, center));
    if (isTile) return sweepConvex(box, path, view, anyPiece) < 1.0f;
    share = minOf(share, sweepConvex(box, path, view, measure));
    return true;
  });
  return share;
}

/// The share of its path that a solid shape can go, if it collides with `target` at all.
float freeShare(const World& world, uint32_t shape, uint32_t target, const Move& targetMove) {
  uint32_t shapes[2] = {shape, target};
  if (world.placements[target].body == world.placements[shape].body ||
      classify(world, shapes) != PairKind::Contact) {
    return 1.0f;
  }
  return sweep(world, shape, target, targetMove,
               [](const Geometry& convex, const Transform& pose, const Vec3& direction, float limit,
                  const Piece& piece) { return freeDistance(convex, pose, direction, limit, piece); });
}

/// Takes a body back along its last step.
void rewind(World& world, uint32_t body, float share) {
  BodyPose& pose = world.poses[body];
  BodyPose& previous = world.previousPoses[body];
  if (previous.step != world.stepCount) previous = {pose.position, world.stepCount, pose.rotation};
  const Vec3& center = world.masses[body].center;
  const Vec3 from = toWorld(previous.transform(), center), to = toWorld(pose.transform(), center);
  pose.rotation = normalized(previous.rotation * (1.0f - share) + pose.rotation * share);
  pose.position = from + (to - from) * share - rotate(pose.rotation, center);
}

}  // namespace

void sweepAgainstStatics(World& world, uint32_t body, float dt) {
  const BroadPhase& broadPhase = world.broadPhase;
  float share = 1.0f;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Placement& placement = world.placements[shape];
    if (placement.isTrigger) continue;
    const Aabb reach = sweptBounds(world, shape, moveOf(world, shape));
    const auto consider = [&](uint32_t target) {
      const Placement& met = world.placements[target];
      if (world.headers[met.body].type == BodyType::Static) {
        share = minOf(share, freeShare(world, shape, target, {met.pose, kZero}));
      }
      return true;
    };
    for (const uint32_t plane : broadPhase.planes) consider(plane);
    broadPhase.trees[0].overlap(
        isConvex(placement.geometry) ? reach : widened(reach, world.motions[body].travel), consider);
  }
  if (share >= 1.0f) return;
  rewind(world, body, share);
  // It has not fallen for the rest of the step, and must not gain the speed of that.
  const BodyMass& mass = world.masses[body];
  const Vec3 pull = world.settings.gravity * (mass.gravityScale * mass.mass) * mass.inverseMass;
  Float3& velocity = world.motions[body].linearVelocity;
  const Vec3 corrected = velocity - pull * (dt * (1.0f - share));
  if (lengthSquared(corrected) < lengthSquared(velocity)) velocity = corrected;
}

void sweepAgainstMoving(World& world, uint32_t body) {
  float share = 1.0f;
  uint32_t struck = kNone;
  Vec3 carried = kZero;
  world.broadPhase.refreshMoving();
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Placement& placement = world.placements[shape];
    if (placement.isTrigger) continue;
    const Move path = moveOf(world, shape);
    const Aabb reach = sweptBounds(world, shape, path);
    world.broadPhase.overlap(
        reach, world.layerMasks[placement.layer] & world.broadPhase.layers[1], [&](uint32_t target) {
          const BodyHeader& header = world.headers[world.placements[target].body];
          if (header.type == BodyType::Static) return;
          // A slow body is met where it ended, and a fast or kinematic one on its way.
          const bool onTheWay = (header.flags & kBodyFast) != 0 || header.type == BodyType::Kinematic;
          const Move other = onTheWay ? moveOf(world, target) : Move{world.placements[target].pose, kZero};
          if (length(path.motion - other.motion) <= 0.5f * thicknessOf(placement.geometry)) return;
          const float free = freeShare(world, shape, target, other);
          if (free >= 1.0f || free > share || (free == share && target > struck)) return;
          share = free;
          struck = target;
          carried = header.type == BodyType::Kinematic ? other.motion * (1.0f - free) : kZero;
        });
  }
  if (struck == kNone) return;
  rewind(world, body, share);
  world.poses[body].position += carried;
  world.headers[body].odometer += 1'000'000;
  placeShapes(world, body);
  const uint32_t other = world.placements[struck].body;
  if (world.headers[other].type != BodyType::Dynamic || (world.headers[other].flags & kBodyFast) == 0) return;
  rewind(world, other, share);
  placeShapes(world, other);
}

void wakeContinuousInPath(World& world, uint32_t body) {
  Array<uint32_t>& found = world.bodyList;
  world.broadPhase.refreshMoving();
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Proxy& proxy = world.broadPhase.proxies[shape];
    world.broadPhase.overlap(proxy.bounds(), world.layerMasks[proxy.layer], [&](uint32_t target) {
      uint32_t shapes[2] = {shape, target};
      const uint32_t other = world.placements[target].body;
      BodyHeader& header = world.headers[other];
      if ((header.flags & (kContinuous | kBodyVisited)) != kContinuous || header.awakeIndex != kNone) return;
      if (classify(world, shapes) != PairKind::Contact) return;
      header.flags |= kBodyVisited;
      found.push(other);
    });
  }
  sort(found.data(), found.size());
  for (const uint32_t other : found) {
    world.headers[other].flags &= ~kBodyVisited;
    wake(world, other);
  }
  found.clear();
}

bool sweptInto(const World& world, uint32_t shape, uint32_t other) {
  bool met = false;
  sweep(world, shape, other, moveOf(world, other),
        [&](const Geometry& convex, const Transform& pose, const Vec3& direction, float limit,
            const Piece& piece) {
          CastHit hit;
          met = met || (castConvex(convex, pose, direction, limit, piece, hit) && !hit.inside);
          return limit;
        });
  return met;
}

}  // namespace scree
