#include "math/functions.hpp"
#include "scene/scene.hpp"
#include "voxels/placement.hpp"

namespace scree {
namespace {

constexpr uint32_t kStaticColour = 0x8FA3B8, kKinematicColour = 0x4FA8FF, kAwakeColour = 0xFFB347;
constexpr uint32_t kAsleepColour = 0x6B7280, kTriggerColour = 0x4ADE80, kContactColour = 0xFF4D4D;
constexpr uint32_t kJointColour = 0xD98CFF;
constexpr int kArcSegments = 8;
/// A grid is drawn as far as this many cells from each shape that is paired with it.
constexpr int kCellsAround = 1;

struct Pen {
  Array<DebugLine>& lines;
  Transform frame;
  uint32_t colour = 0;
  bool roomy = true;

  void line(const Vec3& from, const Vec3& to) {
    roomy = roomy && lines.reserveMore();
    if (roomy) lines.push({toWorld(frame, from), toWorld(frame, to), colour});
  }

  void box(const Vec3& center, const Vec3& half) {
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      Vec3 corner = half;
      if ((edge & 1) != 0) at(corner, (axis + 1) % 3) *= -1.0f;
      if ((edge & 2) != 0) at(corner, (axis + 2) % 3) *= -1.0f;
      line(center + corner, center + corner - alongAxis(axis, 2.0f * at(half, axis)));
    }
  }

  /// Half a circle, from `center + start` through `center + middle`.
  void arc(const Vec3& center, const Vec3& start, const Vec3& middle) {
    Vec3 last = center + start;
    for (int i = 1; i <= kArcSegments; ++i) {
      const float angle = kPi * static_cast<float>(i) / kArcSegments;
      const Vec3 next = center + start * cosine(angle) + middle * sine(angle);
      line(last, next);
      last = next;
    }
  }

  void capsule(float radius, float halfHeight) {
    for (int part = 0; part < 4; ++part) {
      const float sign = (part & 1) != 0 ? -1.0f : 1.0f;
      const Vec3 side = alongAxis(part & 2, radius), end(0.0f, sign * halfHeight, 0.0f);
      arc(end, side, {0.0f, sign * radius, 0.0f});
      if (halfHeight > 0.0f) line(side * sign + end, side * sign - end);
      if (halfHeight > 0.0f || sign > 0.0f)
        arc(end, {radius, 0.0f, 0.0f}, {0.0f, 0.0f, part < 2 ? radius : -radius});
    }
  }

  void plane() {
    for (int i = -5; i <= 5; ++i) {
      const float offset = 2.0f * static_cast<float>(i);
      line({offset, 0.0f, -10.0f}, {offset, 0.0f, 10.0f});
      line({-10.0f, 0.0f, offset}, {10.0f, 0.0f, offset});
    }
    line(kZero, kUp);
  }
};

/// A whole world of cells would hide everything else: its bounds are drawn, and the boxes that shapes are
/// near.
void drawGrid(const World& world, uint32_t shape, Pen& pen) {
  const Placement& placement = world.placements[shape];
  const Grid& grid = *world.shapes[shape].grid;
  const float size = placement.geometry.radius;
  const auto drawCells = [&](const Aabb& box) {
    pen.box(centerOf(box) * size, halfOf(box) * size);
    return pen.roomy;
  };
  if (!grid.bounds.empty()) drawCells({Vec3(grid.bounds.min), Vec3(grid.bounds.max)});
  forEachPair(world, placement.body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    if (pair.shapes[0] != shape || (pair.flags & kFound) == 0) return;
    const Placement& near = world.placements[pair.shapes[1]];
    const Aabb bounds =
        widened(boundsOf(near.geometry, toLocal(placement.pose, near.pose)), kCellsAround * size);
    forEachBox(grid, cellsUnder(bounds, Cell(0), size), Cell(0), nullptr, drawCells);
  });
}

uint32_t colourOf(const Placement& placement, const BodyHeader& header) {
  if (placement.isTrigger) return kTriggerColour;
  if (header.type == BodyType::Dynamic) return header.awakeIndex != kNone ? kAwakeColour : kAsleepColour;
  return header.type == BodyType::Static ? kStaticColour : kKinematicColour;
}

void drawPair(const World& world, const Pair& pair, Pen& pen) {
  if (pair.kind == PairKind::Joint) {
    pen.colour = kJointColour;
    Vec3 anchors[2];
    for (int side = 0; side < 2; ++side) {
      const Transform pose = world.poses[pair.bodies[side]].transform();
      anchors[side] = toWorld(pose, world.joints[pair.data].settings.frames[side].position);
      if (pair.bodies[side] != kWorldBody) pen.line(pose.position, anchors[side]);
    }
    pen.line(anchors[0], anchors[1]);
    return;
  }
  pen.colour = kContactColour;
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    const Patch& patch = manifold.patch;
    for (uint32_t i = 0; i < patch.count; ++i) {
      const Vec3 point = worldCenter(world, pair.bodies[1]) + patch.points[i].position;
      pen.line(point, point + 0.2f * patch.normal);
    }
  });
}

}  // namespace

bool debugLines(Scene& scene, Array<DebugLine>& lines) {
  const World& world = scene.world;
  lines.clear();
  Pen pen{lines, {}};
  for (uint32_t shape = 0; shape < world.placements.size(); ++shape) {
    const Placement& placement = world.placements[shape];
    if (world.broadPhase.proxies[shape].type == ProxyType::None) continue;
    pen.frame = placement.pose;
    pen.colour = colourOf(placement, world.headers[placement.body]);
    const Geometry& geometry = placement.geometry;
    if (geometry.kind < ShapeKind::Box) pen.capsule(geometry.radius, geometry.half.y);
    if (geometry.kind == ShapeKind::Box) pen.box(kZero, geometry.half);
    if (geometry.kind == ShapeKind::Plane) pen.plane();
    if (geometry.kind == ShapeKind::Voxels) drawGrid(world, shape, pen);
  }
  pen.frame = {};
  for (const Pair& pair : world.pairs) {
    if (pair.kind != PairKind::Free && (pair.flags & kActive) != 0) drawPair(world, pair, pen);
  }
  return pen.roomy;
}

}  // namespace scree
