#include "solver/batching.hpp"

#include <utility>

#include "solver/bodies/integrate.hpp"
#include "solver/kernels.hpp"

namespace scree {
namespace {

/// A colour keeps constraints of one body apart, but the manifolds of one pair share a colour, and static
/// contacts have none. Those are dealt to this many lists in turn, their ranks, so that neighbours in a list
/// seldom share a body and batches fill up.
constexpr uint32_t kRanks = 4;

/// A group's constraints, in one linked list for each colour, kernel and rank.
struct Lists {
  /// For each colour, the lists that it has, a bit each.
  uint64_t used[kColourCount + 1] = {};
  Constraint* heads[kColourCount + 1][kRanks * kKernelCount] = {};

  static_assert(kRanks * kKernelCount <= 64);

  explicit Lists(Constraint* constraints) {
    for (Constraint* each = constraints; each != nullptr; each = each->next) {
      // From the highest kernel down, so that a manifold of fewer points can fill up a batch with room for
      // more.
      const uint32_t list = (kKernelCount - 1 - each->kernel) * kRanks + each->rank % kRanks;
      Constraint*& head = heads[each->colour][list];
      if (head == nullptr) [[unlikely]]
        used[each->colour] |= uint64_t{1} << list;
      each->nextToPack = std::exchange(head, each);
    }
  }
};

/// The overflow colour lists the constraints of one body side by side, and each would get a batch to itself.
/// This deals from the four quarters of the list in turn, which in a crowd are of different bodies.
void interleaveQuarters(Constraint* head) {
  uint32_t count = 0;
  for (const Constraint* each = head; each != nullptr; each = each->nextToPack) ++count;
  const uint32_t quarter = count / 4;
  if (quarter < 2) return;
  Constraint* cursors[4];
  Constraint* rest = head;
  for (uint32_t i = 0; i < 4 * quarter; ++i, rest = rest->nextToPack) {
    if (i % quarter == 0) cursors[i / quarter] = rest;
  }
  Constraint** link = &head;
  for (uint32_t i = 0; i < 4 * quarter; ++i) {
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the loop above set all four.
    Constraint* const taken = *link = cursors[i % 4];
    cursors[i % 4] = taken->nextToPack;
    link = &taken->nextToPack;
  }
  *link = rest;
}

/// Packs constraints four to a batch. Past the end of the room it only counts.
struct Packer {
  World& world;
  const uint32_t* positions;
  const Step& step;
  Plan& plan;
  uint32_t capacity;
  uint32_t used = 0;
  BatchHeader spare{};
  BatchHeader* batch = &spare;
  /// How many lanes of `batch` are taken. Four closes it.
  int lanes = 4;

  void packList(const Constraint* head) {
    const uint32_t kernel = head->kernel;
    const bool bothDynamic = head->colour != kStaticContacts;
    if (kernel != batch->kernel && !(isGeneralKernel(kernel) && isGeneralKernel(batch->kernel))) lanes = 4;
    const uint32_t size = batchSize(kernel);
    for (const Constraint* each = head; each != nullptr; each = each->nextToPack) {
      if (lanes == 4 && each->flags == 0) each = packUnflagged(each, size);
      if (each == nullptr) break;
      const uint32_t flags = each->flags;
      SolverBody* first =
          (flags & Constraint::kFirstFixed) == 0 ? bodyAt(each->first) : fixedSide(*each, each->first);
      SolverBody* second =
          (flags & Constraint::kSecondFixed) == 0 ? bodyAt(each->second) : fixedSide(*each, each->second);
      const bool hasExtras = (flags & Constraint::kHasExtras) != 0;
      if (lanes == 4 || hasExtras != batch->hasExtras ||
          ((flags & Constraint::kSharesBodies) != 0 && hasBody(first, second))) {
        open(kernel, bothDynamic, hasExtras, size + (hasExtras ? kContactExtrasSize : 0));
        for (int lane = 1; lane < 4; ++lane) setLane(lane, first, second, each->record);
      }
      setLane(lanes++, first, second, each->record);
      if (first != &stillBody) batch->bothMove = true;
    }
  }

 private:
  /// Fills whole batches for as long as the constraints have no flags, and there is room. Returns the first
  /// that is left.
  [[gnu::noinline]] const Constraint* packUnflagged(const Constraint* head, uint32_t size) {
    const uint32_t *const places = positions, first = plan.group->first, room = capacity;
    SolverBody* const bodies = plan.bodies.bodies;
    Float4* const batches = plan.batches;
    const uint8_t kernel = head->kernel;
    for (uint32_t start = used; start + size <= room; used = start += size) {
      auto& header = *reinterpret_cast<BatchHeader*>(batches + start);
      const Constraint* each = head;
      SCREE_UNROLL
      for (int lane = 0; lane < 4; ++lane, each = each->nextToPack) {
        if (each == nullptr || each->flags != 0) return head;
        header.bodiesA[lane] = bodies + static_cast<int32_t>(places[each->first] - first);
        header.bodiesB[lane] = bodies + static_cast<int32_t>(places[each->second] - first);
        header.manifolds[lane] = static_cast<Manifold*>(each->record);
      }
      header.size = static_cast<uint16_t>(size);
      header.kernel = kernel;
      header.bothDynamic = header.bothMove = true;
      header.hasExtras = false;
      head = each;
    }
    return head;
  }

  SCREE_INLINE SolverBody* bodyAt(uint32_t awakeIndex) const {
    return plan.bodies.bodies + static_cast<int32_t>(positions[awakeIndex] - plan.group->first);
  }

  /// What a batch's header holds for a side that is static or kinematic.
  SCREE_INLINE SolverBody* fixedSide(const Constraint& constraint, uint32_t awakeIndex) {
    return (constraint.flags & Constraint::kNeedsCopy) != 0 ? copyKinematic(constraint, awakeIndex)
                                                            : &stillBody;
  }

  [[gnu::noinline]] SolverBody* copyKinematic(const Constraint& constraint, uint32_t awakeIndex) const {
    SolverBody* copy = plan.kinematicCopies.bodies + plan.kinematicCopies.count++;
    loadBodies(world, {&world.awake[awakeIndex], copy, 1}, nullptr, step);
    if (constraint.colour == kStaticContacts) {
      // A contact's copy is centred on the other body. It has the velocity there of half a step on, or cargo
      // would leave a turntable along the tangent.
      const Float4 spin = copy->angularVelocity;
      const Float4 swing = xyz::cross(spin, toFloat4(static_cast<Manifold*>(constraint.record)->offset));
      copy->unconstrainedLinear = copy->linearVelocity += swing + xyz::cross(spin, swing) * (0.5f * step.dt);
    }
    return copy;
  }

  SCREE_INLINE void open(uint32_t kernel, bool bothDynamic, bool hasExtras, uint32_t size) {
    batch = used + size <= capacity ? reinterpret_cast<BatchHeader*>(plan.batches + used) : &spare;
    used += size;
    batch->size = static_cast<uint16_t>(size);
    batch->kernel = static_cast<uint8_t>(kernel);
    batch->bothDynamic = bothDynamic;
    batch->hasExtras = hasExtras;
    batch->bothMove = false;
    lanes = 0;
  }

  SCREE_INLINE void setLane(int lane, SolverBody* first, SolverBody* second, void* record) {
    batch->bodiesA[lane] = first;
    batch->bodiesB[lane] = second;
    batch->manifolds[lane] = static_cast<Manifold*>(record);
  }

  /// Whether the open batch has either of a constraint's bodies, as one that it writes to.
  [[nodiscard]] SCREE_INLINE bool hasBody(const SolverBody* first, const SolverBody* second) const {
    bool found = false;
    for (int lane = 0; lane < 4; ++lane) {
      const SolverBody *a = batch->bodiesA[lane], *b = batch->bodiesB[lane];
      found |= b == second;
      if (batch->bothDynamic) found |= b == first || a == first || a == second;
    }
    return found;
  }
};

}  // namespace

void packBatches(World& world, const uint32_t* positions, const Step& step, uint32_t capacity, Plan& plan) {
  const Lists lists(plan.group->constraints);
  Packer packer{world, positions, step, plan, capacity};
  plan.kinematicCopies.count = 0;
  plan.starts[0] = 0;
  for (uint32_t turn = 0; turn <= kColourCount; ++turn) {
    const uint32_t colour = turn == kColourCount ? kStaticContacts : Plan::colourOfTurn(turn);
    for (uint64_t used = lists.used[colour]; used != 0; used &= used - 1) {
      Constraint* const head = lists.heads[colour][__builtin_ctzll(used)];
      if (colour == kOverflowColour) interleaveQuarters(head);
      packer.packList(head);
    }
    packer.lanes = 4;
    plan.starts[turn + 1] = packer.used;
  }
}

}  // namespace scree
