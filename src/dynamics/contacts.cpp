#include "dynamics/contacts.hpp"

#include "collision/composite.hpp"
#include "collision/convex.hpp"
#include "collision/grid_contact.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/refinement.hpp"
#include "dynamics/seams.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "dynamics/surfaces.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// Contact recycling, after Box3D: a manifold serves until its bodies have moved this far between them, in m,
/// or this share of the smaller shape. Meanwhile the solver keeps its separations up to date.
constexpr float kRecycleDistance = 0.01f;
constexpr float kRecycleShare = 0.04f;
/// A contact of one or two points can rock or roll, and its force then lags the pose, which feeds the motion.
/// It serves for this share of the way, so that what is left of that is slow enough to sleep.
constexpr float kRockingShare = 0.15f;
/// Impulses carry over to a normal within about 30° of the last.
constexpr float kSimilarNormal = 0.85f;

/// A contact that foretells this much more overlap is checked against the shapes themselves, in m.
constexpr float kGhostDepth = 2e-4f;

float combine(float a, float b, Combine ruleA, Combine ruleB) {
  switch (ruleA > ruleB ? ruleA : ruleB) {
    case Combine::Average:
      return 0.5f * (a + b);
    case Combine::Minimum:
      return minOf(a, b);
    case Combine::Multiply:
      return a * b;
    default:
      return maxOf(a, b);
  }
}

/// Friction, static friction, restitution and the push speed, as a manifold holds them.
[[gnu::noinline]] Float4 mix(const World& world, Pair& pair, const Material& a, const Material& b) {
  const auto holding = [](const Material& m) {
    return m.staticFriction < 0.0f ? m.friction : m.staticFriction;
  };
  pair.hasSurface =
      hasSurface(world.shapes[pair.shapes[0]].settings) || hasSurface(world.shapes[pair.shapes[1]].settings)
          ? 1
          : 0;
  float push = kMaxPushSpeed;
  for (const uint32_t body : pair.bodies) {
    const BodySettings& settings = world.bodySettings[body];
    if (settings.type == BodyType::Dynamic) push = minOf(push, settings.maxDepenetrationSpeed);
  }
  return minOf(
      Float4{combine(a.friction, b.friction, a.frictionCombine, b.frictionCombine),
             combine(holding(a), holding(b), a.frictionCombine, b.frictionCombine),
             combine(a.restitution, b.restitution, a.restitutionCombine, b.restitutionCombine), push},
      splat(1e6f));
}

SCREE_INLINE Float4 mixShapes(const World& world, Pair& pair) {
  return mix(world, pair, world.shapes[pair.shapes[0]].settings.material,
             world.shapes[pair.shapes[1]].settings.material);
}

bool hasPartMaterials(const World& world, uint32_t shape) {
  return isComposite(world.placements[shape].geometry) && hasMaterials(viewOf(world, shape));
}

/// The mean over a patch's points, which are relative to `center`, of the mix of the parts that meet at each.
[[gnu::noinline, gnu::cold]] Float4 mixParts(const World& world, Pair& pair, const Patch& patch,
                                             const Vec3& center) {
  Float4 sum{};
  for (uint32_t i = 0; i < patch.count; ++i) {
    const ContactPoint& point = patch.points[i];
    Material materials[2];
    for (uint32_t side = 0; side < 2; ++side) {
      Material& material = materials[side] = world.shapes[pair.shapes[side]].settings.material;
      if (!hasPartMaterials(world, pair.shapes[side])) continue;
      const BlockMaterial own =
          materialAt(viewOf(world, pair.shapes[side]), center, side == 0 ? patch.normal : -patch.normal,
                     point.position, side == 0 ? point.separation : 0.0f);
      if (own.friction >= 0.0f) material.friction = material.staticFriction = own.friction;
      if (own.restitution >= 0.0f) material.restitution = own.restitution;
    }
    sum += mix(world, pair, materials[0], materials[1]);
  }
  return sum / static_cast<float>(patch.count);
}

void keepDeepestPoint(Patch& patch) {
  for (uint32_t i = 1; i < patch.count; ++i) {
    if (patch.points[i].separation < patch.points[0].separation) patch.points[0] = patch.points[i];
  }
  patch.count = 1;
}

/// What a manifold hands on to the next: the friction and twist impulses, and one for each new point.
struct Impulses {
  Float4 friction{};
  Float4 normal{};
};

/// Each old point's impulse goes to the nearest new one, so that the total is kept whichever features
/// changed.
SCREE_INLINE Impulses carryOver(const Manifold& old, const Patch& patch) {
  Impulses carried;
  if (old.patch.count == 0 || dot(old.patch.normal, patch.normal) < kSimilarNormal) return carried;
  carried.friction = load4(&old.frictionImpulse);
  const Mask4 lanes{0, 1, 2, 3};
  if (patch.count == 1) {
    const Float4 impulses = keep(lanes < static_cast<int32_t>(old.patch.count), load4(old.impulses));
    carried.normal[0] = impulses[0] + impulses[1] + impulses[2] + impulses[3];
    return carried;
  }
  const ContactPoint* points = patch.points;
  assert(patch.count > 1 && patch.count <= 4);
  const uint32_t last = patch.count - 1;
  const Vec3x4 positions =
      transpose(load4(points), load4(points + 1), load4(points + (last < 2 ? last : 2)), load4(points + last))
          .xyz();
  for (uint32_t i = 0; i < old.patch.count; ++i) {
    const Vec3x4 offsets = positions - splat(old.patch.points[i].position);
    const Float4 squared = dot(offsets, offsets);
    const int nearest = __builtin_ctz(laneBits(squared == smallest(squared)) | 1u << last);
    carried.normal += keep(lanes == nearest, splat(old.impulses[i]));
  }
  return carried;
}

SCREE_INLINE void shiftPoints(Patch& patch, const Vec3& shift) {
  for (uint32_t i = 0; i < patch.count; ++i) patch.points[i].position += shift;
}

SCREE_INLINE void fill(Manifold& manifold, const Patch& patch, const Vec3& offset, const Impulses& impulses) {
  manifold.patch.normal = patch.normal;
  manifold.patch.count = patch.count;
  for (uint32_t i = 0; i < patch.count; ++i) manifold.patch.points[i] = patch.points[i];
  manifold.offset = offset;
  store4(&manifold.frictionImpulse, impulses.friction);
  store4(manifold.impulses, impulses.normal);
  store4(manifold.stepImpulses, Float4{});
}

/// The centre of mass, without a look at the body where the shape tells.
SCREE_INLINE Vec3 centerOf(const World& world, const Placement& placement) {
  const bool round = (world.headers[placement.body].flags & kBodyRound) != 0;
  return round ? placement.pose.position : worldCenter(world, placement.body);
}

SCREE_INLINE bool isCentral(const World& world, const Pair& pair) {
  const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
  constexpr uint16_t kSimple = kBodyRound | kBodyUpright;
  return (b.flags & kSimple) != 0 && ((a.flags & kSimple) != 0 || a.type != BodyType::Dynamic);
}

/// Whether a pair is tested ahead, where this step takes it, and so caught before it sinks in. That pays
/// where one side cannot give way, and where they must rebound from the surface. A character is ahead
/// already.
SCREE_INLINE bool looksAhead(const World& world, const Pair& pair) {
  const BodyHeader& first = world.headers[pair.bodies[0]];
  if (first.type != BodyType::Dynamic)
    return pair.kind == PairKind::Contact && (first.flags & kBodyWalks) == 0;
  return world.placements[pair.shapes[0]].bouncy || world.placements[pair.shapes[1]].bouncy;
}

/// How the second body will move against the first in this step, as far as sweeps leave to contacts.
SCREE_INLINE Vec3 approachOf(const World& world, const Pair& pair, float dt) {
  const Vec3 motion =
      (world.motions[pair.bodies[1]].linearVelocity - world.motions[pair.bodies[0]].linearVelocity) * dt;
  const float reach = innerRadius(world.placements[pair.shapes[1]].geometry), distance = length(motion);
  return distance > kContactMargin ? motion * minOf(1.0f, 0.9f * reach / distance) : kZero;
}

/// Converts a contact found at the predicted pose into a speculative contact at the current pose.
/// Returns false if the shapes do not collide along `motion`.
bool toSpeculativeContact(Patch& patch, const Vec3& motion) {
  const float closing = -dot(patch.normal, motion);
  bool meets = false;
  for (uint32_t i = 0; i < patch.count; ++i) {
    meets = meets || patch.points[i].separation < 0.0f;
    patch.points[i].separation = maxOf(0.0f, patch.points[i].separation + closing);
  }
  return meets && closing > 0.0f;
}

/// The contacts of a pair with a composite, were its second shape further by `shift`.
[[gnu::noinline]] float findPatchesAt(const World& world, const Pair& pair, const Vec3& shift,
                                      PatchSet& contact) {
  const Placement& b = world.placements[pair.shapes[1]];
  const Transform pose{b.pose.position + shift, b.pose.rotation};
  const Vec3 up = unitOr(kZero - world.settings.gravity, kZero);
  if (isComposite(b.geometry))
    return collideGrid(viewOf(world, pair.shapes[0]), viewOf(world, pair.shapes[1]), shift, up, contact);
  const float gap =
      collideComposite(viewOf(world, pair.shapes[0]), b.geometry, pose, kContactMargin, up, contact);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < contact.count; ++i) {
    Patch& patch = contact.patches[i];
    hideSeam(world, pair, pose.position, patch);
    if (patch.count > 0 && (shift == kZero || toSpeculativeContact(patch, shift)))
      contact.patches[kept++] = patch;
  }
  contact.count = kept;
  return gap;
}

void findCompositePatches(const World& world, const Pair& pair, const Vec3& approach, PatchSet& contact,
                          float& gap) {
  // A grid on the second side looks ahead by itself.
  const bool isGrid = isComposite(world.placements[pair.shapes[1]].geometry);
  gap = findPatchesAt(world, pair, isGrid ? approach : kZero, contact);
  if (!isGrid && contact.count == 0 && approach != kZero && gap <= length(approach))
    findPatchesAt(world, pair, approach, contact);
}

[[gnu::noinline]] bool updateCompositeContact(World& world, Pair& pair, const Vec3& approach, float& gap) {
  PatchSet contact;
  findCompositePatches(world, pair, approach, contact, gap);
  if (contact.count == 0) return false;
  const Placement& shape = world.placements[pair.shapes[1]];
  const bool patchy = hasPartMaterials(world, pair.shapes[0]) || hasPartMaterials(world, pair.shapes[1]);
  Manifold& first = world.manifolds[pair.data];
  const bool stale = (pair.flags & kMaterialStale) != 0;
  const Float4 plain = stale ? mixShapes(world, pair) : load4(&first.friction);
  const Vec3 center = centerOf(world, shape), offset = center - worldCenter(world, pair.bodies[0]);
  const bool central = isCentral(world, pair);
  pair.kernel = central ? kCentralManifolds : kPerManifold;

  Impulses impulses[kMaxPatches];
  Float4 materials[kMaxPatches];
  for (uint32_t i = 0; i < contact.count; ++i) {
    shiftPoints(contact.patches[i], shape.pose.position - center);
    materials[i] = patchy ? mixParts(world, pair, contact.patches[i], center) : plain;
    if (central) keepDeepestPoint(contact.patches[i]);
  }
  for (uint32_t index = (pair.flags & kFound) != 0 ? pair.data : kNone; index != kNone;) {
    const Manifold& old = world.manifolds[index];
    if (old.patch.count == 0) break;
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < contact.count; ++i) {
      if (dot(contact.patches[i].normal - contact.patches[nearest].normal, old.patch.normal) > 0.0f)
        nearest = i;
    }
    const Impulses carried = carryOver(old, contact.patches[nearest]);
    impulses[nearest].friction += carried.friction;
    impulses[nearest].normal += carried.normal;
    index = old.next;
  }

  uint32_t index = pair.data, filled = 0;
  for (; filled < contact.count && index != kNone; ++filled) {
    Manifold& manifold = world.manifolds[index];
    fill(manifold, contact.patches[filled], offset, impulses[filled]);
    store4(&manifold.friction, materials[filled]);
    index = manifold.next;
  }
  if (index != kNone) world.manifolds[index].patch.count = 0;
  if (filled < contact.count) pair.flags |= kNeedsRoom;
  // Mixed materials stay stale, so that they are not taken for the plain one once the composite has none.
  pair.flags = patchy ? pair.flags | kMaterialStale : pair.flags & ~kMaterialStale;
  return true;
}

/// Checks a patch, or the lack of one, against where `approach` takes the second shape. That finds what it is
/// about to hit, and clears it of an edge that it only passes, such as the rim of the next tile of a floor.
[[gnu::noinline]] void lookAhead(const World& world, const Pair& pair, const Vec3& approach, float gap,
                                 Patch& patch) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const float depth = minOf(gap, 0.0f) - kGhostDepth;
  // A real overlap stands. The approach counts twice, since the last pass of a step looks a substep beyond
  // it.
  if (patch.count > 0 && (gap < -kSlop || gap + 2.0f * dot(patch.normal, approach) > depth)) return;
  Patch ahead;
  const float gapAhead = collideConvex(a.geometry, a.pose, b.geometry,
                                       {b.pose.position + approach, b.pose.rotation}, kContactMargin, ahead);
  hideSeam(world, pair, b.pose.position + approach, ahead);
  if (patch.count == 0) {
    if (gapAhead < depth && ahead.count > 0 && toSpeculativeContact(ahead, approach)) patch = ahead;
  } else if (gapAhead >= depth && (ahead.count == 0 || dot(ahead.normal, patch.normal) < 0.99999f)) {
    // What is left is a face that it slides along, or nothing.
    patch = ahead;
    if (ahead.count > 0 && absOf(dot(ahead.normal, approach)) > kGhostDepth) patch.count = 0;
  }
}

/// Shapes with one centre have no direction in which to part, and many would all take the same, and form a
/// row. So each body counts as a little off that centre, in a direction of its own.
[[gnu::cold, gnu::noinline]] void collideCoincident(const Placement& a, const Placement& b, Patch& patch) {
  const auto scatterOf = [](uint32_t id) {
    const uint32_t bits = (id * 0x9E3779B1u ^ id * 0x9E3779B1u >> 15) * 0x85EBCA6Bu;
    return Vec3(static_cast<float>(bits >> 22), static_cast<float>(bits >> 12 & 1023),
                static_cast<float>(bits >> 2 & 1023));
  };
  const Vec3 offset = (scatterOf(b.id) - scatterOf(a.id)) * (1e-5f * innerRadius(b.geometry));
  collideConvex(a.geometry, {kZero, a.pose.rotation}, b.geometry, {offset, b.pose.rotation}, kContactMargin,
                patch);
}

SCREE_INLINE bool updateConvexContact(World& world, Pair& pair, const Vec3& approach, float& gap) {
  const Placement &a = world.placements[pair.shapes[0]], &b = world.placements[pair.shapes[1]];
  const bool central = isCentral(world, pair);
  Patch patch;
  gap = collidePair(a.geometry, a.pose, b.geometry, b.pose, central, kContactMargin, patch,
                    (pair.flags & kFound) != 0 ? world.manifolds[pair.data].patch.normal : kZero);
  if (a.pose.position == b.pose.position && isDynamic(world, a.body)) collideCoincident(a, b, patch);
  hideSeam(world, pair, b.pose.position, patch);
  if (approach != kZero && gap <= length(approach)) lookAhead(world, pair, approach, gap, patch);
  if (patch.count == 0) return false;
  if (central) keepDeepestPoint(patch);
  pair.kernel = central ? uint8_t{kCentralKernel} : static_cast<uint8_t>(patch.count);
  const Vec3 center = centerOf(world, b);
  shiftPoints(patch, b.pose.position - center);
  Manifold& manifold = world.manifolds[pair.data];
  fill(manifold, patch, center - centerOf(world, a),
       (pair.flags & kFound) != 0 ? carryOver(manifold, patch) : Impulses{});
  if ((pair.flags & kMaterialStale) != 0) {
    store4(&manifold.friction, mixShapes(world, pair));
    pair.flags &= ~kMaterialStale;
  }
  return true;
}

/// For a pair whose second shape is a dynamic grid. It always looks ahead, by up to a cell: rough bodies that
/// sink in by more hook into each other.
[[gnu::noinline]] void updateGridContact(World& world, Pair& pair, float dt) {
  const float cellSize = world.placements[pair.shapes[1]].geometry.cellSize;
  const Vec3 motion =
      (world.motions[pair.bodies[1]].linearVelocity - world.motions[pair.bodies[0]].linearVelocity) * dt;
  const float distance = length(motion), ahead = minOf(distance, cellSize);
  const bool looks = distance > kContactMargin && (world.headers[pair.bodies[0]].flags & kBodyWalks) == 0;
  float gap = 0.0f;
  if (!updateCompositeContact(world, pair, looks ? motion * (ahead / distance) : kZero, gap)) {
    pair.flags &= ~kFound;
    postpone(world, pair, gap - kContactMargin - ahead);
    return;
  }
  pair.flags |= kFound;
  uint32_t points = 0;
  forEachManifold(world, pair, [&](const Manifold& manifold) { points += manifold.patch.count; });
  postpone(world, pair,
           minOf(kRecycleDistance, kRecycleShare * cellSize) * (points < 3 ? kRockingShare : 1.0f));
}

void testSolids(World& world, PairList& list, float dt) {
  pickDue(world, list);
  const Proxy* proxies = world.broadPhase.proxies.data();
  uint32_t changed = 0;
  for (const uint32_t index : list.picked) {
    Pair& pair = world.pairs[index];
    if ((pair.flags & kActive) == 0 && !overlaps(proxies[pair.shapes[0]], proxies[pair.shapes[1]])) {
      pair.flags |= kParted;
    } else {
      updateContact(world, pair, dt);
    }
    const bool switched = ((pair.flags & kFound) != 0) != ((pair.flags & kActive) != 0);
    if (switched || (pair.flags & (kParted | kNeedsRoom)) != 0) list.picked[changed++] = index;
  }
  list.picked.setSize(changed);
}

/// Whether a new contact wakes the side that sleeps. Something that does not move must have been put well
/// inside it.
bool disturbs(const World& world, const Pair& pair) {
  bool placed = false;
  for (const uint32_t body : pair.bodies) {
    const BodyHeader& header = world.headers[body];
    if (header.awakeIndex != kNone) return true;
    placed = placed || (header.type == BodyType::Dynamic && (header.flags & kBodyPlaced) != 0);
  }
  const Patch& patch = world.manifolds[pair.data].patch;
  for (uint32_t i = 0; i < patch.count && !placed; ++i) {
    if (patch.points[i].separation < -2.0f * kSlop) return true;
  }
  return false;
}

}  // namespace

void pickDue(const World& world, PairList& list) {
  const Pair* pairs = world.pairs.data();
  list.pick([&](uint32_t index) { return int{isShapePair(pairs[index].kind)} & isDue(world, pairs[index]); });
  const Placement* placements = world.placements.data();
  const Proxy* proxies = world.broadPhase.proxies.data();
  const Manifold* manifolds = world.manifolds.data();
  for (const uint32_t index : list.picked) {
    const Pair& pair = pairs[index];
    for (const uint32_t shape : pair.shapes) {
      prefetch(placements + shape);
      prefetch(proxies + shape);
    }
    if (pair.data != kNone) {
      prefetch(manifolds + pair.data);
    }
  }
}

void updateContact(World& world, Pair& pair, float dt) {
  const Geometry &a = world.placements[pair.shapes[0]].geometry,
                 &b = world.placements[pair.shapes[1]].geometry;
  pair.flags &= ~(kPairStale | kNeedsRoom);
  const bool underfoot = world.headers[pair.bodies[0]].type == BodyType::Kinematic &&
                         world.bodies[pair.bodies[0]].ignoredShapeId == world.placements[pair.shapes[1]].id;
  if (isComposite(b) && !underfoot) [[unlikely]]
    return updateGridContact(world, pair, dt);
  const bool ahead = !underfoot && looksAhead(world, pair);
  const Vec3 approach = ahead ? approachOf(world, pair, dt) : kZero;
  float gap = 0.0f;
  const bool found = !underfoot && (isComposite(a) ? updateCompositeContact(world, pair, approach, gap)
                                                   : updateConvexContact(world, pair, approach, gap));
  if (found) {
    pair.flags |= kFound;
    const float size = isConvex(a) ? minOf(innerRadius(a), innerRadius(b)) : innerRadius(b);
    const bool rocks = world.manifolds[pair.data].patch.count < 3 &&
                       (world.headers[pair.bodies[1]].flags & kBodyUpright) == 0;
    postpone(world, pair, minOf(kRecycleDistance, kRecycleShare * size) * (rocks ? kRockingShare : 1.0f));
  } else {
    pair.flags &= ~kFound;
    postpone(world, pair, ahead ? 0.5f * (gap - kContactMargin - length(approach)) : gap - kContactMargin);
  }
}

bool updateContacts(World& world, float dt) {
  const uint32_t partitions = world.awakePartitionCount();
  parallelFor(partitions, world.isBusy(),
              [&](uint32_t partition) { testSolids(world, world.partitions[partition + 1].solids, dt); });
  testSolids(world, world.partitions[0].solids, dt);

  bool roomy = true;
  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].solids.picked) {
      Pair& pair = world.pairs[index];
      if ((pair.flags & kParted) != 0) {
        removePair(world, index);
        continue;
      }
      while ((pair.flags & kNeedsRoom) != 0 && roomy) {
        roomy = addManifolds(world, index, 2);
        updateContact(world, pair, dt);
      }
      if ((pair.flags & kFound) == 0) {
        deactivate(world, pair);
      } else if ((pair.flags & kActive) == 0) {
        activate(world, pair);
        if ((pair.flags & kBothDynamic) != 0) foreseeStrain(world, pair, dt);
        if (!disturbs(world, pair)) continue;
        for (const uint32_t body : pair.bodies) {
          if (world.headers[body].awakeIndex == kNone) wake(world, body);
        }
      }
    }
  }
  return roomy;
}

}  // namespace scree
