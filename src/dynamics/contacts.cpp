#include "dynamics/contacts.hpp"

#include "collision/convex.hpp"
#include "dynamics/manifolds.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/materials.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/patches.hpp"
#include "dynamics/seams.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sweeps.hpp"
#include "dynamics/triggers.hpp"
#include "shapes/piece.hpp"

namespace scree {
namespace {

/// Contact recycling, after Box3D: a manifold serves until its bodies have moved this far between them, in m,
/// or this share of the smaller shape. Meanwhile the solver keeps its separations up to date.
constexpr float kRecycleDistance = 0.01f;
constexpr float kRecycleShare = 0.04f;
/// A contact of one or two points can rock or roll, and its force then lags the pose, which feeds the motion.
/// It serves for this share of the way, so that what is left of that is slow enough to sleep.
constexpr float kRockingShare = 0.15f;
/// The same in a heap, where neighbours damp the rocking. At 0.5, heaps of hulls fall asleep later.
constexpr float kHeapRockingShare = 0.3f;
/// A ball that lies on a flat face has the same contact wherever it rolls. That serves for up to this share
/// of its radius.
constexpr float kRollingShare = 0.5f;
/// A pair that is tested ahead waits for only this share of the way that is free, since its speed may grow.
constexpr float kAheadShare = 0.8f;
/// Before it touches, it waits up to this much less, so that bodies that fall together take turns.
constexpr float kAheadStagger = 0.3f;
/// A pair in a heap may wait for this share of the way to its own margin, which grows with its speed.
constexpr float kHeapShare = 0.5f;
/// A body with this many contacts with dynamic ones, joints and grounded wheels together is in a heap.
constexpr int kHeapContacts = 4;
/// Impulses carry over to a normal within about 30° of the last.
constexpr float kSimilarNormal = 0.85f;

/// What a manifold hands on to the next: the friction and twist impulses, and one for each new point.
struct Impulses {
  Float4 friction, normal;
};

/// Each old point's impulse goes to the nearest new one, so that the total is kept whichever features
/// changed.
SCREE_INLINE void carryOver(const Manifold& old, const Patch& patch, Impulses& carried) {
  if (dot(old.normal, patch.normal) < kSimilarNormal) return;
  carried.friction += load4(&old.frictionImpulse);
  if (patch.count == 1 && old.count == 1) {
    carried.normal[0] += old.points[0].impulse;
    return;
  }
  const ContactPoint* points = patch.points;
  assert(patch.count > 0 && patch.count <= 4);
  const uint32_t last = patch.count - 1;
  const Vec3x4 positions = transpose(load4(points), load4(points + (last > 0 ? 1 : 0)),
                                     load4(points + (last & 2)), load4(points + last))
                               .xyz();
  for (uint32_t i = 0; i < old.count; ++i) {
    const Vec3x4 offsets = positions - splat(old.points[i].position);
    const Float4 squared = dot(offsets, offsets);
    const int nearest = __builtin_ctz(laneBits(squared == smallest(squared)) | 1u << last);
    carried.normal += keep(Mask4{0, 1, 2, 3} == nearest, splat(old.points[i].impulse));
  }
}

/// The centre of mass, without a look at the body where the shape tells.
SCREE_INLINE Vec3 centerOf(const World& world, const Placement& placement) {
  if (world.headers[placement.body].isPlain) return placement.pose.position;
  return worldCenter(world, placement.body);
}

SCREE_INLINE void keepDeepestPoint(Patch& patch) {
  for (uint32_t i = 1; i < patch.count; ++i) {
    if (patch.points[i].separation < patch.points[0].separation) patch.points[0] = patch.points[i];
  }
  patch.count = 1;
}

/// Replaces a pair's manifolds with `contact`, and returns how many points they have.
SCREE_INLINE uint32_t storeManifolds(World& world, Pair& pair, PatchSet& contact, bool central) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const Vec3 center = centerOf(world, b), offset = center - centerOf(world, a),
             shift = b.pose.position - center;
  const uint32_t count = contact.count;
  Impulses impulses[kMaxPatches];
  for (uint32_t i = 0; i < count; ++i) {
    Patch& patch = contact.patches[i];
    if (central) keepDeepestPoint(patch);
    for (uint32_t point = 0; point < patch.count; ++point) patch.points[point].position += shift;
    impulses[i] = Impulses{};
  }
  if ((pair.flags & kFound) != 0) {
    forEachManifold(world, pair, [&](const Manifold& old) {
      uint32_t nearest = 0;
      for (uint32_t i = 1; i < count; ++i) {
        if (dot(contact.patches[i].normal - contact.patches[nearest].normal, old.normal) > 0.0f) nearest = i;
      }
      carryOver(old, contact.patches[nearest], impulses[nearest]);
    });
  }

  uint32_t points = 0;
  Manifold* manifold = &firstManifold(world, pair);
  for (uint32_t i = 0; i < count; ++i, manifold = nextManifold(world, *manifold)) {
    const Patch& patch = contact.patches[i];
    manifold->normal = patch.normal;
    manifold->count = patch.count;
    for (uint32_t point = 0; point < patch.count; ++point) {
      ManifoldPoint& stored = manifold->points[point];
      store4(&stored, load4(patch.points + point));
      stored.impulse = laneAt(impulses[i].normal, point);
      stored.stepImpulse = 0.0f;
    }
    manifold->offset = offset;
    store4(&manifold->frictionImpulse, impulses[i].friction);
    points += patch.count;
  }
  if (manifold != nullptr) manifold->count = 0;
  return points;
}

SCREE_INLINE bool isCentral(const BodyHeader& a, const BodyHeader& b) {
  constexpr uint16_t kSimple = kBodyRound | kBodyUpright;
  return (b.flags & kSimple) != 0 && ((a.flags & kSimple) != 0 || a.type != BodyType::Dynamic);
}

/// Whether a pair is tested ahead, where this step takes it, and so caught before it sinks in. That pays
/// where one side cannot give way, where they must rebound from the surface, and for a dynamic grid: rough
/// bodies that sink in by more than a cell hook into each other. A character is ahead already.
SCREE_INLINE bool looksAhead(const Pair& pair, const BodyHeader& first, const Placement& a,
                             const Placement& b) {
  if (first.type != BodyType::Dynamic)
    return pair.kind == PairKind::Contact && (first.flags & kBodyWalks) == 0;
  return a.bouncy || b.bouncy || isComposite(b.geometry);
}

/// Sets how the second body will move against the first in this step, up to the `reach` that sweeps leave to
/// contacts.
SCREE_INLINE void findApproach(const World& world, const Pair& pair, float reach, float dt,
                               Outlook& outlook) {
  const Vec3 motion =
      (world.motions[pair.bodies[1]].linearVelocity - world.motions[pair.bodies[0]].linearVelocity) * dt;
  const float distance = length(motion);
  // A small ball that bounces is looked ahead for at any speed, since the normal decides where it goes.
  const bool bouncy = world.placements[pair.shapes[0]].bouncy || world.placements[pair.shapes[1]].bouncy;
  const float least = bouncy ? minOf(kContactMargin, 0.05f * reach) : kContactMargin;
  if (distance <= least) return;
  outlook.approach = motion * minOf(1.0f, reach / distance);
  if (distance > reach && world.bodies[pair.bodies[1]].jointCount > 0 && !isDynamic(world, pair.bodies[0]) &&
      isConvex(world.placements[pair.shapes[1]].geometry))
    lookToImpact(world, pair, motion, outlook);
}

/// Whether a body is held in so many places that it seldom gains speed at once. A
/// continuous one never counts, since its sweep leaves all within `kContactMargin` to contacts.
SCREE_INLINE bool isInHeap(const BodyHeader& body) {
  return __builtin_popcount(body.colours) >= kHeapContacts && (body.flags & kContinuous) == 0;
}

/// How far apart two bodies in a heap get points: as far as they touch, and as they went in the last step.
/// Most points beyond that would bear nothing.
SCREE_INLINE float heapMarginOf(const World& world, const Pair& pair) {
  return minOf(kContactMargin,
               kSlop + world.motions[pair.bodies[0]].travel + world.motions[pair.bodies[1]].travel);
}

SCREE_INLINE float findConvexPatch(const World& world, const Pair& pair, Vec3 approach, bool central,
                                   float margin, float dt, Patch& patch) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  Vec3 guess = kZero;
  if ((pair.flags & kFound) != 0) guess = firstManifold(world, pair).normal;
  const float gap = collidePair(a.geometry, a.pose, b.geometry, b.pose, central, margin, patch, guess);
  if (a.pose.position == b.pose.position && isDynamic(world, a.body)) collideCoincident(a, b, patch);
  if (gap < -kContactMargin) keepWayIn(world, pair, guess, dt, patch);
  hideSeam(world, pair, b.pose.position, patch);
  if (approach != kZero && gap <= length(approach)) lookAhead(world, pair, approach, gap, patch);
  return gap;
}

/// How far a ball on a static shape can roll before its contact could change.
SCREE_INLINE float rollingDistance(const Placement& ground, const Placement& ball, const Pair& pair,
                                   const PatchSet& contact, Vec3 approach) {
  // Materials stay stale where they vary from cell to cell.
  if ((pair.flags & kMaterialStale) != 0 || absOf(contact.patches[0].points[0].separation) >= kSlop)
    return 0.0f;
  const float leeway = maxOf(contact.leeway, distanceToRim(ground.geometry, ground.pose, ball.pose.position));
  return minOf(kAheadShare * (leeway - length(approach)), kRollingShare * ball.geometry.radius);
}

void pickDue(const World& world, PairList& list) {
  const Pair* pairs = world.pairs.data();
  // A short loop has more loads under way.
  for (const uint32_t index : list.pairs) prefetch(pairs + index);
  const BodyHeader* headers = world.headers.data();
  uint32_t* to = list.picked.data();
  for (const uint32_t index : list.pairs) {
    const int due = int{isShapePair(pairs[index].kind)} & isDue(headers, pairs[index]);
    *to = index;
    to += due;
  }
  list.picked.setSize(static_cast<uint32_t>(to - list.picked.data()));
  const Placement* placements = world.placements.data();
  const Proxy* proxies = world.broadPhase.proxies.data();
  const BodyMotion* motions = world.motions.data();
  for (const uint32_t index : list.picked) {
    const Pair& pair = pairs[index];
    for (const uint32_t shape : pair.shapes) {
      prefetch(placements + shape);
      prefetch(proxies + shape);
    }
    for (const uint32_t body : pair.bodies) prefetch(motions + body);
    prefetchFirstPoint(pair.data != kNone ? firstManifold(world, pair) : kBlank<Manifold>);
  }
}

}  // namespace

bool updateContact(World& world, Pair& pair, float dt, ManifoldStock* stock) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const BodyHeader &first = world.headers[pair.bodies[0]], &second = world.headers[pair.bodies[1]];
  const bool isGrid = isComposite(b.geometry), hasParts = isGrid || isComposite(a.geometry);
  const bool central = isCentral(first, second), ahead = looksAhead(pair, first, a, b);
  const bool underfoot = first.type == BodyType::Kinematic && world.bodies[a.body].ignoredShapeId == b.id;
  float size = isGrid ? b.geometry.cellSize : innerRadius(b.geometry);
  const bool heaped = !ahead && !hasParts && isInHeap(first) && isInHeap(second);
  Outlook outlook{kZero, heaped ? heapMarginOf(world, pair) : kContactMargin};
  if (ahead) findApproach(world, pair, isGrid ? size : 0.9f * size, dt, outlook);
  const auto [approach, margin] = outlook;

  PatchSet contact;
  float gap = 0.0f;
  if (underfoot) {
    contact.count = 0;
  } else if (hasParts) {
    gap = findCompositePatches(world, pair, approach, margin, contact);
  } else {
    gap = findConvexPatch(world, pair, approach, central, margin, dt, contact.patches[0]);
    contact.count = contact.patches[0].count > 0 ? 1 : 0;
  }

  const bool isOnePoint = !hasParts && (central || contact.patches[0].count == 1);
  if (contact.count > 0 && !hasRoom(pair, contact.count, isOnePoint) &&
      !makeRoom(world, pair, contact.count, isOnePoint, stock)) {
    pair.flags |= kPairStale | kNeedsRoom;
    return false;
  }
  pair.flags &= ~(kPairStale | kNeedsRoom);

  float distance = 0.0f;
  if (contact.count == 0) {
    pair.flags &= ~kFound;
    gap -= length(approach);
    const float share = ahead && !isGrid ? kAheadShare - kAheadStagger * staggerOf(b.id * world.turn) : 1.0f;
    distance = maxOf((gap - kContactMargin) * share, (gap - margin) * kHeapShare);
  } else {
    if ((pair.flags & kMaterialStale) != 0 ||
        (hasParts && (hasPartMaterials(world, pair.shapes[0]) || hasPartMaterials(world, pair.shapes[1]))))
      mixMaterials(world, pair, contact);
    if (!central && isAxisymmetric(b.geometry) && mayHaveSeam(world, a, b)) alignWithAxis(b, contact);
    const uint32_t points = storeManifolds(world, pair, contact, central);
    pair.flags |= kFound;
    if (isGrid && gap < -kJamDepth) releaseJams(world, pair, contact);
    pair.kernel = central ? (contact.count > 1 ? kCentralManifolds : kCentralKernel)
                          : (contact.count > 1 ? kPerManifold : static_cast<Kernel>(points));
    if (!hasParts && isConvex(a.geometry)) size = minOf(size, innerRadius(a.geometry));
    const bool rocks = (isGrid ? points : contact.patches[0].count) < 3 && (second.flags & kBodyUpright) == 0;
    const float rockingShare = heaped ? kHeapRockingShare : kRockingShare;
    // Where a round rim rocks on rough ground, its lowest point runs much farther than the body moves.
    const bool hasRim = hasParts && isFrustum(b.geometry);
    // Sensed contacts are not solved, so nothing keeps their separations up to date.
    if (pair.kind != PairKind::Sensed && !hasRim)
      distance = minOf(kRecycleDistance, kRecycleShare * size) * (rocks ? rockingShare : 1.0f);
    // A fourth corner may be just beyond the margin.
    if (points == 3) distance = minOf(distance, margin);
    if (first.type == BodyType::Static && (second.flags & kBodyRound) != 0)
      distance = maxOf(distance, rollingDistance(a, b, pair, contact, approach));
  }
  postpone(world, pair, distance);
  return true;
}

void testPairs(World& world, PairList& list, float dt, ManifoldStock stock) {
  pickDue(world, list);
  uint32_t changed = 0;
  for (const uint32_t index : list.picked) {
    Pair& pair = world.pairs[index];
    // The flag that the step's serial part keeps in line with `kFound`.
    uint32_t follower = kFound;
    if ((pair.flags & kActive) == 0 && !mayMeet(world, pair.shapes[0], pair.shapes[1])) {
      pair.flags |= kParted;
    } else if (pair.kind == PairKind::Trigger) {
      testTrigger(world, pair);
      follower = kTouching;
    } else {
      updateContact(world, pair, dt, &stock);
      if (pair.kind == PairKind::Contact) follower = kActive;
    }
    const bool switched = ((pair.flags & kFound) != 0) != ((pair.flags & follower) != 0);
    if (switched || (pair.flags & (kParted | kNeedsRoom)) != 0) list.picked[changed++] = index;
  }
  list.picked.setSize(changed);
}

}  // namespace scree
