#include "dynamics/patches.hpp"

#include "collision/composite.hpp"
#include "collision/convex.hpp"
#include "collision/grid_contact.hpp"
#include "dynamics/seams.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"

namespace scree {
namespace {

/// A contact that foretells this much more overlap is checked against the shapes themselves, in m.
constexpr float kGhostDepth = 2e-4f;
constexpr float kForesightSteps = 4.0f;
constexpr int kApproachRounds = 4;
/// The cosine of the most that the normal of a deep contact may turn in a step.
constexpr float kKeptWay = 0.7f;
/// A normal that is nearer to a shape's axis than this sine may be of its flat end.
constexpr float kLeastRollingSine = 0.7f;

/// Converts a contact found at the predicted pose into a speculative contact at the current pose.
/// Returns false if the shapes do not collide along `motion`.
bool toSpeculativeContact(Patch& patch, Vec3 motion) {
  const float closing = -dot(patch.normal, motion);
  bool meets = false;
  for (uint32_t i = 0; i < patch.count; ++i) {
    meets = meets || patch.points[i].separation < 0.0f;
    patch.points[i].separation = maxOf(0.0f, patch.points[i].separation + closing);
  }
  return meets && closing > 0.0f;
}

/// The contacts of a convex shape with a composite, were it further by `shift`.
float findPatchesAt(const World& world, const Pair& pair, Vec3 shift, Vec3 up, float margin, float foresight,
                    PatchSet& contact) {
  const Placement& b = world.placements[pair.shapes[1]];
  const Vec3 position = b.pose.position + shift;
  const float gap = collideComposite(viewOf(world, pair.shapes[0]), b.geometry, {position, b.pose.rotation},
                                     margin, up, contact, foresight);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < contact.count; ++i) {
    Patch& patch = contact.patches[i];
    const Vec3 ownNormal = patch.normal;
    hideSeam(world, pair, position, patch);
    // A neighbour's normal holds only at the seam.
    if (patch.normal != ownNormal) contact.leeway = 0.0f;
    if (patch.count == 0 || (shift != kZero && !toSpeculativeContact(patch, shift))) continue;
    if (kept != i) contact.patches[kept] = patch;
    ++kept;
  }
  contact.count = kept;
  return gap;
}

Vec3 scatterOf(uint32_t id) {
  const uint32_t bits = (id * 0x9E3779B1u ^ id * 0x9E3779B1u >> 15) * 0x85EBCA6Bu;
  return Vec3(Cell(static_cast<int>(bits >> 22), static_cast<int>(bits >> 12), static_cast<int>(bits >> 2)) &
              1023);
}

/// How far along `approach` a patch would touch, as a share of it. Zero if it touches already, or will not in
/// this step. The approach counts twice, since the last pass of a step looks a substep beyond it.
float shareToTouch(const Patch& patch, Vec3 approach) {
  const float gap = deepestOf(patch), closing = -dot(patch.normal, approach);
  return gap > kGhostDepth && gap < 2.0f * closing ? gap / closing : 0.0f;
}

/// The normal turns as a shape nears an edge, which it may well pass. So a patch that is about to touch is
/// found again where it would, by Newton's method. Returns false if it is no longer closing there.
bool checkApproach(const World& world, const Pair& pair, Vec3 approach, Vec3 up, Patch& patch) {
  const Placement& b = world.placements[pair.shapes[1]];
  for (int round = 0; round < kApproachRounds; ++round) {
    const Vec3 shift = approach * shareToTouch(patch, approach);
    if (shift == kZero) break;
    PatchSet ahead;
    collideComposite(viewOf(world, pair.shapes[0]), b.geometry, {b.pose.position + shift, b.pose.rotation},
                     kContactMargin, up, ahead);
    const Patch* nearest = nullptr;
    float alike = 0.7f;
    for (uint32_t j = 0; j < ahead.count; ++j) {
      const float cosine = dot(ahead.patches[j].normal, patch.normal);
      if (cosine > alike) nearest = &ahead.patches[j];
      alike = maxOf(alike, cosine);
    }
    if (nearest != nullptr && deepestOf(*nearest) < kSeamWidth) break;
    if (nearest == nullptr || dot(nearest->normal, shift) >= 0.0f) return false;
    toSpeculativeContact(patch = *nearest, shift);
  }
  return true;
}

}  // namespace

float findCompositePatches(const World& world, const Pair& pair, Vec3 approach, float margin,
                           PatchSet& contact) {
  const Vec3 up = unitOr(-world.settings.gravity, kZero);
  // A grid on the second side looks ahead by itself.
  if (isComposite(world.placements[pair.shapes[1]].geometry))
    return collideGrid(viewOf(world, pair.shapes[0]), viewOf(world, pair.shapes[1]), approach, up, contact);
  // A shape that is in the air looks further, and can then go untested for some steps.
  const float foresight =
      (pair.flags & kFound) == 0 ? kForesightSteps * length(approach) + kContactMargin : 0.0f;
  const float gap = findPatchesAt(world, pair, kZero, up, margin, foresight, contact);
  if (approach == kZero) return gap;
  for (uint32_t i = contact.count; i-- > 0;) {
    if (!checkApproach(world, pair, approach, up, contact.patches[i]))
      contact.patches[i] = contact.patches[--contact.count];
  }
  if (contact.count == 0 && gap <= length(approach))
    findPatchesAt(world, pair, approach, up, margin, 0.0f, contact);
  return gap;
}

void lookAhead(const World& world, const Pair& pair, Vec3 approach, float gap, Patch& patch) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const float depth = minOf(gap, 0.0f) - kGhostDepth;
  // A real overlap stands. The approach counts twice, as in `shareToTouch`.
  if (patch.count > 0 && (gap < -kSlop || gap + 2.0f * dot(patch.normal, approach) > depth)) return;
  const Vec3 position = b.pose.position + approach;
  Patch ahead;
  const float gapAhead =
      collideConvex(a.geometry, a.pose, b.geometry, {position, b.pose.rotation}, kContactMargin, ahead);
  hideSeam(world, pair, position, ahead);
  if (patch.count == 0) {
    if (gapAhead < depth && ahead.count > 0 && toSpeculativeContact(ahead, approach)) patch = ahead;
  } else if (gapAhead >= depth && (ahead.count == 0 || dot(ahead.normal, patch.normal) < 0.99999f)) {
    // What is left is a face that it slides along, or nothing.
    patch = ahead;
    if (ahead.count > 0 && absOf(dot(ahead.normal, approach)) > kGhostDepth) patch.count = 0;
  }
  if ((!a.bouncy && !b.bouncy) || patch.count != 1 || gap <= 0.0f) return;
  // A ball rebounds along the normal of the moment of impact. Newton's method finds that.
  for (int round = 0; round < 2; ++round) {
    const Vec3 shift = approach * shareToTouch(patch, approach);
    collideConvex(a.geometry, a.pose, b.geometry, {b.pose.position + shift, b.pose.rotation},
                  kContactMargin + length(approach), ahead);
    hideSeam(world, pair, b.pose.position + shift, ahead);
    if (ahead.count != 1 || dot(ahead.normal, shift) > 0.0f) return;
    toSpeculativeContact(patch = ahead, shift);
  }
}

void keepWayIn(const World& world, const Pair& pair, Vec3 wayIn, float dt, Patch& patch) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const auto isLimb = [&](uint32_t body) {
    return isDynamic(world, body) && world.bodies[body].jointCount > 0;
  };
  if (((world.headers[a.body].flags | world.headers[b.body].flags) & kBodyPlaced) != 0 ||
      !(isLimb(a.body) || isLimb(b.body)))
    return;
  Patch outside;
  const auto findAt = [&](Vec3 shift, float margin) {
    collideConvex(a.geometry, a.pose, b.geometry, {b.pose.position + shift, b.pose.rotation}, margin,
                  outside);
    return outside.count > 0;
  };
  if (wayIn == kZero) {
    const Vec3 back = (world.motions[a.body].linearVelocity - world.motions[b.body].linearVelocity) * dt;
    if (!findAt(back, length(back))) return;
    wayIn = outside.normal;
  }
  if (dot(wayIn, patch.normal) > kKeptWay) return;
  const float depth = reachAlong(a.geometry, a.pose.rotation, wayIn) +
                      reachAlong(b.geometry, b.pose.rotation, -wayIn) -
                      dot(b.pose.position - a.pose.position, wayIn);
  // No step sinks it deeper, so one of the shapes was changed around the other.
  if (depth > 2.0f * kMaxSink) return;
  // Lifted out that way it may find nothing, and has then passed over an edge.
  if (!findAt(wayIn * depth, kContactMargin)) return;
  patch = outside;
  for (uint32_t i = 0; i < patch.count; ++i) patch.points[i].separation -= depth;
}

void alignWithAxis(const Placement& round, PatchSet& contact) {
  const Vec3 axis = rotate(round.pose.rotation, kUp);
  for (Patch* patch = contact.patches; patch != contact.patches + contact.count; ++patch) {
    if (isIsotropic(round.geometry)) patch->points[0].position = patch->normal * -round.geometry.radius;
    const Vec3 across = cross(axis, patch->normal);
    const float squared = lengthSquared(across);
    for (uint32_t i = 0; i < patch->count && squared > kLeastRollingSine * kLeastRollingSine; ++i)
      patch->points[i].position -= across * (dot(patch->points[i].position, across) / squared);
  }
}

void collideCoincident(const Placement& a, const Placement& b, Patch& patch) {
  const Vec3 offset = (scatterOf(b.id) - scatterOf(a.id)) * (1e-5f * innerRadius(b.geometry));
  collideConvex(a.geometry, {kZero, a.pose.rotation}, b.geometry, {offset, b.pose.rotation}, kContactMargin,
                patch);
}

}  // namespace scree
