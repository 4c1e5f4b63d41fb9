#include "solver/wheels/wheel_kernel.hpp"

#include "dynamics/mass.hpp"

// A wheel is three constraint rows between its chassis and the ground: the suspension along the normal, and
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

/// Of one side's four bodies: velocities, or changes of position.
struct Motion {
  Vec3x4 linear{}, angular{};
};

struct WheelRow {
  Vec3x4 direction;
  /// The angular Jacobians, scaled as `SolverBody` says. That of ground which is not dynamic is zero.
  Vec3x4 chassisAngular, groundAngular;
  /// K.
  Float4 inverseMass;
  /// The part of the ground's speed that the solver cannot change: a kinematic body's, or a conveyor's.
  Float4 groundSpeed;
  Float4 impulse;
};

struct WheelBatch : BatchHeader {
  WheelRow rows[kRowCount];
  /// By world axis.
  Vec3x4 chassisInverseMass, groundInverseMass;
  /// The lanes whose ground is dynamic.
  Mask4 groundMoves;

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
  /// r² / I.
  Float4 rimInverseMass;
  /// What the drive gives in a substep, and the most that the brake does.
  Float4 driveImpulse, brakeImpulse;
  /// Now, and as this substep would end with the drive alone.
  Float4 rimSpeed, drivenRimSpeed;
  Float4 rimTravel;
};

/// The bodies of a batch during one pass.
template <SolverBodyField Linear, SolverBodyField Angular>
struct Sides {
  const WheelBatch& batch;
  const bool anyGroundMoves = laneBits(batch.groundMoves) != 0;
  Motion chassis, ground;

  SCREE_INLINE explicit Sides(const WheelBatch& batch)
      : batch(batch), chassis{gather<Linear>(batch.bodiesB).xyz(), gather<Angular>(batch.bodiesB).xyz()} {
    if (anyGroundMoves) ground = {gather<Linear>(batch.bodiesA).xyz(), gather<Angular>(batch.bodiesA).xyz()};
  }

  /// The Jacobian times the motion of the dynamic sides.
  [[nodiscard]] SCREE_INLINE Float4 along(const WheelRow& row) const {
    const Float4 own = dot(row.direction, chassis.linear) + dot(row.chassisAngular, chassis.angular);
    if (!anyGroundMoves) return own;
    return own - keep(batch.groundMoves,
                      dot(row.direction, ground.linear) + dot(row.groundAngular, ground.angular));
  }
  /// b.
  [[nodiscard]] SCREE_INLINE Float4 freeSpeed(const WheelRow& row) const {
    return along(row) - row.groundSpeed - row.inverseMass * row.impulse;
  }

  SCREE_INLINE void apply(const WheelRow& row, Float4 impulse) {
    const Vec3x4 linear = row.direction * impulse;
    chassis.linear += linear * batch.chassisInverseMass;
    chassis.angular += row.chassisAngular * impulse;
    if (!anyGroundMoves) return;
    ground.linear -= linear * batch.groundInverseMass;
    ground.angular -= row.groundAngular * impulse;
  }
  SCREE_INLINE void setImpulse(WheelRow& row, Float4 impulse) {
    apply(row, impulse - row.impulse);
    row.impulse = impulse;
  }

  /// Where the ground is not dynamic its pointer is the chassis's, so the chassis is written last.
  SCREE_INLINE void store() const {
    if (anyGroundMoves) {
      scatter<Linear>(batch.bodiesA, ground.linear);
      scatter<Angular>(batch.bodiesA, ground.angular);
    }
    scatter<Linear>(batch.bodiesB, chassis.linear);
    scatter<Angular>(batch.bodiesB, chassis.angular);
  }
};

using Velocities = Sides<&SolverBody::linearVelocity, &SolverBody::angularVelocity>;
using Displacements = Sides<&SolverBody::deltaPosition, &SolverBody::deltaRotation>;

/// The spring and damper give λ = h (k x − c v), for the compression x. The bump stop gives whatever makes
/// v = −`stopBias`. Either can only push, so the greater holds.
SCREE_INLINE Float4 suspensionImpulse(const WheelBatch& batch, Float4 freeSpeed, Float4 stopBias) {
  const Float4 inverseMass = batch.rows[kNormal].inverseMass;
  const Float4 spring = (batch.stiffness * batch.compression - batch.damping * freeSpeed) /
                        (1.0f + batch.damping * inverseMass);
  const Float4 stop = -(freeSpeed + stopBias) * reciprocalOrZero(inverseMass);
  return clampOf(maxOf(keep(batch.compression > 0.0f, spring), stop), Float4{}, splat(kLargest));
}

/// A forward and a sideways part.
struct Planar {
  Float4 forward, sideways;

  [[nodiscard]] SCREE_INLINE Float4 squared() const { return forward * forward + sideways * sideways; }
};

/// λᵢ = −bᵢ / (Kᵢ + α), with the least α ≥ 0 that keeps |λ| within `limit`. A sliding tyre's force then
/// opposes its slip, which it would not if λ were just scaled down: the two K differ fifty times over.
/// Newton's method finds α from 1 / |λ| = 1 / limit, which is nearly linear in it.
SCREE_INLINE Planar frictionImpulse(const Planar& freeSlip, const Planar& inverseMass, Float4 limit) {
  Planar mass{reciprocalOrZero(inverseMass.forward), reciprocalOrZero(inverseMass.sideways)};
  Planar impulse{-freeSlip.forward * mass.forward, -freeSlip.sideways * mass.sideways};
  const Mask4 slides = impulse.squared() > limit * limit;
  if (laneBits(slides) == 0) return impulse;

  // No less than this, as |λ| ≥ |b| / (max K + α). From below, Newton's method cannot overshoot.
  const Float4 inverseLimit = reciprocalOrZero(limit);
  Float4 alpha = maxOf(
      Float4{}, sqrtOf(freeSlip.squared()) * inverseLimit - maxOf(inverseMass.forward, inverseMass.sideways));
  Float4 size{};
  SCREE_KEEP_LOOP
  for (int round = 0; round < 3; ++round) {
    const Float4 added = keep(slides, alpha);
    mass = {reciprocalOrZero(inverseMass.forward + added), reciprocalOrZero(inverseMass.sideways + added)};
    impulse = {clampOf(-freeSlip.forward * mass.forward, splat(-kLargest), splat(kLargest)),
               clampOf(-freeSlip.sideways * mass.sideways, splat(-kLargest), splat(kLargest))};
    size = sqrtOf(impulse.squared());
    const Float4 inverseSize = reciprocalOrZero(size);
    const Planar unit{impulse.forward * inverseSize, impulse.sideways * inverseSize};
    const Float4 meanMass =
        unit.forward * unit.forward * mass.forward + unit.sideways * unit.sideways * mass.sideways;
    alpha += clampOf(size * inverseLimit - 1.0f, Float4{}, splat(kLargest)) * reciprocalOrZero(meanMass);
  }
  const Float4 scale = select(slides, minOf(splat(1.0f), limit * reciprocalOrZero(size)), splat(1.0f));
  return {impulse.forward * scale, impulse.sideways * scale};
}

/// Below its limit a tyre's force grows with its slip: F = −F_max · slip / (kPeakSlip · speed). That adds a
/// compliance to K, which is zero at rest, and there the rows are plain static friction.
///
/// The brake is solved in one block with the tyre. In turn they would converge slowly, since the rim is so
/// much lighter than the chassis, and a parked car would creep.
SCREE_INLINE void solveTyre(WheelBatch& batch, Velocities& now) {
  WheelRow &forward = batch.rows[kForward], &sideways = batch.rows[kSideways];
  const Float4 limit = minOf(batch.friction * batch.rows[kNormal].impulse, splat(kLargest));
  const Planar free{now.freeSpeed(forward), now.freeSpeed(sideways)};
  const Float4 speed = absOf(free.forward + forward.inverseMass * forward.impulse);
  const Float4 compliance = kPeakSlip * speed * reciprocalOrZero(limit);

  // What the brake would have to give to hold the wheel still against its spin, its drive and the ground.
  const Float4 lockedImpulse =
      clampOf(-free.forward * reciprocalOrZero(forward.inverseMass + compliance), -limit, limit);
  const Float4 holding = batch.drivenRimSpeed / batch.rimInverseMass - lockedImpulse;
  const Mask4 turns = absOf(holding) >= batch.brakeImpulse;
  const Float4 braking = clampOf(holding, -batch.brakeImpulse, batch.brakeImpulse);
  const Float4 rimSpeed = keep(turns, batch.drivenRimSpeed - batch.rimInverseMass * braking);
  const Float4 rimInverseMass = keep(turns, batch.rimInverseMass);

  const Planar impulse = frictionImpulse(
      {free.forward - rimSpeed, free.sideways},
      {forward.inverseMass + rimInverseMass + compliance, sideways.inverseMass + compliance}, limit);
  now.setImpulse(forward, impulse.forward);
  now.setImpulse(sideways, impulse.sideways);
  batch.rimSpeed = clampOf(rimSpeed - rimInverseMass * impulse.forward, splat(-kMaxSpeed), splat(kMaxSpeed));
}

/// One iteration. `maxPushSpeed` is how fast the bump stop may push a wheel back out.
void iterate(WheelBatch& batch, const Step& step, float maxPushSpeed) {
  const Float4 rate =
      select(batch.clearance > 0.0f, splat(step.inverseH), splat(kStopCorrection * step.inverseH));
  const Float4 stopBias = maxOf(batch.clearance * rate, splat(-maxPushSpeed));
  Velocities now(batch);
  WheelRow& normal = batch.rows[kNormal];
  now.setImpulse(normal, suspensionImpulse(batch, now.freeSpeed(normal), stopBias));
  solveTyre(batch, now);
  now.store();
}

/// What `prepareWheels` needs of a lane's bodies that the solver's own records lack.
struct LaneBodies {
  /// From the ground's centre of mass to the contact.
  Float3 groundArm;
  /// The share of the chassis's mass that this wheel carries.
  float carriedMass;
  Float3 groundVelocity;
  /// 1 or 0.
  float groundMoves;
};

LaneBodies laneBodiesOf(const World& world, const Wheel& wheel, float dt) {
  const auto [ground, chassis] = world.pairs[wheel.pair].bodies;
  const float carriedMass =
      world.masses[chassis].mass / static_cast<float>(world.vehicles[wheel.vehicle].wheelCount);
  LaneBodies lane{kZero, carriedMass, wheel.contact.surfaceVelocity, 0.0f};
  if (world.headers[ground].awakeIndex == kNone) return lane;
  lane.groundArm = (worldCenter(world, chassis) - worldCenter(world, ground)) + wheel.contact.arm;
  if (isDynamic(world, ground)) {
    lane.groundMoves = 1.0f;
  } else {
    const BodyMotion& motion = world.motions[ground];
    // The centre of mass goes along a chord of its circle, or a parked car would creep off a turntable.
    const Vec3 swing = cross(motion.angularVelocity, lane.groundArm - wheel.contact.arm);
    lane.groundVelocity += motion.linearVelocity + cross(motion.angularVelocity, lane.groundArm) +
                           cross(motion.angularVelocity, swing) * (0.5f * dt);
  }
  return lane;
}

void prepareRows(WheelBatch& batch, const WheelContact* const (&contacts)[4],
                 const LaneBodies* const (&lanes)[4]) {
  const InverseMasses chassis = gatherInverseMasses(batch.bodiesB),
                      ground = gatherInverseMasses(batch.bodiesA);
  batch.chassisInverseMass = chassis.inverseMass;
  batch.groundInverseMass = keep(batch.groundMoves, ground.inverseMass);
  const Vec3x4 arm = gather<&WheelContact::arm>(contacts);
  const Vec3x4 groundArm = keep(batch.groundMoves, gather<&LaneBodies::groundArm>(lanes));
  const Vec3x4 groundVelocity = gather<&LaneBodies::groundVelocity>(lanes);
  batch.rows[kNormal].direction = gather<&WheelContact::normal>(contacts);
  batch.rows[kForward].direction = gather<&WheelContact::forward>(contacts);
  batch.rows[kSideways].direction = cross(batch.rows[kForward].direction, batch.rows[kNormal].direction);
  SCREE_KEEP_LOOP
  for (WheelRow& row : batch.rows) {
    row.chassisAngular = unrotate(chassis.invInertiaRoot, cross(arm, row.direction));
    row.groundAngular = unrotate(ground.invInertiaRoot, cross(groundArm, row.direction));
    row.inverseMass = dot(row.direction * row.direction, batch.chassisInverseMass + batch.groundInverseMass) +
                      dot(row.chassisAngular, row.chassisAngular) + dot(row.groundAngular, row.groundAngular);
    row.groundSpeed = dot(row.direction, groundVelocity);
  }
}

void store(const WheelBatch& batch, const Step& step) {
  const Velocities now(batch);
  const WheelRow &forward = batch.rows[kForward], &sideways = batch.rows[kSideways];
  const Planar slip{now.along(forward) - forward.groundSpeed - batch.rimSpeed,
                    now.along(sideways) - sideways.groundSpeed};
  const Mask4 grounded = batch.clearance <= batch.restClearance;
  const Float4 slipSpeed = keep(grounded, minOf(splat(2.0f * kMaxSpeed), sqrtOf(slip.squared())));
  // A body that is thrown past all bounds is reined in only as the step ends. Snapping also clears the NaNs
  // of that.
  const Float4 rimSpeed = snapped(batch.rimSpeed, 1e-9f), rimTravel = snapped(batch.rimTravel, 1e-12f);
  const Float4 clearance = snapped(batch.clearance, 1e-12f),
               load = snapped(batch.stepImpulse, 1e-20f) / step.dt;
  SCREE_KEEP_LOOP
  for (int lane = 0; lane < 4 && (lane == 0 || batch.wheels[lane] != batch.wheels[0]); ++lane) {
    Wheel& wheel = *batch.wheels[lane];
    wheel.grounded = grounded[lane] != 0 ? 1 : 0;
    wheel.length =
        clampOf(clearance[lane] / wheel.contact.cosine, -kMaxWheelSetting, 2.0f * kMaxWheelSetting);
    wheel.spin = rimSpeed[lane] / wheel.settings.radius;
    wheel.angle = wrappedAngle(wheel.angle + rimTravel[lane] / wheel.settings.radius);
    wheel.load = load[lane];
    wheel.slip = slipSpeed[lane];
    for (int row = 0; row < kRowCount; ++row)
      wheel.impulses[row] = snapped(batch.rows[row].impulse * step.inverseH, 1e-20f)[lane];
  }
}

}  // namespace

uint32_t wheelBatchBytes() { return sizeof(WheelBatch); }

void prepareWheels(BatchHeader& header, const World& world, const Step& step) {
  auto& batch = static_cast<WheelBatch&>(header);
  LaneBodies bodies[4];
  const LaneBodies* lanes[4];
  const WheelContact* contacts[4];
  const WheelSettings* settings[4];
  const WheelControls* controls[4];
  SCREE_KEEP_LOOP
  for (int lane = 0; lane < 4; ++lane) {
    const Wheel& wheel = *batch.wheels[lane];
    bodies[lane] = laneBodiesOf(world, wheel, step.dt);
    lanes[lane] = &bodies[lane];
    contacts[lane] = &wheel.contact;
    settings[lane] = &wheel.settings;
    controls[lane] = &wheel.controls;
    // Ground that is not dynamic is shared between threads, and must not be written to.
    if (bodies[lane].groundMoves == 0.0f) batch.bodiesA[lane] = batch.bodiesB[lane];
  }
  batch.groundMoves = gather<&LaneBodies::groundMoves>(lanes) != 0.0f;
  prepareRows(batch, contacts, lanes);

  // A strut has k = m ω² and c = 2 m ζ ω. Along the normal its lengths are shorter, and its force greater, by
  // the cosine between the two. A damping of at least h k keeps any stiffness stable.
  const Float4 mass = gather<&LaneBodies::carriedMass>(lanes),
               cosine = gather<&WheelContact::cosine>(contacts);
  const Float4 omega = gather<&WheelSettings::frequency>(settings) * (2.0f * kPi);
  const Float4 rate = mass * omega * step.h / (cosine * cosine);
  batch.stiffness = rate * omega;
  batch.damping = rate * maxOf(2.0f * gather<&WheelSettings::dampingRatio>(settings), omega * step.h);
  batch.startClearance = batch.clearance = gather<&Wheel::length>(batch.wheels) * cosine;
  batch.restClearance = gather<&WheelSettings::travel>(settings) * cosine;
  batch.stepImpulse = Float4{};

  const Float4 radius = gather<&WheelSettings::radius>(settings);
  batch.friction = gather<&WheelContact::friction>(contacts);
  batch.rimInverseMass = 1.0f / (kWheelMassShare * mass);
  const Float4 most = kMaxRimSpeedChange * kWheelMassShare * mass;
  batch.driveImpulse = clampOf(gather<&WheelControls::torque>(controls) * step.h / radius, -most, most);
  batch.brakeImpulse = minOf(gather<&WheelControls::brake>(controls) * step.h / radius, most);
  batch.rimSpeed = gather<&Wheel::spin>(batch.wheels) * radius;
  batch.rimTravel = Float4{};

  Velocities now(batch);
  SCREE_KEEP_LOOP
  for (int row = 0; row < kRowCount; ++row) {
    Float4& impulse = batch.rows[row].impulse;
    for (int lane = 0; lane < 4; ++lane)
      impulse[lane] = batch.wheels[lane]->impulses[row] * step.warmStartScale;
    now.apply(batch.rows[row], impulse);
  }
  now.store();
}

void solveWheels(BatchHeader& header, const Step& step) {
  auto& batch = static_cast<WheelBatch&>(header);
  batch.compression = minOf(batch.restClearance - batch.clearance, batch.restClearance);
  batch.drivenRimSpeed = batch.rimSpeed + batch.rimInverseMass * batch.driveImpulse;
  iterate(batch, step, kMaxPushSpeed);
}

void relaxWheels(BatchHeader& header, const Step& step) {
  auto& batch = static_cast<WheelBatch&>(header);
  const WheelRow& normal = batch.rows[kNormal];
  const float elapsed = step.h * static_cast<float>(step.substep + 1);
  batch.clearance = batch.startClearance + Displacements(batch).along(normal) - normal.groundSpeed * elapsed;
  iterate(batch, step, 0.0f);
  batch.stepImpulse += normal.impulse;
  batch.rimTravel += batch.rimSpeed * step.h;
  if (step.isLastSubstep()) store(batch, step);
}

}  // namespace scree
