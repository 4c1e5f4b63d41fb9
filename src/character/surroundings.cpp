#include "character/surroundings.hpp"

#include "dynamics/exclusions.hpp"

namespace scree {
namespace {

/// How far a character sinks into a dynamic body beside or above it, in m. The solver does the pushing.
constexpr float kPushDepth = 0.01f;
constexpr Aabb kNothing{Vec3(kHuge, kHuge, kHuge), Vec3(-kHuge, -kHuge, -kHuge)};

}  // namespace

Surroundings::Surroundings(World& world, const Character& character)
    : world(world), pushes(character.settings.pushesBodies != 0), covered(kNothing) {
  const uint32_t body = character.body;
  world.broadPhase.refresh();
  const Transform& pose = world.placements[world.bodies[body].firstShape].pose;
  origin = pose.position;
  rotation = pose.rotation;
  up = rotate(rotation, kUp);
  tolerance = 1e-4f + touchTolerance(origin, kZero);
  const BodySettings& settings = world.bodySettings[body];
  filter.layerMask =
      settings.enabled != 0 ? world.layerMasks[settings.layer] & character.settings.blockMask : 0;
  filter.ignoredBody = body;
}

void Surroundings::setSkin(const Geometry& convex, float skin) {
  skinShape = inflated(convex, skin);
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
  covered = around(unrotate(rotation, center), half);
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
    pieces[pieceCount++] = piece;
    return 0.0f;
  });
}

void Surroundings::forEach(const Path& path, const PieceVisitor& visit) const {
  const auto visitSeen = [&](const Piece& piece) {
    return ignoresDynamic && isDynamic(piece.shape) ? kHuge : visit(piece);
  };
  const Aabb bounds =
      swept(around(unrotate(rotation, path.pose.position), path.geometry.half + path.geometry.radius),
            unrotate(rotation, path.direction * path.distance));
  if (largest(maxOf(covered.min - bounds.min, bounds.max - covered.max)) > 0.0f) {
    search(path, visitSeen);
    return;
  }
  for (uint32_t i = 0; i < pieceCount && visitSeen(pieces[i]) >= 0.0f;) ++i;
}

Separation Surroundings::deepest(const Vec3& position) const {
  Separation worst{up, kHuge};
  forEach({skinShape, {position, rotation}}, [&](const Piece& piece) {
    Transform pose;
    const Geometry& convex = shapeFor(piece, position, pose);
    const Separation separation = separationOf(convex, pose, piece);
    if (separation.gap < minOf(worst.gap, 0.0f)) worst = separation;
    return 0.0f;
  });
  return worst;
}

FirstImpact Surroundings::sweep(const Vec3& position, const Vec3& motion) const {
  const Path path{skinShape, {position, rotation}, unitOr(motion, up), length(motion)};
  FirstImpact first{path, tolerance};
  forEach(path, [&](const Piece& piece) {
    Transform pose;
    const Geometry& convex = shapeFor(piece, position, pose);
    Impact impact;
    if (findImpact(convex, pose, path.direction, first.path.distance, piece, tolerance, impact) &&
        dot(impact.normal, path.direction) <= -kParallel) {
      first.offer(piece, impact);
    }
    return first.path.distance;
  });
  return first;
}

}  // namespace scree
