#include "character/surroundings.hpp"

namespace scree {
namespace {

/// How far a character sinks into a dynamic body beside or above it, in m. The solver does the pushing.
constexpr float kPushDepth = 0.01f;
constexpr Aabb kNothing{Vec3(kHuge, kHuge, kHuge), Vec3(-kHuge, -kHuge, -kHuge)};

/// A box keeps its sharp edges.
Geometry grown(Geometry convex, float margin) {
  if (convex.kind == ShapeKind::Box) {
    convex.half += margin;
  } else {
    convex.radius += margin;
  }
  return convex;
}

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

void Surroundings::wear(const Geometry& convex, float skin) {
  hull = grown(convex, skin);
  const float depth = minOf(kPushDepth, 0.25f * innerRadius(convex));
  const float stretch = 0.5f * (skin + depth);
  pusher = grown(convex, -depth);
  pusher.half.y += stretch;
  if (pusher.kind == ShapeKind::Sphere) pusher.kind = ShapeKind::Capsule;
  pusherOffset = up * -stretch;
}

const Geometry& Surroundings::hullFor(const Solid& solid, const Vec3& position, Transform& pose) const {
  pose = {position, rotation};
  if (!pushes || !isDynamic(solid.shape)) return hull;
  pose.position += pusherOffset;
  return pusher;
}

// The trees give shapes in no fixed order, so each round takes the lowest ids that are left.
void Surroundings::search(const Path& path, const SolidVisitor& visit) const {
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
      if (idOf(shape) <= lastId) return;
      uint32_t hole = count;
      for (; hole > 0 && idOf(shapes[hole - 1]) > idOf(shape); --hole) shapes[hole] = shapes[hole - 1];
      shapes[hole] = shape;
      if (count < kBatch) ++count;
    });
    for (uint32_t i = 0; i < count && left.distance >= 0.0f; ++i) {
      forEachSolid(world, shapes[i], origin, Path(left), nullptr,
                   [&](const Solid& solid) { return left.distance = minOf(left.distance, visit(solid)); });
    }
    if (count < kBatch || left.distance < 0.0f) return;
    lastId = idOf(shapes[kBatch - 1]);
  }
}

void Surroundings::gather(const Vec3& center, const Vec3& half) {
  covered = around(unrotate(rotation, center), half);
  solidCount = 0;
  const Path box{makeBox(half), {center, rotation}};
  search(box, [&](const Solid& solid) {
    // Fat bounds depend on a shape's past, so they may not decide what is listed.
    if (world.shapes[solid.shape].grid == nullptr &&
        gapBetween(box.geometry, box.pose, solid.geometry, solid.pose) > tolerance) {
      return 0.0f;
    }
    if (solidCount == kMaxSolids) {
      covered = kNothing;
      return -1.0f;
    }
    solids[solidCount++] = solid;
    return 0.0f;
  });
}

void Surroundings::forEach(const Path& path, const SolidVisitor& visit) const {
  const auto visitSeen = [&](const Solid& solid) {
    return ignoresDynamic && isDynamic(solid.shape) ? kHuge : visit(solid);
  };
  const Aabb bounds =
      swept(around(unrotate(rotation, path.pose.position), path.geometry.half + path.geometry.radius),
            unrotate(rotation, path.direction * path.distance));
  if (largest(maxOf(covered.min - bounds.min, bounds.max - covered.max)) > 0.0f) {
    search(path, visitSeen);
    return;
  }
  for (uint32_t i = 0; i < solidCount && visitSeen(solids[i]) >= 0.0f;) ++i;
}

Separation Surroundings::deepest(const Vec3& position) const {
  Separation worst{up, kHuge};
  forEach({hull, {position, rotation}}, [&](const Solid& solid) {
    Transform pose;
    const Geometry& convex = hullFor(solid, position, pose);
    const Separation separation = separationOf(convex, pose, solid.geometry, solid.pose);
    if (separation.gap < minOf(worst.gap, 0.0f)) worst = separation;
    return 0.0f;
  });
  return worst;
}

FirstImpact Surroundings::sweep(const Vec3& position, const Vec3& motion) const {
  const Path path{hull, {position, rotation}, unitOr(motion, up), length(motion)};
  FirstImpact first{path, tolerance};
  forEach(path, [&](const Solid& solid) {
    Transform pose;
    const Geometry& convex = hullFor(solid, position, pose);
    Impact impact;
    if (findImpact(convex, pose, path.direction, first.path.distance, solid.geometry, solid.pose, tolerance,
                   impact) &&
        dot(impact.normal, path.direction) <= -kParallel) {
      first.offer(solid, impact);
    }
    return first.path.distance;
  });
  return first;
}

}  // namespace scree
