#include "dynamics/shapes.hpp"
#include "scene/joint_lines.hpp"
#include "scene/scene.hpp"
#include "vehicle/vehicle.hpp"

namespace scree {
namespace {

constexpr uint32_t kStaticColour = 0x8FA3B8, kKinematicColour = 0x4FA8FF, kAwakeColour = 0xFFB347;
constexpr uint32_t kAsleepColour = 0x6B7280, kTriggerColour = 0x4ADE80, kContactColour = 0xFF4D4D;
constexpr uint32_t kJointColour = 0xD98CFF, kWheelColour = 0xFDE047;

/// Collects lines that are given in `frame`.
struct Canvas {
  Array<DebugLine>& lines;
  Transform frame;
  uint32_t colour = 0;
  bool roomy = true;

  void line(Vec3 from, Vec3 to) {
    roomy = roomy && lines.reserveMore();
    if (roomy) lines.push({toWorld(frame, from), toWorld(frame, to), colour});
  }
};

void drawShape(const World& world, uint32_t shape, Canvas& canvas) {
  const ShapeView view = viewOf(world, shape);
  const auto line = [&](Vec3 from, Vec3 to) { canvas.line(from, to); };
  const Pen pen{line};
  outline(view, pen);
  if (!isComposite(view.geometry)) return;
  // All of a level would hide everything else, so only the pieces near what touches it are drawn.
  forEachPair(world, world.placements[shape].body, [&](uint32_t index, uint32_t /*other*/) {
    const Pair& pair = world.pairs[index];
    if (pair.shapes[0] == shape && (pair.flags & kFound) != 0)
      outlineNear(view, viewOf(world, pair.shapes[1]), pen);
  });
}

uint32_t colourOf(const Placement& placement, const BodyHeader& header) {
  if (placement.isTrigger) return kTriggerColour;
  if (header.type == BodyType::Dynamic) return header.awakeIndex != kNone ? kAwakeColour : kAsleepColour;
  return header.type == BodyType::Static ? kStaticColour : kKinematicColour;
}

void drawPair(const World& world, const Pair& pair, Canvas& canvas) {
  if (pair.kind == PairKind::Joint) {
    canvas.colour = kJointColour;
    const auto line = [&](Vec3 from, Vec3 to) { canvas.line(from, to); };
    drawJoint(world, world.joints[pair.data], Pen{line});
    return;
  }
  canvas.colour = kContactColour;
  if (pair.kind == PairKind::Wheel) {
    const Wheel& wheel = world.wheels[pair.data];
    if (wheel.grounded != 0) canvas.line(wheel.ground.point, wheel.ground.point + 0.2f * wheel.ground.normal);
    return;
  }
  forEachManifold(world, pair, [&](const Manifold& manifold) {
    for (uint32_t i = 0; i < manifold.count; ++i) {
      const Vec3 point = worldCenter(world, pair.bodies[1]) + manifold.points[i].position;
      canvas.line(point, point + 0.2f * manifold.normal);
    }
  });
}

/// Its strut, its two rims, and a spoke that shows its spin.
void drawWheel(const World& world, const Wheel& wheel, Canvas& canvas) {
  const uint32_t chassis = world.vehicles[wheel.vehicle].chassis;
  if (world.bodySettings[chassis].enabled == 0) return;
  canvas.colour = kWheelColour;
  canvas.frame = world.poses[chassis].transform();
  canvas.line(wheel.settings.position, hubPose(wheel).position);
  canvas.frame = worldHubPose(world, wheel);
  const auto line = [&](Vec3 from, Vec3 to) { canvas.line(from, to); };
  const Pen pen{line};
  const Vec3 spoke = alongAxis(1, wheel.settings.radius), across = alongAxis(2, wheel.settings.radius);
  for (int half = 0; half < 4; ++half) {
    const Vec3 center = alongAxis(0, (half < 2 ? 0.5f : -0.5f) * wheel.settings.width);
    pen.arc(center, spoke, (half & 1) != 0 ? across : -across);
    if ((half & 1) != 0) pen.line(center, center + spoke);
  }
}

}  // namespace

bool debugLines(Scene& scene, Array<DebugLine>& lines) {
  const World& world = scene.world;
  lines.clear();
  Canvas canvas{lines, {}};
  for (uint32_t shape = 0; shape < world.placements.size(); ++shape) {
    const Placement& placement = world.placements[shape];
    if (world.broadPhase.proxies[shape].type == ProxyType::None) continue;
    canvas.frame = placement.pose;
    canvas.colour = colourOf(placement, world.headers[placement.body]);
    drawShape(world, shape, canvas);
  }
  for (const Wheel& wheel : world.wheels) {
    if (wheel.vehicle != kNone) drawWheel(world, wheel, canvas);
  }
  canvas.frame = {};
  for (const Pair& pair : world.pairs) {
    if (pair.kind != PairKind::Free && (pair.flags & kActive) != 0) drawPair(world, pair, canvas);
  }
  return canvas.roomy;
}

}  // namespace scree
