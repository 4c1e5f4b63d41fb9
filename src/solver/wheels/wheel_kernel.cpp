#include "solver/wheels/wheel_kernel.hpp"

#include "dynamics/mass.hpp"
#include "solver/anchors.hpp"

// A wheel is three constraint rows between the ground and its chassis: the suspension along the normal, and
// the tyre forward and sideways. Its spin is one more unknown, held as the speed of its rim. The Jacobians
// stay the same through the step.
//
// Each row is solved for its whole impulse λ of the substep. With K its inverse effective mass, and b its
// speed without that impulse, its speed is v = b + K λ.
namespace scree {
namespace {

/// A tyre reaches its full grip when it slips by this share of its speed, forward or sideways (4.6°).
constexpr float kPeakSlip = 0.08f;
/// The share of its depth past the bump stop that a wheel is pushed back in a substep.
constexpr float kStopCorrection = 0.1f;
/// These bound impulses, in N s, and what a torque does in a substep, in m/s, so that squares stay finite.
constexpr float kLargest = 1e18f;
constexpr float kMaxRimSpeedChange = 1e6f;

enum RowIndex : uint8_t { kNormal, kForward, kSideways, kRowCount };

struct WheelRow {
  Vec3x4 direction;
  /// K, and what a unit impulse of the suspension adds to its speed.
  Float4 inverseMass, coupling;
  /// Of the ground's surface against its body, as on a conveyor belt.
  Float4 surfaceSpeed;
  Float4 impulse;
};

struct WheelBatch : SidedBatch {
  WheelRow rows[kRowCount];

  // The suspension, with lengths and forces along the normal.
  /// How far the hub is from its bump stop, as the step began and now, and how far with no load.
  Float4 startClearance, clearance, restClearance;
  /// h k and h c.
  Float4 stiffness, damping;
  /// How far the spring is compressed as this substep begins.
  Float4 compression;
  Float4 stepImpulse;

  // The tyre, with the wheel's spin and torques taken to its rim.
  Float4 friction;
  /// I / r².
  Float4 rimMass;
  /// What the drive gives in a substep, and the most that the brake does.
  Float4 driveImpulse, brakeImpulse;
  /// The rim's speed now, and its momentum as this substep would end with the drive alone.
  Float4 rimSpeed, drivenMomentum;
  Float4 rimTravel;
};

/// Each row's speed, or how far it has moved, by one vector of the bodies.
[[gnu::noinline]] Vec3x4 motionAlongRows(const WheelBatch& batch, SolverBodyField linear) {
  const Vec3x4 motion = motionAtAnchors(batch, linear).linear;
  const auto along = [&](RowIndex row) { return dot(batch.rows[row].direction, motion); };
  return {along(kNormal), along(kForward), along(kSideways)};
}

[[gnu::noinline]] void push(const WheelBatch& batch, Float4 normal, Float4 forward, Float4 sideways) {
  const WheelRow* rows = batch.rows;
  pushAtAnchors(batch, {rows[kNormal].direction * normal + rows[kForward].direction * forward +
                            rows[kSideways].direction * sideways,
                        Vec3x4{}});
}

/// Zero unless the divisor is positive. It is within ±`kLargest`.
SCREE_INLINE Float4 quotient(Float4 dividend, Float4 divisor) {
  return keep(divisor > 1e-30f, clampOf(dividend / divisor, splat(-kLargest), splat(kLargest)));
}

SCREE_INLINE Float4 lengthOf(Float4 forward, Float4 sideways) {
  return sqrtOf(forward * forward + sideways * sideways);
}

/// The spring and damper give λ = h (k x − c v), for the compression x. The bump stop gives whatever keeps
/// the hub from passing it, and pushes it back at up to `maxPushSpeed`. Either can only push, so the greater
/// holds.
void solveSuspension(WheelBatch& batch, Float4 speed, const Step& step, float maxPushSpeed) {
  WheelRow& row = batch.rows[kNormal];
  const Float4 freeSpeed = speed - row.surfaceSpeed - row.inverseMass * row.impulse;
  const Float4 spring = quotient(batch.stiffness * batch.compression - batch.damping * freeSpeed,
                                 1.0f + batch.damping * row.inverseMass);
  const Float4 room = maxOf(batch.clearance, kStopCorrection * batch.clearance) * step.inverseH;
  const Float4 stop = quotient(-freeSpeed - maxOf(room, splat(-maxPushSpeed)), row.inverseMass);
  row.impulse = maxOf(maxOf(keep(batch.compression > 0.0f, spring), stop), Float4{});
}

/// Below its limit a tyre's force grows with its slip: F = −F_max · slip / (kPeakSlip · speed). That adds a
/// compliance to K, which is zero at rest, and there the rows are plain static friction.
///
/// The brake is solved in one block with the tyre. In turn they would converge slowly, since the rim is so
/// much lighter than the chassis, and a parked car would creep.
void solveTyre(WheelBatch& batch, Float4 speed, Float4 sidewaysSpeed) {
  WheelRow &forward = batch.rows[kForward], &sideways = batch.rows[kSideways];
  const Float4 limit = minOf(batch.friction * batch.rows[kNormal].impulse, splat(kLargest));
  const Float4 compliance = quotient(kPeakSlip * absOf(speed), limit);
  // −b and K of the two rows.
  Float4 forwardSlip = forward.inverseMass * forward.impulse - speed,
         forwardGive = forward.inverseMass + compliance;
  const Float4 sidewaysSlip = sideways.inverseMass * sideways.impulse - sidewaysSpeed,
               sidewaysGive = sideways.inverseMass + compliance;

  // What the brake would have to give to hold the wheel still against its spin, its drive and the ground.
  const Float4 holding = batch.drivenMomentum - clampOf(quotient(forwardSlip, forwardGive), -limit, limit);
  const Float4 momentum = batch.drivenMomentum - clampOf(holding, -batch.brakeImpulse, batch.brakeImpulse);
  const Float4 rimInverseMass = keep(absOf(holding) >= batch.brakeImpulse, 1.0f / batch.rimMass);
  forwardSlip += momentum * rimInverseMass;
  forwardGive += rimInverseMass;

  // λᵢ = −bᵢ / (Kᵢ + α), with the least α ≥ 0 that keeps |λ| within the limit. A sliding tyre's force then
  // opposes its slip, which it would not if λ were just scaled down: the two K differ fifty times over.
  // Newton's method finds α from 1 / |λ| = 1 / limit, which is nearly linear in it. It starts from below, by
  // |λ| ≥ |b| / (max K + α), and so cannot overshoot.
  Float4 alpha{}, along, across, size;
  for (int round = 0;; ++round) {
    along = quotient(forwardSlip, forwardGive + alpha);
    across = quotient(sidewaysSlip, sidewaysGive + alpha);
    size = lengthOf(along, across);
    if (round == 3 || laneBits(size > limit) == 0) break;
    Float4 shortfall;
    if (round == 0) {
      shortfall = quotient(lengthOf(forwardSlip, sidewaysSlip), limit) - maxOf(forwardGive, sidewaysGive);
    } else {
      const Float4 share = quotient(along * along, size * size);
      shortfall = quotient(quotient(size, limit) - 1.0f, quotient(share, forwardGive + alpha) +
                                                             quotient(1.0f - share, sidewaysGive + alpha));
    }
    alpha += keep(size > limit, maxOf(Float4{}, shortfall));
  }
  Float4 scale = splat(1.0f);
  if (laneBits(size <= limit) != 15) scale = select(size <= limit, scale, quotient(limit, size));
  forward.impulse = along * scale;
  sideways.impulse = across * scale;
  batch.rimSpeed =
      clampOf((momentum - forward.impulse) * rimInverseMass, splat(-kMaxSpeed), splat(kMaxSpeed));
}

void iterate(WheelBatch& batch, const Step& step, float maxPushSpeed) {
  const auto& [normal, forward, sideways] = batch.rows;
  const Vec3x4 speeds = motionAlongRows(batch, &SolverBody::linearVelocity);
  const Vec3x4 held{normal.impulse, forward.impulse, sideways.impulse};
  solveSuspension(batch, speeds.x, step, maxPushSpeed);
  const Float4 lift = normal.impulse - held.x;
  solveTyre(batch, speeds.y - forward.surfaceSpeed + forward.coupling * lift,
            speeds.z - sideways.surfaceSpeed + sideways.coupling * lift);
  push(batch, lift, forward.impulse - held.y, sideways.impulse - held.z);
}

/// Fills one lane of the rows' directions and impulses, and of the sides' arms and scales.
void loadContact(WheelBatch& batch, int lane, const World& world, const Step& step) {
  const Wheel& wheel = *batch.wheels[lane];
  const WheelContact& contact = wheel.contact;
  const auto& [ground, chassis] = world.pairs[wheel.pair].bodies;
  const Vec3 offset = worldCenter(world, chassis) - worldCenter(world, ground);
  const Vec3 arms[2] = {offset + contact.arm, contact.arm};
  SCREE_UNROLL
  for (int s = 0; s < 2; ++s) setLane(&batch.sides[s].arm.x, lane, arms[s].lanes(), 3);
  const bool groundMoves = isDynamic(world, ground);
  laneAt(batch.sides[0].inertiaScale, lane) = groundMoves ? 1.0f : 0.0f;

  // The centre of mass goes along a chord of its circle, or a parked car would creep off a turntable.
  const Vec3& spin = world.motions[ground].angularVelocity;
  const Vec3 velocity =
      contact.surfaceVelocity + cross(spin, cross(spin, offset)) * (groundMoves ? 0.0f : 0.5f * step.dt);
  const Vec3 directions[kRowCount] = {contact.normal, contact.forward,
                                      cross(contact.forward, contact.normal)};
  SCREE_UNROLL
  for (int i = 0; i < kRowCount; ++i) {
    WheelRow& row = batch.rows[i];
    setLane(&row.direction.x, lane, directions[i].lanes(), 3);
    laneAt(row.surfaceSpeed, lane) = dot(directions[i], velocity);
    laneAt(row.impulse, lane) = wheel.impulses[i] * step.warmStartScale;
  }
}

/// A strut has k = m ω² and c = 2 m ζ ω. Along the normal its lengths are shorter, and its force greater, by
/// the cosine between the two. A damping of at least h k keeps any stiffness stable.
void loadWheel(WheelBatch& batch, int lane, const World& world, float h) {
  const Wheel& wheel = *batch.wheels[lane];
  const WheelSettings& settings = wheel.settings;
  const float mass = carriedMass(world, world.vehicles[wheel.vehicle]), cosine = wheel.contact.cosine;
  const float omega = 2.0f * kPi * settings.frequency, rate = mass * omega * h / (cosine * cosine);
  laneAt(batch.stiffness, lane) = rate * omega;
  laneAt(batch.damping, lane) = rate * maxOf(2.0f * settings.dampingRatio, omega * h);
  laneAt(batch.startClearance, lane) = wheel.length * cosine;
  laneAt(batch.restClearance, lane) = settings.travel * cosine;
  laneAt(batch.friction, lane) = wheel.contact.friction;
  laneAt(batch.rimMass, lane) = kWheelMassShare * mass;
  laneAt(batch.driveImpulse, lane) = wheel.controls.torque * h / settings.radius;
  laneAt(batch.brakeImpulse, lane) = wheel.controls.brake * h / settings.radius;
  laneAt(batch.rimSpeed, lane) = wheel.spin * settings.radius;
}

/// A body that is thrown past all bounds is reined in only as the step ends. This clears the NaNs of that,
/// and what would become denormal.
SCREE_INLINE Float4 storable(Float4 lanes) { return snapped(lanes, 1e-12f); }

void store(const WheelBatch& batch, Float4 slip, const Step& step) {
  const Mask4 grounded = batch.clearance <= batch.restClearance;
  const Float4 clearances = storable(batch.clearance), rimSpeeds = storable(batch.rimSpeed),
               rimTravels = storable(batch.rimTravel), loads = storable(batch.stepImpulse) / step.dt,
               slips = minOf(storable(keep(grounded, slip)), splat(2.0f * kMaxSpeed));
  const auto forceOf = [&](RowIndex row) { return storable(batch.rows[row].impulse) * step.inverseH; };
  const Vec3x4 forces{forceOf(kNormal), forceOf(kForward), forceOf(kSideways)};
  for (int lane = 0; lane < 4 && (lane == 0 || batch.wheels[lane] != batch.wheels[0]); ++lane) {
    Wheel& wheel = *batch.wheels[lane];
    wheel.grounded = (laneBits(grounded) >> lane) & 1;
    wheel.length =
        clampOf(laneAt(clearances, lane) / wheel.contact.cosine, -kMaxWheelSetting, 2.0f * kMaxWheelSetting);
    wheel.spin = laneAt(rimSpeeds, lane) / wheel.settings.radius;
    wheel.angle = wrappedAngle(wheel.angle + laneAt(rimTravels, lane) / wheel.settings.radius);
    wheel.load = laneAt(loads, lane);
    wheel.slip = laneAt(slips, lane);
    wheel.impulses[kNormal] = laneAt(forces.x, lane);
    wheel.impulses[kForward] = laneAt(forces.y, lane);
    wheel.impulses[kSideways] = laneAt(forces.z, lane);
  }
}

}  // namespace

uint32_t wheelBatchBytes() { return sizeof(WheelBatch); }

void prepareWheels(BatchHeader& header, const World& world, const Step& step) {
  auto& batch = static_cast<WheelBatch&>(header);
  for (int lane = 0; lane < 4; ++lane) {
    loadContact(batch, lane, world, step);
    loadWheel(batch, lane, world, step.h);
  }
  const Float4 most = kMaxRimSpeedChange * batch.rimMass;
  batch.driveImpulse = clampOf(batch.driveImpulse, -most, most);
  batch.brakeImpulse = minOf(batch.brakeImpulse, most);
  batch.clearance = batch.startClearance;
  batch.stepImpulse = batch.rimTravel = Float4{};
  batch.loadSides({batch.sides[0].inertiaScale, batch.sides[1].inertiaScale = splat(1.0f)});

  Wrench jacobians[kRowCount];
  for (int i = 0; i < kRowCount; ++i) {
    WheelRow& row = batch.rows[i];
    Wrench& jacobian = jacobians[i];
    jacobian.force = row.direction;
    jacobian.torque = Vec3x4{};
    batch.findMoments(jacobian);
    row.inverseMass = batch.coupling(jacobian, jacobian);
    row.coupling = batch.coupling(jacobian, jacobians[kNormal]);
  }
  push(batch, batch.rows[kNormal].impulse, batch.rows[kForward].impulse, batch.rows[kSideways].impulse);
}

void solveWheels(BatchHeader& header, const Step& step) {
  auto& batch = static_cast<WheelBatch&>(header);
  batch.compression = minOf(batch.restClearance - batch.clearance, batch.restClearance);
  batch.drivenMomentum = batch.rimSpeed * batch.rimMass + batch.driveImpulse;
  iterate(batch, step, kMaxPushSpeed);
}

void relaxWheels(BatchHeader& header, const Step& step) {
  auto& batch = static_cast<WheelBatch&>(header);
  const WheelRow& normal = batch.rows[kNormal];
  batch.clearance = batch.startClearance + motionAlongRows(batch, &SolverBody::deltaPosition).x;
  iterate(batch, step, 0.0f);
  batch.stepImpulse += normal.impulse;
  batch.rimTravel += batch.rimSpeed * step.h;
  if (!step.isLastSubstep()) return;
  // Of the tread over the ground.
  const Vec3x4 speeds = motionAlongRows(batch, &SolverBody::linearVelocity);
  const Float4 slip = lengthOf(speeds.y - batch.rows[kForward].surfaceSpeed - batch.rimSpeed,
                               speeds.z - batch.rows[kSideways].surfaceSpeed);
  store(batch, slip, step);
}

}  // namespace scree
