#include "character/surroundings.hpp"

#include "dynamics/exclusions.hpp"

namespace scree {
namespace {

/// How far a character sinks into a dynamic body beside or above it, in m. The solver does the pushing.
constexpr float kPushDepth = 0.01f;
/// Two normals whose dot product is over this belong to one edge.
constexpr float kSameNormal = 0.999f;
constexpr Aabb kNothing{Vec3(kHuge, kHuge, kHuge), Vec3(-kHuge, -kHuge, -kHuge)};

}  // namespace

Surroundings::Surroundings(World& world, const Character& character)
    : world(world), pushes(character.settings.pushesBodies != 0), covered(kNothing) {
  const uint32_t body = character.body;
  world.broadPhase.refresh();
  const Transform& pose = world.placements[world.bodies[body].firstShape].pose;
  origin = pose.position;
  rotation = pose.rotation;
  axes = toMatrix(rotation);
  up = axes[1];
  tolerance = 1e-4f + touchTolerance(origin, kZero);
  const BodySettings& settings = world.bodySettings[body];
  filter.layerMask =
      settings.enabled != 0 ? world.layerMasks[settings.layer] & character.settings.blockMask : 0;
  filter.ignoredBody = body;
}

void Surroundings::setSkin(const Geometry& convex, float skin) {
  skinShape = inflated(convex, skin);
  skinExtents = toFloat4(rotateExtents(axes, skinShape.half) + skinShape.radius);
  const float depth = minOf(kPushDepth, 0.25f * innerRadius(convex));
  const float stretch = 0.5f * (skin + depth);
  pusher = stretched(inflated(convex, -depth), stretch);
  pusherOffset = up * -stretch;
}

const Geometry& Surroundings::shapeFor(const Piece& piece, const Vec3& position, Transform& pose) const {
  pose = {position, rotation};
  if (!pushes || !isDynamic(piece.shape)) return skinShape;
  pose.position += pusherOffset;
  return pusher;
}

// The trees give shapes in no fixed order, so each round takes the lowest ids that are left.
void Surroundings::search(const Path& path, const PieceVisitor& visit) const {
  constexpr uint32_t kBatch = 64;
  const Aabb bounds = widened(
      swept(boundsOf(path.geometry, {origin + path.pose.position, rotation}), path.direction * path.distance),
      tolerance);
  Path left = path;
  const auto idOf = [&](uint32_t shape) { return world.placements[shape].id; };
  for (uint32_t lastId = 0;;) {
    uint32_t shapes[kBatch + 1];
    uint32_t count = 0;
    forEachShape(world, bounds, filter, [&](uint32_t shape) {
      if (idOf(shape) <= lastId || areExcluded(world, filter.ignoredBody, world.placements[shape].body))
        return;
      uint32_t hole = count;
      for (; hole > 0 && idOf(shapes[hole - 1]) > idOf(shape); --hole) shapes[hole] = shapes[hole - 1];
      shapes[hole] = shape;
      if (count < kBatch) ++count;
    });
    for (uint32_t i = 0; i < count && left.distance >= 0.0f; ++i) {
      forEachPiece(world, shapes[i], origin, Path(left), nullptr,
                   [&](const Piece& piece) { return left.distance = minOf(left.distance, visit(piece)); });
    }
    if (count < kBatch || left.distance < 0.0f) return;
    lastId = idOf(shapes[kBatch - 1]);
  }
}

void Surroundings::gather(const Vec3& center, const Vec3& half) {
  covered = around(unrotate(axes, center), half);
  pieceCount = 0;
  const Path box{makeBox(half), {center, rotation}};
  search(box, [&](const Piece& piece) {
    // Fat bounds depend on a shape's past, so they may not decide what is listed.
    if (!isComposite(world.placements[piece.shape].geometry) &&
        gapBetween(box.geometry, box.pose, piece) > tolerance) {
      return 0.0f;
    }
    if (pieceCount == kMaxPieces) {
      covered = kNothing;
      return -1.0f;
    }
    pieceBounds[pieceCount] = boundsOf(piece);
    pieces[pieceCount++] = piece;
    return 0.0f;
  });
}

bool Surroundings::covers(const Path& path) const {
  const Aabb bounds =
      swept(around(unrotate(axes, path.pose.position), path.geometry.half + path.geometry.radius),
            unrotate(axes, path.direction * path.distance));
  return largest(maxOf(covered.min - bounds.min, bounds.max - covered.max)) <= 0.0f;
}

void Surroundings::forEach(const Path& path, const PieceVisitor& visit) const {
  const auto visitSeen = [&](const Piece& piece) {
    return ignoresDynamic && isDynamic(piece.shape) ? kHuge : visit(piece);
  };
  if (!covers(path)) return search(path, visitSeen);
  for (uint32_t i = 0; i < pieceCount && visitSeen(pieces[i]) >= 0.0f;) ++i;
}

Separation Surroundings::deepest(const Vec3& position) const {
  Separation worst{up, kHuge};
  const PlacedShape shape = placed(position);
  const Path path{skinShape, shape.pose};
  const auto test = [&](const Piece& piece) {
    if (ignoresDynamic && isDynamic(piece.shape)) return 0.0f;
    Transform pose;
    const Geometry& convex = shapeFor(piece, position, pose);
    const Separation separation = separationOf(convex, pose, piece);
    if (separation.gap < minOf(worst.gap, 0.0f)) worst = separation;
    return 0.0f;
  };
  const PieceVisitor visit = test;
  if (!covers(path)) {
    search(path, visit);
    return worst;
  }
  for (uint32_t i = 0; i < pieceCount; ++i) {
    if (shape.gapTo(pieces[i], pieceBounds[i]) < -kRestingShare * tolerance) visit(pieces[i]);
  }
  return worst;
}

void Surroundings::sweepAgainst(const Piece& piece, float entry, SweepHit& hit) const {
  if (entry == kHuge || (hit.onFace && entry >= hit.impact.firmDistance - tolerance)) return;
  const Path& path = hit.path;
  Transform pose;
  const Geometry& convex = shapeFor(piece, path.pose.position, pose);
  Impact impact;
  if (!findImpact(convex, pose, path.direction, path.distance, piece, tolerance, impact) ||
      dot(impact.normal, path.direction) > -kParallel) {
    return;
  }
  const float later = impact.firmDistance - hit.impact.firmDistance;
  if (hit.onFace && later >= -tolerance) return;
  // The edge of a step belongs to its riser and to its tread. It is the tread that a character can stand on.
  const float levelness = piece.isTriangle() ? absOf(dot(piece.triangle.normal(), up)) : 0.0f;
  if (hit.found() && piece.isTriangle() && hit.piece.isTriangle() && absOf(later) <= tolerance &&
      dot(impact.normal, hit.impact.normal) > kSameNormal) {
    if (levelness <= hit.levelness) return;
    hit.piece.shape = kNone;
  }
  if (!hit.offer(piece, impact)) return;
  hit.onFace = false;
  hit.levelness = levelness;
}

SweepHit Surroundings::sweep(const Vec3& position, const Vec3& motion) const {
  const PlacedShape shape = placed(position);
  const float distance = length(motion);
  SweepHit hit{{{skinShape, shape.pose, distance > 1e-12f ? motion / distance : up, distance}, tolerance}};
  // A dynamic body is met with a shape that lies within the skin.
  const auto entryOf = [&](const Piece& piece, const PieceBounds& bounds) {
    return sweepAgainstPlanes(shape, piece, bounds, !pushes || !isDynamic(piece.shape), hit);
  };
  if (!covers(hit.path)) {
    search(Path(hit.path), [&](const Piece& piece) {
      sweepAgainst(piece, entryOf(piece, boundsOf(piece)), hit);
      return hit.path.distance;
    });
    return hit;
  }
  // Faces first, since one that is hit spares the rest their casts.
  float entries[kMaxPieces];
  for (uint32_t i = 0; i < pieceCount; ++i) entries[i] = entryOf(pieces[i], pieceBounds[i]);
  for (uint32_t i = 0; i < pieceCount; ++i) {
    if (entries[i] != kHuge) sweepAgainst(pieces[i], entries[i], hit);
  }
  return hit;
}

}  // namespace scree
