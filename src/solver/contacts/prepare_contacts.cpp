#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

/// Taken once each in turn, the points of a box that lands flat, or is pushed out of a floor, would send it
/// aside. So each pass goes over them this often.
constexpr uint8_t kImpactIterations = 6;

/// The most that a limited push speeds a body up, in m/s²: enough for a row of a dozen crates.
constexpr float kLimitedPushAcceleration = 80.0f;
/// A push that points further below the level than this sine presses a body onto the ground.
constexpr float kMinPressSine = 0.1f;

/// What both kernels read of their four manifolds.
struct ManifoldLanes {
  Mask4 pointCounts;
  /// From A's centre of mass to B's.
  Vec3x4 offset;
  Float4 staticFriction;
  /// The warm start.
  Vec3x4 frictionImpulse;
  Float4 twistImpulse;
  /// Whether some lane's A is a moving kinematic body, and then A's velocities at B's centre of mass.
  bool hasKinematic;
  Vec3x4 kinematicLinear, kinematicAngular;
};

[[gnu::noinline]] void gatherKinematics(const BatchHeader& batch, const Step& step, ManifoldLanes& lanes) {
  BodyMotion motions[4];
  SCREE_KEEP_LOOP
  for (int lane = 0; lane < 4; ++lane) {
    const BodyMotion* motion = batch.kinematics[lane];
    if (motion == nullptr) continue;
    // The velocity half a step on, or cargo would leave a turntable along the tangent.
    const Vec3 swing = cross(motion->angularVelocity, batch.manifolds[lane]->offset);
    motions[lane].linearVelocity =
        motion->linearVelocity + swing + cross(motion->angularVelocity, swing) * (0.5f * step.dt);
    motions[lane].angularVelocity = motion->angularVelocity;
  }
  const BodyMotion* const four[4] = {motions, motions + 1, motions + 2, motions + 3};
  lanes.kinematicLinear = gather<&BodyMotion::linearVelocity>(four);
  lanes.kinematicAngular = gather<&BodyMotion::angularVelocity>(four);
}

/// Adds a warm start to one velocity of four bodies. Lanes that repeat a body all add to what it had before.
[[gnu::noinline]] void warmStart(SolverBody* const (&bodies)[4], SolverBodyField velocity,
                                 const Vec3x4& change) {
  const Vec4x4 changes = transpose(change.x, change.y, change.z, Float4{});
  Float4 &a = bodies[0]->*velocity, &b = bodies[1]->*velocity, &c = bodies[2]->*velocity,
         &d = bodies[3]->*velocity;
  const Vec4x4 sums{a + changes.x, b + changes.y, c + changes.z, d + changes.w};
  a = sums.x;
  b = sums.y;
  c = sums.z;
  d = sums.w;
}

/// Static friction holds until the surfaces slip.
SCREE_INLINE void chooseFriction(ContactBatch& batch, const ManifoldLanes& lanes, Float4 slipSquared) {
  batch.friction = select(slipSquared > kSlipSpeed * kSlipSpeed, batch.friction, lanes.staticFriction);
}

/// `anchor` is the point, from B's centre of mass.
SCREE_INLINE void prepareCentral(CentralBatch& batch, const ManifoldLanes& lanes, const Vec3x4& anchor) {
  const Vec3x4 normal = batch.normal;
  batch.frictionImpulse = lanes.frictionImpulse - normal * dot(lanes.frictionImpulse, normal);
  batch.surfaceVelocity =
      lanes.hasKinematic ? lanes.kinematicLinear + cross(lanes.kinematicAngular, anchor) : Vec3x4{};
  const Vec3x4 impulse = batch.frictionImpulse + normal * batch.point.impulse,
               axis = cross(batch.frictionImpulse, normal);
  const bool mayStick = laneBits(batch.friction != lanes.staticFriction) != 0;
  Vec3x4 velocity = Vec3x4{} - batch.surfaceVelocity;
  Float4 linearInverseMass{}, angularInverseMass{}, sign = splat(1.0f), radius = -dot(anchor, normal);
  SCREE_KEEP_LOOP
  for (int side = 1; side >= (batch.bothDynamic ? 0 : 1); --side) {
    SolverBody* const(&bodies)[4] = batch.bodies(side);
    const auto [invInertiaRoot, inverseMass] = gatherIsotropicMasses(bodies);
    const Float4 scaledRadius = invInertiaRoot * radius;
    (side == 1 ? batch.b : batch.a) = {inverseMass, scaledRadius};
    linearInverseMass += inverseMass;
    angularInverseMass += scaledRadius * scaledRadius;
    velocity += gather<kStartLinearVelocity>(bodies).xyz() * sign;
    if (mayStick) velocity += cross(normal, gather<kStartAngularVelocity>(bodies).xyz() * scaledRadius);
    warmStart(bodies, &SolverBody::linearVelocity, impulse * (inverseMass * sign));
    if (laneBits(scaledRadius != 0.0f) != 0)
      warmStart(bodies, &SolverBody::angularVelocity, axis * scaledRadius);
    radius = dot(anchor + lanes.offset, normal);
    sign = -sign;
  }
  batch.canRotate = laneBits(angularInverseMass > 0.0f) != 0;
  batch.frictionMass = 1.0f / (linearInverseMass + angularInverseMass);
  batch.point.mass = 1.0f / linearInverseMass;
  const Float4 approachSpeed = batch.point.approachSpeed = -dot(velocity, normal);
  chooseFriction(batch, lanes, dot(velocity, velocity) - approachSpeed * approachSpeed);
}

/// A row of the general kernel while it is being prepared.
struct Row {
  /// d, and rB × d.
  Vec3x4 direction, moment;
  Float4 impulse, inverseMass, speed;
};

/// Adds a dynamic side to the rows, warm starts it with `impulse` and the rows' moments, and returns its part
/// of the coupling of the two tangent rows.
SCREE_INLINE Float4 addSide(GeneralBatch& batch, int index, const ManifoldLanes& lanes, const Vec3x4& impulse,
                            Row* rows) {
  const GeneralBatch::Parts parts(batch);
  GeneralBatch::Side& side = index == 1 ? parts.b : parts.a;
  SolverBody* const(&bodies)[4] = batch.bodies(index);
  const Float4 sign = splat(index == 1 ? 1.0f : -1.0f);
  const InverseMasses masses = gatherInverseMasses(bodies);
  side.inverseMass = masses.inverseMass;
  const Vec3x4 linearVelocity = gather<kStartLinearVelocity>(bodies).xyz();
  const Vec3x4 angularVelocity = gather<kStartAngularVelocity>(bodies).xyz();
  // rA × d = rB × d + offset × d
  Vec3x4 angularImpulse{}, offsetMoment{};
  Float4 linearInverseMass{}, linearSpeed{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < GeneralBatch::kFirstNormalRow + parts.count; ++i) {
    Row& row = rows[i];
    // All normal rows have the first one's direction.
    if (i <= GeneralBatch::kFirstNormalRow) {
      linearInverseMass = dot(row.direction, row.direction * side.inverseMass);
      linearSpeed = dot(row.direction, linearVelocity);
      if (index == 0) offsetMoment = cross(lanes.offset, row.direction);
    }
    const Vec3x4 jacobian = side.jacobians[i] = unrotate(masses.invInertiaRoot, row.moment + offsetMoment);
    row.inverseMass += linearInverseMass + dot(jacobian, jacobian);
    row.speed += (linearSpeed + dot(jacobian, angularVelocity)) * sign;
    angularImpulse += jacobian * row.impulse;
  }
  parts.friction.linearInverseMass += linearInverseMass;
  warmStart(bodies, &SolverBody::linearVelocity, impulse * side.inverseMass * sign);
  warmStart(bodies, &SolverBody::angularVelocity, angularImpulse * sign);
  return dot(rows[0].direction, rows[1].direction * side.inverseMass) +
         dot(side.jacobians[0], side.jacobians[1]);
}

/// The basis of Duff and others, which has no branch and is exact for a normal along y.
SCREE_INLINE void findTangents(const Vec3x4& normal, Vec3x4 (&tangents)[2]) {
  const Float4 sign = select(normal.y < 0.0f, splat(-1.0f), splat(1.0f));
  const Float4 scale = -1.0f / (sign + normal.y), skew = normal.z * normal.x * scale;
  tangents[0] = {sign * skew, -sign * normal.z, 1.0f + sign * normal.z * normal.z * scale};
  tangents[1] = {sign + normal.x * normal.x * scale, -normal.x, skew};
}

/// Inverts the tangent rows' inverse mass, [[k0, coupling], [coupling, k1]]. Locked axes can leave it
/// singular, so a trace of compliance is added to its diagonal.
SCREE_INLINE void invertTangentMass(Float4 k0, Float4 k1, Float4 coupling, GeneralBatch::Friction& friction) {
  const Float4 unit = reciprocalOrZero(k0 + k1);
  const Float4 first = k0 * unit + 1e-5f, second = k1 * unit + 1e-5f;
  coupling *= unit;
  const Float4 inverse = unit / (first * second - coupling * coupling);
  friction.tangentMass[0] = keep(first > 2e-5f, second * inverse);
  friction.tangentMass[1] = keep(second > 2e-5f, first * inverse);
  friction.tangentCoupling = -coupling * inverse;
}

/// `anchors` are the points, from B's centre of mass.
SCREE_INLINE void prepareGeneral(GeneralBatch& batch, const ManifoldLanes& lanes, const Vec3x4* anchors) {
  constexpr int kFirst = GeneralBatch::kFirstNormalRow, kTwist = GeneralBatch::kTwistRow;
  const GeneralBatch::Parts parts(batch);
  GeneralBatch::Friction& friction = parts.friction;
  const Vec3x4 normal = batch.normal;
  Row rows[kFirst + kMaxPoints];
  Vec3x4 center{};
  Float4 weights{}, load{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    const NormalRow& point = parts.points[i];
    rows[kFirst + i] = {normal, cross(anchors[i], normal), point.impulse, Float4{}, Float4{}};
    // Points that are still apart have little say in where friction acts.
    const Float4 weight = keep(lanes.pointCounts > i,
                               clampOf(1.0f - point.separation * (1.0f / kSlop), splat(0.01f), splat(1.0f)));
    center += anchors[i] * weight;
    weights += weight;
    load += point.impulse;
  }
  center = center * (1.0f / weights);
  findTangents(normal, friction.tangents);
  Vec3x4 impulse = normal * load;
  SCREE_KEEP_LOOP
  for (int i = 0; i < 2; ++i) {
    const Vec3x4& tangent = friction.tangents[i];
    friction.impulses[i] = dot(lanes.frictionImpulse, tangent);
    rows[i] = {tangent, cross(center, tangent), friction.impulses[i], Float4{}, Float4{}};
    impulse += tangent * friction.impulses[i];
  }
  friction.impulses[kTwist] = keep(lanes.pointCounts > 1, lanes.twistImpulse);
  rows[kTwist] = {Vec3x4{}, normal, friction.impulses[kTwist], Float4{}, Float4{}};

  Float4 coupling{};
  friction.linearInverseMass = Float4{};
  SCREE_KEEP_LOOP
  for (int side = 1; side >= (batch.bothDynamic ? 0 : 1); --side)
    coupling += addSide(batch, side, lanes, impulse, rows);
  SCREE_KEEP_LOOP
  for (int i = 0; i < (batch.bothDynamic ? 0 : kFirst + parts.count); ++i) {
    Row& row = rows[i];
    parts.surfaceSpeeds[i] = lanes.hasKinematic ? dot(row.direction, lanes.kinematicLinear) +
                                                      dot(row.moment, lanes.kinematicAngular)
                                                : Float4{};
    row.speed -= parts.surfaceSpeeds[i];
  }

  // A true mask is -1, so this counts down.
  Mask4 struckPoints{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    NormalRow& point = parts.points[i];
    const Vec3x4 spoke = anchors[i] - center;
    point.mass = keep(lanes.pointCounts > i, reciprocalOrZero(rows[kFirst + i].inverseMass));
    point.approachSpeed = -rows[kFirst + i].speed;
    point.twistRadius = keep(lanes.pointCounts > 1, sqrtOf(dot(spoke, spoke)));
    const Mask4 sunk = point.separation < (batch.bothDynamic ? -kHuge : -2.0f * kSlop);
    struckPoints += (lanes.pointCounts > i) & ((point.approachSpeed > kBounceThreshold) | sunk);
  }
  if (laneBits(struckPoints < -1) != 0) batch.iterations = kImpactIterations;
  invertTangentMass(rows[0].inverseMass, rows[1].inverseMass, coupling, friction);
  friction.twistMass = reciprocalOrZero(rows[kTwist].inverseMass);
  chooseFriction(batch, lanes, rows[0].speed * rows[0].speed + rows[1].speed * rows[1].speed);
}

/// A side with a limited push stops what runs into it, but pushes on with a bounded force: it would else ram
/// a crate into a wall, from where that shoots out. What is deep inside it gets the full force. Where it
/// pushes downward it has no friction, which would wedge a ball between it and the floor. Nor has a level
/// push of a given force, as that would pin the body down.
[[gnu::noinline]] void limitPushes(ContactBatch& batch, const ManifoldLanes& lanes, const World& world,
                                   const Step& step) {
  const Mask4 limited = (Mask4{1, 2, 4, 8} & int32_t{batch.limitedPushLanes}) != 0;
  const Float4 ownSpeed = lanes.hasKinematic ? dot(batch.normal, lanes.kinematicLinear) : Float4{};
  Float4 maxPointImpulse{};
  SCREE_KEEP_LOOP
  for (int lane = 0; lane < 4; ++lane) {
    if (limited[lane] == 0) continue;
    const Body& pusher = world.bodies[static_cast<uint32_t>(batch.kinematics[lane] - world.motions.data())];
    const int32_t points = batch.kernel == kCentralKernel ? 1 : lanes.pointCounts[lane];
    maxPointImpulse[lane] = pusher.maxPushForce * step.h / static_cast<float>(points);
  }
  const Float4 downward = dot(batch.normal, splat(unitOr(world.settings.gravity, kZero)));
  const Float4 least = select(maxPointImpulse < kHuge, splat(-kMinPressSine), splat(kMinPressSine));
  batch.friction = keep(~(limited & (downward > least)), batch.friction);
  SCREE_KEEP_LOOP
  for (int i = 0; i < batch.pointCount(); ++i) {
    NormalRow& point = batch.points()[i];
    const Float4 push = minOf(point.mass * (kLimitedPushAcceleration * step.h), maxPointImpulse);
    const Float4 stop = point.mass * maxOf(Float4{}, point.approachSpeed - ownSpeed);
    point.maxImpulse =
        select(limited & (point.separation > -2.0f * kContactMargin), push + stop, point.maxImpulse);
  }
}

}  // namespace

void prepareContacts(ContactBatch& batch, const World& world, const Step& step) {
  Manifold* const(&manifolds)[4] = batch.manifolds;
  const Patch* const patches[4] = {&manifolds[0]->patch, &manifolds[1]->patch, &manifolds[2]->patch,
                                   &manifolds[3]->patch};
  const auto [normal, pointCounts] = gather<&Patch::normal, &Patch::count>(patches);
  const auto [friction, staticFriction, restitution, maxPushSpeed] =
      gather<&Manifold::friction, &Manifold::staticFriction, &Manifold::restitution, &Manifold::maxPushSpeed>(
          manifolds);
  const auto [frictionImpulse, twistImpulse] =
      gather<&Manifold::frictionImpulse, &Manifold::twistImpulse>(manifolds);
  batch.normal = normal;
  batch.friction = friction;
  batch.hasRestitution = laneBits(restitution > 0.0f) != 0;
  batch.maxPushSpeed = maxPushSpeed;
  batch.iterations = 1;
  ManifoldLanes lanes;
  lanes.pointCounts = bitsOf(pointCounts);
  lanes.staticFriction = staticFriction;
  lanes.offset = gather<&Manifold::offset>(manifolds);
  lanes.frictionImpulse = frictionImpulse * splat(step.warmStartScale);
  lanes.twistImpulse = twistImpulse * step.warmStartScale;
  lanes.hasKinematic =
      !batch.bothDynamic && (batch.kinematics[0] != nullptr || batch.kinematics[1] != nullptr ||
                             batch.kinematics[2] != nullptr || batch.kinematics[3] != nullptr);
  if (lanes.hasKinematic) gatherKinematics(batch, step, lanes);

  Vec3x4 anchors[kMaxPoints];
  int i = 0;
  do {
    const Mask4 present = lanes.pointCounts > i;
    const ContactPoint* const points[4] = {&patches[0]->points[i], &patches[1]->points[i],
                                           &patches[2]->points[i], &patches[3]->points[i]};
    const auto [position, separation] = gather<&ContactPoint::position, &ContactPoint::separation>(points);
    NormalRow& point = batch.points()[i];
    anchors[i] = keep(present, position);
    point.separation = point.startSeparation = keep(present, separation);
    point.impulse = keep(present, Float4{manifolds[0]->impulses[i], manifolds[1]->impulses[i],
                                         manifolds[2]->impulses[i], manifolds[3]->impulses[i]} *
                                      step.warmStartScale);
    point.stepImpulse = Float4{};
    point.maxImpulse = splat(kHuge);
  } while (++i < batch.kernel);
  if (batch.kernel == kCentralKernel) {
    prepareCentral(static_cast<CentralBatch&>(batch), lanes, anchors[0]);
  } else {
    prepareGeneral(static_cast<GeneralBatch&>(batch), lanes, anchors);
  }
  if (batch.limitedPushLanes != 0) limitPushes(batch, lanes, world, step);
}

}  // namespace scree
