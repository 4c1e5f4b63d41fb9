#include "solver/constraints.hpp"

#include <span>

#include "dynamics/body_motion.hpp"

namespace scree {
namespace {

struct Collector {
  World& world;
  PartitionConstraints& constraints;
  /// By body of the partition: how many static contacts it has so far.
  uint8_t staticRanks[kPartitionSize] = {};

  /// Adds the constraints of any pair to the `count` that there are, and returns the new count.
  [[gnu::noinline]] uint32_t add(uint32_t index, uint32_t count) {
    const Pair& pair = world.pairs[index];
    const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
    const bool firstFixed = a.type != BodyType::Dynamic || a.awakeIndex == kNone;
    const bool secondFixed = b.type != BodyType::Dynamic || b.awakeIndex == kNone;
    if (secondFixed && (firstFixed || pair.kind != PairKind::Joint)) return count;
    uint32_t colour = pair.colour, kernel = pair.kernel, rank = 0;
    uint32_t flags =
        (firstFixed ? Constraint::kFirstFixed : 0) | (secondFixed ? Constraint::kSecondFixed : 0);
    if (flags == 0) {
      constraints.hasLinks = true;
    } else if (a.awakeIndex != kNone && b.awakeIndex != kNone) {
      flags |= Constraint::kNeedsCopy;
    }
    if (colour == kOverflowColour || kernel >= kKernelCount) flags |= Constraint::kSharesBodies;
    const auto push = [&](void* record) {
      if (count < constraints.list.capacity())
        constraints.list.data()[count].set(record, a.awakeIndex, b.awakeIndex, colour, kernel, rank++, flags);
      ++count;
    };
    if (pair.kind != PairKind::Contact) {
      if (pair.kind == PairKind::Joint) constraints.hasJoints = true;
      push(pair.kind == PairKind::Joint ? static_cast<void*>(&world.joints[pair.data])
                                        : &world.wheels[pair.data]);
      return count;
    }
    if (firstFixed) colour = kStaticContacts;
    if (pair.hasSurface != 0 || pushesWithLimitedForce(world, pair.bodies[0]))
      flags |= Constraint::kHasExtras;
    // Only a pair that may have many manifolds looks into them here.
    const bool many = pair.kernel >= kKernelCount;
    Manifold* manifold = &firstManifold(world, pair);
    do {
      if (many) {
        if (manifold->count == 0) break;
        kernel = pair.kernel == kCentralManifolds ? uint32_t{kCentralKernel} : manifold->count;
      }
      if (firstFixed) rank = staticRanks[b.awakeIndex % kPartitionSize]++;
      if ((flags & Constraint::kHasExtras) != 0) manifold->pair = index;
      push(manifold);
    } while (many && (manifold = nextManifold(world, *manifold)) != nullptr);
    return count;
  }

  /// Does what `add` would for the pairs from `next` on, in a third of the instructions, and returns the
  /// first that is not usual. A usual pair is a contact of one manifold and no extras, either of two awake
  /// dynamic bodies with a colour or of one with a static body. `to` has room for them all.
  [[gnu::noinline]] const uint32_t* addUsual(const uint32_t* next, const uint32_t* end, Constraint* to) {
    const Pair* const pairs = world.pairs.data();
    const BodyHeader* const headers = world.headers.data();
    Manifold* const manifolds = world.manifolds.data();
    ShortManifold* const shortManifolds = world.shortManifolds.data();
    uint32_t allStatic = 1;
    for (; next != end; ++next, ++to) {
      const Pair& pair = pairs[*next];
      const BodyHeader& a = headers[pair.bodies[0]];
      const uint32_t first = a.awakeIndex, second = headers[pair.bodies[1]].awakeIndex;
      const uint32_t kernel = pair.kernel, colour = pair.colour;
      // A number, since in a pile a branch on it would be mispredicted.
      const uint32_t isStatic = first == kNone ? 1 : 0;
      if (!isContactKernel(kernel) || pair.hasSurface != 0 || a.type == BodyType::Kinematic ||
          second == kNone || isStatic != (colour == kOverflowColour ? 1 : 0))
        break;
      void* const record =
          pair.isShort != 0 ? static_cast<void*>(shortManifolds + pair.data) : manifolds + pair.data;
      const uint32_t rank = staticRanks[second % kPartitionSize];
      staticRanks[second % kPartitionSize] = static_cast<uint8_t>(rank + isStatic);
      static_assert(kStaticContacts == kOverflowColour + 1);
      to->set(record, first, second, colour + isStatic, kernel, rank * isStatic,
              (Constraint::kFirstFixed | Constraint::kSharesBodies) * isStatic);
      allStatic &= isStatic;
    }
    if (allStatic == 0) constraints.hasLinks = true;
    return next;
  }
};

}  // namespace

void collectConstraints(World& world, uint32_t partition, PartitionConstraints& constraints) {
  const uint32_t capacity = constraints.list.capacity();
  constraints.hasLinks = constraints.hasJoints = false;
  Collector collector{world, constraints};
  const PairList& owned = world.partitions[partition + 1].solids;
  const uint32_t *next = owned.pairs.data(), *const end = next + owned.activeCount;
  const Pair* const pairs = world.pairs.data();
  for (const uint32_t index : std::span(next, end)) prefetch(pairs + index);
  uint32_t count = 0;
  while (next != end) {
    if (isContactKernel(pairs[*next].kernel) && count + static_cast<uint32_t>(end - next) <= capacity) {
      const uint32_t* const stop = collector.addUsual(next, end, constraints.list.data() + count);
      count += static_cast<uint32_t>(stop - next);
      next = stop;
      if (next == end) break;
    }
    count = collector.add(*next++, count);
  }
  constraints.wanted = count;
  constraints.list.setSize(count <= capacity ? count : 0);
}

}  // namespace scree
