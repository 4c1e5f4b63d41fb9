#include "solver/plan.hpp"

#include "solver/kernels.hpp"

namespace scree {
namespace {

/// A body's supports are dealt to this many lists in turn, so that those in a row are seldom of the same
/// body.
constexpr uint32_t kRanks = 4;
constexpr uint32_t kGroupCount = kColourCount + kRanks;

/// Chains a block's constraints by colour or rank, and by kernel.
struct Lists {
  BlockPlan::Item* items;
  uint32_t capacity;
  uint32_t count = 0;
  /// For each group, the kernels that it has, a bit each. Only those have a head.
  uint16_t kernels[kGroupCount] = {};
  uint32_t heads[kGroupCount][kKernelCount];

  SCREE_INLINE void add(uint32_t group, uint32_t kernel, void* constraint, const void* first,
                        SolverBody* second) {
    if (count < capacity) {
      const bool known = ((kernels[group] >> kernel) & 1) != 0;
      items[count] = {constraint, first, second, known ? heads[group][kernel] : kNone};
      heads[group][kernel] = count;
      kernels[group] |= 1u << kernel;
    }
    ++count;
  }
};

/// Packs constraints four to a row. Past the end of the room it only counts.
class Packer {
 public:
  Packer(const Lists& lists, Array<Float4>& rows)
      : lists(lists), rows(rows.data()), capacity(rows.capacity()) {}

  /// Contacts with fewer points fill up an open row of more, so the general kernels must come in falling
  /// order.
  void pack(uint32_t group, uint32_t kernel) {
    if (((lists.kernels[group] >> kernel) & 1) == 0) return;
    const bool twoSided = group < kColourCount, mayRepeat = group >= kColourCount - 1;
    const bool general = kernel != kCentralKernel && kernel < kJointKernel;
    if (lanes < 4 && kernel != row->kernel &&
        !(general && row->kernel < kJointKernel && row->kernel > kernel))
      close();
    const uint32_t size = rowSize(kernel, twoSided);
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a kernel whose bit is set has a head.
    for (uint32_t index = lists.heads[group][kernel]; index != kNone; index = lists.items[index].next) {
      const BlockPlan::Item& item = lists.items[index];
      auto* first = static_cast<SolverBody*>(const_cast<void*>(item.first));
      if (lanes == 4 || (mayRepeat && repeats(twoSided ? first : nullptr, item.second))) {
        row = used + size <= capacity ? reinterpret_cast<BatchHeader*>(rows + used) : &spare;
        used += size;
        row->size = static_cast<uint16_t>(size);
        row->kernel = static_cast<uint8_t>(kernel);
        row->bothDynamic = twoSided;
        for (int lane = 0; lane < 4; ++lane) setLane(lane, item, first);
        lanes = 1;
      } else {
        setLane(lanes++, item, first);
      }
    }
  }

  /// Returns where the next row starts.
  uint32_t close() {
    lanes = 4;
    return used;
  }

 private:
  SCREE_INLINE void setLane(int lane, const BlockPlan::Item& item, SolverBody* first) {
    row->bodiesA[lane] = first;
    row->bodiesB[lane] = item.second;
    row->manifolds[lane] = static_cast<Manifold*>(item.constraint);
  }

  [[nodiscard]] SCREE_INLINE bool repeats(const SolverBody* first, const SolverBody* second) const {
    bool found = false;
    for (int lane = 0; lane < 4; ++lane) {
      found |= row->bodiesB[lane] == second;
      if (first != nullptr)
        found |= row->bodiesB[lane] == first || row->bodiesA[lane] == first || row->bodiesA[lane] == second;
    }
    return found;
  }

  const Lists& lists;
  Float4* rows;
  uint32_t capacity;
  uint32_t used = 0;
  BatchHeader spare{};
  BatchHeader* row = &spare;
  int lanes = 4;
};

}  // namespace

void planBlock(World& world, uint32_t block, SolverBody* bodies, SolverBody* still, BlockPlan& plan) {
  Lists lists;  // NOLINT(*-member-init): heads are set as they are needed
  lists.items = plan.items.data();
  lists.capacity = plan.items.capacity();
  uint8_t ranks[kPartitionSize] = {};
  plan.hasJoints = false;
  PairList& list = world.partitions[block + 1].solids;
  list.pick([pairs = world.pairs.data()](uint32_t index) { return (pairs[index].flags & kActive) != 0; });
  for (const uint32_t index : list.picked) {
    const Pair& pair = world.pairs[index];
    const BodyHeader &a = world.headers[pair.bodies[0]], &b = world.headers[pair.bodies[1]];
    if (pair.kind == PairKind::Joint) {
      if ((a.type != BodyType::Dynamic || a.awakeIndex == kNone) &&
          (b.type != BodyType::Dynamic || b.awakeIndex == kNone))
        continue;
      lists.add(pair.colour, pair.kernel, &world.joints[pair.data],
                a.awakeIndex != kNone ? bodies + a.awakeIndex : still,
                b.awakeIndex != kNone ? bodies + b.awakeIndex : still);
      plan.hasJoints = true;
    } else if ((pair.flags & kBothDynamic) != 0) {
      lists.add(pair.colour, pair.kernel, &world.manifolds[pair.data], bodies + a.awakeIndex,
                bodies + b.awakeIndex);
    } else if (b.awakeIndex != kNone) {
      const BodyMotion* carrier = a.awakeIndex != kNone ? &world.motions[pair.bodies[0]] : nullptr;
      forEachManifold(world, pair, [&](Manifold& manifold) {
        const uint32_t kernel = pair.kernel == kPerManifold ? manifold.patch.count : pair.kernel;
        lists.add(kColourCount + ranks[b.awakeIndex % kPartitionSize]++ % kRanks, kernel, &manifold, carrier,
                  bodies + b.awakeIndex);
      });
    }
  }
  plan.itemsWanted = lists.count;

  Packer packer(lists, plan.rows);
  for (uint32_t colour = 0; colour < kColourCount; ++colour) {
    plan.starts[colour] = packer.close();
    if (lists.kernels[colour] == 0) continue;
    for (uint32_t kernel = kKernelCount; kernel-- > 0;) packer.pack(colour, kernel);
  }
  plan.starts[kColourCount] = packer.close();
  for (uint32_t kernel = kMaxPoints + 1; kernel-- > 0;) {
    for (uint32_t rank = 0; rank < kRanks; ++rank) packer.pack(kColourCount + rank, kernel);
  }
  plan.rowsWanted = plan.starts[kColourCount + 1] = packer.close();
}

}  // namespace scree
