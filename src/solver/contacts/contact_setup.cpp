#include "solver/contacts/contact_setup.hpp"
#include "solver/offsets.hpp"

#include "solver/contacts/central_kernel.hpp"
#include "solver/contacts/general_kernel.hpp"
#include "solver/kernels.hpp"

namespace scree {
namespace {

constexpr size_t kPointsOffset = offsetof(Manifold, patch) + offsetof(Patch, points);
/// Impulses below this are forgotten between steps, in N s.
constexpr float kLeastImpulse = 1e-15f;
/// Taken once each in turn, the points of a box that lands flat, or is pushed out of a floor, would send it
/// aside.
constexpr uint8_t kImpactRounds = 6;

/// The most that a character's push speeds a body up, in m/s²: enough for a row of a dozen crates.
constexpr float kCharacterAcceleration = 80.0f;

/// What all kernels read of their manifolds.
struct Source {
  Mask4 counts;
  Vec3x4 offset;
  Float4 staticFriction;
  Vec4x4 heldFriction;
  /// How first sides that cannot be pushed move, where the second sides' centres are. Set if `carried`.
  Vec3x4 carrierVelocity, carrierSpin;
  bool carried;
};

[[gnu::noinline]] void gatherCarriers(const BatchHeader& row, const Step& step, Source& source) {
  Vec3 motions[4][2] = {};
  const void* lanes[4];
  SCREE_KEEP_LOOP
  for (int lane = 0; lane < 4; ++lane) {
    lanes[lane] = motions[lane];
    const BodyMotion* motion = row.kinematics[lane];
    if (motion == nullptr) continue;
    // The velocity half a step on, or cargo would leave a turntable along the tangent.
    const Vec3 swing = cross(motion->angularVelocity, row.manifolds[lane]->offset);
    motions[lane][0] =
        motion->linearVelocity + swing + cross(motion->angularVelocity, swing) * (0.5f * step.dt);
    motions[lane][1] = motion->angularVelocity;
  }
  Vec4x4 gathered;
  gatherRows(lanes, 0, gathered);
  source.carrierVelocity = gathered.xyz();
  gatherRows(lanes, 2 * sizeof(float), gathered);
  source.carrierSpin = {gathered.y, gathered.z, gathered.w};
}

/// Adds a warm start to one side's velocity and spin. Lanes that repeat a body all add to what it had before.
[[gnu::noinline]] void warmStart(SolverBody* const (&bodies)[4], const Vec3x4 (&changes)[2], int count) {
  SCREE_KEEP_LOOP
  for (int i = 0; i < count; ++i) {
    const Vec4x4 rows = transpose(changes[i].x, changes[i].y, changes[i].z, Float4{});
    Float4 *a = &bodies[0]->linearVelocity + i, *b = &bodies[1]->linearVelocity + i,
           *c = &bodies[2]->linearVelocity + i, *d = &bodies[3]->linearVelocity + i;
    const Vec4x4 sums{*a + rows.x, *b + rows.y, *c + rows.z, *d + rows.w};
    *a = sums.x;
    *b = sums.y;
    *c = sums.z;
    *d = sums.w;
  }
}

/// Static friction holds until the surfaces slip.
SCREE_INLINE void chooseFriction(ContactRow& row, const Source& source, Float4 slipSquared) {
  row.friction = select(slipSquared > kSlipSpeed * kSlipSpeed, row.friction, source.staticFriction);
}

SCREE_INLINE void prepareCentral(CentralRow& row, const Source& source, const Vec3x4& anchor) {
  const Vec3x4 normal = row.normal;
  row.frictionImpulse = source.heldFriction.xyz() - normal * dot(source.heldFriction.xyz(), normal);
  row.drift = source.carried ? source.carrierVelocity + cross(source.carrierSpin, anchor) : Vec3x4{};
  const Vec3x4 impulse = row.frictionImpulse + normal * row.point.impulse,
               axis = cross(row.frictionImpulse, normal);
  const bool mayStick = laneBits(row.friction != source.staticFriction) != 0;
  Vec3x4 velocity = Vec3x4{} - row.drift;
  Float4 inverseMass{}, levers{}, sign = splat(1.0f), reach = -dot(anchor, normal);
  SCREE_KEEP_LOOP
  for (int s = 1; s >= (row.bothDynamic ? 0 : 1); --s) {
    const Vec4x4 mass = gatherAt(row.bodies(s), offsetof(SolverBody, invInertiaRoot));
    const Float4 lever = mass.x * reach;
    (s == 1 ? row.b : row.a) = {mass.w, lever};
    inverseMass += mass.w;
    levers += lever * lever;
    velocity += gather<&SolverBody::deltaPosition>(row.bodies(s)).xyz() * sign;
    if (mayStick) velocity += cross(normal, gather<&SolverBody::deltaRotation>(row.bodies(s)).xyz() * lever);
    const Vec3x4 changes[2] = {impulse * (mass.w * sign), axis * lever};
    warmStart(row.bodies(s), changes, laneBits(lever != 0.0f) != 0 ? 2 : 1);
    reach = dot(anchor + source.offset, normal);
    sign = -sign;
  }
  row.spins = laneBits(levers > 0.0f) != 0;
  row.slideMass = 1.0f / (inverseMass + levers);
  row.point.mass = 1.0f / inverseMass;
  row.point.approach = -dot(velocity, normal);
  chooseFriction(row, source, dot(velocity, velocity) - row.point.approach * row.point.approach);
}

/// A line of the general kernel while it is being prepared.
struct Line {
  Vec3x4 direction, moment;
  Float4 impulse, inverseMass, speed;
};

/// Adds a dynamic side to the lines, and returns its part of the coupling of the sliding ones.
SCREE_INLINE Float4 addSide(GeneralRow& row, int s, const Source& source, const Vec3x4& impulse,
                            Line* lines) {
  const GeneralRow::Parts parts(row);
  GeneralRow::Side& side = s == 1 ? parts.b : parts.a;
  const Float4 sign = splat(s == 1 ? 1.0f : -1.0f);
  const InverseMasses masses = gatherInverseMasses(row.bodies(s));
  side.inverseMass = masses.inverseMass;
  const Vec3x4 velocity = gather<&SolverBody::deltaPosition>(row.bodies(s)).xyz();
  const Vec3x4 spin = gather<&SolverBody::deltaRotation>(row.bodies(s)).xyz();
  Vec3x4 angular{}, swing{};
  Float4 linearShare{}, linearSpeed{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < GeneralRow::kFirstPointLine + parts.count; ++i) {
    Line& line = lines[i];
    // All points have the first one's direction.
    if (i <= GeneralRow::kFirstPointLine) {
      linearShare = dot(line.direction, line.direction * side.inverseMass);
      linearSpeed = dot(line.direction, velocity);
      if (s == 0) swing = cross(source.offset, line.direction);
    }
    const Vec3x4 lever = side.levers[i] = unrotate(masses.invInertiaRoot, line.moment + swing);
    line.inverseMass += linearShare + dot(lever, lever);
    line.speed += (linearSpeed + dot(lever, spin)) * sign;
    angular += lever * line.impulse;
  }
  parts.friction.linearShare += linearShare;
  const Vec3x4 changes[2] = {impulse * side.inverseMass * sign, angular * sign};
  warmStart(row.bodies(s), changes, 2);
  return dot(lines[0].direction, lines[1].direction * side.inverseMass) + dot(side.levers[0], side.levers[1]);
}

SCREE_INLINE void prepareGeneral(GeneralRow& row, const Source& source, const Vec3x4* anchors) {
  constexpr int kFirst = GeneralRow::kFirstPointLine;
  const GeneralRow::Parts parts(row);
  GeneralRow::Friction& friction = parts.friction;
  const Vec3x4 normal = row.normal;
  Line lines[kFirst + kMaxPoints];
  Vec3x4 center{};
  Float4 weights{}, load{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    const PointLine& point = parts.points[i];
    lines[kFirst + i] = {normal, cross(anchors[i], normal), point.impulse, Float4{}, Float4{}};
    // Points that are still apart have little say in where friction acts.
    const Float4 weight =
        keep(source.counts > i, clampOf(1.0f - point.separation * (1.0f / kSlop), splat(0.01f), splat(1.0f)));
    center += anchors[i] * weight;
    weights += weight;
    load += point.impulse;
  }
  center = center * (1.0f / weights);
  // Duff and others' basis, which has no branch and is exact for a normal along y.
  const Float4 sign = select(normal.y < 0.0f, splat(-1.0f), splat(1.0f));
  const Float4 scale = -1.0f / (sign + normal.y), skew = normal.z * normal.x * scale;
  friction.tangents[0] = {sign * skew, -sign * normal.z, 1.0f + sign * normal.z * normal.z * scale};
  friction.tangents[1] = {sign + normal.x * normal.x * scale, -normal.x, skew};
  Vec3x4 impulse = normal * load;
  SCREE_KEEP_LOOP
  for (int i = 0; i < 2; ++i) {
    const Vec3x4& tangent = friction.tangents[i];
    friction.impulses[i] = dot(source.heldFriction.xyz(), tangent);
    lines[i] = {tangent, cross(center, tangent), friction.impulses[i], Float4{}, Float4{}};
    impulse += tangent * friction.impulses[i];
  }
  friction.impulses[2] = keep(source.counts > 1, source.heldFriction.w);
  lines[2] = {Vec3x4{}, normal, friction.impulses[2], Float4{}, Float4{}};

  Float4 coupling{};
  friction.linearShare = Float4{};
  SCREE_KEEP_LOOP
  for (int s = 1; s >= (row.bothDynamic ? 0 : 1); --s) coupling += addSide(row, s, source, impulse, lines);
  SCREE_KEEP_LOOP
  for (int i = 0; i < (row.bothDynamic ? 0 : kFirst + parts.count); ++i) {
    Line& line = lines[i];
    parts.drifts[i] = source.carried
                          ? dot(line.direction, source.carrierVelocity) + dot(line.moment, source.carrierSpin)
                          : Float4{};
    line.speed -= parts.drifts[i];
  }

  Mask4 impacts{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < parts.count; ++i) {
    PointLine& point = parts.points[i];
    const Vec3x4 spoke = anchors[i] - center;
    point.mass = keep(source.counts > i, reciprocalOrZero(lines[kFirst + i].inverseMass));
    point.approach = -lines[kFirst + i].speed;
    point.distance = keep(source.counts > 1, sqrtOf(dot(spoke, spoke)));
    const Mask4 sunk = point.separation < (row.bothDynamic ? -kHuge : -2.0f * kSlop);
    impacts += (source.counts > i) & ((point.approach > kBounceThreshold) | sunk);
  }
  if (laneBits(impacts < -1) != 0) row.rounds = kImpactRounds;
  // Locked axes can leave the matrix singular. A trace of give on the diagonal keeps it invertible.
  const Float4 unit = reciprocalOrZero(lines[0].inverseMass + lines[1].inverseMass);
  const Float4 first = lines[0].inverseMass * unit + 1e-5f, second = lines[1].inverseMass * unit + 1e-5f;
  coupling *= unit;
  const Float4 inverse = unit / (first * second - coupling * coupling);
  friction.slideMass[0] = keep(first > 2e-5f, second * inverse);
  friction.slideMass[1] = keep(second > 2e-5f, first * inverse);
  friction.slideCoupling = -coupling * inverse;
  friction.twistMass = reciprocalOrZero(lines[2].inverseMass);
  chooseFriction(row, source, lines[0].speed * lines[0].speed + lines[1].speed * lines[1].speed);
}

/// A character stops what runs into it, but pushes on with a bounded force: it would else ram a crate into a
/// wall, from where it shoots out. What is deep inside it, as bodies that do not block it can be, gets the
/// full force.
[[gnu::noinline]] void weakenCharacters(ContactRow& row, const Source& source, Mask4 lanes,
                                        const Step& step) {
  const Float4 pace = source.carried ? dot(row.normal, source.carrierVelocity) : Float4{};
  SCREE_KEEP_LOOP
  for (int i = 0; i < row.pointCount(); ++i) {
    PointLine& point = row.points()[i];
    const Float4 gain = kCharacterAcceleration * step.h + maxOf(Float4{}, point.approach - pace);
    point.maxImpulse =
        select(lanes & (point.separation > -2.0f * kContactMargin), point.mass * gain, point.maxImpulse);
  }
}

/// Zero for what overflowed, so that it reaches neither an event nor the next step.
SCREE_INLINE Float4 sound(Float4 x) { return keep(absOf(x) < kHuge, x); }

/// Writes one number to each lane's manifold.
SCREE_INLINE void storeLanes(const ContactRow& row, size_t offset, Float4 lanes) {
  for (int lane = 0; lane < 4; ++lane)
    *reinterpret_cast<float*>(reinterpret_cast<char*>(row.manifolds[lane]) + offset) = lanes[lane];
}

}  // namespace

void prepareContacts(ContactRow& row, const Step& step) {
  Source source;
  const Vec4x4 head = gatherAt(row.manifolds, 0),
               material = gatherAt(row.manifolds, offsetof(Manifold, friction));
  row.normal = head.xyz();
  row.friction = material.x;
  row.bouncy = laneBits(material.z > 0.0f) != 0;
  row.maxPush = absOf(material.w);
  row.rounds = 1;
  source.counts = bitsOf(head.w);
  source.staticFriction = material.y;
  source.offset = gatherAt(row.manifolds, offsetof(Manifold, offset)).xyz();
  const Vec4x4 held = gatherAt(row.manifolds, offsetof(Manifold, frictionImpulse));
  source.heldFriction = {held.x * step.warmStartScale, held.y * step.warmStartScale,
                         held.z * step.warmStartScale, held.w * step.warmStartScale};
  source.carried = !row.bothDynamic && (row.kinematics[0] != nullptr || row.kinematics[1] != nullptr ||
                                        row.kinematics[2] != nullptr || row.kinematics[3] != nullptr);
  if (source.carried) gatherCarriers(row, step, source);

  Vec3x4 anchors[kMaxPoints];
  Manifold* const(&manifolds)[4] = row.manifolds;
  int i = 0;
  do {
    const Mask4 present = source.counts > i;
    const Vec4x4 found = gatherAt(manifolds, kPointsOffset + i * sizeof(ContactPoint));
    PointLine& point = row.points()[i];
    anchors[i] = keep(present, found.xyz());
    point.separation = point.startSeparation = keep(present, found.w);
    point.impulse = keep(present, Float4{manifolds[0]->impulses[i], manifolds[1]->impulses[i],
                                         manifolds[2]->impulses[i], manifolds[3]->impulses[i]} *
                                      step.warmStartScale);
    point.stepImpulse = Float4{};
    point.maxImpulse = splat(kHuge);
  } while (++i < row.kernel);
  if (row.kernel == kCentralKernel) {
    prepareCentral(static_cast<CentralRow&>(row), source, anchors[0]);
  } else {
    prepareGeneral(static_cast<GeneralRow&>(row), source, anchors);
  }
  if (laneBits(material.w < 0.0f) != 0) weakenCharacters(row, source, material.w < 0.0f, step);
}

void storeContacts(ContactRow& row) {
  Vec3x4 sliding;
  Float4 twist{};
  if (row.kernel == kCentralKernel) {
    sliding = static_cast<CentralRow&>(row).frictionImpulse;
  } else {
    const GeneralRow::Friction& friction = GeneralRow::Parts(static_cast<GeneralRow&>(row)).friction;
    sliding = friction.tangents[0] * friction.impulses[0] + friction.tangents[1] * friction.impulses[1];
    twist = friction.impulses[2];
  }
  // A comparison with NaN fails, so that is dropped too.
  const Float4 size = absOf(sliding.x) + absOf(sliding.y) + absOf(sliding.z);
  sliding = keep((size > kLeastImpulse) & (size < kHuge), sliding);
  scatterAt(row.manifolds, offsetof(Manifold, frictionImpulse),
            {sliding.x, sliding.y, sliding.z, sound(snapped(twist, kLeastImpulse))});
  SCREE_KEEP_LOOP
  for (int i = 0; i < row.pointCount(); ++i) {
    const PointLine& point = row.points()[i];
    storeLanes(row, kPointsOffset + i * sizeof(ContactPoint) + offsetof(ContactPoint, separation),
               sound(point.separation));
    storeLanes(row, offsetof(Manifold, impulses) + i * sizeof(float),
               sound(snapped(point.impulse, kLeastImpulse)));
    storeLanes(row, offsetof(Manifold, stepImpulses) + i * sizeof(float), sound(point.stepImpulse));
  }
}

void bounceContacts(ContactRow& row, const Step& step) {
  Vec4x4 lanes;
  // The acceleration that closes the gap, which added to the speed of the impact on the way.
  Float4 pull{};
  SCREE_KEEP_LOOP
  for (int s = row.bothDynamic ? 0 : 1; s < 2; ++s) {
    gatherRows(reinterpret_cast<const void* const*>(row.bodies(s)), offsetof(SolverBody, externalLinear),
               lanes);
    pull += dot(row.normal, lanes.xyz()) * (s == 0 ? step.inverseH : -step.inverseH);
  }
  gatherRows(reinterpret_cast<const void* const*>(row.manifolds), offsetof(Manifold, friction), lanes);
  const Float4 restitution = lanes.z;
  PointLine *first = row.points(), *end = first + row.pointCount();
  // The pass with bias does the work: rigid, and with an "overlap" that asks for the speed of the rebound.
  SCREE_KEEP_LOOP
  for (PointLine* point = first; point != end; ++point) {
    // A point that carried no impulse was a near miss, unless it ended on the surface and others bore its
    // share.
    const Mask4 met = (point->stepImpulse > 0.0f) | (point->separation < 0.1f * kSlop);
    const Float4 gained = 2.0f * pull * (point->startSeparation - point->separation);
    point->separation = -restitution * sqrtOf(maxOf(Float4{}, point->approach * point->approach + gained));
    point->mass = keep(met & (point->approach > kBounceThreshold) & (restitution > 0.0f), point->mass);
    point->stepImpulse -= point->impulse;
    point->maxImpulse = splat(kHuge);
  }
  row.maxPush = splat(kHuge);
  if (row.rounds > 1) row.rounds *= 2;
  Step rigid = step;
  rigid.general = rigid.central = rigid.staticContact = {1.0f, 1.0f};
  const Batches alone{reinterpret_cast<Float4*>(&row), reinterpret_cast<Float4*>(&row) + row.size};
  (row.bothDynamic ? solveRows<true> : solveRows<false>)(alone, rigid);
  SCREE_KEEP_LOOP
  for (int i = 0; i < row.pointCount(); ++i) {
    storeLanes(row, offsetof(Manifold, stepImpulses) + i * sizeof(float),
               sound(first[i].stepImpulse + first[i].impulse));
  }
}

}  // namespace scree
