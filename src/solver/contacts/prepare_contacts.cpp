#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

/// Taken once each in turn, the points of a box that lands flat, or is pushed out of a floor, would send it
/// aside. So each pass then goes over them this often.
constexpr uint8_t kImpactIterations = 6;
/// Bodies that close faster than this strike each other, in m/s.
constexpr float kImpactSpeed = 1.0f;

/// What both kernels read of their four manifolds.
struct ManifoldLanes {
  Mask4 pointCounts;
  /// From A's centre of mass to B's.
  Vec3x4 offset;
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

/// `anchor` is the point, from B's centre of mass.
SCREE_INLINE void prepareCentral(CentralBatch& batch, const ManifoldLanes& lanes, const Vec3x4& anchor) {
  const Vec3x4 normal = batch.normal;
  batch.frictionImpulse = lanes.frictionImpulse - normal * dot(lanes.frictionImpulse, normal);
  const IsotropicMasses b = gatherIsotropicMasses(batch.bodiesB);
  batch.b = {b.inverseMass, b.invInertiaRoot * -dot(anchor, normal)};
  Float4 linearInverseMass = b.inverseMass, angularInverseMass = batch.b.scaledRadius * batch.b.scaledRadius;
  if (batch.bothDynamic) {
    const IsotropicMasses a = gatherIsotropicMasses(batch.bodiesA);
    batch.a = {a.inverseMass, a.invInertiaRoot * dot(anchor + lanes.offset, normal)};
    linearInverseMass += a.inverseMass;
    angularInverseMass += batch.a.scaledRadius * batch.a.scaledRadius;
  } else {
    batch.surfaceVelocity =
        lanes.hasKinematic ? lanes.kinematicLinear + cross(lanes.kinematicAngular, anchor) : Vec3x4{};
  }
  batch.canRotate = laneBits(angularInverseMass > 0.0f) != 0;
  batch.frictionMass = 1.0f / (linearInverseMass + angularInverseMass);
  batch.point.mass = 1.0f / linearInverseMass;

  const Vec3x4 impulse = batch.frictionImpulse + normal * batch.point.impulse;
  addToBodies(batch.bodiesB, &SolverBody::linearVelocity, impulse * batch.b.inverseMass);
  if (batch.bothDynamic)
    addToBodies(batch.bodiesA, &SolverBody::linearVelocity, impulse * -batch.a.inverseMass);
  if (!batch.canRotate) return;
  const Vec3x4 axis = cross(batch.frictionImpulse, normal);
  addToBodies(batch.bodiesB, &SolverBody::angularVelocity, axis * batch.b.scaledRadius);
  if (batch.bothDynamic)
    addToBodies(batch.bodiesA, &SolverBody::angularVelocity, axis * batch.a.scaledRadius);
}

/// The entries of the general kernel's inverse mass matrix that it needs, summed over the sides.
struct InverseMassMatrix {
  Float4 normal, tangent0, tangent1, tangents;
  /// With many points.
  Float4 tilt0, tilt1, tilts, normalTilt0, normalTilt1, twist;
};

/// Fills a dynamic side, adds it to `matrix`, and warm starts it with the rows' impulses. `arm` is from its
/// centre of mass to the points' centre.
[[gnu::noinline]] void addSide(GeneralBatch& batch, const GeneralBatch::Parts& parts, int index,
                               const Vec3x4& arm, const Float4* impulses, InverseMassMatrix& matrix) {
  using enum GeneralBatch::Row;
  GeneralBatch::Side& side = index == 1 ? parts.b : parts.a;
  SolverBody* const(&bodies)[4] = batch.bodies(index);
  const Vec3x4 &normal = batch.normal, *tangents = parts.friction.tangents;
  const Float4 sign = splat(index == 1 ? 1.0f : -1.0f);
  const InverseMasses masses = gatherInverseMasses(bodies);
  side.inverseMass = masses.inverseMass * sign;
  // In the right-handed frame (t0, t1, n), each r × d is a sum of two of the axes.
  const Vec3x4 about0 = unrotate(masses.invInertiaRoot, tangents[0]),
               about1 = unrotate(masses.invInertiaRoot, tangents[1]),
               aboutNormal = unrotate(masses.invInertiaRoot, normal);
  const Float4 along0 = dot(arm, tangents[0]), along1 = dot(arm, tangents[1]), alongNormal = dot(arm, normal);
  Vec3x4* j = side.jacobians;
  j[kNormal] = about0 * along1 - about1 * along0;
  j[kTangent0] = about1 * alongNormal - aboutNormal * along1;
  j[kTangent1] = aboutNormal * along0 - about0 * alongNormal;
  matrix.normal += dot(j[kNormal], j[kNormal]);
  matrix.tangent0 += dot(j[kTangent0], j[kTangent0]);
  matrix.tangent1 += dot(j[kTangent1], j[kTangent1]);
  matrix.tangents += dot(j[kTangent0], j[kTangent1]);
  Vec3x4 angular = j[kNormal] * impulses[kNormal] + j[kTangent0] * impulses[kTangent0] +
                   j[kTangent1] * impulses[kTangent1];
  if (parts.count > 1) {
    j[kTilt0] = about0;
    j[kTilt1] = about1;
    j[kTwist] = aboutNormal;
    matrix.tilt0 += dot(about0, about0);
    matrix.tilt1 += dot(about1, about1);
    matrix.tilts += dot(about0, about1);
    matrix.normalTilt0 += dot(j[kNormal], about0);
    matrix.normalTilt1 += dot(j[kNormal], about1);
    matrix.twist += dot(aboutNormal, aboutNormal);
    angular += about0 * impulses[kTilt0] + about1 * impulses[kTilt1] + aboutNormal * impulses[kTwist];
  }
  addToBodies(bodies, &SolverBody::angularVelocity, angular * sign);
  const Vec3x4 linear =
      normal * impulses[kNormal] + tangents[0] * impulses[kTangent0] + tangents[1] * impulses[kTangent1];
  addToBodies(bodies, &SolverBody::linearVelocity, linear * side.inverseMass);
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
  friction.mass[0] = keep(first > 2e-5f, second * inverse);
  friction.mass[1] = keep(second > 2e-5f, first * inverse);
  friction.coupling = -coupling * inverse;
}

/// Finds the centre of many points and their arms, and sums their impulses into those of the normal and tilt
/// rows.
SCREE_INLINE Vec3x4 preparePatch(const GeneralBatch::Parts& parts, const ManifoldLanes& lanes,
                                 const Vec3x4* anchors, Float4* impulses) {
  using enum GeneralBatch::Row;
  Vec3x4 center{};
  Float4 weights[kMaxPoints], sum{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    // Points that are still apart have little say in where friction acts.
    weights[i] = keep(lanes.pointCounts > i,
                      clampOf(1.0f - parts.points[i].separation * (1.0f / kSlop), splat(0.01f), splat(1.0f)));
    center += anchors[i] * weights[i];
    sum += weights[i];
  }
  const Float4 share = 1.0f / sum;
  center = center * share;
  Vec3x4 load{};
  Float4 spread{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    const Vec3x4 spoke = anchors[i] - center;
    const Float4 arm0 = parts.patch.arm(i, 0) = dot(spoke, parts.friction.tangents[1]);
    const Float4 arm1 = parts.patch.arm(i, 1) = -dot(spoke, parts.friction.tangents[0]);
    const Float4 impulse = parts.points[i].impulse;
    load += Vec3x4{impulse, impulse * arm0, impulse * arm1};
    spread += sqrtOf(arm0 * arm0 + arm1 * arm1) * weights[i];
  }
  parts.patch.radius = keep(lanes.pointCounts > 1, spread * share);
  impulses[kNormal] = load.x;
  impulses[kTilt0] = load.y;
  impulses[kTilt1] = load.z;
  impulses[kTwist] = parts.patch.twistImpulse = keep(lanes.pointCounts > 1, lanes.twistImpulse);
  return center;
}

/// The points' inverse mass matrix is qᵢᵀ K qⱼ, where q = (1, arm 0, arm 1) and K is that of the normal and
/// tilt rows.
SCREE_INLINE void findPointMasses(const GeneralBatch::Parts& parts, Mask4 pointCounts,
                                  const InverseMassMatrix& k) {
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    const Float4 arm0 = parts.patch.arm(i, 0), arm1 = parts.patch.arm(i, 1);
    const Vec3x4 response{k.normal + k.normalTilt0 * arm0 + k.normalTilt1 * arm1,
                          k.normalTilt0 + k.tilt0 * arm0 + k.tilts * arm1,
                          k.normalTilt1 + k.tilts * arm0 + k.tilt1 * arm1};
    parts.points[i].mass = keep(pointCounts > i, reciprocalOrZero(parts.atPoint(i, response)));
    SCREE_KEEP_LOOP
    for (int j = 0; j < i; ++j) parts.patch.coupling(i, j) = parts.atPoint(j, response);
  }
  parts.patch.twistMass = reciprocalOrZero(k.twist);
}

/// Whether a lane with many points lands, or has sunk into a static shape, or bears on one with a load that
/// would throw it off if that were gone. `warmSpeed` is what the warm start gave it.
SCREE_INLINE bool hasImpact(GeneralBatch& batch, const GeneralBatch::Parts& parts, Mask4 pointCounts,
                            Float4 warmSpeed) {
  Float4 approach = -dot(batch.normal, gather<&SolverBody::unconstrainedLinear>(batch.bodiesB).xyz());
  Mask4 sunk{};
  if (batch.bothDynamic) {
    approach += dot(batch.normal, gather<&SolverBody::unconstrainedLinear>(batch.bodiesA).xyz());
  } else {
    approach = maxOf(approach + parts.surfaceSpeeds[GeneralBatch::kNormal], warmSpeed);
    sunk = minOf(parts.points[0].separation, parts.points[1].separation) < -2.0f * kSlop;
  }
  return laneBits((pointCounts > 1) & (sunk | (approach > kImpactSpeed))) != 0;
}

[[gnu::cold, gnu::noinline]] void findSurfaceSpeeds(GeneralBatch& batch, const ManifoldLanes& lanes,
                                                    const Vec3x4& center) {
  const GeneralBatch::Parts parts(batch);
  const Vec3x4 *tangents = parts.friction.tangents,
               linear = lanes.kinematicLinear + cross(lanes.kinematicAngular, center);
  const Vec3x4* axes[] = {&batch.normal, tangents, tangents + 1, tangents, tangents + 1, &batch.normal};
  SCREE_KEEP_LOOP
  for (int row = 0; row < GeneralBatch::rowsFor(parts.count); ++row)
    parts.surfaceSpeeds[row] = dot(*axes[row], row < GeneralBatch::kTilt0 ? linear : lanes.kinematicAngular);
}

/// `anchors` are the points, from B's centre of mass.
SCREE_INLINE void prepareGeneral(GeneralBatch& batch, const ManifoldLanes& lanes, const Vec3x4* anchors) {
  using enum GeneralBatch::Row;
  const GeneralBatch::Parts parts(batch);
  GeneralBatch::Friction& friction = parts.friction;
  const Vec3x4 &normal = batch.normal, *tangents = friction.tangents;
  findTangents(normal, friction.tangents);
  Float4 impulses[kRowCount];
  impulses[kNormal] = parts.points[0].impulse;
  impulses[kTangent0] = friction.impulses[0] = dot(lanes.frictionImpulse, tangents[0]);
  impulses[kTangent1] = friction.impulses[1] = dot(lanes.frictionImpulse, tangents[1]);
  const Vec3x4 center = parts.count > 1 ? preparePatch(parts, lanes, anchors, impulses) : anchors[0];

  InverseMassMatrix matrix{};
  addSide(batch, parts, 1, center, impulses, matrix);
  Vec3x4 inverseMass = parts.b.inverseMass;
  if (batch.bothDynamic) {
    addSide(batch, parts, 0, center + lanes.offset, impulses, matrix);
    inverseMass -= parts.a.inverseMass;
  } else if (lanes.hasKinematic) {
    findSurfaceSpeeds(batch, lanes, center);
  } else {
    SCREE_UNROLL
    for (int row = 0; row < kRowCount; ++row) {
      if (row < kTilt0 || parts.count > 1) parts.surfaceSpeeds[row] = Float4{};
    }
  }
  matrix.normal += dot(normal, normal * inverseMass);
  const Vec3x4 moved0 = tangents[0] * inverseMass;
  invertTangentMass(matrix.tangent0 + dot(tangents[0], moved0),
                    matrix.tangent1 + dot(tangents[1], tangents[1] * inverseMass),
                    matrix.tangents + dot(tangents[1], moved0), friction);
  if (parts.count == 1) {
    parts.points[0].mass = reciprocalOrZero(matrix.normal);
    return;
  }
  findPointMasses(parts, lanes.pointCounts, matrix);
  batch.iterations =
      hasImpact(batch, parts, lanes.pointCounts, impulses[kNormal] * matrix.normal) ? kImpactIterations : 1;
}

/// Static friction holds until the surfaces slip, as they did or did not when the step began.
[[gnu::cold, gnu::noinline]] void chooseFriction(ContactBatch& batch) {
  Vec3x4 slip = unconstrainedMotionOf(batch).slip - externalMotionOf(batch).slip;
  if (batch.hasExtras) slip += batch.extras().beltVelocity;
  batch.friction = select(dot(slip, slip) > kSlipSpeed * kSlipSpeed, batch.friction,
                          gather<&Manifold::staticFriction>(batch.manifolds));
}

/// The warm start makes a light body under a heavy one a spring, which would throw back a load that lands on
/// it. So the contact that is struck forgets a share of its impulse in each substep, which makes it the
/// damper that just stops the rebound: about 4 √(m / M).
[[gnu::cold, gnu::noinline]] void dampImpacts(ContactBatch& batch) {
  const Mask4 struck = approachSpeedOf(batch) > 0.5f * kImpactSpeed;
  if (laneBits(struck) == 0) return;
  const Float4 a = gatherIsotropicMasses(batch.bodiesA).inverseMass,
               b = gatherIsotropicMasses(batch.bodiesB).inverseMass;
  const Float4 share = minOf(splat(0.7f), 4.0f * sqrtOf(minOf(a, b) * reciprocalOrZero(maxOf(a, b))));
  batch.massScale = minOf(batch.massScale, 1.0f - keep(struck, share));
}

}  // namespace

bool prepareContacts(ContactBatch& batch, const World& world, const Step& step) {
  Manifold* const(&manifolds)[4] = batch.manifolds;
  const Patch* const patches[4] = {&manifolds[0]->patch, &manifolds[1]->patch, &manifolds[2]->patch,
                                   &manifolds[3]->patch};
  const auto [normal, pointCounts] = gather<&Patch::normal, &Patch::count>(patches);
  batch.normal = normal;
  const auto [friction, staticFriction, restitution, maxPushSpeed] =
      gather<&Manifold::friction, &Manifold::staticFriction, &Manifold::restitution, &Manifold::maxPushSpeed>(
          manifolds);
  batch.friction = friction;
  batch.hasRestitution = laneBits(restitution > 0.0f) != 0;
  batch.maxPushSpeed = minOf(maxPushSpeed, splat(step.maxPushSpeed));
  const bool central = batch.kernel == kCentralKernel, mayStick = laneBits(friction != staticFriction) != 0;
  batch.massScale = splat((!batch.bothDynamic ? step.staticContact
                           : central          ? step.central
                                              : step.general)
                              .massScale);
  const Float4 warmStartScale = splat(step.warmStartScale);
  const auto [frictionForce, twistTorque] =
      gather<&Manifold::frictionImpulse, &Manifold::twistImpulse>(manifolds);
  ManifoldLanes lanes;
  lanes.pointCounts = bitsOf(pointCounts);
  lanes.offset = gather<&Manifold::offset>(manifolds);
  lanes.frictionImpulse = frictionForce * warmStartScale;
  lanes.twistImpulse = twistTorque * warmStartScale;
  lanes.hasKinematic =
      !batch.bothDynamic && (batch.kinematics[0] != nullptr || batch.kinematics[1] != nullptr ||
                             batch.kinematics[2] != nullptr || batch.kinematics[3] != nullptr);
  if (lanes.hasKinematic) gatherKinematics(batch, step, lanes);

  const Vec4x4 gathered = gather<&Manifold::impulses>(manifolds);
  const Float4 forces[kMaxPoints] = {gathered.x, gathered.y, gathered.z, gathered.w};
  Vec3x4 anchors[kMaxPoints];
  int i = 0;
  SCREE_KEEP_LOOP
  do {
    const Mask4 present = lanes.pointCounts > i;
    const ContactPoint* const points[4] = {&patches[0]->points[i], &patches[1]->points[i],
                                           &patches[2]->points[i], &patches[3]->points[i]};
    const auto [position, separation] = gather<&ContactPoint::position, &ContactPoint::separation>(points);
    NormalRow& point = batch.points()[i];
    anchors[i] = keep(present, position);
    point.separation = point.startSeparation = keep(present, separation);
    point.impulse = keep(present, forces[i] * warmStartScale);
    point.stepImpulse = Float4{};
  } while (++i < batch.kernel);
  if (central) {
    prepareCentral(static_cast<CentralBatch&>(batch), lanes, anchors[0]);
  } else {
    prepareGeneral(static_cast<GeneralBatch&>(batch), lanes, anchors);
  }

  if (batch.hasExtras) prepareExtras(batch, world, step);
  if (mayStick) chooseFriction(batch);
  if (batch.hasExtras && !batch.bothDynamic) limitPushes(batch, world, step);
  if (step.refinement > 1 && batch.bothDynamic) dampImpacts(batch);
  return batch.hasRestitution && laneBits(approachSpeedOf(batch) > 0.5f * step.bounceThreshold) != 0;
}

}  // namespace scree
