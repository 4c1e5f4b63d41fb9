#include "scene/joint_lines.hpp"

#include "dynamics/joint_frames.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

/// The length of a cone's side, and how far a travel with no end is drawn, in m.
constexpr float kConeLength = 0.2f, kFreeTravel = 1.0f;
constexpr int kConeSegments = 16;

void drawCone(const Transform& frame, const float (&halfAngles)[2], const Pen& pen) {
  Vec3 last = kZero;
  for (int i = 0; i <= kConeSegments; ++i) {
    const float around = 2.0f * kPi / kConeSegments * static_cast<float>(i);
    const Vec3 swing{0.0f, halfAngles[0] * cosine(around), halfAngles[1] * sine(around)};
    const float angle = length(swing);
    const Vec3 side = alongAxis(0, cosine(angle)) + cross(unitOr(swing, kZero), alongAxis(0, sine(angle)));
    const Vec3 point = toWorld(frame, kConeLength * side);
    if (i > 0) pen.line(last, point);
    if (i % 4 == 1) pen.line(frame.position, point);
    last = point;
  }
}

void drawTravel(const Transform& frame, int axis, float lower, float upper, const Pen& pen) {
  if (lower == upper) return;
  pen.line(toWorld(frame, alongAxis(axis, lower > -kHuge ? lower : -kFreeTravel)),
           toWorld(frame, alongAxis(axis, upper < kHuge ? upper : kFreeTravel)));
}

}  // namespace

void drawJoint(const World& world, const Joint& joint, const Pen& pen) {
  const JointSettings& settings = joint.settings;
  const Transform frames[2] = {worldFrame(world, joint, 0), worldFrame(world, joint, 1)};
  for (int side = 0; side < 2; ++side) {
    if (joint.bodies[side] != kWorldBody)
      pen.line(world.poses[joint.bodies[side]].position, frames[side].position);
  }
  pen.line(frames[0].position, frames[1].position);
  if (settings.swingLimits[0] < kHuge && settings.swingLimits[1] < kHuge)
    drawCone(frames[0], settings.swingLimits, pen);
  if (settings.type == JointType::Slider) drawTravel(frames[0], 0, settings.lower, settings.upper, pen);
  for (int axis = 0; axis < 3; ++axis)
    drawTravel(frames[0], axis, settings.lowerLimits[axis], settings.upperLimits[axis], pen);
}

}  // namespace scree
