#include "solver/batching.hpp"

#include "solver/kernels.hpp"

namespace scree {
namespace {

using Item = PartitionPlan::Item;

/// A colour keeps constraints of one body apart, but the manifolds of one pair share a colour, and static
/// contacts have none. Those are dealt to this many lists in turn, their ranks, so that neighbours in a list
/// seldom share a body and batches fill up.
constexpr uint32_t kRanks = 4;
constexpr uint32_t kEndOfList = kNone >> 1;

/// A partition's constraints, in one linked list for each colour, kernel and rank.
struct Lists {
  Item* items;
  uint32_t capacity;
  uint32_t count = 0;
  /// For each colour, the lists that it has, a bit each. Only those have a head.
  uint64_t used[kColourCount + 1] = {};
  uint32_t heads[kColourCount + 1][kRanks * kKernelCount];

  static_assert(kRanks * kKernelCount <= 64);

  SCREE_INLINE static uint32_t listOf(uint32_t kernel, uint32_t rank) { return rank * kKernelCount + kernel; }

  [[nodiscard]] SCREE_INLINE uint32_t headOf(uint32_t colour, uint32_t list) const {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): a list whose bit is set has a head.
    return ((used[colour] >> list) & 1) != 0 ? heads[colour][list] : kEndOfList;
  }
  [[nodiscard]] SCREE_INLINE bool hasRanks(uint32_t colour) const {
    return used[colour] >> kKernelCount != 0;
  }

  /// Past the end of the room it only counts.
  SCREE_INLINE void add(uint32_t colour, uint32_t kernel, uint32_t rank, void* constraint, const void* first,
                        SolverBody* second, bool limitedPush = false) {
    if (count < capacity) {
      const uint32_t list = listOf(kernel, rank % kRanks);
      items[count] = {constraint, first, second, headOf(colour, list), limitedPush};
      heads[colour][list] = count;
      used[colour] |= uint64_t{1} << list;
    }
    ++count;
  }
};

/// Packs constraints four to a batch. Past the end of the room it only counts.
class Packer {
 public:
  Packer(const Lists& lists, Array<Float4>& room)
      : lists(lists), room(room.data()), capacity(room.capacity()) {}

  /// Returns where the next colour starts.
  uint32_t packColour(uint32_t colour) {
    if (lists.used[colour] == 0) return used;
    const uint32_t ranks = lists.hasRanks(colour) ? kRanks : 1;
    const bool mayShareBodies = ranks > 1 || colour >= kOverflowColour;
    // In falling order, so that a manifold of fewer points can fill up a batch that has room for more.
    for (uint32_t kernel = kKernelCount; kernel-- > 0;) {
      for (uint32_t rank = 0; rank < ranks; ++rank) {
        packList(lists.headOf(colour, Lists::listOf(kernel, rank)), kernel, colour != kStaticContacts,
                 mayShareBodies);
      }
    }
    lanes = 4;
    return used;
  }

 private:
  void packList(uint32_t head, uint32_t kernel, bool bothDynamic, bool mayShareBodies) {
    if (head == kEndOfList) return;
    if (kernel != batch->kernel && !(isGeneralKernel(kernel) && isGeneralKernel(batch->kernel))) lanes = 4;
    const uint32_t size = batchSize(kernel, bothDynamic);
    for (uint32_t index = head; index != kEndOfList; index = lists.items[index].next) {
      const Item& item = lists.items[index];
      if (lanes < 4 && !(mayShareBodies && sharesBody(item))) {
        setLane(lanes++, item);
        continue;
      }
      batch = used + size <= capacity ? reinterpret_cast<BatchHeader*>(room + used) : &spare;
      used += size;
      batch->size = static_cast<uint16_t>(size);
      batch->kernel = static_cast<uint8_t>(kernel);
      batch->bothDynamic = bothDynamic;
      batch->limitedPushLanes = 0;
      for (int lane = 0; lane < 4; ++lane) setLane(lane, item);
      lanes = 1;
    }
  }

  SCREE_INLINE void setLane(int lane, const Item& item) {
    batch->bodiesA[lane] = static_cast<SolverBody*>(const_cast<void*>(item.first));
    batch->bodiesB[lane] = item.second;
    batch->manifolds[lane] = static_cast<Manifold*>(item.constraint);
    batch->limitedPushLanes = (batch->limitedPushLanes & ~(1u << lane)) | uint32_t{item.limitedPush} << lane;
  }

  /// Whether the open batch has a body that the item writes to.
  [[nodiscard]] SCREE_INLINE bool sharesBody(const Item& item) const {
    bool found = false;
    for (int lane = 0; lane < 4; ++lane) {
      const SolverBody *a = batch->bodiesA[lane], *b = batch->bodiesB[lane];
      found |= b == item.second;
      if (batch->bothDynamic) found |= b == item.first || a == item.first || a == item.second;
    }
    return found;
  }

  const Lists& lists;
  Float4* room;
  uint32_t capacity;
  uint32_t used = 0;
  BatchHeader spare{};
  BatchHeader* batch = &spare;
  /// How many lanes of `batch` are taken. Four closes it.
  int lanes = 4;
};

/// Calls `visit(manifold, kernel)` for each manifold of an active contact.
template <class Visit>
SCREE_INLINE void forEachManifoldAndKernel(World& world, const Pair& pair, const Visit& visit) {
  if (pair.kernel < kKernelCount) {
    visit(world.manifolds[pair.data], pair.kernel);
    return;
  }
  forEachManifold(world, pair, [&](Manifold& manifold) {
    visit(manifold, pair.kernel == kCentralManifolds ? kCentralKernel : manifold.patch.count);
  });
}

}  // namespace

void planPartition(World& world, uint32_t partition, SolverBody* bodies, SolverBody* still,
                   PartitionPlan& plan) {
  Lists lists;  // NOLINT(*-member-init): heads are set as they are needed
  lists.items = plan.items.data();
  lists.capacity = plan.items.capacity();
  uint8_t staticRanks[kPartitionSize] = {};
  plan.hasJoints = false;
  PairList& list = world.partitions[partition + 1].solids;
  list.pick([pairs = world.pairs.data()](uint32_t index) { return (pairs[index].flags & kActive) != 0; });
  for (const uint32_t index : list.picked) {
    const Pair& pair = world.pairs[index];
    const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
    SolverBody* first = a.awakeIndex != kNone ? bodies + a.awakeIndex : still;
    SolverBody* second = b.awakeIndex != kNone ? bodies + b.awakeIndex : still;
    if (pair.kind == PairKind::Joint) {
      if ((a.type != BodyType::Dynamic || first == still) && (b.type != BodyType::Dynamic || second == still))
        continue;
      lists.add(pair.colour, pair.kernel, 0, &world.joints[pair.data], first, second);
      plan.hasJoints = true;
    } else if (pair.kind == PairKind::Wheel) {
      if (second != still) lists.add(pair.colour, kWheelKernel, 0, &world.wheels[pair.data], first, second);
    } else if ((pair.flags & kBothDynamic) != 0) {
      uint32_t rank = 0;
      forEachManifoldAndKernel(world, pair, [&](Manifold& manifold, uint32_t kernel) {
        lists.add(pair.colour, kernel, rank++, &manifold, first, second);
      });
    } else if (second != still) {
      const bool limitedPush = pushesWithLimitedForce(world, pair.bodies[0]);
      const BodyMotion* kinematic = first != still || limitedPush ? &world.motions[pair.bodies[0]] : nullptr;
      forEachManifoldAndKernel(world, pair, [&](Manifold& manifold, uint32_t kernel) {
        lists.add(kStaticContacts, kernel, staticRanks[b.awakeIndex % kPartitionSize]++, &manifold, kinematic,
                  second, limitedPush);
      });
    }
  }
  plan.itemsWanted = lists.count;

  Packer packer(lists, plan.batches);
  for (uint32_t colour = 0; colour <= kStaticContacts; ++colour)
    plan.starts[colour + 1] = packer.packColour(colour);
  plan.batchesWanted = plan.starts[kStaticContacts + 1];
}

}  // namespace scree
