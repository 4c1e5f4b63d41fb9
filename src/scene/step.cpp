#include <cstring>

#include "character/forces.hpp"
#include "dynamics/events.hpp"
#include "dynamics/fluids.hpp"
#include "dynamics/narrow_phase.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/sweeps.hpp"
#include "dynamics/voxel_bodies.hpp"
#include "scene/spare_memory.hpp"
#include "tasks/pool.hpp"
#include "vehicle/wheel_contacts.hpp"

namespace scree {
namespace {

/// Takes in what users changed since the last step.
bool applyChanges(Scene& scene, float dt) {
  World& world = scene.world;
  // NOLINTNEXTLINE(modernize-loop-convert): waking adds to the list
  for (uint32_t i = 0; i < world.changedBodies.size(); ++i) {
    const uint32_t body = world.changedBodies[i];
    if ((world.headers[body].flags & kBodyAlive) == 0) continue;
    if (!refreshCovers(world, body)) return false;
    currentMass(world, body);
    world.bodies[body].reshaped = 0;
    if ((world.headers[body].flags & kContinuous) != 0) world.hadContinuous = 1;
    if (world.headers[body].type == BodyType::Kinematic) steerKinematic(world, body, dt);
  }
  return true;
}

/// Hands the pairs of the changed bodies to the partitions that now own them.
bool assignOwners(World& world) {
  bool roomy = true;
  for (const uint32_t body : world.changedBodies) {
    forEachPair(world, body,
                [&](uint32_t pair, uint32_t /*other*/) { roomy = assignOwner(world, pair) && roomy; });
  }
  return roomy;
}

/// A steered body stays listed, so that the next step stops it.
void clearChanges(World& world) {
  uint32_t kept = 0;
  for (const uint32_t body : world.changedBodies) {
    uint16_t& flags = world.headers[body].flags;
    flags &= (flags & kSteered) != 0 ? ~kBodyPlaced : ~(kBodyPlaced | kBodyChanged);
    if ((flags & kSteered) != 0) world.changedBodies[kept++] = body;
  }
  world.changedBodies.setSize(kept);
}

bool findContacts(World& world, float dt) {
  const uint32_t awake = world.awake.size();
  const bool roomy = updateContacts(world, dt);
  if ((world.awake.size() != awake && !assignOwners(world)) || !roomy) return false;
  clearChanges(world);
  return true;
}

void moveProxies(Scene& scene) {
  World& world = scene.world;
  if (!world.awake.empty()) ++world.turn;
  scene.solver.forEachEscape([&](uint32_t first) {
    for (uint32_t shape = first; shape != kNone; shape = world.placements[shape].next) {
      Proxy& proxy = world.broadPhase.proxies[shape];
      if (proxy.escaped) world.broadPhase.moved(shape);
      proxy.escaped = false;
    }
  });
}

void sweepContinuousBodies(Scene& scene) {
  World& world = scene.world;
  if (world.hadContinuous == 0) return;
  // NOLINTNEXTLINE(modernize-loop-convert): those that it wakes join the list, and are swept in their turn
  for (uint32_t awakeIndex = 0; awakeIndex < world.awake.size(); ++awakeIndex) {
    const BodyHeader& header = world.headers[world.awake[awakeIndex]];
    if ((header.flags & kContinuous) != 0) sweepAgainstMoving(world, world.awake[awakeIndex]);
    if ((header.flags & kBodyFast) != 0) wakeContinuousInPath(world, world.awake[awakeIndex]);
  }
}

/// Keeps the bodies of running motors and drives awake, however slow, and breaks the joints that bore too
/// much.
bool checkJoints(Scene& scene, uint32_t partitions) {
  World& world = scene.world;
  for (uint32_t partition = 0; partition < partitions; ++partition) {
    const PartitionConstraints& solved = scene.solver.constraintsOf(partition);
    if (!solved.hasJoints) continue;
    for (const Constraint& constraint : solved.list) {
      if (!isJointKernel(constraint.kernel)) continue;
      const Joint& joint = *static_cast<const Joint*>(constraint.record);
      const JointSettings& settings = joint.settings;
      if (mayBeDriven(settings)) keepDrivenAwake(world, joint);
      if ((settings.breakForce < kHuge && length(joint.force) > settings.breakForce) ||
          (settings.breakTorque < kHuge && length(joint.torque) > settings.breakTorque)) {
        const auto index = static_cast<uint32_t>(&joint - world.joints.data());
        if (!recordJointBreak(world, index)) return false;
        breakJoint(world, index);
      }
    }
  }
  return true;
}

void sleepIslands(Scene& scene, float dt) {
  if (scene.solver.hasResting()) {
    sleepRestingIslands(scene.world, dt);
  } else {
    scene.world.sleepDelay = 0.0f;
  }
}

bool runPhases(Scene& scene, float dt) {
  World& world = scene.world;
  SceneStats& stats = scene.stats;
  const bool timed = scene.timedStepsLeft > 0;
  double mark = 0.0;
  if (timed) {
    --scene.timedStepsLeft;
    stats = {};
    mark = nowMilliseconds();
  }
  const auto lap = [&](float& phase) {
    if (!timed) return;
    const double now = nowMilliseconds();
    phase += static_cast<float>(now - mark);
    stats.total += static_cast<float>(now - mark);
    mark = now;
  };

  if (!applyChanges(scene, dt)) return false;
  applyCharacterForces(world, dt);
  lap(stats.broadPhase);

  if (!updateWheelContacts(world, dt)) return false;
  lap(stats.narrowPhase);

  const uint32_t awake = world.awake.size();
  if (!assignOwners(world) || !scene.pairSearch.run(world)) return false;
  // A new pair with a fluid wakes its body.
  if (world.awake.size() != awake && !assignOwners(world)) return false;
  world.broadPhase.trees[0].refresh();
  lap(stats.broadPhase);

  if (!findContacts(world, dt) || !scene.world.moved.resize(world.awake.size())) return false;
  lap(stats.narrowPhase);

  if (!world.awake.empty())
    std::memcpy(scene.world.moved.data(), world.awake.data(), world.awake.size() * sizeof(uint32_t));
  applyFluids(world, dt);
  if (!scene.solver.solve(world, dt)) return false;
  const uint32_t partitions = world.awakePartitionCount();
  lap(stats.solver);

  moveProxies(scene);
  sweepContinuousBodies(scene);
  if (!scene.pairSearch.run(world)) return false;
  lap(stats.broadPhase);

  if (!updateTriggers(world) || !recordContacts(world) || !checkJoints(scene, partitions)) return false;
  clearOneOffTests(world);
  sleepIslands(scene, dt);
  lap(stats.finish);
  return true;
}

}  // namespace

bool step(Scene& scene, float dt) {
  World& world = scene.world;
  if (world.isBusy()) wakeWorkers();
  world.stepCount = (world.stepCount + 1) & 0x7FFFFFFF;
  dropDeliveredEvents(world);
  scene.world.moved.clear();
  releaseSpareMemory(scene);
  const bool done = runPhases(scene, maxOf(dt, kMinStep));
  // So that whatever is freed next is given back.
  if (!done) scene.peakLoad = kNone;
  scene.world.eventCount = world.events.size();
  return done;
}

}  // namespace scree
