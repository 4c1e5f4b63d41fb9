#include "solver/constraints.hpp"

#include <span>

#include "dynamics/body_motion.hpp"

namespace scree {

void collectConstraints(World& world, uint32_t partition, PartitionConstraints& constraints) {
  Constraint* const list = constraints.list.data();
  const uint32_t capacity = constraints.list.capacity();
  uint32_t count = 0;
  bool hasLinks = false, hasJoints = false;
  uint8_t staticRanks[kPartitionSize] = {};
  const PairList& owned = world.partitions[partition + 1].solids;
  const std::span active(owned.pairs.data(), owned.activeCount);
  for (const uint32_t index : active) prefetch(&world.pairs[index]);
  for (const uint32_t index : active) {
    const Pair& pair = world.pairs[index];
    const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
    const bool firstFixed = a.type != BodyType::Dynamic || a.awakeIndex == kNone;
    const bool secondFixed = b.type != BodyType::Dynamic || b.awakeIndex == kNone;
    if (secondFixed && (firstFixed || pair.kind != PairKind::Joint)) continue;
    hasLinks = hasLinks || (!firstFixed && !secondFixed);
    uint32_t colour = pair.colour, kernel = pair.kernel, rank = 0;
    uint32_t flags =
        (firstFixed ? Constraint::kFirstFixed : 0) | (secondFixed ? Constraint::kSecondFixed : 0);
    if (colour == kOverflowColour || kernel >= kKernelCount) flags |= Constraint::kSharesBodies;
    const auto add = [&](void* record) {
      if (count < capacity) {
        list[count] = {record,
                       a.awakeIndex,
                       b.awakeIndex,
                       nullptr,
                       nullptr,
                       static_cast<uint8_t>(colour),
                       static_cast<uint8_t>(kernel),
                       static_cast<uint8_t>(rank++),
                       static_cast<uint8_t>(flags)};
      }
      ++count;
    };
    if (pair.kind != PairKind::Contact) {
      hasJoints = hasJoints || pair.kind == PairKind::Joint;
      add(pair.kind == PairKind::Joint ? static_cast<void*>(&world.joints[pair.data])
                                       : &world.wheels[pair.data]);
      continue;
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
      add(manifold);
    } while (many && (manifold = nextManifold(world, *manifold)) != nullptr);
  }
  constraints.wanted = count;
  constraints.list.setSize(count <= capacity ? count : 0);
  constraints.hasLinks = hasLinks;
  constraints.hasJoints = hasJoints;
}

}  // namespace scree
