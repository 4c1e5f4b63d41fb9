#include "solver/solver.hpp"

#include "solver/substeps.hpp"
#include "tasks/pool.hpp"

namespace scree {
namespace {

constexpr uint32_t kBodySize = sizeof(SolverBody) / sizeof(Float4);
/// In units of 16 bytes. Rooms that would together be larger than this are fewer than the threads.
constexpr uint32_t kMaxRooms = 1u << 20;

uint32_t bodyRoom(const Group& group) { return (group.count + group.kinematicCopies) * kBodySize; }

/// Frees room that is too small, or mostly unused, as after a pile has merged into one island.
void trim(Array<Float4>& room, uint32_t wanted) {
  if (room.capacity() < wanted || room.capacity() > 4 * uint64_t{wanted} + 1024) room.reset();
}

}  // namespace

Plan Solver::planOf(Group& group, SolverBody* bodies, SolverBody* kinematicCopies, Float4* batches) {
  Plan plan{};
  plan.group = &group;
  plan.bodies = {groups.members.data() + group.first, bodies, group.count};
  plan.kinematicCopies.bodies = kinematicCopies;
  plan.batches = batches;
  if (!groups.jointLoads.empty()) plan.jointLoads = groups.jointLoads.data();
  plan.escapes = escapes.data() + group.first;
  return plan;
}

/// Packs and begins the shared groups. Their batches are too large for a loose bound, so one that finds too
/// little room is packed again.
bool Solver::beginShared(World& world, const Step& step) {
  uint32_t bodyCount = 0, copyCount = 0;
  for (uint32_t i = 0; i < groups.partitionCount; ++i) {
    bodyCount += groups.list[i].count;
    copyCount += groups.list[i].kinematicCopies;
  }
  sharedPlans.clear();
  if (bodyCount == 0) return true;
  // An island grows fast as a pile lands, but only as far as the bodies that are awake.
  const uint32_t most = world.awake.size() + kPartitionSize,
                 room = 2 * bodyCount < most ? 2 * bodyCount : most;
  if (sharedBodies.capacity() < bodyCount + copyCount && !sharedBodies.resetTo(room + copyCount))
    return false;
  if (!sharedPlans.reserve(groups.partitionCount) || !sharedBatches.extend(groups.partitionCount))
    return false;
  SolverBody* copies = sharedBodies.data() + bodyCount;
  for (uint32_t i = 0; i < groups.partitionCount; ++i) {
    Group& group = groups.list[i];
    if (group.count > 0) sharedPlans.push(planOf(group, sharedBodies.data() + group.first, copies, nullptr));
    copies += group.kinematicCopies;
  }
  const auto roomOf = [&](const Plan& plan) -> Array<Float4>& {
    return sharedBatches[static_cast<uint32_t>(plan.group - groups.list.data())];
  };
  const auto begin = [&](uint32_t index) {
    Plan& plan = sharedPlans[index];
    Array<Float4>& room = roomOf(plan);
    plan.batches = room.data();
    packBatches(world, groups.positions.data(), step, room.capacity(), plan);
    if (plan.size() <= room.capacity()) beginPlan(world, plan, step);
  };
  parallelFor(sharedPlans.size(), true, begin);
  for (uint32_t index = 0; index < sharedPlans.size(); ++index) {
    const Plan& plan = sharedPlans[index];
    if (plan.size() <= roomOf(plan).capacity()) continue;
    roomOf(plan).reset();
    if (!roomOf(plan).reserve(plan.size())) return false;
    begin(index);
  }
  return true;
}

/// Packs a closed group's batches behind its bodies, in a room of this size.
Plan Solver::packClosed(World& world, Group& group, const Step& step, Float4* room, uint32_t size) {
  auto* bodies = reinterpret_cast<SolverBody*>(room);
  Plan plan = planOf(group, bodies, bodies + group.count, room + bodyRoom(group));
  packBatches(world, groups.positions.data(), step, size - bodyRoom(group), plan);
  return plan;
}

/// Lists the closed groups, and gives each thread a room that holds any of them.
bool Solver::listClosed(World& world, float dt) {
  closed.clear();
  if (!closed.reserve(groups.list.size())) return false;
  kinematicCount = roomSize = 0;
  for (uint32_t index = groups.firstKinematic(); index < groups.list.size(); ++index) {
    Group& group = groups.list[index];
    if (group.count == 0) continue;
    closed.push(&group);
    kinematicCount += index < groups.firstSolitary() ? 1 : 0;
    const uint32_t bodies = bodyRoom(group);
    uint64_t bound = bodies + groups.batchRoom(group);
    if (bound >= kNone / sizeof(Float4)) return false;
    // A crowd needs about a quarter of its bound, which is then worth counting.
    if (bound > kMaxRooms) {
      if (!rooms.reserve(bodies)) return false;
      bound =
          bodies + packClosed(world, group, stepOf(world, dt, group.options), rooms.data(), bodies).size();
    }
    // In whole cache lines.
    if (bound > roomSize) roomSize = (static_cast<uint32_t>(bound) + 3) & ~3u;
  }
  roomCount = world.isBusy() ? threadCount() : 1;
  while (roomCount > 1 && (roomCount > closed.size() || roomSize > kMaxRooms / roomCount)) --roomCount;
  trim(rooms, roomSize * roomCount);
  return rooms.reserve(roomSize * roomCount);
}

void Solver::solveClosed(World& world, Group& group, float dt) {
  // A thread that finds all the rooms taken waits for one group to end.
  uint32_t room = 0;
  while ((__atomic_fetch_or(&takenRooms, 1u << room, __ATOMIC_ACQUIRE) >> room & 1) != 0)
    room = (room + 1) % roomCount;
  const Step step = stepOf(world, dt, group.options);
  Plan plan = packClosed(world, group, step, rooms.data() + room * roomSize, roomSize);
  assert(bodyRoom(group) + plan.size() <= roomSize);
  if (plan.size() == 0) {
    runFreely(world, plan, step);
  } else {
    beginPlan(world, plan, step);
    runSubsteps(world, &plan, 1, step);
  }
  __atomic_fetch_and(&takenRooms, ~(1u << room), __ATOMIC_RELEASE);
}

bool Solver::solve(World& world, float dt) {
  if (!groups.build(world, dt) || !escapes.resize(world.awake.size())) return false;
  const Step step = stepOf(world, dt, groups.list.empty() ? StepOptions{} : groups.list[0].options);
  if (!listClosed(world, dt) || !beginShared(world, step)) return false;
  if (!sharedPlans.empty()) runSubsteps(world, sharedPlans.data(), sharedPlans.size(), step);
  parallelFor(closed.size() - kinematicCount, world.isBusy(),
              [&](uint32_t index) { solveClosed(world, *closed[kinematicCount + index], dt); });
  // Last, since the constraints of every other group read where these began the step.
  parallelFor(kinematicCount, world.isBusy(),
              [&](uint32_t index) { solveClosed(world, *closed[index], dt); });
  world.lastSubstep = step.h;
  return true;
}

void Solver::forEachEscape(const Callback<void(uint32_t)>& visit) const {
  for (const Group& group : groups.list) {
    for (uint32_t i = 0; i < group.escapeCount; ++i) visit(escapes[group.first + i]);
  }
}

bool Solver::hasResting() const {
  bool found = false;
  for (const Group& group : groups.list) found = found || group.hasResting;
  return found;
}

}  // namespace scree
