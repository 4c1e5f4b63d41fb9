#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/contacts.hpp"
#include "solver/contacts/general_kernel.hpp"

namespace scree {
namespace {

/// Taken once each in turn, the points of a box that lands flat, or is pushed out of a floor, would send it
/// aside. So each pass then goes over them up to this often.
constexpr uint8_t kImpactIterations = 6;

/// What both kernels read of their four manifolds.
struct ManifoldLanes {
  Mask4 pointCounts;
  /// From A's centre of mass to B's.
  Vec3x4 offset;
  /// The warm start.
  Vec3x4 frictionImpulse;
  Float4 twistImpulse;
};

/// `anchor` is the point, from B's centre of mass. Returns the linear impulse of the warm start.
SCREE_INLINE Vec3x4 prepareCentral(CentralBatch& batch, const ManifoldLanes& lanes, const Vec3x4& anchor) {
  const Vec3x4 normal = batch.normal;
  const Vec3x4 friction = lanes.frictionImpulse - normal * dot(lanes.frictionImpulse, normal);
  const Vec4x4 a = gather<&SolverBody::inverseMass>(batch.bodiesA),
               b = gather<&SolverBody::inverseMass>(batch.bodiesB);
  const Float4 radiusA = a.w * dot(anchor + lanes.offset, normal), radiusB = b.w * -dot(anchor, normal);
  store4(batch.scaledRadii[0], radiusA);
  store4(batch.scaledRadii[1], radiusB);
  const Float4 angularInverseMass = radiusB * radiusB + keep(a.x > 0.0f, radiusA * radiusA);
  batch.canRotate = laneBits(a.w + b.w > 0.0f) != 0;
  batch.frictionImpulse = friction;
  batch.frictionMass = 1.0f / (a.x + b.x + angularInverseMass);
  batch.point.mass = 1.0f / (a.x + b.x);
  if (batch.canRotate) batch.applyAngular(friction);
  return friction + normal * batch.point.impulse;
}

/// The entries of the general kernel's inverse mass matrix that it needs, summed over the sides.
struct InverseMassMatrix {
  Float4 normal, tangent0, tangent1, tangents;
  /// Of the centres of mass, by world axis.
  Vec3x4 linear;
  /// With many points.
  Float4 tilt0, tilt1, tilts, normalTilt0, normalTilt1, twist;
};

/// Fills a side's Jacobians. If it is dynamic, adds it to `matrix`, and warm starts its spin with the rows'
/// impulses. `arm` is from its centre of mass to the points' centre.
[[gnu::noinline]] void addSide(GeneralBatch& batch, int side, const Vec3x4& arm, const Float4* impulses,
                               InverseMassMatrix& matrix) {
  using enum GeneralBatch::Row;
  GeneralBatch::Rows& rows = GeneralBatch::rowsOf(batch);
  SolverBody* const(&bodies)[4] = batch.bodies(side);
  const Vec3x4 &normal = batch.normal, *tangents = rows.tangents;
  const InverseMasses masses = gatherInverseMasses(bodies);
  // In the right-handed frame (t0, t1, n), each r × d is a sum of two of the axes.
  const Vec3x4 about0 = unrotate(masses.invInertiaRoot, tangents[0]),
               about1 = unrotate(masses.invInertiaRoot, tangents[1]),
               aboutNormal = unrotate(masses.invInertiaRoot, normal);
  const Float4 along0 = dot(arm, tangents[0]), along1 = dot(arm, tangents[1]), alongNormal = dot(arm, normal);
  const Vec3x4 push = rows.jacobians[kNormal][side] = about0 * along1 - about1 * along0;
  const Vec3x4 slide0 = rows.jacobians[kTangent0][side] = about1 * alongNormal - aboutNormal * along1;
  const Vec3x4 slide1 = rows.jacobians[kTangent1][side] = aboutNormal * along0 - about0 * alongNormal;
  if (batch.kernel > 1) {
    rows.jacobians[kTilt0][side] = about0;
    rows.jacobians[kTilt1][side] = about1;
    rows.jacobians[kTwist][side] = aboutNormal;
  }
  if (side == 0 && !batch.bothDynamic) return;
  matrix.linear += masses.inverseMass;
  matrix.normal += dot(push, push);
  matrix.tangent0 += dot(slide0, slide0);
  matrix.tangent1 += dot(slide1, slide1);
  matrix.tangents += dot(slide0, slide1);
  Vec3x4 angular = push * impulses[kNormal] + slide0 * impulses[kTangent0] + slide1 * impulses[kTangent1];
  if (batch.kernel > 1) {
    matrix.tilt0 += dot(about0, about0);
    matrix.tilt1 += dot(about1, about1);
    matrix.tilts += dot(about0, about1);
    matrix.normalTilt0 += dot(push, about0);
    matrix.normalTilt1 += dot(push, about1);
    matrix.twist += dot(aboutNormal, aboutNormal);
    angular += about0 * impulses[kTilt0] + about1 * impulses[kTilt1] + aboutNormal * impulses[kTwist];
  }
  addToBodies(bodies, &SolverBody::angularVelocity, angular * splat(side == 1 ? 1.0f : -1.0f));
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
SCREE_INLINE void invertTangentMass(Float4 k0, Float4 k1, Float4 coupling, GeneralBatch::Rows& rows) {
  const Float4 unit = reciprocalOrZero(k0 + k1);
  const Float4 first = k0 * unit + 1e-5f, second = k1 * unit + 1e-5f;
  coupling *= unit;
  const Float4 inverse = unit / (first * second - coupling * coupling);
  rows.tangentMasses[0] = keep(first > 2e-5f, second * inverse);
  rows.tangentMasses[1] = keep(second > 2e-5f, first * inverse);
  rows.coupling = -coupling * inverse;
}

/// Finds the centre of many points and their arms, and sums their impulses into those of the normal and tilt
/// rows.
SCREE_INLINE Vec3x4 preparePatch(GeneralBatch& batch, GeneralBatch::Rows& rows, const ManifoldLanes& lanes,
                                 const Vec3x4* anchors, Float4* impulses) {
  using enum GeneralBatch::Row;
  Vec3x4 center{};
  Float4 weights[kMaxPoints], sum{};
  for (int i = 0; i < batch.kernel; ++i) {
    // Points that are still apart have little say in where friction acts.
    weights[i] = keep(lanes.pointCounts > i, clampOf(1.0f - batch.points()[i].separation * (1.0f / kSlop),
                                                     splat(0.01f), splat(1.0f)));
    center += anchors[i] * weights[i];
    sum += weights[i];
  }
  const Float4 share = 1.0f / sum;
  center = center * share;
  Vec3x4 load{};
  Float4 spread{};
  for (int i = 0; i < batch.kernel; ++i) {
    const Vec3x4 spoke = anchors[i] - center;
    const Float4 arm0 = rows.levers[i].arms[0] = dot(spoke, rows.tangents[1]);
    const Float4 arm1 = rows.levers[i].arms[1] = -dot(spoke, rows.tangents[0]);
    const Float4 impulse = batch.points()[i].impulse;
    load += Vec3x4{impulse, impulse * arm0, impulse * arm1};
    spread += sqrtOf(arm0 * arm0 + arm1 * arm1) * weights[i];
  }
  rows.radius = keep(lanes.pointCounts > 1, spread * share);
  impulses[kNormal] = load.x;
  impulses[kTilt0] = load.y;
  impulses[kTilt1] = load.z;
  impulses[kTwist] = rows.twistImpulse = keep(lanes.pointCounts > 1, lanes.twistImpulse);
  return center;
}

/// A point's response is K q, and its inverse mass qᵀ K q, where q = (1, arm 0, arm 1) and K is the inverse
/// mass matrix of the normal and tilt rows.
SCREE_INLINE void findPointMasses(GeneralBatch& batch, GeneralBatch::Rows& rows, Mask4 pointCounts,
                                  const InverseMassMatrix& k) {
  for (int i = 0; i < batch.kernel; ++i) {
    GeneralBatch::Lever& lever = rows.levers[i];
    const Float4 arm0 = lever.arms[0], arm1 = lever.arms[1];
    lever.response = {k.normal + k.normalTilt0 * arm0 + k.normalTilt1 * arm1,
                      k.normalTilt0 + k.tilt0 * arm0 + k.tilts * arm1,
                      k.normalTilt1 + k.tilts * arm0 + k.tilt1 * arm1};
    batch.points()[i].mass = keep(pointCounts > i, reciprocalOrZero(lever.speedOf(lever.response)));
  }
  rows.twistMass = reciprocalOrZero(k.twist);
}

/// Whether a lane with many points lands, or has sunk into a static shape, or bears on one with a load that
/// would throw it off if that were gone. `warmSpeed` is what the warm start gave it.
SCREE_INLINE bool hasImpact(GeneralBatch& batch, Mask4 pointCounts, Float4 warmSpeed) {
  Mask4 found = dot(batch.normal, relativeOf(batch, &SolverBody::unconstrainedLinear)) < -kImpactSpeed;
  if (!batch.bothDynamic) {
    found |= (warmSpeed > kImpactSpeed) |
             (minOf(batch.points()[0].separation, batch.points()[1].separation) < -2.0f * kSlop);
  }
  return laneBits(found & (pointCounts > 1)) != 0;
}

/// `anchors` are the points, from B's centre of mass. Returns the linear impulse of the warm start.
SCREE_INLINE Vec3x4 prepareGeneral(GeneralBatch& batch, const ManifoldLanes& lanes, const Vec3x4* anchors) {
  using enum GeneralBatch::Row;
  GeneralBatch::Rows& rows = GeneralBatch::rowsOf(batch);
  const Vec3x4 &normal = batch.normal, *tangents = rows.tangents;
  findTangents(normal, rows.tangents);
  Float4 impulses[kRowCount];
  impulses[kNormal] = batch.points()[0].impulse;
  impulses[kTangent0] = rows.tangentImpulses[0] = dot(lanes.frictionImpulse, tangents[0]);
  impulses[kTangent1] = rows.tangentImpulses[1] = dot(lanes.frictionImpulse, tangents[1]);
  const Vec3x4 center = batch.kernel > 1 ? preparePatch(batch, rows, lanes, anchors, impulses) : anchors[0];

  InverseMassMatrix matrix{};
  addSide(batch, 1, center, impulses, matrix);
  if (batch.bothMove) addSide(batch, 0, center + lanes.offset, impulses, matrix);
  matrix.normal += dot(normal, normal * matrix.linear);
  const Vec3x4 moved0 = tangents[0] * matrix.linear;
  invertTangentMass(matrix.tangent0 + dot(tangents[0], moved0),
                    matrix.tangent1 + dot(tangents[1], tangents[1] * matrix.linear),
                    matrix.tangents + dot(tangents[1], moved0), rows);
  if (batch.kernel == 1) {
    batch.points()[0].mass = reciprocalOrZero(matrix.normal);
  } else {
    findPointMasses(batch, rows, lanes.pointCounts, matrix);
    batch.iterations =
        hasImpact(batch, lanes.pointCounts, impulses[kNormal] * matrix.normal) ? kImpactIterations : 1;
  }
  return normal * impulses[kNormal] + tangents[0] * impulses[kTangent0] + tangents[1] * impulses[kTangent1];
}

}  // namespace

bool prepareContacts(ContactBatch& batch, const World& world, const Step& step) {
  Manifold* const(&manifolds)[4] = batch.manifolds;
  const auto [normal, pointCounts] = gather<&Manifold::normal, &Manifold::count>(manifolds);
  batch.normal = normal;
  const auto [friction, staticFriction, restitution, maxPushSpeed] =
      gather<&Manifold::friction, &Manifold::staticFriction, &Manifold::restitution, &Manifold::maxPushSpeed>(
          manifolds);
  batch.friction = friction;
  batch.hasRestitution = laneBits(restitution > 0.0f) != 0;
  batch.leastBias = -minOf(maxPushSpeed, splat(step.maxPushSpeed));
  const bool central = batch.kernel == kCentralKernel, mayStick = laneBits(friction != staticFriction) != 0;
  const Softness& softness =
      !batch.bothDynamic ? step.staticContact : (central ? step.central : step.general);
  batch.massScale = splat(softness.massScale);
  batch.biasRate = softness.biasRate;
  const Float4 warmStartScale = splat(step.warmStartScale);
  const auto [frictionForce, twistTorque] =
      gather<&Manifold::frictionImpulse, &Manifold::twistImpulse>(manifolds);
  ManifoldLanes lanes;
  lanes.pointCounts = bitsOf(pointCounts);
  // The copy of a kinematic side is centred on B.
  lanes.offset = batch.bothDynamic ? gather<&Manifold::offset>(manifolds) : Vec3x4{};
  lanes.frictionImpulse = frictionForce * warmStartScale;
  lanes.twistImpulse = twistTorque * warmStartScale;

  Vec3x4 anchors[kMaxPoints];
  int i = 0;
  do {
    const Mask4 present = lanes.pointCounts > i;
    const Mask4 own = present & i;
    const ManifoldPoint* const points[4] = {manifolds[0]->points + own[0], manifolds[1]->points + own[1],
                                            manifolds[2]->points + own[2], manifolds[3]->points + own[3]};
    const auto [position, separation] = gather<&ManifoldPoint::position, &ManifoldPoint::separation>(points);
    NormalRow& point = batch.points()[i];
    anchors[i] = keep(present, position);
    point.separation = point.startSeparation = keep(present, separation);
    point.impulse = keep(present, gather<&ManifoldPoint::impulse>(points) * warmStartScale);
    point.stepImpulse = Float4{};
  } while (++i < batch.kernel);
  applyLinear(batch, central ? prepareCentral(static_cast<CentralBatch&>(batch), lanes, anchors[0])
                             : prepareGeneral(static_cast<GeneralBatch&>(batch), lanes, anchors));

  if (batch.hasExtras) prepareExtras(batch, world, step);
  if (mayStick) chooseFriction(batch);
  if (batch.hasExtras && !batch.bothDynamic) limitPushes(batch, world, step);
  if (step.refinement > 1 && batch.bothDynamic) dampImpacts(batch);
  return batch.hasRestitution && laneBits(approachSpeedOf(batch) > 0.5f * step.bounceThreshold) != 0;
}

}  // namespace scree
