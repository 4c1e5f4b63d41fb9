#include "solver/bodies/integrate.hpp"
#include "solver/offsets.hpp"

#include <cstddef>

#include "dynamics/mass.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"
#include "math/functions.hpp"

namespace scree {
namespace {

/// Slower than this is still, in m/s or rad/s.
constexpr float kLeastSpeed = 1e-9f;
/// The most that anything turns in a step, in rad.
constexpr float kMaxTurn = 3.0f;
/// The least inertia of a jointed body, in units of h² F r. See `steadyJointed`.
constexpr float kSteadyInertia = 2.0f;
/// Fat bounds reach this many steps ahead of a moving shape.
constexpr float kStepsAhead = 5.0f;

/// Four bodies. A block's last are filled up with copies of its last body.
struct Quad {
  uint32_t ids[4];
  SolverBody* solver[4];

  SCREE_INLINE Quad(BodyBlock block, uint32_t first) {
    for (uint32_t lane = 0; lane < 4; ++lane) {
      const uint32_t index = first + lane < block.count ? first + lane : block.count - 1;
      ids[lane] = block.ids[index];
      solver[lane] = block.bodies + index;
    }
  }
  template <class T, class Component>
  SCREE_INLINE void select(Component& array, T* (&items)[4]) const {
    for (int lane = 0; lane < 4; ++lane) items[lane] = &array[ids[lane]];
  }
  [[nodiscard]] SCREE_INLINE Mask4 flags(const World& world) const {
    return Mask4{world.headers[ids[0]].flags, world.headers[ids[1]].flags, world.headers[ids[2]].flags,
                 world.headers[ids[3]].flags};
  }
};

/// What scales a vector of this squared length to at most `limit`; zero for one that overflowed.
SCREE_INLINE Float4 capScale(Float4 squared, Float4 limit) {
  return keep(squared < 1e37f, minOf(splat(1.0f), limit / sqrtOf(squared + 1e-30f)));
}

SCREE_INLINE Vec3x4 capped(const Vec3x4& v, Float4 limit) {
  const Float4 squared = dot(v, v);
  if (laneBits(squared <= limit * limit) == 15) return v;
  return keep(squared < 1e37f, v * capScale(squared, limit));
}

/// An eighth of a turn a step at 60 Hz keeps contacts, which are linear in the turn, near the truth.
SCREE_INLINE Float4 spinLimit(Float4 own, float dt) {
  const float careful = clampOf(15.0f * kPi * dt, 0.25f * kPi, kMaxTurn);
  return minOf(absOf(own), select(own < 0.0f, splat(kMaxTurn), splat(careful)) * (1.0f / dt));
}

/// Euler's equations over one step, by the implicit midpoint rule, which keeps both energy and momentum.
/// The scaled spin's length is the energy, so restoring it makes up for the few rounds.
SCREE_INLINE Vec3x4 precess(const Vec3x4& spin, const Vec3x4& coefficients, float dt) {
  const Vec3x4 rates = coefficients * splat(0.5f * dt);
  Vec3x4 middle = spin;
  SCREE_KEEP_LOOP
  for (int round = 0; round < 3; ++round) {
    middle = spin + Vec3x4{rates.x * middle.y * middle.z, rates.y * middle.z * middle.x,
                           rates.z * middle.x * middle.y};
  }
  const Vec3x4 end = middle + (middle - spin);
  const Float4 squared = dot(end, end);
  return end * select(squared > 1e-30f, sqrtOf(dot(spin, spin) / squared), splat(1.0f));
}

[[gnu::noinline]] void lockAxes(const World& world, const Quad& quad, uint32_t lanes, Mat3x4& factor) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    const Mat3 locked = inertiaFactor(world, quad.ids[lane]);
    for (int i = 0; i < 9; ++i) (&factor.x.x)[i][lane] = (&locked[0].x)[i];
  }
}

/// A joint that pulls with a force F at an arm r is a torsion spring of stiffness F r, which the substeps
/// treat explicitly: it swings ever wider once h² F r exceeds the inertia. So a body whose joints pulled that
/// hard in the last step, such as a small bead on a long taut string, gets as much inertia as keeps it
/// stable.
[[gnu::noinline]] void steadyJointed(const World& world, const Quad& quad, float h, Mat3x4& factor) {
  float stiffness[4] = {};
  SCREE_KEEP_LOOP for (int lane = 0; lane < 4; ++lane) {
    const uint32_t body = quad.ids[lane];
    if (world.bodies[body].jointCount == 0 || world.headers[body].type != BodyType::Dynamic) continue;
    forEachPair(world, body, [&](uint32_t index, uint32_t /*other*/) {
      const Pair& pair = world.pairs[index];
      if (pair.kind != PairKind::Joint) return;
      const Joint& joint = world.joints[pair.data];
      const Vec3 arm = joint.settings.frames[pair.bodies[1] == body].position - world.masses[body].center;
      stiffness[lane] += sqrtOf(minOf(lengthSquared(joint.force), kHuge)) * length(arm);
    });
  }
  const Float4 least = load4(stiffness) * (kSteadyInertia * h * h);
  for (Vec3x4* axis = &factor.x; axis != &factor.x + 3; ++axis) {
    *axis = *axis * (1.0f / sqrtOf(clampOf(least * dot(*axis, *axis), splat(1.0f), splat(kHuge))));
  }
}

[[gnu::noinline]] void dampingOf(const World& world, const Quad& quad, float h, Float4& linear,
                                 Float4& angular) {
  for (int lane = 0; lane < 4; ++lane) {
    const BodySettings& settings = world.bodySettings[quad.ids[lane]];
    if (settings.type != BodyType::Dynamic) continue;
    linear[lane] = decay(settings.linearDamping * h);
    angular[lane] = decay(settings.angularDamping * h);
  }
}

SCREE_INLINE void scatterWith(const Quad& quad, size_t offset, const Vec3x4& v, Float4 last) {
  scatterAt(quad.solver, offset, {v.x, v.y, v.z, last});
}

/// The velocity and spin of a substep before its constraints. The last lanes are of no meaning, and kept at
/// zero.
SCREE_INLINE void accelerate(SolverBody& body, Float4 velocity, Float4 spin) {
  const Mask4 space{-1, -1, -1, 0};
  body.unconstrainedLinear = keep(space, velocity * splatLane<3>(body.externalLinear) + body.externalLinear);
  body.unconstrainedAngular = keep(space, spin * splatLane<3>(body.externalAngular) + body.externalAngular);
}

SCREE_INLINE Float4 extentsOf(const Geometry& convex, Float4 q) {
  if (isIsotropic(convex)) return splat(convex.radius);
  return toFloat4(extentsOf(convex, toMatrix(Quat(q[3], q[0], q[1], q[2]))));
}

[[gnu::noinline]] void placeOffsetShape(World& world, uint32_t shape, const BodyPose& pose) {
  world.placements[shape].pose = toWorld(pose.transform(), centerInBody(world.shapes[shape].settings));
}

/// Gives a shape its new pose. If it has left its fat bounds it gets new ones, and true is returned.
SCREE_INLINE bool placeShape(World& world, uint32_t shape, const BodyPose& pose, Float4 motion, bool fast) {
  Placement& placement = world.placements[shape];
  const Float4 from = load4(&placement.pose.position);
  // Whole rows throughout: a load that spans several fresh stores stalls.
  Float4 position = load4(&pose.position), rotation = load4(&pose.rotation);
  store4(&placement.pose.position, position);
  store4(&placement.pose.rotation, rotation);
  if (placement.offset) {
    placeOffsetShape(world, shape, pose);
    position = load4(&placement.pose.position);
    rotation = load4(&placement.pose.rotation);
  }
  Proxy& proxy = world.broadPhase.proxies[shape];
  const Mask4 space{-1, -1, -1, 0};
  const Float4 center = keep(space, position);
  Float4 low, high;
  float size = 1.0f;
  if (isConvex(placement.geometry)) {
    const Float4 extents = extentsOf(placement.geometry, rotation);
    low = center - extents;
    high = center + extents;
    size = innerRadius(placement.geometry);
  } else {
    const Aabb bounds = shapeBounds(world, shape);
    low = toFloat4(bounds.min);
    high = toFloat4(bounds.max);
  }
  // A fast shape's bounds hold its whole path, so that it is paired with the triggers that it passed.
  if (fast) {
    const Float4 back = keep(space, from) - center;
    low += minOf(back, Float4{});
    high += maxOf(back, Float4{});
  }
  const Float4 next = clampOf(motion, splat(-0.5f * size), splat(0.5f * size));
  const Float4 ahead = clampOf(motion * kStepsAhead, splat(-2.0f * size), splat(2.0f * size));
  const float margin = fatMargin(placement.geometry);
  const Float4 fatLow = keep(space, load4(&proxy.min)), fatHigh = keep(space, load4(&proxy.max));
  const Mask4 held = (fatLow <= low - 0.5f * kContactMargin + minOf(next, Float4{})) &
                     (fatHigh >= high + 0.5f * kContactMargin + maxOf(next, Float4{}));
  const Mask4 snug = (fatHigh - fatLow) - (high - low) <= 5.0f * margin + 2.0f * absOf(ahead);
  if ((laneBits(held & snug) & 7) == 7) return false;
  proxy.min = toVec3(low - margin + minOf(ahead, Float4{}));
  proxy.max = toVec3(high + margin + maxOf(ahead, Float4{}));
  return true;
}

/// A kinematic body with a target arrives there exactly, and a character is there already.
/// Returns how far it has to be swept.
[[gnu::noinline]] float arrive(World& world, uint32_t body) {
  BodyPose& pose = world.poses[body];
  const BodyPose previous{pose.position, world.stepCount, pose.rotation};
  const Transform target =
      (world.headers[body].flags & kBodyWalks) != 0 ? pose.transform() : world.bodies[body].target;
  if ((world.headers[body].flags & kBodyWalks) == 0) world.previousPoses[body] = previous;
  pose.position = target.position;
  pose.rotation = target.rotation;
  const BodyPose& before = world.previousPoses[body];
  const Quat turn = pose.rotation * inverted(before.rotation);
  const BodyMass& mass = world.masses[body];
  world.motions[body].travel =
      length(pose.position - before.position) + 1e-6f +
      2.0f * length(Vec3(turn.x, turn.y, turn.z)) * (mass.reach + length(mass.center));
  return length(pose.position - previous.position);
}

SCREE_INLINE void finishBody(World& world, uint32_t body, Float4 position, Float4 rotation, float distance,
                             const Step& step, BlockPlan& plan) {
  BodyHeader& state = world.headers[body];
  BodyPose& pose = world.poses[body];
  const Body& links = world.bodies[body];
  if ((state.flags & kSteered) == 0) {
    (world.previousPoses[body] = pose).step = world.stepCount;
    store4(&pose.position, position);
    store4(&pose.rotation, rotation);
  } else {
    distance = arrive(world, body);
  }
  const BodyMotion& motion = world.motions[body];
  state.odometer += static_cast<uint32_t>(static_cast<int32_t>(minOf(motion.travel, 100.0f) * 1e6f + 0.999f));
  const bool fast = distance > 0.5f * minOf(links.thickness, state.type == BodyType::Dynamic ? kHuge : 1.0f);
  state.flags = (state.flags & ~(kBodyFast | kBodyWalks)) | (fast ? kBodyFast : 0);
  if (fast && state.type == BodyType::Dynamic) sweepAgainstStatics(world, body, step.dt);

  const Float4 ahead = keep(Mask4{-1, -1, -1, 0}, load4(&motion.linearVelocity)) * step.dt;
  uint32_t escape = kNone;
  for (uint32_t shape = links.firstShape; shape != kNone; shape = world.placements[shape].next) {
    if (!placeShape(world, shape, pose, ahead, fast)) continue;
    world.broadPhase.proxies[shape].escaped = true;
    escape = escape == kNone ? shape : escape;
  }
  if (escape != kNone) plan.escapes[plan.escapeCount++] = escape;
}

}  // namespace

void beginBodies(const World& world, BodyBlock block, const Step& step) {
  for (uint32_t first = 0; first < block.count; first += 4) {
    const Quad quad(block, first);
    const BodyPose* poses[4];
    const BodyMotion* motions[4];
    const BodyMass* masses[4];
    quad.select(world.poses, poses);
    quad.select(world.motions, motions);
    quad.select(world.masses, masses);
    const Mask4 flags = quad.flags(world);

    // Where all three moments are equal any axes are principal, and the world's make L a plain number.
    const Vec3x4 scale = gatherAt(masses, offsetof(BodyMass, inertiaScale)).xyz();
    const Mask4 uneven = (scale.x != scale.y) | (scale.y != scale.z);
    Mat3x4 factor{
        {scale.x, Float4{}, Float4{}}, {Float4{}, scale.y, Float4{}}, {Float4{}, Float4{}, scale.z}};
    if (laneBits(uneven) != 0) {
      const Vec4x4 q = compose(gatherAt(poses, offsetof(BodyPose, rotation)),
                               gatherAt(masses, offsetof(BodyMass, principalAxes)));
      const Mat3x4 axes = toMatrix({keep(uneven, q.x), keep(uneven, q.y), keep(uneven, q.z), q.w});
      factor = {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
    }
    if (const uint32_t lanes = laneBits((flags & int{kPartlyLocked}) != 0); lanes != 0) {
      Mat3x4 locked = factor;
      lockAxes(world, quad, lanes, locked);
      factor = locked;
    }
    if (world.jointSlots.liveCount() != 0) {
      Mat3x4 steadied = factor;
      steadyJointed(world, quad, step.h, steadied);
      factor = steadied;
    }
    const Vec4x4 inverseMass = gatherAt(masses, offsetof(BodyMass, inverseMass));
    scatterWith(quad, offsetof(SolverBody, invInertiaRoot), factor.x, inverseMass.x);
    scatterWith(quad, offsetof(SolverBody, invInertiaRoot) + 16, factor.y, inverseMass.y);
    scatterWith(quad, offsetof(SolverBody, invInertiaRoot) + 32, factor.z, inverseMass.z);

    const Float4 limit = spinLimit(gatherAt(masses, offsetof(BodyMass, center)).w, step.dt);
    const Vec3x4 angular = capped(gatherAt(motions, offsetof(BodyMotion, angularVelocity)).xyz(), limit);
    Vec3x4 spin = unrotate(factor, angular) * Vec3x4{reciprocalOrZero(dot(factor.x, factor.x)),
                                                     reciprocalOrZero(dot(factor.y, factor.y)),
                                                     reciprocalOrZero(dot(factor.z, factor.z))};
    if (laneBits(uneven) != 0)
      spin = precess(spin, gatherAt(masses, offsetof(BodyMass, gyroscopic)).xyz(), step.dt);
    scatter<&SolverBody::deltaRotation>(quad.solver, spin);

    const Vec3x4 gravity = splat(world.settings.gravity * step.h) * inverseMass.w;
    Vec3x4 push{keep(inverseMass.x > 0.0f, gravity.x), keep(inverseMass.y > 0.0f, gravity.y),
                keep(inverseMass.z > 0.0f, gravity.z)};
    Vec3x4 twist{};
    if (laneBits((flags & int{kBodyForced}) != 0) != 0) {
      push += gatherAt(motions, offsetof(BodyMotion, force)).xyz() * inverseMass.xyz() * splat(step.h);
      const Vec3x4 torque = gatherAt(motions, offsetof(BodyMotion, torque)).xyz();
      twist = unrotate(factor, torque) * splat(step.h);
      const Vec3x4 turning = rotate(factor, twist);
      twist = keep(dot(turning, turning) < 1e37f, twist * capScale(dot(turning, turning), splat(1e4f)));
    }
    Float4 linearDecay = splat(1.0f), angularDecay = linearDecay;
    if (laneBits((flags & int{kBodyDamped}) != 0) != 0) {
      Float4 linear = linearDecay, angularOnly = linearDecay;
      dampingOf(world, quad, step.h, linear, angularOnly);
      linearDecay = linear;
      angularDecay = angularOnly;
    }
    scatterWith(quad, offsetof(SolverBody, externalLinear), capped(push, splat(2.0f * kMaxSpeed)),
                linearDecay);
    scatterWith(quad, offsetof(SolverBody, externalAngular), twist, angularDecay);
    for (int lane = 0; lane < 4; ++lane) {
      SolverBody& body = *quad.solver[lane];
      body.deltaPosition = keep(Mask4{-1, -1, -1, 0}, load4(&motions[lane]->linearVelocity));
      accelerate(body, body.deltaPosition, body.deltaRotation);
      body.linearVelocity = body.unconstrainedLinear;
      body.angularVelocity = body.unconstrainedAngular;
    }
  }
}

void advancePositions(BodyBlock block, const Step& step) {
  const Float4 h = splat(step.h);
  const Mask4 begun = Mask4{} + (step.substep > 0 ? -1 : 0);
  for (SolverBody *body = block.bodies, *end = body + block.count; body != end; ++body) {
    body->deltaPosition = keep(begun, body->deltaPosition) + body->linearVelocity * h;
    body->deltaRotation = keep(begun, body->deltaRotation) + body->angularVelocity * h;
  }
}

void advanceVelocities(BodyBlock block) {
  for (SolverBody *body = block.bodies, *end = body + block.count; body != end; ++body) {
    const Float4 velocity = body->linearVelocity, spin = body->angularVelocity;
    const Float4 warmVelocity = velocity - body->unconstrainedLinear,
                 warmSpin = spin - body->unconstrainedAngular;
    accelerate(*body, velocity, spin);
    body->linearVelocity = body->unconstrainedLinear + warmVelocity;
    body->angularVelocity = body->unconstrainedAngular + warmSpin;
  }
}

void finishBodies(World& world, BodyBlock block, const Step& step, BlockPlan& plan) {
  plan.escapeCount = 0;
  plan.hasResting = false;
  for (uint32_t first = 0; first < block.count; first += 4) {
    const Quad quad(block, first);
    const BodyPose* poses[4];
    BodyMotion* motions[4];
    const BodyMass* masses[4];
    quad.select(world.poses, poses);
    quad.select(world.motions, motions);
    quad.select(world.masses, masses);
    const Mask4 flags = quad.flags(world);
    const Mat3x4 factor = gatherInverseMasses(quad.solver).invInertiaRoot;
    const Vec4x4 center = gatherAt(masses, offsetof(BodyMass, center));
    const Float4 limit = spinLimit(center.w, step.dt);
    const Vec3x4 velocity = snapped(
        capped(gather<&SolverBody::linearVelocity>(quad.solver).xyz(), splat(kMaxSpeed)), kLeastSpeed);
    const Vec3x4 angular = snapped(
        capped(rotate(factor, gather<&SolverBody::angularVelocity>(quad.solver).xyz()), limit), kLeastSpeed);
    const Vec3x4 shift =
        capped(gather<&SolverBody::deltaPosition>(quad.solver).xyz(), splat(kMaxSpeed * step.dt));
    const Vec3x4 turn = snapped(
        capped(rotate(factor, gather<&SolverBody::deltaRotation>(quad.solver).xyz()), limit * step.dt),
        1e-12f);

    const Vec4x4 before = gatherAt(poses, offsetof(BodyPose, rotation));
    const Vec4x4 after = turned(before, turn);
    Vec3x4 position = gatherAt(poses, 0).xyz() + shift;
    if (laneBits(dot(center.xyz(), center.xyz()) > 0.0f) != 0) {
      position += rotate(toMatrix(before), center.xyz()) - rotate(toMatrix(after), center.xyz());
    }

    // Resting counts the push out of an overlap too, which moves a body without giving it speed.
    const Float4 reach = gatherAt(masses, offsetof(BodyMass, inertiaScale)).w;
    const Float4 distance = sqrtOf(dot(shift, shift)), arc = sqrtOf(dot(turn, turn)) * reach;
    const Float4 speed = maxOf((distance + arc) * (0.5f / step.dt),
                               sqrtOf(dot(velocity, velocity)) + sqrtOf(dot(angular, angular)) * reach);
    const Float4 sleepSpeed = gatherAt(masses, offsetof(BodyMass, gyroscopic)).w;
    const Float4 rested = gatherAt(motions, 0).w + step.dt;
    const Float4 restTime =
        keep((speed < sleepSpeed) & (Mask4{} - static_cast<int32_t>(world.settings.sleep != 0)),
             minOf(rested, splat(kTimeToSleep)));
    plan.hasResting |= laneBits(restTime >= kTimeToSleep) != 0;
    scatterAt(motions, 0, {velocity.x, velocity.y, velocity.z, restTime});
    scatterAt(motions, offsetof(BodyMotion, angularVelocity),
              {angular.x, angular.y, angular.z, distance + keep((flags & int{kBodyRound}) == 0, arc)});
    for (uint32_t lanes = laneBits((flags & int{kBodyForced}) != 0); lanes != 0; lanes &= lanes - 1) {
      const int lane = __builtin_ctz(lanes);
      motions[lane]->force = motions[lane]->torque = kZero;
      world.headers[quad.ids[lane]].flags &= ~kBodyForced;
    }

    const Float4 edge = splat(kMaxCoordinate);
    const Vec4x4 positions = transpose(clampOf(position.x, -edge, edge), clampOf(position.y, -edge, edge),
                                       clampOf(position.z, -edge, edge), Float4{});
    const Vec4x4 rotations = transpose(snapped(after.x, 1e-15f), snapped(after.y, 1e-15f),
                                       snapped(after.z, 1e-15f), snapped(after.w, 1e-15f));
    const Float4 results[9] = {positions.x, positions.y, positions.z, positions.w, rotations.x,
                               rotations.y, rotations.z, rotations.w, distance};
    SCREE_KEEP_LOOP
    for (uint32_t lane = 0; lane < 4 && first + lane < block.count; ++lane) {
      // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it cannot follow a vector read as floats.
      finishBody(world, block.ids[first + lane], results[lane], results[4 + lane],
                 reinterpret_cast<const float*>(results + 8)[lane], step, plan);
    }
  }
}

}  // namespace scree
