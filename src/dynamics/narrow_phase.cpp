#include "dynamics/narrow_phase.hpp"

#include "dynamics/contacts.hpp"
#include "dynamics/events.hpp"
#include "dynamics/manifolds.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/refinement.hpp"
#include "dynamics/sleep.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

/// With fewer pairs to look at, threads do not pay.
constexpr uint32_t kFewTriggers = 512;

/// Whether a new contact wakes the side that sleeps. Something that does not move must have been put well
/// inside it.
bool disturbs(const World& world, const Pair& pair) {
  bool placed = false;
  for (const uint32_t body : pair.bodies) {
    const BodyHeader& header = world.headers[body];
    if (header.awakeIndex != kNone) return true;
    placed = placed || (header.type == BodyType::Dynamic && (header.flags & kBodyPlaced) != 0);
  }
  return !placed && deepestOf(firstManifold(world, pair)) < -2.0f * kSlop;
}

/// Tests the solids or the triggers of each partition. Only the solids of awake bodies get a stock.
void testPartitions(World& world, PairList Partition::* list, bool shared, float dt) {
  parallelFor(world.awakePartitionCount(), shared, [&](uint32_t partition) {
    testPairs(world, world.partitions[partition + 1].*list, dt,
              list == &Partition::solids ? stockOf(world, partition) : ManifoldStock{});
  });
  testPairs(world, world.partitions[0].*list, dt, {});
}

}  // namespace

bool updateContacts(World& world, float dt) {
  const uint32_t partitions = world.awakePartitionCount();
  testPartitions(world, &Partition::solids, world.isBusy(), dt);
  // Room for all at once, since each growth copies the manifolds into pages that the system has yet to map.
  uint32_t wanting[2] = {};
  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].solids.picked) {
      const Pair& pair = world.pairs[index];
      wanting[pair.data == kNone ? pair.isShort : 0] += (pair.flags & kNeedsRoom) != 0 ? 1 : 0;
    }
  }
  bool roomy = restock(world, wanting);
  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].solids.picked) {
      Pair& pair = world.pairs[index];
      if ((pair.flags & kParted) != 0) {
        removePair(world, index);
        continue;
      }
      if ((pair.flags & kNeedsRoom) != 0 && !updateContact(world, pair, dt, nullptr)) roomy = false;
      if ((pair.flags & kFound) == 0) {
        // Only two dynamic bodies give theirs back: one that bounces off the ground is soon there again.
        if ((pair.flags & kBothDynamic) != 0) removeManifolds(world, pair);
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

bool updateTriggers(World& world) {
  const uint32_t partitions = world.awakePartitionCount();
  uint32_t pairs = 0;
  for (uint32_t partition = 1; partition <= partitions; ++partition)
    pairs += world.partitions[partition].triggers.pairs.size();
  testPartitions(world, &Partition::triggers, pairs > kFewTriggers, 0.0f);

  bool roomy = true;
  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].triggers.picked) {
      Pair& pair = world.pairs[index];
      if ((pair.flags & kParted) != 0) {
        removePair(world, index);
      } else if (pair.kind == PairKind::Sensed) {
        if (!updateContact(world, pair, 0.0f, nullptr)) roomy = false;
      } else if ((pair.flags & kFound) == 0) {
        endTouch(world, pair);
      }
    }
  }
  if (!recordTriggerStays(world)) roomy = false;
  for (uint32_t partition = 0; partition <= partitions; ++partition) {
    for (const uint32_t index : world.partitions[partition].triggers.picked) {
      Pair& pair = world.pairs[index];
      if (pair.kind != PairKind::Trigger || (pair.flags & kFound) == 0 || beginTouch(world, index)) continue;
      pair.flags |= kPairStale;
      roomy = false;
    }
  }
  return roomy;
}

}  // namespace scree
