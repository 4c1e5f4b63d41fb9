#pragma once

#include "core/array.hpp"
#include "math/vector.hpp"

// Pairs: the edges of the constraint graph, and the candidates for them that the broad phase found.
namespace scree {

/// Awake bodies are worked on in partitions of this many, one thread to each, whatever the thread count.
inline constexpr uint32_t kPartitionSize = 128;
/// No two constraints of one colour share a dynamic body, so a colour can be solved on many threads.
inline constexpr uint32_t kColourCount = 24;
/// The exception: it takes the pairs that fit no other colour, and is solved on one thread.
inline constexpr uint32_t kOverflowColour = kColourCount - 1;

enum class PairKind : uint8_t {
  Free,
  /// Solid shapes with a dynamic body as side 1.
  Contact,
  /// Solid shapes of which neither is dynamic: reported, never solved.
  Sensed,
  /// Side 0 is a trigger.
  Trigger,
  Joint,
  /// A wheel of side 1 on the shape `shapes[0]`. It is active for as long as it lasts.
  Wheel,
};

/// Whether a live pair is of two shapes, and so is tested by the narrow phase.
SCREE_INLINE bool isShapePair(PairKind kind) { return kind < PairKind::Joint; }

/// How the solver treats a pair. Values 1 to 4 are the general contact kernel with that many points.
enum Kernel : uint8_t {
  /// One point whose normal turns neither body: spheres, and bodies that cannot turn.
  kCentralKernel = 0,
  kWheelKernel = 5,
  /// Of joints. The first two are the point kernel's two kinds of batch, and the last two the axes kernel's.
  kHingeKernel,
  kConeKernel,
  kAxesKernel,
  kSpringKernel,
  kKernelCount,
  /// A pair with a composite may have many manifolds: all general, each with its own point count, or all
  /// central.
  kPerManifold = kKernelCount,
  kCentralManifolds,
};

SCREE_INLINE bool isContactKernel(uint32_t kernel) { return kernel < kWheelKernel; }
SCREE_INLINE bool isJointKernel(uint32_t kernel) { return kernel >= kHingeKernel; }
SCREE_INLINE bool isGeneralKernel(uint32_t kernel) {
  return kernel != kCentralKernel && isContactKernel(kernel);
}

enum PairFlag : uint8_t {
  /// It has contact points or is a joint: the solver sees it, and it joins islands.
  kActive = 1 << 0,
  /// Both sides are dynamic.
  kBothDynamic = 1 << 1,
  /// It must be tested again, whatever the odometers say.
  kPairStale = 1 << 2,
  /// A trigger overlaps, or a contact's enter was recorded: it is in `World::touches`.
  kTouching = 1 << 3,
  /// Its shapes cannot meet within their fat bounds any more.
  kParted = 1 << 4,
  /// What the last test found. The step's serial part brings `kActive` or `kTouching` in line.
  kFound = 1 << 5,
  /// It found more manifolds than it has, or more than its short one holds.
  kNeedsRoom = 1 << 6,
  /// Its materials must be mixed again.
  kMaterialStale = 1 << 7,
};

/// Two shapes that may meet within their fat bounds, or two joined bodies.
struct alignas(16) Pair {
  uint32_t bodies[2];
  /// It needs no new test until its bodies' odometers add up to this.
  uint32_t deadline;
  PairKind kind;
  uint8_t flags;
  uint8_t colour;
  uint8_t kernel;
  uint32_t shapes[2];
  /// Its first manifold, its joint or its wheel.
  uint32_t data;
  /// Its index in `World::touches`.
  uint32_t touch;
  /// The list that holds it, and where. See `World::listOf`.
  uint32_t ownerList, ownerIndex;
  /// Neighbours among each body's ends.
  uint32_t next[2], previous[2];
  /// The layers of both sides when it began to touch.
  uint32_t heardLayers;
  /// A shape is a conveyor belt, or resists rolling. `makeRoom` keeps it up to date.
  uint16_t hasSurface;
  /// Its one manifold is in `World::shortManifolds`, or the first that it gets will be.
  uint16_t isShort;
};

/// Pairs that one thread tests.
struct PairList {
  /// The active ones come first, so that the solver need not look at the others.
  Array<uint32_t> pairs;
  uint32_t activeCount = 0;
  /// Has room for them all. After a test: those that leave something for the step's serial part to do.
  Array<uint32_t> picked;
};

/// The pairs that belong to `kPartitionSize` neighbours in `World::awake`.
struct alignas(16) Partition {
  /// Contacts and joints, tested before the solver.
  PairList solids;
  /// Triggers and sensed contacts, tested after it.
  PairList triggers;
};

}  // namespace scree
