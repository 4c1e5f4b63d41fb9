#pragma once

#include "dynamics/bodies.hpp"
#include "dynamics/joints.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/pair_search.hpp"
#include "dynamics/shapes.hpp"
#include "dynamics/sleep.hpp"
#include "persist/hash.hpp"
#include "solver/solver.hpp"

namespace scree {

/// Steps are timed for this long after a scene is made or its stats are read. Each look at a browser's clock
/// leaves a boxed number behind, which a game that does not watch should not pay for.
inline constexpr uint32_t kTimedSteps = 120;

struct SceneStats {
  uint32_t colliders = 0, awake = 0, contacts = 0;
  /// The last step by phase, in ms. `finish` is sweeps against moving bodies, triggers, events and sleep.
  float broadPhase = 0.0f, narrowPhase = 0.0f, solver = 0.0f, finish = 0.0f, total = 0.0f;
};

/// Use the functions of dynamics/, query/ and character/ on `world`. Any call that can allocate may move its
/// arrays.
struct Scene {
  World world;
  Solver solver;
  PairSearch pairSearch;
  /// The most bodies, shapes and pairs that its arrays have held since they were last cut back.
  uint32_t peakLoad = 0;
  SceneStats stats;
  uint32_t timedStepsLeft = kTimedSteps;
};

/// Null when out of memory. End it with `destroy`.
[[nodiscard]] Scene* createScene(const SceneSettings& settings);
/// Takes on whatever differs from `World::settings`.
void configureScene(Scene& scene, const SceneSettings& settings);
void setLayerCollision(Scene& scene, uint32_t layerA, uint32_t layerB, bool collide);

/// One step of `dt` > 0. False if memory ran out: the scene is whole, but the step may be partly done.
/// Deliver its events either way.
[[nodiscard]] bool step(Scene& scene, float dt);

void shiftOrigin(Scene& scene, Vec3 offset);

/// Writes 7 floats a body: the pose blended from before the last step (0) to now (1).
void readPoses(const Scene& scene, const uint32_t* bodies, uint32_t count, float alpha, float* out);
/// The same as 16 floats, column-major.
void readMatrices(const Scene& scene, const uint32_t* bodies, uint32_t count, float alpha, float* out);

/// With its counts up to date.
const SceneStats& currentStats(Scene& scene);

struct DebugLine {
  Float3 from, to;
  /// 0xRRGGBB.
  uint32_t colour;
};

/// Outlines of shapes, contacts and joints. False when out of memory.
[[nodiscard]] bool debugLines(Scene& scene, Array<DebugLine>& lines);

}  // namespace scree
