#include "dynamics/sweeps.hpp"

#include "core/sort.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "shapes/grid_cover.hpp"

namespace scree {
namespace {

/// A shape's core is a sphere around its centre, with this share of its inner radius.
constexpr float kCoreShare = 0.25f;

struct Move {
  Transform start;
  Vec3 motion;
};

/// Where a frame of a shape was before the last step, and how its origin moved. That is at `point` of the
/// frame that the shape's geometry is given in.
[[gnu::noinline]] Move moveOf(const World& world, uint32_t shape, Vec3 point = kZero) {
  const uint32_t body = world.placements[shape].body;
  const BodyPose& previous = world.previousPoses[body];
  Transform local = centerInBody(world.shapes[shape].settings);
  local.position = toWorld(local, point);
  const Transform end = toWorld(world.poses[body].transform(), local);
  const Transform start = previous.step == world.stepCount ? toWorld(previous.transform(), local) : end;
  return {start, end.position - start.position};
}

/// Where a shape was before the last step, and how its centre moved. A dynamic grid's origin can be far from
/// its cells.
Move pathOf(const World& world, uint32_t shape) {
  Move move = moveOf(world, shape);
  if (isDynamicGrid(world.placements[shape].geometry))
    move.motion = moveOf(world, shape, centerOf(localBoundsOf(viewOf(world, shape)))).motion;
  return move;
}

/// What a sweep looks for.
enum class Goal : uint8_t {
  /// Where a solid shape has to stop.
  Stop,
  /// The same for a body with joints, which taking it back would tear open. Unless it is very fast, only its
  /// core is held back, and only from the far side.
  JointedStop,
  /// Where a shape comes in from outside.
  Entry,
  /// Whether any piece is near the path.
  AnyPiece,
};

struct Stop {
  /// Of the path.
  float share = 1.0f;
  /// What takes the end of the path back to the surface, if the shape may slide along that. Else zero.
  /// For an entry, the surface's normal.
  Vec3 lift = kZero;
};

/// A swept shape is shrunk by this, so that it does not catch on what is level with the floor that it slides
/// on.
float skinOf(const Geometry& convex) { return minOf(kSlop, 0.25f * innerRadius(convex)); }

/// How far a solid shape may go before it meets a piece, which is `limit` at most. It would go `total`. If it
/// is stopped, `lift` is set, in the frame of `pose`.
float freeDistance(const Geometry& convex, const Transform& pose, Vec3 direction, float limit, float total,
                   const Piece& target, Vec3& lift) {
  const float inner = innerRadius(convex), skin = skinOf(convex);
  const Geometry shrunk = inflated(convex, -skin);
  CastHit hit;
  if (!castConvex(shrunk, pose, direction, limit, target, hit)) return limit;
  // The solver had this contact already, and may know of a turn that the sweep does not. So only the core is
  // held back.
  const bool known = hit.inside || -hit.distance * dot(hit.normal, direction) <= kContactMargin + skin;
  for (float core = kCoreShare * inner; known; core *= kCoreShare) {
    if (core <= 0.01f * inner || !castConvex(makeSphere(core), pose, direction, limit, target, hit))
      return limit;
    if (!hit.inside) break;
  }
  const float closing = -dot(hit.normal, direction), depth = (total - hit.distance) * closing;
  lift = hit.normal * (depth + skin);
  if (known) return hit.distance;
  // A new contact must still be there at the end of the slide, or the shape would escape its impact.
  CastHit landing;
  if (depth > inner || !castConvex(shrunk, {pose.position + direction * total + lift, pose.rotation},
                                   -hit.normal, 2.0f * skin, target, landing)) {
    lift = kZero;
  }
  return hit.distance - minOf(skin / closing, 4.0f * skin);
}

/// Whether a core that meets a piece on its `motion` can be left to the next step's contacts, as they will
/// not push it out on the far side.
bool contactsSuffice(const Geometry& core, const Transform& pose, Vec3 motion, const Piece& target) {
  // Only behind a one-sided triangle is the gap greater than the motion.
  const Separation end = separationOf(core, {pose.position + motion, pose.rotation}, target);
  return end.gap < kMaxSink && dot(end.normal, separationOf(core, pose, target).normal) > -0.1f;
}

/// Lowers `stop` to the first that a convex shape finds on its path.
[[gnu::noinline]] void sweepConvex(const Geometry& shape, const Move& path, const ShapeView& target,
                                   Goal goal, Stop& stop) {
  const float total = length(path.motion);
  if (total < 1e-6f) return;
  const bool maySink = goal == Goal::JointedStop && total < kMaxSink;
  const Geometry convex = maySink ? makeSphere(kCoreShare * innerRadius(shape)) : shape;
  float limit = total * stop.share;
  forEachPieceInPath(
      target, {convex, path.start, path.motion / total, total},
      [&](const Transform& pose, Vec3 direction, const Piece& piece) {
        float free = -1.0f;
        Vec3 lift = kZero;
        if (goal == Goal::Stop || goal == Goal::JointedStop) {
          free = freeDistance(convex, pose, direction, limit, total, piece, lift);
          if (free < limit && maySink && contactsSuffice(convex, pose, direction * total, piece))
            return limit;
        } else if (CastHit hit; goal == Goal::Entry) {
          if (!castConvex(convex, pose, direction, limit, piece, hit) || hit.inside) return limit;
          free = hit.distance;
          lift = hit.normal;
        }
        if (free >= limit) return limit;
        stop = {free / total, rotate(path.start.rotation, unrotate(pose.rotation, lift))};
        return limit = free;
      });
}

/// The same for a convex shape or for each box of a dynamic grid, over the last step and as the target saw
/// it.
Stop sweep(const World& world, uint32_t shape, uint32_t target, const Move& targetMove, Goal goal) {
  const Geometry &geometry = world.placements[shape].geometry, &met = world.placements[target].geometry;
  const ShapeView view{met, targetMove.start, gridOf(met)};
  Stop stop;
  const auto sweepPart = [&](const Geometry& convex, Vec3 center, bool isTile) {
    Move path = moveOf(world, shape, center);
    path.motion -= targetMove.motion;
    Stop near;
    sweepConvex(convex, path, view, isTile ? Goal::AnyPiece : goal, isTile ? near : stop);
    return isTile ? near.share < 1.0f : stop.share > 0.0f;
  };
  const CoverVisitor visit = sweepPart;
  if (isConvex(geometry)) {
    visit(geometry, kZero, false);
  } else {
    forEachCoverBox(geometry, visit);
  }
  return stop;
}

/// How a moving shape took the last step, for one that follows `path` near it. Its turn counts as the motion
/// that it gives the place where the path comes nearest.
Move moveNear(const World& world, uint32_t target, const Move& path) {
  const Placement& met = world.placements[target];
  const BodyHeader& header = world.headers[met.body];
  // A slow body is met where it ended, and a fast or kinematic one on its way.
  if ((header.flags & kBodyFast) == 0 && header.type != BodyType::Kinematic) return {met.pose, kZero};
  Move move = pathOf(world, target);
  if (isIsotropic(met.geometry) || isDynamicGrid(met.geometry)) return move;
  const Vec3 arm = path.start.position - move.start.position, motion = path.motion - move.motion;
  const float share = clampOf(-dot(arm, motion) / (lengthSquared(motion) + 1e-12f), 0.0f, 1.0f);
  const Quat turn = met.pose.rotation * inverted(move.start.rotation);
  move.motion += cross(toVec3(turn.lanes()), arm + motion * share) * (2.0f * signOf(turn.w));
  return move;
}

struct Obstacle : Stop {
  uint32_t shape = kNone;
  /// What brings a body that stopped on its path to the same place on the obstacle, where that is now.
  Vec3 carry;
};

/// The first static shape, or the first moving one, that stops a body's last step.
Obstacle findObstacle(const World& world, uint32_t body, bool moving) {
  const BroadPhase& broadPhase = world.broadPhase;
  const Goal goal = !moving && world.bodies[body].jointCount != 0 ? Goal::JointedStop : Goal::Stop;
  Obstacle first;
  for (uint32_t shape = world.bodies[body].firstShape; shape != kNone; shape = world.placements[shape].next) {
    const Placement& placement = world.placements[shape];
    if (placement.isTrigger) continue;
    const Geometry& geometry = placement.geometry;
    const Move path = pathOf(world, shape);
    const auto consider = [&](uint32_t target) {
      const Placement& met = world.placements[target];
      uint32_t shapes[2] = {shape, target};
      if ((world.headers[met.body].type != BodyType::Static) != moving || met.body == body ||
          classify(world, shapes) != PairKind::Contact) {
        return true;
      }
      const Move other = moving ? moveNear(world, target, path) : Move{met.pose, kZero};
      const Vec3 motion = path.motion - other.motion;
      if (moving && length(motion) <= 0.5f * thicknessOf(geometry)) return true;
      const Stop stop = sweep(world, shape, target, other, goal);
      if (stop.share < first.share ||
          (stop.share < 1.0f && stop.share == first.share && target < first.shape)) {
        const Vec3 start = path.start.position;
        first = {stop, target,
                 toWorld(met.pose, toLocal(other.start, start + motion * stop.share)) - start -
                     path.motion * stop.share};
      }
      return true;
    };
    Aabb reach = swept(boundsOf(ShapeView{geometry, path.start, gridOf(geometry)}), path.motion);
    if (!isConvex(geometry)) reach = widened(reach, world.motions[body].travel);
    const Callback<bool(uint32_t)> visit = consider;
    if (moving) {
      broadPhase.overlap(reach, world.layerMasks[placement.layer] & broadPhase.layers[1],
                         [&](uint32_t target) { visit(target); });
    } else {
      for (const uint32_t plane : broadPhase.planes) visit(plane);
      broadPhase.trees[0].overlap(reach, visit);
    }
  }
  return first;
}

/// A quick test, by the fat bounds that the body's shapes had before the last step.
bool hasStaticsInReach(const World& world, uint32_t body, float reach) {
  const BroadPhase& broadPhase = world.broadPhase;
  const uint32_t shape = world.bodies[body].firstShape;
  bool found = !broadPhase.planes.empty() || world.placements[shape].next != kNone;
  broadPhase.trees[0].overlap(widened(broadPhase.proxies[shape].bounds(), reach),
                              [&](uint32_t /*target*/) { return !(found = true); });
  return found;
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

bool sweepAgainstStatics(World& world, uint32_t body, float dt) {
  const bool isLimb = world.bodies[body].jointCount > 0;
  if (!hasStaticsInReach(world, body, world.motions[body].travel * (isLimb ? 2.0f : 1.0f))) return false;
  const Obstacle obstacle = findObstacle(world, body, false);
  const float share = obstacle.share;
  if (share >= 1.0f) return isLimb;
  // A slide loses neither time nor turn, but it is a new path, which something else may cross.
  world.poses[body].position = world.poses[body].position + obstacle.lift;
  const float free = obstacle.lift == kZero ? share : findObstacle(world, body, false).share;
  if (free < 1.0f) rewind(world, body, free);
  // It has not fallen for the rest of the step, and must not gain the speed of that.
  const BodyMass& mass = world.masses[body];
  const Vec3 pull = world.settings.gravity * (mass.gravityScale * mass.mass) * mass.inverseMass;
  Float3& velocity = world.motions[body].linearVelocity;
  const Vec3 corrected = velocity - pull * (dt * (1.0f - share));
  if (lengthSquared(corrected) < lengthSquared(velocity)) velocity = corrected;
  return isLimb;
}

void sweepAgainstMoving(World& world, uint32_t body) {
  world.broadPhase.refreshMoving();
  const Obstacle obstacle = findObstacle(world, body, true);
  if (obstacle.shape == kNone) return;
  rewind(world, body, obstacle.share);
  // A fast and free body goes back to the meeting too. Any other keeps its pose, and takes this one along.
  const uint32_t other = world.placements[obstacle.shape].body;
  if (isDynamic(world, other) && (world.headers[other].flags & kBodyFast) != 0 &&
      world.bodies[other].jointCount == 0) {
    rewind(world, other, obstacle.share);
    placeShapes(world, other);
  } else {
    world.poses[body].position = world.poses[body].position + obstacle.carry;
  }
  makePairsDue(world.headers[body]);
  placeShapes(world, body);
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

void lookToImpact(const World& world, const Pair& pair, Vec3 motion, Outlook& outlook) {
  const Placement& limb = world.placements[pair.shapes[1]];
  Stop stop;
  sweepConvex(inflated(limb.geometry, -skinOf(limb.geometry)), {limb.pose, motion},
              viewOf(world, pair.shapes[0]), Goal::Entry, stop);
  if (lengthSquared(motion * stop.share) > lengthSquared(outlook.approach))
    outlook.approach = motion * stop.share;
  // Not where it only grazes: it would strike edges that it is about to roll over.
  const float distance = length(motion), cosine = dot(stop.lift, motion) / distance;
  outlook.margin += minOf(distance * minOf(3.0f * cosine * cosine, 1.0f), kMaxSink);
}

bool sweptInto(const World& world, uint32_t shape, uint32_t other) {
  return sweep(world, shape, other, pathOf(world, other), Goal::Entry).share < 1.0f;
}

}  // namespace scree
