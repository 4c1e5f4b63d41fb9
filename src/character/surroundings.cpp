#include "character/surroundings.hpp"

#include "dynamics/exclusions.hpp"

namespace scree {
namespace {

/// How far a character sinks into a dynamic body beside or above it, in m. The solver does the pushing.
constexpr float kPushDepth = 0.01f;
/// Two normals whose dot product is over this belong to one edge.
constexpr float kSameNormal = 0.999f;
/// For a longer path than this, only the path itself is searched. In m.
constexpr float kLongPath = 2.0f;
constexpr Float4 kNoRoom{-1.0f, -1.0f, -1.0f, -1.0f};

}  // namespace

Surroundings::Surroundings(World& world, const Character& character, const Geometry& bare)
    : world(world),
      frame(world.placements[world.bodies[character.body].firstShape].pose),
      bare(bare),
      pushesBodies(character.settings.pushesBodies != 0) {
  world.broadPhase.refresh();
  const BodySettings& settings = world.bodySettings[character.body];
  filter.layerMask =
      settings.enabled != 0 ? world.layerMasks[settings.layer] & character.settings.blockMask : 0;
  filter.ignoredBody = character.body;
}

void Surroundings::setSkin(float width) {
  skin = width;
  withSkin = inflated(bare, width);
  roomHalf = kNoRoom;
}

Probe Surroundings::probeFor(const Piece& piece, Float4 position) const {
  Probe probe{withSkin, {toVec3(position), kIdentity}};
  if (pushes(piece.shape)) {
    // With the skin underfoot, and elsewhere smaller than the character.
    const float shrink = skin + minOf(kPushDepth, 0.25f * innerRadius);
    probe.geometry = stretched(inflated(withSkin, -shrink), 0.5f * shrink);
    probe.pose.position.y -= 0.5f * shrink;
  }
  return probe;
}

// The trees give shapes in no fixed order, so each round takes the lowest ids that are left.
void Surroundings::search(Float4 center, Float4 half, Float4 direction, float distance,
                          const PieceVisitor& visit) const {
  constexpr uint32_t kBatch = 64;
  const Path path{makeBox(toVec3(half)),
                  {toVec3(toWorldAxes(center)), frame.rotation},
                  toVec3(toWorldAxes(direction)),
                  distance};
  const Aabb bounds = swept(
      around(frame.position + path.pose.position, (isTurned ? Vec3(length(half)) : toVec3(half)) + tolerance),
      path.direction * distance);
  const auto visitTurned = [&](Piece& piece) {
    piece.moveInto({kZero, frame.rotation});
    return visit(piece);
  };
  // An id above a shape's index.
  uint64_t keys[kBatch + 1], done = 0;
  for (uint32_t count = kBatch; count == kBatch;) {
    count = 0;
    forEachShape(world, bounds, filter, [&](uint32_t shape) {
      const Placement& placement = world.placements[shape];
      const uint64_t key = uint64_t{placement.id} << 32 | shape;
      // Fat bounds depend on a shape's past, so they may not decide what is visited.
      if (key <= done || areExcluded(world, filter.ignoredBody, placement.body) ||
          (isConvex(placement.geometry) && !overlaps(boundsOf(viewOf(world, shape)), bounds)))
        return;
      uint32_t hole = count;
      for (; hole > 0 && keys[hole - 1] > key; --hole) keys[hole] = keys[hole - 1];
      keys[hole] = key;
      if (count < kBatch) ++count;
    });
    for (uint32_t i = 0; i < count; ++i) {
      done = keys[i];
      const auto shape = static_cast<uint32_t>(done);
      ShapeView view = viewOf(world, shape);
      // Fat bounds do decide which mesh has the memo. With it or without, the same triangles come in the same
      // order.
      if (distance == 0.0f) view.claimMemo(memo);
      forEachPiece(view, shape, frame.position, path, nullptr, isTurned ? PieceVisitor(visitTurned) : visit);
    }
  }
}

void Surroundings::forEach(Float4 position, Float4 direction, float distance,
                           const Callback<float(Obstacle&)>& visit) {
  const auto visitListed = [&] {
    for (uint32_t i = 0; i < obstacleCount; ++i) {
      if (obstacles[i].isInWay(position, direction, distance, slack)) distance = visit(obstacles[i]);
    }
  };
  const Float4 start = position - roomCenter, motion = direction * distance;
  if (xyz::largest(maxOf(absOf(start), absOf(start + motion)) - roomHalf) > 0.0f) {
    const bool isLong = distance > kLongPath;
    const Float4 room = isLong ? Float4{} : absOf(motion) + foresight;
    roomCenter = position;
    roomHalf = isLong ? kNoRoom : room;
    obstacleCount = 0;
    search(position, room + withSkin.half.lanes() + withSkin.radius, direction, isLong ? distance : 0.0f,
           [&](const Piece& piece) {
             if (obstacleCount == kMaxObstacles) {
               visitListed();
               obstacleCount = 0;
               roomHalf = kNoRoom;
               foresight = 0.0f;
             }
             Obstacle& obstacle = obstacles[obstacleCount++];
             obstacle.piece = piece;
             obstacle.enclose(withSkin);
             return distance;
           });
  }
  visitListed();
}

Overlap Surroundings::overlapAt(Float4 position, bool ignoresDynamic) {
  Overlap overlap{Float4{}, 0.0f, kHuge, false};
  forEach(position, Float4{}, 0.0f, [&](Obstacle& obstacle) {
    const Piece& piece = obstacle.piece;
    const BodyType type = typeOf(piece.shape);
    if (ignoresDynamic && type == BodyType::Dynamic) return 0.0f;
    const Probe probe = probeFor(piece, position);
    const Separation separation = separationOf(probe.geometry, probe.pose, piece);
    obstacle.notePlane(withSkin, separation.normal.lanes(), absOf(separation.gap) <= tolerance, position);
    if (-separation.gap > overlap.depth) {
      overlap.normal = toFloat4(separation.normal);
      overlap.depth = -separation.gap;
    }
    if (separation.gap < -tolerance) {
      const ShapeView whole = viewOf(world, piece.shape);
      if (isComposite(whole.geometry)) overlap.escapeLimit = minOf(overlap.escapeLimit, escapeLimitOf(whole));
      if (type == BodyType::Kinematic) overlap.withKinematic = true;
    }
    return 0.0f;
  });
  return overlap;
}

float Surroundings::sweep(Float4 position, Float4 direction, float distance, Touch& touch) {
  first.piece.shape = kNone;
  first.path.distance = distance;
  first.tolerance = tolerance;
  // Faces come first, since one that is hit spares most other pieces their casts.
  bool onFace = false, needsCasts = false;
  forEach(position, direction, distance, [&](const Obstacle& obstacle) {
    if (!pushes(obstacle.piece.shape) &&
        obstacle.findFaceImpact(withSkin, position, direction, tolerance, first.impact)) {
      first.piece = obstacle.piece;
      first.path.distance = first.impact.distance;
      onFace = true;
    } else {
      needsCasts = true;
    }
    return first.path.distance;
  });
  float levelness = 0.0f;
  const auto cast = [&](Obstacle& obstacle) {
    Impact impact{};
    if (!obstacle.findKnownImpact(withSkin, position, direction, tolerance, impact)) {
      const Probe probe = probeFor(obstacle.piece, position);
      const bool met = findImpact(probe.geometry, probe.pose, toVec3(direction), first.path.distance,
                                  obstacle.piece, tolerance, impact);
      obstacle.notePlane(withSkin, impact.normal.lanes(), met && !impact.inside,
                         position + direction * impact.firmDistance);
      if (!met || dot(impact.normal.lanes(), direction) > -kParallel) return first.path.distance;
    }
    const float later = impact.firmDistance - first.impact.firmDistance,
                own = absOf(upwardOf(obstacle.normal));
    if (onFace && later >= -tolerance) return first.path.distance;
    // The edge of a step belongs to its riser and to its tread. It is the tread that a character can stand
    // on.
    if (first.found() && own != levelness && absOf(later) <= tolerance &&
        dot(impact.normal, first.impact.normal) > kSameNormal) {
      if (own < levelness) return first.path.distance;
      first.piece.shape = kNone;
    }
    if (first.offer(obstacle.piece, impact)) {
      onFace = false;
      levelness = own;
    }
    return first.path.distance;
  };
  if (needsCasts) forEach(position, direction, first.path.distance, cast);
  if (!first.found()) return -1.0f;

  const Piece& piece = first.piece;
  const Impact& impact = first.impact;
  touch.normal = touch.face = toFloat4(impact.normal);
  const Probe probe = probeFor(piece, position + direction * impact.distance);
  Vec3 point = probe.pose.position + toVec3(leadingPoint(probe.geometry, touch.normal));
  if (!onFace) {
    const bool leans = isRounded(bare) && impact.normal.y > kWallCosine;
    // A round foot touches with its leading point. Only the search for a hull's faces needs it more exactly.
    if (!leans || impact.inside || !(piece.isTriangle() || isRoundedBox(piece.geometry)))
      point = touchPoint(probe.geometry, probe.pose, piece, impact.normal);
    if (leans) touch.face = toFloat4(mostLevelFace(piece, point, impact.normal, kUp));
  }
  touch.height = point.y;
  describeHit(world, piece, frame.position, point, toVec3(toWorldAxes(touch.face)), touch.hit);
  touch.hit.point = frame.position + toVec3(toWorldAxes(point.lanes()));
  return impact.distance;
}

float Surroundings::topOfTouched() const {
  return isBounded(first.piece.geometry) ? first.piece.pose.position.y + reachAlong(first.piece, kUp) : kHuge;
}

}  // namespace scree
